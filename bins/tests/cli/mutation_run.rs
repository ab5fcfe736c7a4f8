//! The commands of `testsift mutation` that work on a project.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Instant;

use serde_json::json;
use tempfile::TempDir;

use crate::mutation::{column, mutation};
use crate::program::{Printed, copy_of};
use crate::untouched::Untouched;

const SHOP: &str = "testdata/mutation/shop";
const OWN_TESTS: &str = "Catalogue PriceTest StockTest";
/// Without a JDK, a run ends once its copy of the project has the suite.
const NO_JDK: &str = "--tools pit --java-home nowhere";

fn contents(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let entries = walkdir::WalkDir::new(folder)
        .into_iter()
        .map(Result::unwrap);
    let files = entries
        .filter(|entry| entry.file_type().is_file())
        .map(|entry| entry.into_path());
    files
        .map(|file| {
            (
                file.strip_prefix(folder).unwrap().to_owned(),
                fs::read(file).unwrap(),
            )
        })
        .collect()
}

/// Runs as far as the JDK, and gives the tests that were to be compiled.
fn suite(project: &Path, cache: &Path, words: &str) -> String {
    let mut run = mutation(project, &format!("{words} {NO_JDK}"));
    run.env("TESTSIFT_CACHE", cache).assert().code(7);
    let is_test = |file: &PathBuf| file.ancestors().any(|it| it.ends_with("src/test/java"));
    let files = contents(cache).into_keys().filter(is_test);
    Vec::from_iter(files.map(|file| file.file_stem().unwrap().display().to_string())).join(" ")
}

fn checkout(tests: &str) -> TempDir {
    let copy = copy_of(SHOP);
    let properties = format!(
        "# by Defects4J\r\nd4j.dir.src.tests = {tests}\r\nd4j.classes.modified=shop.Price\r\n"
    );
    fs::write(copy.path().join("defects4j.build.properties"), properties).unwrap();
    fs::write(copy.path().join(".defects4j.config"), "pid=Shop\nvid=3f\n").unwrap();
    copy
}

#[test]
fn each_flag_gives_its_suite_and_the_project_stays_as_it_is() {
    let (project, cache) = (checkout("src/test/java"), TempDir::new().unwrap());
    let untouched = Untouched::of(&project);
    for (words, expected) in [
        ("run --single-dev", "Catalogue PriceTest"),
        ("run -t extra", "DiscountTest"),
        ("run", OWN_TESTS),
        (
            "run --all-dev -t extra/DiscountTest.java",
            "Catalogue DiscountTest PriceTest StockTest",
        ),
        ("mutants --all-dev", "ShopDummyTest"),
        ("run --skip-setup --single-dev", OWN_TESTS),
        ("run --empty-suite", ""),
    ] {
        assert_eq!(
            suite(project.path(), cache.path(), words),
            expected,
            "{words}"
        );
        untouched.check();
    }
    assert!(!project.path().join(".testsift").exists());
}

#[test]
fn tests_that_were_swapped_out_are_used_and_restored() {
    let (copy, cache) = (copy_of(SHOP), TempDir::new().unwrap());
    let (project, tests) = (copy.path(), copy.path().join("src/test/java"));
    let untouched = Untouched::of(project);
    // As a bare run of release 0.1 leaves a project.
    fs::rename(&tests, tests.with_file_name("dev_backup")).unwrap();
    fs::create_dir(&tests).unwrap();
    assert_eq!(suite(project, cache.path(), "run"), OWN_TESTS);
    assert_eq!(suite(project, cache.path(), "run --skip-setup"), "");
    for words in ["backup", "restore", "restore", "backup"] {
        mutation(project, words).assert().success();
    }

    fs::write(tests.join("NewTest.java"), "class NewTest {}").unwrap();
    assert!(suite(project, cache.path(), "run").contains("NewTest"));
    assert_eq!(suite(project, cache.path(), "run --all-dev"), OWN_TESTS);
    let restored = mutation(project, "restore").assert().success();
    assert!(restored.err().contains(".testsift/mutation/kept"));
    untouched.check();
}

#[test]
fn what_is_refused_leaves_the_tests_alone() {
    for (tests, words, code) in [
        ("src/test/java", "run --all-dev --single-dev", 2),
        ("src/test/java", "run -t Gone.java --tools pit", 1),
        (
            "src/test/java",
            "run --single-dev --class shop.Cart --tools pit",
            2,
        ),
        ("src/test/java", "run --tools jumble --jumble gone.jar", 7),
        ("../elsewhere", "backup", 2),
        (".", "backup", 2),
    ] {
        let copy = checkout(tests);
        let original = contents(&copy.path().join("src"));
        mutation(copy.path(), words).assert().code(code);
        assert_eq!(contents(&copy.path().join("src")), original, "{words}");
    }
}

#[test]
fn a_project_serves_one_run_at_a_time() {
    let copy = copy_of(SHOP);
    let _held = testsift_project::Cache::find()
        .unwrap()
        .lock(copy.path())
        .unwrap();
    mutation(copy.path(), "restore").assert().code(10);
}

#[test]
fn a_kill_at_any_moment_harms_neither_the_project_nor_the_next_run() {
    const MOMENTS: u32 = 8;
    let (project, cache) = (copy_of(SHOP), TempDir::new().unwrap());
    let untouched = Untouched::of(&project);
    let mut run = std::process::Command::new(env!("CARGO_BIN_EXE_testsift"));
    run.current_dir(&project)
        .env("TESTSIFT_CACHE", cache.path())
        .args(format!("mutation run -t extra {NO_JDK}").split(' '))
        .stderr(Stdio::null());
    let started = Instant::now();
    assert_eq!(run.status().unwrap().code(), Some(7));
    let whole = started.elapsed();
    for moment in 1..=MOMENTS {
        let mut child = run.spawn().unwrap();
        std::thread::sleep(whole * moment / MOMENTS);
        child.kill().and_then(|()| child.wait()).unwrap();
        untouched.check();
        assert_eq!(suite(project.path(), cache.path(), "run"), OWN_TESTS);
    }
}

#[test]
#[ignore = "needs a JDK and Maven"]
fn pit_measures_what_an_added_test_is_worth() {
    let copy = copy_of(SHOP);
    let project = copy.path();
    let untouched = Untouched::of(project);

    // Jumble fails, which does not stop PIT.
    let base = mutation(
        project,
        "run --tools jumble pit --jumble pom.xml --format json",
    )
    .assert()
    .code(8);
    assert_eq!(column(&base.json(), "killed"), json!([4]));
    mutation(project, "run --all-dev -t extra --tools pit --full-matrix")
        .assert()
        .success();

    let found = mutation(project, "effectiveness tools_output/pit --format json")
        .assert()
        .success()
        .json();
    assert_eq!(column(&found, "live_count"), json!([7, 4]));
    let matrix = |run: usize| {
        mutation(project, "matrix")
            .arg(found[run]["path"].as_str().unwrap())
            .assert()
    };
    assert!(matrix(0).code(3).err().contains("only the first test"));
    matrix(1).success();

    let words = "run --tools pit --mutators math --pit-arg=--excludedClasses=shop.Stock --out-dir tools_output/own";
    let chosen = mutation(project, words).assert().success();
    assert!(chosen.out().contains("MATH"), "{}", chosen.out());
    let words = "summary tools_output/own/pit --by operator --format json";
    let summary = &mutation(project, words).assert().success().json()[0];
    assert_eq!(column(&base.json(), "mutators"), json!(["STRONGER"]));
    assert_eq!(summary["mutators"], "MATH");
    assert_eq!(summary["units"], json!(["shop.Price"]));
    let operators = summary["by_operator"].as_object().unwrap().keys();
    assert_eq!(Vec::from_iter(operators), ["MathMutator"]);

    fs::remove_file(project.join("kills.sift")).unwrap();
    fs::remove_dir_all(project.join("tools_output")).unwrap();
    untouched.check();
}
