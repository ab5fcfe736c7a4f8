//! `testsift localize --format sarif|github|markdown`.

use std::fs;
use std::path::Path;

use assert_cmd::Command;
use serde_json::{Value, json};
use tempfile::TempDir;
use testsift_core::{Element, Frame, Outcome, SpectrumBuilder, Test};

use crate::program::{Printed, copy_of, repository, testsift};

/// Text that means something to HTML, Markdown, SARIF, a workflow or a terminal.
pub(crate) const HOSTILE: &str = "</script><!--<img src=x onerror=alert(1)> ``` | [a](b) {0} 100%";
const HOSTILE_FILE: &str = "src/größe 1,2#%.py";

/// A project whose names, source and failure are all [`HOSTILE`]. Its coverage is `run.sift`.
pub(crate) fn hostile_project() -> TempDir {
    let project = TempDir::new().unwrap();
    fs::create_dir(project.path().join("src")).unwrap();
    fs::write(project.path().join(HOSTILE_FILE), format!("{HOSTILE}\r\n")).unwrap();
    let mut builder = SpectrumBuilder::new();
    let elements = [
        Element::at(HOSTILE_FILE, 1).in_function(HOSTILE),
        Element::at("/elsewhere/a\n::error::b.py", 4_000_000_000),
        Element::named(HOSTILE),
    ];
    let ids = elements.map(|element| builder.element(element));
    let mut failing = Test::new(format!("{HOSTILE}\r\n::error::\u{1b}[2J"), Outcome::Failed);
    failing.failure = Some(format!("\u{1b}[31m{HOSTILE}\u{1b}[0m\n```\n</details>"));
    failing.frames = vec![Frame::new(HOSTILE_FILE, 1)];
    builder.add_test(failing, ids);
    builder.add_test(
        Test::new(HOSTILE, Outcome::Passed),
        ids[1..].iter().copied(),
    );
    testsift_coverage::sift::write(&builder.build(), &project.path().join("run.sift")).unwrap();
    project
}

pub(crate) fn localize(folder: &Path, arguments: &str) -> Command {
    let mut command = testsift();
    command
        .current_dir(folder)
        .arg("localize")
        .args(arguments.split(' '));
    command
}

/// Runs one of the checks in a script of this folder.
pub(crate) fn check(script: &str, name: &str, file: &Path) {
    let modules =
        std::env::var_os("TESTSIFT_OUTPUT_TOOLS").expect("TESTSIFT_OUTPUT_TOOLS is not set");
    Command::new("node")
        .arg(repository("bins/tests/cli").join(script))
        .arg(name)
        .arg(file)
        .env("NODE_PATH", modules)
        .env("HOSTILE", HOSTILE)
        .assert()
        .success();
}

fn fares(arguments: &str) -> String {
    let project = copy_of("testdata/coverage/fares");
    let arguments = format!("tests.info --outcomes junit.xml {arguments}");
    localize(project.path(), &arguments)
        .assert()
        .success()
        .out()
}

#[test]
fn github_gets_an_annotation_for_each_block() {
    insta::assert_snapshot!(fares("-m ochiai --format github"), @r"
    ::warning file=src/fare.py,line=9,endLine=9,title=testsift suspect #1::Line 9 in fare: rank 1, score 1.000; run by 1/1 failing and 0/3 passing tests.%0AFailing: test_senior
    ::warning file=src/fare.py,line=7,endLine=10,title=testsift suspect #2-4::Lines 7, 8, 10 in fare: rank 2-4, score 0.577; run by 1/1 failing and 2/3 passing tests.%0AFailing: test_senior
    ::warning file=src/fare.py,line=5,endLine=5,title=testsift suspect #5::Line 5 in fare: rank 5, score 0.500; run by 1/1 failing and 3/3 passing tests.%0AFailing: test_senior
    ");
}

#[test]
fn paths_start_at_the_root_of_the_checkout() {
    let checkout = copy_of("testdata/coverage");
    fs::create_dir(checkout.path().join(".git")).unwrap();
    let annotate = "../stored/fares.sift -m ochiai -n 1 --format github";
    let shown = localize(&checkout.path().join("fares"), annotate)
        .assert()
        .success()
        .out();
    assert!(
        shown.starts_with("::warning file=fares/src/fare.py,line=9,"),
        "{shown}"
    );
}

#[test]
fn no_name_starts_a_workflow_command() {
    let shown = localize(
        hostile_project().path(),
        "run.sift -m ochiai --format github",
    )
    .assert()
    .success()
    .out();
    let lines: Vec<&str> = shown.split_terminator(['\n', '\r']).collect();
    assert_eq!(lines.len(), 3, "{shown}");
    assert!(lines[0].starts_with("::warning file=src/größe 1%2C2#%25.py,line=1,"));
    assert!(lines[1].starts_with("::warning file=/elsewhere/a%0A%3A%3Aerror%3A%3Ab.py,"));
    assert!(lines[2].starts_with("::warning title="));
}

#[test]
fn every_output_gives_the_reasons() {
    let project = hostile_project();
    for options in [
        "--format github -o",
        "--format sarif -o",
        "--format markdown -o",
        "--html",
    ] {
        localize(project.path(), &format!("run.sift {options} shown"))
            .assert()
            .success();
        let shown = fs::read_to_string(project.path().join("shown")).unwrap();
        assert!(shown.contains("the failure is raised here"), "{options}");
    }
}

#[test]
fn sarif_locates_each_block() {
    let log: Value = serde_json::from_str(&fares("-m ochiai --format sarif -n 2")).unwrap();
    let results = log["runs"][0]["results"].as_array().unwrap();
    assert_eq!((&log["version"], results.len()), (&json!("2.1.0"), 2));
    let expected = json!({
        "artifactLocation": { "uri": "src/fare.py", "uriBaseId": "%SRCROOT%" },
        "region": { "startLine": 7, "endLine": 10 },
    });
    assert_eq!(results[1]["locations"][0]["physicalLocation"], expected);
    assert_eq!(results[1]["properties"]["lines"], json!([7, 8, 10]));
}

#[test]
#[ignore = "needs Node.js and TESTSIFT_OUTPUT_TOOLS"]
fn sarif_is_valid_against_the_schema() {
    let project = hostile_project();
    fs::write(project.path().join("faults"), "nowhere.py:1\n").unwrap();
    for options in [
        "-m dstar --faults faults",
        "--level function",
        "--level file -n 0",
    ] {
        localize(
            project.path(),
            &format!("run.sift --format sarif -o log.sarif {options}"),
        )
        .assert()
        .success();
        check("outputs.cjs", "sarif", &project.path().join("log.sarif"));
    }
}

#[test]
fn markdown_has_the_ranking_the_source_and_the_failures() {
    insta::assert_snapshot!(fares("-m ochiai --format markdown -n 2"), @r"
    ### testsift: 1 of 4 tests fails

    | Rank | Where | Score | Failing | Passing |
    |--:|:--|--:|--:|--:|
    | 1 | `src/fare.py:9` in `fare` | 1.000 | 1/1 | 0/3 |
    | 2-4 | `src/fare.py:7` and 2 more in `fare` | 0.577 | 1/1 | 2/3 |

    **1.** `src/fare.py:9` in `fare`

    ```py
       9  price //= 3
    ```

    **2-4.** `src/fare.py:7` and 2 more in `fare`

    ```py
       7  price = 200 + 50 * zones
       8  if age >= 65:
      10  return price
    ```

    <details><summary>Failing tests</summary>

    `test_senior`

    ```text
    >   assert fare(70, 2) == 150
    E   assert 100 == 150

    tests/test_fare.py:13: AssertionError
    ```

    </details>
    ");
}

#[test]
#[ignore = "needs Node.js and TESTSIFT_OUTPUT_TOOLS"]
fn in_rendered_markdown_users_text_is_only_code() {
    let project = hostile_project();
    localize(project.path(), "run.sift --format markdown -o comment.md")
        .assert()
        .success();
    check(
        "outputs.cjs",
        "markdown",
        &project.path().join("comment.md"),
    );
}
