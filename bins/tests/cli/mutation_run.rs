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

const SHOP: &str = "testdata/mutation/shop";
/// Without a JDK, a run ends straight after the swap.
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

fn suite(project: &Path) -> String {
    let files = contents(&project.join("src/test/java")).into_keys();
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
fn each_flag_swaps_in_its_suite_and_restore_undoes_them_all() {
    let copy = checkout("src/test/java");
    let (project, sources) = (copy.path(), copy.path().join("src"));
    let original = contents(&sources);
    for (words, expected) in [
        ("run --single-dev", "Catalogue PriceTest"),
        ("run -t extra", "DiscountTest"),
        (
            "run --all-dev -t extra/DiscountTest.java",
            "Catalogue DiscountTest PriceTest StockTest",
        ),
        ("mutants --all-dev", "ShopDummyTest"),
        ("run --skip-setup --all-dev", "ShopDummyTest"),
        ("run", ""),
    ] {
        mutation(project, &format!("{words} {NO_JDK}"))
            .assert()
            .code(7);
        assert_eq!(suite(project), expected, "{words}");
        mutation(project, "backup").assert().success();
    }
    for _ in 0..2 {
        mutation(project, "restore").assert().success();
        assert_eq!(contents(&sources), original);
    }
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
fn the_tests_survive_a_kill_at_any_moment() {
    const MOMENTS: u32 = 12;
    let copy = copy_of(SHOP);
    let sources = copy.path().join("src");
    for number in 0..30 {
        fs::write(
            sources.join(format!("test/java/données {number}")),
            [number; 99],
        )
        .unwrap();
    }
    let original = contents(&sources);
    let words = format!("mutation run --all-dev -t extra --restore {NO_JDK}");
    let mut swap = std::process::Command::new(env!("CARGO_BIN_EXE_testsift"));
    swap.current_dir(&copy)
        .args(words.split(' '))
        .stderr(Stdio::null());
    let started = Instant::now();
    assert_eq!(swap.status().unwrap().code(), Some(7));
    let whole = started.elapsed();
    for moment in 1..=MOMENTS {
        let mut child = swap.spawn().unwrap();
        std::thread::sleep(whole * moment / MOMENTS);
        child.kill().and_then(|()| child.wait()).unwrap();
        mutation(copy.path(), "restore").assert().success();
        assert_eq!(contents(&sources), original, "killed at {moment}/{MOMENTS}");
    }
}

#[test]
#[ignore = "needs a JDK and Maven"]
fn pit_measures_what_an_added_test_is_worth() {
    let copy = copy_of(SHOP);
    let project = copy.path();
    let original = contents(&project.join("src"));

    // Jumble fails, which does not stop PIT.
    let base = mutation(
        project,
        "run --all-dev --tools jumble pit --jumble pom.xml --format json",
    )
    .assert()
    .code(8);
    assert_eq!(column(&base.json(), "killed"), json!([4]));
    mutation(
        project,
        "run --all-dev -t extra --tools pit --full-matrix --restore",
    )
    .assert()
    .success();
    assert_eq!(contents(&project.join("src")), original);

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
}
