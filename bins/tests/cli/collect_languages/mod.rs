//! Go, JavaScript, C and any other command, each against the real tool.
#![cfg(unix)]

mod c;
mod go;
mod javascript;
mod node_limits;
mod node_runners;
mod project;

use std::fs;
use std::time::Duration;

use testsift_collect::Options;
use testsift_core::{Outcome, Spectrum, Test};

use self::project::Project;
use crate::program::{Printed, testsift};

fn named<'a>(spectrum: &'a Spectrum, name: &str) -> &'a Test {
    spectrum
        .tests()
        .iter()
        .find(|test| test.name == name)
        .unwrap()
}

/// The last word of the name of each test that ended so, in alphabetical order.
fn ended(spectrum: &Spectrum, outcome: Outcome) -> String {
    let tests = spectrum
        .tests()
        .iter()
        .filter(|test| test.outcome == outcome);
    let mut names: Vec<_> = tests
        .filter_map(|test| test.name.rsplit(['.', '/', ' ']).next())
        .collect();
    names.sort_unstable();
    names.join(" ")
}

/// Long enough for a busy machine, and short enough to wait for.
fn troubled(options: &mut Options) {
    options.time_limit = Some(Duration::from_secs(3));
}

/// Reruns the flaky test alone, since each rerun of the one that hangs costs its time limit.
fn assert_flaky_is_set_aside(project: &Project, test: &str, prepare: impl FnOnce(&mut Options)) {
    let collection = project.collect(|options| {
        prepare(options);
        options.only = Some(vec![test.to_owned()]);
        options.reruns = 1;
    });
    assert_eq!(collection.flaky, [test]);
    assert_eq!(collection.spectrum.test_count(), 1);
}

const LIST_GRADES: [&str; 2] = ["--list-tests", "bash tests/run.sh --list"];

#[test]
#[ignore = "needs Bash"]
fn any_command_example() {
    let project = Project::new("examples/shell-grades");
    let run = ["--", "bash", "tests/run.sh", "{test}"];
    project.assert_finds_fault(&[&LIST_GRADES[..], &run, &["{coverage}"]].concat(), 4, None);
    let fixed_file = ["--coverage-file", "lcov.info"];
    project.assert_finds_fault(
        &[&LIST_GRADES[..], &fixed_file, &run, &["lcov.info"]].concat(),
        4,
        None,
    );
    project.assert_shards_add_up(|options| {
        options.list_command = ["bash", "tests/run.sh", "--list"]
            .map(String::from)
            .to_vec();
        options.command = ["bash", "tests/run.sh", "{test}", "{coverage}"]
            .map(String::from)
            .to_vec();
    });
}

#[test]
#[ignore = "needs Bash"]
fn any_command_does_not_take_an_old_file_for_coverage() {
    let project = Project::new("examples/shell-grades");
    fs::write(
        project.root.join("old.info"),
        "SF:grade.sh\nDA:3,1\nend_of_record\n",
    )
    .unwrap();
    let mut command = testsift();
    command.arg("localize").arg(&project.root).args(LIST_GRADES);
    let run = command
        .args(["--coverage-file", "old.info", "--", "true"])
        .assert()
        .code(8);
    assert!(
        run.err().contains("95 is A left no coverage"),
        "{}",
        run.err()
    );
}
