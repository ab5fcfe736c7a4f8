//! The commands of `testsift mutation` that read reports.

use std::fs;
use std::path::{Path, PathBuf};

use assert_cmd::Command;
use assert_cmd::assert::Assert;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::program::{Printed, copy_of, data, repository, testsift};

const REPORTS: &str = "testdata/mutation/reports";

pub(crate) fn mutation(folder: &Path, words: &str) -> Command {
    let mut command = testsift();
    command
        .current_dir(folder)
        .arg("mutation")
        .args(words.split(' '));
    command
}

fn on_reports(words: &str) -> Assert {
    mutation(&repository(REPORTS), words).assert()
}

pub(crate) fn column(rows: &Value, key: &str) -> Value {
    rows.as_array()
        .unwrap()
        .iter()
        .map(|row| row[key].clone())
        .collect()
}

#[test]
fn a_summary_recognises_each_tool() {
    let found = on_reports("summary pit-base.xml major jumble.txt stryker.json --format json")
        .success()
        .json();
    assert_eq!(
        column(&found, "tool"),
        json!(["pit", "major", "jumble", "stryker"])
    );
    assert_eq!(column(&found, "total"), json!([11, 21, 16, 11]));
    assert_eq!(column(&found, "killed"), json!([4, 10, 9, 4]));
    assert_eq!(column(&found, "live"), json!([7, 11, 7, 7]));
    assert_eq!(found[2]["score"], 0.5625);
}

#[test]
fn a_summary_shows_every_status_and_each_file() {
    insta::assert_snapshot!(on_reports("summary pit-base.xml --by file").success().out(), @r"
    report    pit-base.xml (pit, 0ee1c47e)
    classes   2
    total     11
    killed    4 (KILLED 4)
    live      7 (SURVIVED 5, NO_COVERAGE 2)
    score     0.3636 (0.4444 of the covered mutants)

    file             total  killed  live   score  unscored
    shop/Price.java      7       3     4  0.4286         0
    shop/Stock.java      4       1     3  0.2500         0
    ");
    let found = on_reports("summary pit-base.xml --by operator --class shop.Price --format json")
        .success()
        .json();
    assert_eq!(found[0]["by_operator"]["MathMutator"]["live"], 2);
}

#[test]
fn a_full_summary_lists_killed_mutants_first_or_says_that_it_cannot() {
    let found = on_reports("summary major --full --format json")
        .success()
        .json();
    assert_eq!(
        column(&found[0]["mutants"], "verdict"),
        json!([vec!["killed"; 10], vec!["live"; 11]].concat())
    );
    assert!(
        on_reports("summary jumble.txt --full")
            .success()
            .err()
            .contains("only live mutants")
    );
}

#[test]
fn a_table_goes_to_a_csv_file() {
    let copy = copy_of(REPORTS);
    mutation(copy.path(), "table pit-base.xml pit-extended.xml -o live")
        .assert()
        .success();
    let table = fs::read_to_string(copy.path().join("live.csv")).unwrap();
    assert_eq!(table.lines().count(), 8);
    assert_eq!(table.lines().next(), Some("Mutant,0ee1c47e,824eee18"));
    assert_eq!(table.lines().filter(|row| row.ends_with(',')).count(), 3);
}

#[test]
fn effectiveness_is_against_the_chosen_base() {
    let found =
        on_reports("effectiveness pit-extended.xml pit-base.xml --base-index 9 --format json")
            .success()
            .json();
    assert_eq!(column(&found, "live_count"), json!([4, 7]));
    assert_eq!(
        column(&found, "effectiveness"),
        json!([1.0 - 4.0 / 7.0, 0.0])
    );
}

#[test]
fn a_diff_fails_only_on_what_it_is_asked_to_check() {
    on_reports("diff pit-base.xml pit-extended.xml --fail-under 63% --fail-on-new-survivors")
        .success();
    on_reports("diff pit-base.xml pit-extended.xml --fail-under 0.64").code(9);
    on_reports("diff pit-extended.xml pit-base.xml").success();
    let found =
        on_reports("diff pit-extended.xml pit-base.xml --fail-on-new-survivors --format json")
            .code(9)
            .json();
    assert_eq!(column(&found["new_survivors"], "line"), json!([8, 9, 9]));
}

#[test]
fn each_refusal_gives_its_reason() {
    for (words, code, reason) in [
        ("summary gone.xml", 1, "gone.xml"),
        (
            "summary -t major pit-base.xml",
            3,
            "a pit report, not a major one",
        ),
        (
            "summary pit-base.xml --class shop.Cart",
            3,
            "not about shop.Cart",
        ),
        ("table pit-base.xml major", 3, "different tools"),
        ("table --killed jumble.txt", 3, "only live mutants"),
        ("effectiveness pit-base.xml", 2, "two or more"),
        (
            "effectiveness pit-extended.xml pit-base.xml",
            3,
            "shop/Price.java:9",
        ),
        ("matrix jumble.txt", 3, "no kill matrix"),
    ] {
        let error = on_reports(words).code(code).err();
        assert!(error.contains(reason), "{words}: {error}");
    }
}

#[test]
fn a_kill_matrix_is_a_spectrum() {
    let copy = copy_of(REPORTS);
    for (report, mutants) in [("pit-base.xml", 4), ("major", 10)] {
        mutation(copy.path(), &format!("matrix {report}"))
            .assert()
            .success();
        let spectrum = testsift_coverage::sift::read(&copy.path().join("kills.sift")).unwrap();
        assert_eq!(spectrum.element_count(), mutants);
        assert!(
            spectrum
                .tests()
                .iter()
                .any(|test| test.name.contains("twoItems"))
        );
    }
}

#[test]
fn an_export_embeds_the_sources_of_the_project_alone() {
    let stored: Value =
        serde_json::from_slice(&fs::read(repository(REPORTS).join("stryker.json")).unwrap())
            .unwrap();
    assert_eq!(
        on_reports("export pit-base.xml --source-root ../shop")
            .success()
            .json(),
        stored
    );

    let copy = copy_of(REPORTS);
    let mut report = stored.clone();
    report["files"] =
        json!({"../jumble.txt": {"mutants": stored["files"]["shop/Price.java"]["mutants"]}});
    fs::write(copy.path().join("outside.json"), report.to_string()).unwrap();
    let exported = mutation(copy.path(), "export outside.json --source-root major")
        .assert()
        .success();
    assert!(exported.err().contains("not under major") && !exported.out().contains("Mutating"));
}

#[test]
fn text_from_a_report_stays_text() {
    let copy = copy_of(REPORTS);
    let text = fs::read_to_string(copy.path().join("jumble.txt")).unwrap();
    fs::write(
        copy.path().join("jumble.txt"),
        text.replace("3 -> 4", "=1+1\u{1b}[2J"),
    )
    .unwrap();
    let shown = |words| {
        mutation(copy.path(), words)
            .env_remove("NO_COLOR")
            .env("CLICOLOR_FORCE", "1")
            .assert()
            .success()
            .out()
    };
    assert!(shown("summary jumble.txt --full --format csv").contains("'=1+1"));
    assert!(!shown("table jumble.txt").contains('\u{1b}'));
}

#[test]
#[ignore = "needs TESTSIFT_DATA"]
fn the_legacy_table_is_that_of_the_analyzer_scripts() {
    let words = "table --legacy-ids --format csv --class org.apache.commons.lang.time.DateUtils lang53-base.json lang53-extended.json";
    let table = mutation(&data("mutation/judy"), words)
        .assert()
        .success()
        .out();
    assert_eq!(
        table,
        fs::read_to_string(data("mutation/judy/lang53-table.csv")).unwrap()
    );
}

#[test]
#[ignore = "needs Node.js with Stryker's schema, and TESTSIFT_DATA"]
fn every_export_is_valid_and_has_the_same_score_in_strykers_library() {
    const CHECK: &str = "
        import { readFileSync } from 'node:fs';
        import Ajv from 'ajv';
        import { schema } from 'mutation-testing-report-schema';
        import { calculateMetrics } from 'mutation-testing-metrics';
        const validate = new Ajv({ strict: false, validateFormats: false }).compile(schema);
        console.log(JSON.stringify(process.argv.slice(1).map((file) => {
            const report = JSON.parse(readFileSync(file, 'utf8'));
            if (!validate(report)) throw new Error(file + JSON.stringify(validate.errors));
            const { totalDetected, totalUndetected } = calculateMetrics(report.files).metrics;
            return [totalDetected, totalUndetected];
        })));";
    let scratch = TempDir::new().unwrap();
    let (mut files, mut expected) = (Vec::<PathBuf>::new(), Vec::new());
    for report in [
        "pit/oldest-layout.xml",
        "pit/gson15-matrix-extended.xml.gz",
        "pit/empty.xml",
        "major/gson15-base",
        "jumble/bitfield.txt",
        "judy/gson15-base.json",
        "judy/constructed-log",
        "stryker/pending.json",
        "stryker/stryker4s.json",
        "cargo-mutants/lfest.json",
        "cargo-mutants/ebyte-2022.json",
    ] {
        let on_report = |words| {
            mutation(scratch.path(), words)
                .arg(data("mutation").join(report))
                .assert()
                .success()
        };
        let summary = on_report("summary --format json").json();
        expected.push(json!([summary[0]["killed"], summary[0]["live"]]));
        let file = scratch.path().join(report.replace('/', "-"));
        fs::write(&file, on_report("export").out()).unwrap();
        files.push(file);
    }
    let mut node = Command::new("node");
    node.current_dir(std::env::var_os("TESTSIFT_STRYKER").expect("TESTSIFT_STRYKER is not set"));
    let found = node
        .args(["--input-type=module", "--eval", CHECK])
        .args(files)
        .assert()
        .success()
        .json();
    assert_eq!(found, json!(expected));
}

#[test]
fn a_reports_text_stays_text() {
    let folder = TempDir::new().unwrap();
    let text = "=cmd()\n::error::x\u{1b}[2J";
    for (name, status) in [("a.json", "Killed"), ("b.json", "Survived")] {
        let place = json!({"line": 1, "column": 1});
        let mutant = json!({"id": "1", "mutatorName": text, "description": text, "status": status,
            "location": {"start": place, "end": place}});
        let report = json!({"schemaVersion": "2", "files": {text: {"mutants": [mutant]}}});
        fs::write(folder.path().join(name), report.to_string()).unwrap();
    }
    for words in [
        "summary b.json --full",
        "summary b.json --by operator",
        "summary b.json --class other",
        "table a.json b.json",
        "diff a.json b.json",
        "effectiveness a.json b.json",
    ] {
        let shown = mutation(folder.path(), words).assert();
        let shown = shown.out() + &shown.err();
        let is_command = |line: &str| line.trim_start().starts_with("::");
        assert!(shown.contains("::error::x"), "{words}: {shown}");
        assert!(
            !shown.contains('\u{1b}') && !shown.lines().any(is_command),
            "{words}: {shown}"
        );
        let csv = mutation(folder.path(), &format!("{words} --format csv")).assert();
        assert!(!csv.out().contains("\"=cmd"), "{words}: {}", csv.out());
    }
}
