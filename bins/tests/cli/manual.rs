//! The help, the completions, the man pages and the commands in the docs.

use std::fs;

use tempfile::TempDir;

use crate::program::{Printed, testsift};

#[test]
fn every_command_has_a_man_page_and_an_example() {
    let folder = TempDir::new().unwrap();
    testsift().arg("man").arg(folder.path()).assert().success();
    let pages: Vec<_> = fs::read_dir(&folder)
        .unwrap()
        .map(|page| page.unwrap().path())
        .collect();
    assert!(
        pages
            .iter()
            .any(|page| page.ends_with("testsift-select-ask.1"))
    );
    for page in pages {
        let words = page
            .file_stem()
            .unwrap()
            .to_str()
            .unwrap()
            .split('-')
            .skip(1);
        let help = testsift()
            .args(words)
            .arg("--help")
            .assert()
            .success()
            .out();
        assert!(
            help.contains("\nExample"),
            "{} has no example",
            page.display()
        );
    }
}

#[test]
fn completions_know_the_flags() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        assert!(
            testsift()
                .args(["completions", shell])
                .assert()
                .success()
                .out()
                .contains("no-changes")
        );
    }
}

/// Each `$ ` line of a `console` block must succeed, and print the lines that follow it.
#[test]
#[cfg(unix)]
fn the_commands_in_the_docs_print_what_is_shown() {
    use std::path::Path;
    use std::process::Command;

    use crate::program::{copy_of, repository};

    let root = TempDir::new().unwrap();
    for folder in ["examples", "testdata"] {
        fs::rename(copy_of(folder).keep(), root.path().join(folder)).unwrap();
    }
    let programs = Path::new(env!("CARGO_BIN_EXE_testsift")).parent().unwrap();
    let path = format!("{}:{}", programs.display(), std::env::var("PATH").unwrap());
    let docs = fs::read_dir(repository("docs"))
        .unwrap()
        .map(|page| page.unwrap().path());
    let mut commands = 0;
    for page in docs
        .chain([repository("README.md")])
        .filter(|page| page.is_file())
    {
        let text = fs::read_to_string(&page).unwrap();
        let blocks = text
            .split("```console")
            .skip(1)
            .filter_map(|rest| rest.split("```").next());
        for step in blocks.flat_map(|block| block.split("\n$ ").skip(1)) {
            let step = step.replace("\\\n", "");
            let (command, shown) = step.split_once('\n').unwrap_or((&step, ""));
            let mut shell = Command::new("sh");
            shell
                .args(["-c", command])
                .current_dir(&root)
                .env("PATH", &path)
                .env("NO_COLOR", "1");
            let output = shell.output().unwrap();
            let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
            let context = format!("{}: {command}\n{printed}", page.display());
            assert!(output.status.success(), "{context}");
            for part in shown.lines().flat_map(|line| line.split("...")) {
                assert!(
                    printed.contains(part.trim()),
                    "`{part}` is not printed by {context}"
                );
            }
            commands += 1;
        }
    }
    assert!(commands > 0);
}

#[test]
fn each_task_is_a_program_with_no_other_in_it() {
    let programs = [
        ("localize", env!("CARGO_BIN_EXE_testsift-localize")),
        ("select", env!("CARGO_BIN_EXE_testsift-select")),
        ("campaign", env!("CARGO_BIN_EXE_testsift-campaign")),
    ];
    let size = |program| fs::metadata(program).unwrap().len();
    for (task, program) in programs {
        let options = |help: String| help.split_once("Options:").unwrap().1.to_owned();
        let alone = assert_cmd::Command::new(program)
            .args(["-q", "-h"])
            .assert();
        let within = testsift().args([task, "-h"]).assert();
        assert_eq!(options(alone.success().out()), options(within.out()));
        assert!(
            size(program) < size(env!("CARGO_BIN_EXE_testsift")) / 10 * 9,
            "{task}"
        );
    }
}
