//! An embedder gets the command's answer.

#[path = "../../../examples/embed/localize.rs"]
#[allow(dead_code, reason = "its `main` is not called here")]
mod example;

use crate::program::{Printed, copy_of, repository, testsift};

#[test]
fn the_example_ranks_as_the_command_does() {
    let project = copy_of("examples/rust-calendar");
    let mut printed = Vec::new();
    example::rank(project.path().to_str().unwrap(), &mut printed).unwrap();

    let mut command = testsift();
    command
        .args(["localize", "--format", "json"])
        .arg(project.path());
    let result = command.assert().success().json();
    let entries = result["ranking"].as_array().unwrap().iter().map(|entry| {
        format!(
            "{:.3} {}\n",
            entry["score"].as_f64().unwrap(),
            entry["name"].as_str().unwrap()
        )
    });
    let printed = String::from_utf8(printed).unwrap();
    assert!(
        printed.lines().next().unwrap().ends_with("src/month.rs:4"),
        "{printed}"
    );
    assert_eq!(printed, String::from_iter(entries));
}

#[test]
fn the_manual_shows_the_example() {
    let read = |path| std::fs::read_to_string(repository(path)).unwrap();
    let example = read("examples/embed/localize.rs");
    let code = &example[example.find("use std").unwrap()..];
    assert!(read("docs/embedding.md").contains(code));
}
