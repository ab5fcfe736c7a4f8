//! Go, Jest, Vitest, CTest and any other command, each against the real tool.
#![cfg(unix)]

mod ctest;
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

#[test]
#[ignore = "needs Go"]
fn go_example() {
    let project = Project::new("examples/go-shipping");
    project.assert_finds_fault(&[], 6, Some("Parcel.Cents"));
    project.assert_shards_add_up(|_| {});
    let cents = ["light", "express", "ten_kilos", "heavy"]
        .map(|case| format!("example.com/shipping.TestCents/{case}"));
    let mut order = vec!["example.com/shipping/weight.TestRoundsUp"];
    order.extend(cents.iter().map(String::as_str));
    order.push("example.com/shipping/weight.TestNothingWeighsNothing");
    project.assert_runs_in_order(&order);
    project.assert_stops_early(&order);
    project.assert_build_fails("weight/weight.go");
}

#[test]
#[ignore = "needs Go"]
fn go_troubles() {
    let project = Project::new("testdata/troubles/go");
    assert_flaky_is_set_aside(&project, "troubles.TestFlaky", |_| {});
    let spectrum = project.collect(troubled).spectrum;
    assert_eq!(
        ended(&spectrum, Outcome::Failed),
        "TestExits TestHangs panics"
    );
    assert_eq!(
        ended(&spectrum, Outcome::Passed),
        "ExampleRight TestFlaky TestLeft TestRight fine"
    );
    assert_eq!(ended(&spectrum, Outcome::Skipped), "TestSkipped");
    for (test, present, absent) in [
        ("TestCrashes/panics", "before the panic", "after the panic"),
        ("TestExits", "before the exit", "panic"),
        ("TestHangs", "in the hang", "exit"),
        ("TestLeft", "left", "right"),
        ("TestRight", "right", "left"),
        ("ExampleRight", "right", "left"),
    ] {
        project.assert_covers(&spectrum, &format!("troubles.{test}"), present, absent);
    }
    project.assert_fails_at(
        named(&spectrum, "troubles.TestCrashes/panics"),
        "index out of range",
        "list[index]",
    );
}

#[test]
#[ignore = "needs Jest"]
fn jest_example() {
    let project = Project::with_packages("examples/jest-cart", "TESTSIFT_NODE_NEW");
    project.assert_finds_fault(&["--", "npm", "test"], 5, Some("Cart.total"));
    project.assert_shards_add_up(|_| {});
    let order = [
        "test/total.test.js > total > of nothing",
        "test/total.test.js > total > of a few",
        "test/total.test.js > total > of many",
        "test/add.test.js > keeps an item",
        "test/add.test.js > refuses a count of zero",
    ];
    project.assert_runs_in_order(&order);
    project.assert_stops_early(&order);
    project.assert_build_fails("src/cart.js");
}

#[test]
#[ignore = "needs Vitest"]
fn vitest_example() {
    let project = Project::with_packages("examples/vitest-duration", "TESTSIFT_NODE_NEW");
    project.assert_finds_fault(&[], 5, Some("format"));
    project.assert_shards_add_up(|_| {});
    let order = [
        "test/format.test.ts > format > seconds",
        "test/format.test.ts > format > minutes",
        "test/format.test.ts > format > hours",
        "test/parts.test.ts > carries over",
        "test/parts.test.ts > refuses negative durations",
    ];
    project.assert_runs_in_order(&order);
    project.assert_stops_early(&order);
    project.assert_build_fails("src/duration.ts");
}

fn javascript_troubles(runner: &str) {
    let project = Project::with_packages("testdata/troubles/javascript", "TESTSIFT_NODE_OLD");
    let choose = |options: &mut Options| options.framework = Some(runner.to_owned());
    assert_flaky_is_set_aside(&project, "test/mild.test.ts > flaky", choose);
    let collection = project.collect(|options| {
        choose(options);
        troubled(options);
    });
    let spectrum = collection.spectrum;
    assert_eq!(ended(&spectrum, Outcome::Failed), "exits hangs throws");
    assert_eq!(
        ended(&spectrum, Outcome::Passed),
        "flaky left right survives up"
    );
    assert_eq!(ended(&spectrum, Outcome::Skipped), "skipped");
    for (test, present, absent) in [
        (
            "mild.test.ts > throws",
            "before the throw",
            "after the throw",
        ),
        ("mild.test.ts > left", "// left", "// right"),
        ("mild.test.ts > right", "// right", "// left"),
        ("fatal.test.ts > exits", "before the exit", "in the hang"),
        ("fatal.test.ts > hangs", "in the hang", "before the exit"),
    ] {
        project.assert_covers(&spectrum, &format!("test/{test}"), present, absent);
    }
    project.assert_fails_at(
        named(&spectrum, "test/mild.test.ts > throws"),
        "TypeError",
        "box!.content",
    );
}

#[test]
#[ignore = "needs Jest"]
fn jest_troubles() {
    javascript_troubles("jest");
}

#[test]
#[ignore = "needs Vitest"]
fn vitest_troubles() {
    javascript_troubles("vitest");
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
