//! `testsift generate tests` with the real generators, and `select` on what it writes.

use std::fs;
use std::path::Path;

use assert_cmd::Command;
use serde_json::Value;
use tempfile::TempDir;

use crate::program::{Printed, copy_of, testsift};
use crate::untouched::Untouched;

const JAVA_SOURCE: &str = "src/main/java/post/Postage.java";

fn tool(variable: &str) -> String {
    std::env::var(variable).unwrap_or_else(|_| panic!("{variable} is not set: source .ci/env"))
}

/// The example, and a copy with its fault fixed.
fn versions(example: &str, source: &str) -> (TempDir, TempDir) {
    let (faulty, fixed) = (copy_of(example), copy_of(example));
    edit(&fixed.path().join(source), "* 9", "* 90");
    (faulty, fixed)
}

fn edit(file: &Path, old: &str, new: &str) {
    fs::write(file, fs::read_to_string(file).unwrap().replace(old, new)).unwrap();
}

/// The budget is never used up, as the searches end at full coverage.
fn generate(project: &TempDir) -> Command {
    let mut command = testsift();
    command.current_dir(project).args([
        "generate", "tests", "--budget", "100", "--seed", "1", "--format", "json",
    ]);
    command
}

fn select(project: &TempDir, arguments: &[&str]) -> String {
    let mut command = testsift();
    command
        .current_dir(project)
        .arg("select")
        .args(arguments)
        .args(["--format", "json"])
        .assert()
        .success()
        .out()
}

fn assert_that_questions_raise_the_fault(project: &TempDir, start_of_source: &str) {
    let simulated = select(
        project,
        &["simulate", "--faults", "faults.txt", "--budget", "10"],
    );
    let simulated: Value = serde_json::from_str(&simulated).unwrap();
    let ranks: Vec<_> = simulated["iterations"]
        .as_array()
        .unwrap()
        .iter()
        .map(|iteration| iteration["ranks"][0].as_u64().unwrap())
        .collect();
    assert!(
        ranks[0] >= 5 && ranks[ranks.len() - 1] < ranks[0],
        "{ranks:?}"
    );

    let question: Value =
        serde_json::from_str(select(project, &["ask"]).lines().next().unwrap()).unwrap();
    assert_eq!(question["test"], simulated["iterations"][1]["test"]);
    let source = question["source"].as_str().unwrap();
    assert_eq!(source.matches(start_of_source).count(), 1, "{source}");
}

#[test]
#[ignore = "needs Pynguin"]
fn pynguins_tests_raise_the_fault_and_the_flaky_ones_are_dropped() {
    let (faulty, fixed) = versions("examples/python-postage", "postage.py");
    for version in [&faulty, &fixed] {
        let unstable =
            "import os\n\n\ndef receipt() -> bool:\n    return 'PYTEST_VERSION' in os.environ\n";
        fs::write(version.path().join("till.py"), unstable).unwrap();
        edit(
            &version.path().join("tests/test_postage.py"),
            "    assert",
            "    __import__('till').receipt()\n    assert",
        );
    }
    let mut command = generate(&faulty);
    command
        .args([
            "--danger-aware",
            "--python",
            &tool("TESTSIFT_PYNGUIN_PYTHON"),
            "--fixed",
        ])
        .arg(fixed.path());
    let suite = command.assert().success().json();
    assert_eq!(suite["targets"], serde_json::json!(["postage", "till"]));
    let flaky = suite["dropped"]["flaky"].to_string();
    assert!(flaky.contains("test_till.py") && !flaky.contains("postage"));
    assert_that_questions_raise_the_fault(&faulty, "def test_");
}

#[test]
#[ignore = "needs Pynguin"]
fn tests_that_end_in_an_exception_are_kept_and_judged_by_how_they_end() {
    const SECRET: &str = "kq7-Zw41-pLx9-03bd";
    let [faulty, fixed] = [(); 2].map(|()| copy_of("testdata/generate/rates"));
    edit(&fixed.path().join("ship/rates.py"), "* 3", "* 2");
    let leak = "import os\n\nprint(os.environ.get('SHIP_TOKEN'))\n";
    fs::write(faulty.path().join("ship/__init__.py"), leak).unwrap();
    let untouched = [&faulty, &fixed].map(Untouched::of);
    let folder = faulty.path().join(".testsift/generated/1");
    let stored = |file: &str| fs::read_to_string(folder.join(file)).unwrap();
    let suite_of = |seed: &str| {
        let mut command = testsift();
        command.current_dir(&faulty).env("SHIP_TOKEN", SECRET);
        command.args(["generate", "tests", "--budget", "100", "--seed", seed]);
        command.args(["--danger-aware", "--format", "json", "--repeat", "1"]);
        command.args(["--python", &tool("TESTSIFT_PYNGUIN_PYTHON"), "--fixed"]);
        command.arg(fixed.path()).assert().success().json()
    };

    let suite = suite_of("1");
    let tests = stored("tests/test_ship_rates.py");
    assert_eq!(
        tests.matches("xfail").count(),
        tests.matches("def test_").count()
    );
    assert_eq!(suite["kept"], tests.matches("xfail").count());

    // This test asserts a wrong price on its way to the exception.
    let suite = suite_of("0");
    assert!(stored("tests/test_ship_rates.py").contains("xfail(strict=True)\ndef test_1()"));
    assert_eq!(
        suite["revealing"],
        serde_json::json!(["test_ship_rates.py::test_1"])
    );
    assert!(stored("oracle.csv").contains("test_1,fail"));
    assert!(stored("generator.log").contains("***") && !stored("generator.log").contains(SECRET));
    untouched.iter().for_each(Untouched::check);
}

#[test]
#[ignore = "needs Maven, Java 8 and EvoSuite"]
fn evosuites_tests_raise_the_fault_and_one_reveals_it() {
    let (faulty, fixed) = versions("examples/java-postage", JAVA_SOURCE);
    let untouched = [&faulty, &fixed].map(Untouched::of);
    let mut command = generate(&faulty);
    command.args([
        "--java-home",
        &tool("TESTSIFT_JAVA8"),
        "--generator-arg=-Dcriterion=LINE:BRANCH",
        "--repeat",
        "1",
    ]);
    let suite = command
        .arg("--fixed")
        .arg(fixed.path())
        .assert()
        .success()
        .json();
    assert!(
        suite["commands"][0]
            .as_str()
            .unwrap()
            .contains("heavySurcharge(I)I")
    );
    assert!(!suite["revealing"].as_array().unwrap().is_empty());
    untouched.iter().for_each(Untouched::check);
    assert_that_questions_raise_the_fault(&faulty, "@Test");
}

#[test]
#[ignore = "needs Maven, Java 8 and EvoSuite"]
fn a_defects4j_checkout_is_recognised_and_broken_tests_are_reported() {
    let (faulty, fixed) = (
        copy_of("examples/java-postage"),
        copy_of("examples/java-postage"),
    );
    edit(
        &fixed.path().join(JAVA_SOURCE),
        "public static int withTax",
        "private static int withTax",
    );
    let properties = "d4j.project.id=Post\nd4j.bug.id=7\nd4j.dir.src.classes=src/main/java\n\
        d4j.dir.src.tests=src/test/java\nd4j.tests.trigger=post.PostageTest::heavyExpressParcel\n";
    for version in [&faulty, &fixed] {
        fs::remove_file(version.path().join("pom.xml")).unwrap();
        fs::write(
            version.path().join("defects4j.build.properties"),
            properties,
        )
        .unwrap();
    }
    let mut command = generate(&faulty);
    command.args([
        "--java-home",
        &tool("TESTSIFT_JAVA8"),
        "--evosuite",
        &tool("TESTSIFT_EVOSUITE_JAR"),
        "--repeat",
        "0",
    ]);
    let suite = command
        .args(["--generator-arg=-Dcriterion=METHOD", "--fixed"])
        .arg(fixed.path())
        .assert()
        .success()
        .json();
    assert_eq!(
        (&suite["subject"], &suite["revealing"]),
        (&"Post-7".into(), &serde_json::json!([]))
    );
    assert_eq!(suite["broken"].as_array().unwrap().len(), 1);
}

#[test]
fn a_stored_suite_opens() {
    let stored = copy_of("testdata/select/suite");
    let simulated: Value = serde_json::from_str(&select(&stored, &["simulate"])).unwrap();
    assert_eq!(simulated["subject"], "python-postage");
    assert_eq!(simulated["iterations"].as_array().unwrap().len(), 4);
}

#[test]
fn a_refusal_names_its_cause_and_leaves_the_earlier_suite() {
    let project = copy_of("examples/python-postage");
    let earlier = project.path().join(".testsift/generated/1/suite.json");
    fs::create_dir_all(earlier.parent().unwrap()).unwrap();
    fs::write(&earlier, "{}").unwrap();
    for (arguments, code, cause) in [
        (&[][..], 2, "--danger-aware"),
        (&["--id", "../up"], 2, "letters and digits"),
        (&["--fixed", "absent"], 1, "absent"),
        (&["--danger-aware", "--python", "./absent"], 7, "absent"),
        (&["--framework", "gradle"], 7, "a pytest project"),
    ] {
        let refusal = generate(&project)
            .env_remove("PYNGUIN_DANGER_AWARE")
            .args(arguments)
            .assert()
            .code(code);
        assert!(refusal.err().contains(cause), "{}", refusal.err());
    }
    assert!(earlier.is_file());
}
