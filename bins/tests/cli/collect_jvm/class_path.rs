//! Tests that no build tool runs, which is the cheapest way to try the agent.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::time::Duration;

use tempfile::TempDir;
use testsift_collect::jvm::ClasspathTests;
use testsift_collect::{Collection, Options, Warning};
use testsift_core::Outcome::{Failed, Passed};
use testsift_core::Silent;
use testsift_coverage::merge;
use testsift_process::Cancel;
use testsift_project::java::listing::files_under;
use testsift_project::java::{Jdk, Maven, join_classpath};

use super::rows::{ExpectedRow, HARD_CASES, SUBJECT, assert_rows, collect, names, rows, test};
use crate::program::copy_of;

/// The hard cases, compiled without a build tool.
fn on_a_class_path() -> (TempDir, ClasspathTests) {
    let (project, jdk) = (copy_of(HARD_CASES), Jdk::find(None).unwrap());
    let root = project.path();
    let mut tests = ClasspathTests::new(&jdk);
    let junit = [
        "org.junit.jupiter:junit-jupiter:5.14.4",
        "junit:junit:4.13.2",
    ];
    tests.classpath = Maven::new(root).fetch_with_dependencies(&junit).unwrap();
    let files = files_under(&root.join("src"), "java");
    let classes = root.join("classes");
    jdk.compile(&files, &tests.classpath, &classes).unwrap();
    tests.classpath.push(classes.clone());
    tests.classes = vec![classes];
    tests.sources = vec!["src/main/java".into()];
    tests.test_sources = vec!["src/test/java".into()];
    (project, tests)
}

fn run(tests: &ClasspathTests, classes: &[&str], options: &Options) -> Collection {
    let mut tests = tests.clone();
    tests.test_classes = classes.iter().map(|name| format!("hard.{name}")).collect();
    tests.collect(options, &Silent).unwrap()
}

/// One test, because compiling the project and the agent costs more than each of these runs.
#[test]
#[ignore = "needs Maven"]
fn tests_run_on_a_plain_class_path() {
    let (project, tests) = on_a_class_path();
    let mut options = Options::new(project.path());
    options.confirm = false;
    shared_code_counts_for_the_tests_that_use_it(&tests, &options);
    a_stopped_test_tears_down(&tests, options.clone());
    shards_and_jobs_give_the_spectrum_of_one_run(&tests, options.clone());
    tests_follow_the_given_order(&tests, options.clone());
    a_run_can_stop_at_its_first_failure(&tests, options.clone());
    reruns_set_flaky_tests_aside(&tests, options.clone());
    exits_keep_their_lines(&tests, &options);
    hangs_keep_their_lines(&tests, options);
    a_java_command_is_taken_as_typed(&tests, project.path());
}

const ALL_VERSIONS: [&str; 4] = ["ThreeTest", "FourTest", "FourCasesTest", "FiveTest"];

fn shared_code_counts_for_the_tests_that_use_it(tests: &ClasspathTests, options: &Options) {
    // Lines of Shared.java: 5 and 10 fill a table, 17 words a failure, and 30 exits.
    let expected: &[ExpectedRow<'_>] = &[
        ("Sharing#initialises", Passed, &[5, 10, 22]),
        ("Sharing#isRefused", Failed, &[14, 26]),
        ("Sharing#readsLater", Passed, &[5, 10, 22]),
        ("Sharing#startsAJvm", Passed, &[30]),
        ("Sharing#startsAScript", Passed, &[30]),
    ];
    assert_rows(&run(tests, &["Sharing"], options).spectrum, expected);
}

fn a_stopped_test_tears_down(tests: &ClasspathTests, mut options: Options) {
    let root = options.root.clone();
    let take_marks = || {
        for mark in ["asleep", "finally", "after-each", "after-all", "hook"] {
            fs::remove_file(root.join(mark)).expect(mark);
        }
    };
    let cancel = Cancel::new();
    let stopped = std::thread::scope(|scope| {
        let running = scope.spawn(|| cancel.scope(|| run(tests, &["FiveHangs"], &options)));
        while !root.join("asleep").exists() && !running.is_finished() {
            std::thread::sleep(Duration::from_millis(20));
        }
        cancel.stop();
        running.join().unwrap()
    });
    assert!(stopped.is_partial);
    take_marks();

    options.time_limit = Some(Duration::from_secs(5));
    let spectrum = run(tests, &["FiveHangs"], &options).spectrum;
    assert_rows(&spectrum, &[("FiveHangs#sleeps", Failed, &[4, 17, 19, 20])]);
    take_marks();
}

fn shards_and_jobs_give_the_spectrum_of_one_run(tests: &ClasspathTests, mut options: Options) {
    let whole = run(tests, &ALL_VERSIONS, &options).spectrum;
    assert_eq!(whole.test_count(), 17);
    let shards = ["1/2", "2/2"].map(|shard| {
        options.shard = shard.parse().ok();
        run(tests, &ALL_VERSIONS, &options).spectrum
    });
    assert!(shards.iter().all(|shard| shard.test_count() > 0));
    let merged = merge(&shards);
    assert_eq!(merged.test_count(), whole.test_count());
    assert_eq!(rows(&merged), rows(&whole));

    (options.shard, options.jobs) = (None, 2.try_into().ok());
    assert_eq!(
        rows(&run(tests, &ALL_VERSIONS, &options).spectrum),
        rows(&whole)
    );
}

fn tests_follow_the_given_order(tests: &ClasspathTests, mut options: Options) {
    let forwards = [
        "hard.FourTest#passes",
        "hard.FourTest#fails",
        "hard.ThreeTest#testThrows",
        "hard.ThreeTest#testPasses",
    ];
    let jupiter = [
        "hard.FiveTest#seesItsArgLine",
        "hard.FiveTest#throwsInALambda",
    ];
    let mut parts = [forwards.to_vec(), jupiter.to_vec()];
    options.coverage = false;
    for _ in 0..2 {
        let order: Vec<_> = parts.concat().into_iter().map(String::from).collect();
        (options.only, options.order) = (Some(order.clone()), Some(order.clone()));
        assert_eq!(names(&run(tests, &ALL_VERSIONS, &options).spectrum), order);
        parts.iter_mut().for_each(|part| part.reverse());
    }
}

fn a_run_can_stop_at_its_first_failure(tests: &ClasspathTests, mut options: Options) {
    let order = [
        "hard.ThreeTest#testPasses",
        "hard.FourCrashes#hangs",
        "hard.ThreeTest#testThrows",
    ];
    options.order = Some(order.map(String::from).to_vec());
    (options.only, options.fail_fast) = (options.order.clone(), true);
    let collection = run(tests, &["FourCrashes", "ThreeTest"], &options);
    assert_eq!(names(&collection.spectrum), [order[0], order[2]]);
}

fn reruns_set_flaky_tests_aside(tests: &ClasspathTests, mut options: Options) {
    (options.reruns, options.confirm) = (1, true);
    let collection = run(tests, &["Flaky"], &options);
    assert_eq!(collection.flaky, ["hard.Flaky#failsOnce"]);
    assert!(test(&collection.spectrum, "hard.Flaky#alwaysFails").failed());
}

fn exits_keep_their_lines(tests: &ClasspathTests, options: &Options) {
    let expected: &[ExpectedRow<'_>] = &[
        ("FiveCrashes#exits", Failed, &[4, 35]),
        ("FiveCrashes#halts(boolean)[1]", Failed, &[4, 39]),
        ("FiveCrashes#halts(boolean)[2]", Passed, &[]),
        ("FiveCrashes#runsAfterwards", Passed, &[4, 13]),
    ];
    assert_rows(&run(tests, &["FiveCrashes"], options).spectrum, expected);
}

fn hangs_keep_their_lines(tests: &ClasspathTests, mut options: Options) {
    options.time_limit = Some(Duration::from_secs(5));
    let collection = run(tests, &["FourCrashes"], &options);
    let expected: &[ExpectedRow<'_>] = &[
        ("FourCrashes#hangs", Failed, &[4, 28, 29, 30]),
        ("FourCrashes#leavesALoopRunning", Failed, &[4, 28, 29, 30]),
        ("FourCrashes#runsAfterwards", Passed, &[4, 17, 19, 20]),
    ];
    assert_rows(&collection.spectrum, expected);
    let hanging = test(&collection.spectrum, "hard.FourCrashes#hangs");
    assert_eq!(hanging.frames[0].file, SUBJECT);
    assert!(matches!(
        collection.warnings[..],
        [Warning::TimedOut { .. }]
    ));
}

fn a_java_command_is_taken_as_typed(tests: &ClasspathTests, project: &Path) {
    let classpath = join_classpath(&tests.classpath).into_string().unwrap();
    let runner = "org.junit.runner.JUnitCore";
    let (spectrum, _) = collect(
        project,
        &["--", "java", "-cp", &classpath, runner, "hard.ThreeTest"],
    );
    assert_rows(&spectrum, &[("ThreeTest#testThrows", Failed, &[4, 7, 8])]);
    assert_eq!(spectrum.files().collect::<BTreeSet<_>>(), [SUBJECT].into());
}
