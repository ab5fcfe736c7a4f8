//! Java projects, with the real Maven, Gradle, JUnit and JaCoCo.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use tempfile::TempDir;
use testsift_collect::jvm::ClasspathTests;
use testsift_collect::{Collection, Mode, Options, Request, Runner, Warning};
use testsift_core::Outcome::{Failed, Passed, Skipped};
use testsift_core::{Frame, Outcome, Silent, Spectrum, Test};
use testsift_coverage::{ReadOptions, merge, read_outcomes, read_spectrum};
use testsift_process::Cancel;
use testsift_project::java::listing::files_under;
use testsift_project::java::{Jdk, Maven, join_classpath};

use crate::program::{Printed, copy_of, testsift};
use crate::untouched::Untouched;

const HARD_CASES: &str = "testdata/java-hard-cases";
const SUBJECT: &str = "src/main/java/hard/Subject.java";

/// `coverage collect`, with what it wrote to standard error.
fn collect(project: &Path, arguments: &[&str]) -> (Spectrum, String) {
    let mut command = testsift();
    command.args(["coverage", "collect"]).arg(project);
    let run = command.args(arguments).assert().success();
    let stored = project.join(".testsift/spectrum.sift");
    let reading = read_spectrum(&stored, &ReadOptions::default()).unwrap();
    (reading.spectrum, run.err())
}

fn top_suspect(project: &Path, command: &[&str]) -> (serde_json::Value, serde_json::Value) {
    let mut localize = testsift();
    localize
        .env("LC_ALL", "C.UTF-8")
        .arg("localize")
        .arg(project);
    localize.args(["--format", "json", "--"]);
    let report = localize.args(command).assert().success().json();
    (report["ranking"][0].clone(), report)
}

fn test<'a>(spectrum: &'a Spectrum, name: &str) -> &'a Test {
    let found = spectrum.tests().iter().find(|test| test.name == name);
    found.unwrap_or_else(|| panic!("{name} is not among {:?}", names(spectrum)))
}

fn names(spectrum: &Spectrum) -> Vec<&str> {
    spectrum.tests().iter().map(|test| &*test.name).collect()
}

/// Each test's outcome and lines.
fn rows(spectrum: &Spectrum) -> BTreeMap<&str, (Outcome, Vec<u32>)> {
    let row = |id| {
        let lines = spectrum.row(id).iter();
        let lines = lines.filter_map(|line| spectrum.element(line).line);
        let test = spectrum.test(id);
        (&*test.name, (test.outcome, lines.collect()))
    };
    spectrum.test_ids().map(row).collect()
}

/// A test of the package `hard`, its outcome, and its lines of [`SUBJECT`].
type ExpectedRow<'a> = (&'a str, Outcome, &'a [u32]);

fn assert_rows(spectrum: &Spectrum, expected: &[ExpectedRow<'_>]) {
    let rows = rows(spectrum);
    for &(name, outcome, lines) in expected {
        let row = rows.get(&*format!("hard.{name}"));
        assert_eq!(row, Some(&(outcome, lines.to_vec())), "{name} in {rows:?}");
    }
}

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

#[test]
#[ignore = "needs Maven"]
fn a_fault_is_found_across_maven_modules_and_the_project_is_left_as_it_was() {
    let (copy, outer) = (copy_of("examples/java-maven"), TempDir::new().unwrap());
    let project = outer.path().join("my café");
    fs::rename(copy.path(), &project).unwrap();
    let untouched = Untouched::of(&project);

    let starts = outer.path().join("starts");
    let counting = format!("echo >>'{}'; exec \"$@\"", starts.display());
    let (top, report) = top_suspect(&project, &["sh", "-c", &counting, "sh", "mvn"]);
    assert_eq!(top["name"], "pricing/src/main/java/shop/Discount.java:14");
    assert_eq!(top["function"], "Discount.price");
    // Without the POM's argLine, all three tests of the cart would fail.
    assert_eq!(
        (&report["tests"], &report["failing"]),
        (&7.into(), &1.into())
    );
    // The failure was confirmed without Maven.
    assert_eq!(fs::read_to_string(starts).unwrap(), "\n");
    untouched.check();
}

#[test]
#[ignore = "needs Maven"]
fn parts_that_fail_are_named_and_stop_no_others() {
    let project = copy_of("testdata/java-broken-parts");
    let untouched = Untouched::of(&project);
    let mut options = Options::new(project.path());
    options.confirm = false;
    let Collection {
        spectrum, warnings, ..
    } = testsift_collect::collect(&options, &Silent).unwrap();
    let expected = [
        ("AgeTest#old", (Failed, vec![3, 4])),
        ("AgeTest#older", (Skipped, vec![])),
        ("AgeTest#young[0]", (Passed, vec![3, 6])),
        ("AgeTest#young[1]", (Passed, vec![3, 6])),
        ("broken (build)", (Failed, vec![])),
        ("unlicensed (apache-rat:check)", (Failed, vec![])),
    ];
    assert_eq!(rows(&spectrum), expected.into());
    let place = Frame::new("broken/src/main/java/Broken.java", 2);
    assert_eq!(test(&spectrum, "broken (build)").frames, [place]);
    let unbuilt = warnings.iter().filter_map(|warning| match warning {
        Warning::PartNotBuilt { part, .. } => Some(part),
        _ => None,
    });
    assert_eq!(Vec::from_iter(unbuilt), ["broken", "dependent"]);
    untouched.check();
}

#[test]
#[ignore = "needs Maven"]
fn maven_runs_the_same_tests_as_without_us_and_exceptions_lose_no_line() {
    let project = copy_of(HARD_CASES);
    let mut maven = Command::new("mvn");
    maven.args(["--batch-mode", "test"]).current_dir(&project);
    let plain = maven.output().unwrap();
    let reports = project.path().join("target/surefire-reports");
    assert!(
        reports.is_dir(),
        "{}",
        String::from_utf8_lossy(&plain.stdout)
    );
    let untouched = Untouched::of(&project);
    let runner = Runner::prepare(&Options::new(project.path()), &Silent).unwrap();
    let Collection {
        spectrum, warnings, ..
    } = runner.collect(&Silent).unwrap();
    assert_eq!(warnings, []);

    let report = read_outcomes(&reports).unwrap();
    for outcome in [Passed, Failed, Skipped] {
        let ours = spectrum
            .tests()
            .iter()
            .filter(|test| test.outcome == outcome);
        assert_eq!(ours.count(), report.count(outcome), "{outcome:?}");
    }

    // Line 4 is the static initialiser; 24 and 25 are a class's set-up.
    let expected: &[ExpectedRow<'_>] = &[
        ("ThreeTest#testThrows", Failed, &[4, 7, 8]),
        ("FourTest#expectsAnException", Passed, &[4, 7, 8, 24, 25]),
        ("FourTest#fails", Failed, &[4, 17, 18, 20, 24, 25]),
        ("FourTest#assumes", Skipped, &[]),
        ("FourCasesTest#looksUp[1]", Failed, &[4, 13]),
        ("FiveTest#seesItsArgLine", Passed, &[]),
        ("FiveTest#looksUp(int)[2]", Failed, &[4, 13]),
        ("FiveTest$Inner#passes", Passed, &[4, 7, 8, 9]),
        ("BrokenSetUpTest", Failed, &[4, 13]),
    ];
    assert_rows(&spectrum, expected);
    let thrower = test(&spectrum, "hard.FiveTest#throwsInALambda");
    let (message, file) = (thrower.failure.as_ref(), thrower.file.as_deref());
    assert!(
        message
            .unwrap()
            .starts_with("java.lang.ArithmeticException: / by zero")
    );
    assert_eq!(file, Some("src/test/java/hard/FiveTest.java"));
    assert_eq!(
        thrower.frames,
        [Frame::new(SUBJECT, 8), Frame::new(file.unwrap(), 23)]
    );

    // Maven's own parallel run, and a JVM started without Maven, agree on every test.
    let outcomes = |spectrum: &Spectrum| {
        BTreeMap::from_iter(
            spectrum
                .tests()
                .iter()
                .map(|test| (test.name.clone(), test.outcome)),
        )
    };
    let all = Vec::from_iter(outcomes(&spectrum).into_keys());
    for request in [Request::all(Mode::Plain), Request::only(Mode::Plain, &all)] {
        let plain = runner.run(&request, &Silent).unwrap();
        assert_eq!(outcomes(&plain.spectrum), outcomes(&spectrum));
    }
    untouched.check();
}

#[test]
#[ignore = "needs Maven"]
fn maven_goes_on_after_a_test_ends_its_jvm_and_reports_what_does_not_compile() {
    let project = copy_of(HARD_CASES);
    let only = "-Dtest=FiveCrashes#exits+runsAfterwards";
    let (spectrum, _) = collect(project.path(), &["--", only]);
    let expected: &[ExpectedRow<'_>] = &[
        ("FiveCrashes#exits", Failed, &[4, 35]),
        ("FiveCrashes#runsAfterwards", Passed, &[4, 13]),
    ];
    assert_rows(&spectrum, expected);

    fs::write(project.path().join(SUBJECT), "class {").unwrap();
    let refusal = testsift()
        .arg("localize")
        .arg(project.path())
        .assert()
        .code(4);
    assert!(refusal.err().contains("Subject.java"), "{}", refusal.err());
}

#[test]
#[ignore = "needs Gradle"]
fn a_fault_is_found_with_gradle() {
    let gradle = std::env::var("TESTSIFT_GRADLE").expect("TESTSIFT_GRADLE is not set");
    let project = copy_of("examples/java-gradle");
    let untouched = Untouched::of(&project);
    let (top, report) = top_suspect(project.path(), &[&gradle]);
    untouched.check();
    assert_eq!(top["name"], "src/main/java/text/Initials.java:20");
    assert_eq!(
        (&report["tests"], &report["failing"]),
        (&3.into(), &1.into())
    );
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

#[test]
#[ignore = "needs Maven"]
fn a_defects4j_checkout_runs_without_defects4j() {
    let project = copy_of("examples/java-maven/checkout");
    let (root, pricing) = (project.path(), copy_of("examples/java-maven/pricing"));
    let discount = "src/main/java/shop/Discount.java";
    fs::copy(pricing.path().join(discount), root.join(discount)).unwrap();
    fs::remove_file(root.join("pom.xml")).unwrap();
    let properties = "d4j.dir.src.classes=src/main/java\r\nd4j.dir.src.tests=src/test/java\r\n";
    fs::write(root.join("defects4j.build.properties"), properties).unwrap();

    let untouched = Untouched::of(root);
    let (spectrum, warnings) = collect(root, &[]);
    untouched.check();
    assert!(warnings.contains("`defects4j` is not on the PATH"));
    assert_eq!(spectrum.test_count(), 3);
    assert!(spectrum.files().any(|file| file == discount));
}

#[test]
fn a_missing_jdk_is_named() {
    let project = copy_of("examples/java-maven");
    let mut command = testsift();
    command.env("JAVA_HOME", project.path()).arg("localize");
    let refusal = command.arg(project.path()).assert().code(7);
    assert!(refusal.err().contains("set JAVA_HOME"), "{}", refusal.err());
}
