use std::fs::{self, File};
use std::io::Write;
use std::path::Path;
use std::time::Duration;

use tempfile::TempDir;
use testsift_core::Silent;
use testsift_prioritize::Error;
use testsift_prioritize::study::{Dataset, Fidelity, Group, Metric, Note, Study};
use zip::write::SimpleFileOptions;

use crate::testdata;

const RESULTS: &str = "ctestData/testResult/depot/test_result_both.tsv";
const CAUSES: &str = "ctestData/failureToMisconf/depot/failed_test_result_both.tsv";

fn copy() -> TempDir {
    let (original, copy) = (testdata("dataset"), TempDir::new().unwrap());
    for entry in walkdir::WalkDir::new(&original) {
        let path = entry.unwrap().into_path();
        let destination = copy.path().join(path.strip_prefix(&original).unwrap());
        if path.is_dir() {
            fs::create_dir_all(destination).unwrap();
        } else {
            fs::copy(path, destination).unwrap();
        }
    }
    copy
}

fn edited(file: &str, old: &str, new: &str) -> TempDir {
    let copy = copy();
    let text = fs::read_to_string(copy.path().join(file)).unwrap();
    assert!(text.contains(old));
    fs::write(copy.path().join(file), text.replace(old, new)).unwrap();
    copy
}

fn study(root: &Path, techniques: &str, fidelity: Fidelity) -> Result<Study, Error> {
    let group: Group = techniques.parse()?;
    Dataset::open(root)?.study("depot", group.techniques(), fidelity)
}

fn log(root: &Path, techniques: &str, seed: u64) -> String {
    let study = study(root, techniques, Fidelity::Corrected).unwrap();
    let (metrics, mut text) = ([Metric::Apmd, Metric::Apmdc], Vec::new());
    let log = study.run(5, seed, &Silent);
    log.write(
        &mut text,
        &metrics,
        techniques,
        "logs".as_ref(),
        Duration::ZERO,
    )
    .unwrap();
    String::from_utf8(text).unwrap()
}

#[test]
fn the_log_names_its_scores_in_their_order() {
    let log = log(&testdata("dataset"), "qtf", 1);
    let lines: Vec<&str> = log.lines().collect();
    assert_eq!(lines[1], ">>>>metrics: APMDc\tAPMD");
    assert_eq!(
        lines[5],
        ">>>>conf_chg: both, #params: 2, #misconfs: 2, #ctests: 4, #failed ctests: 2"
    );
    assert_eq!(
        lines[8],
        r#"[CPRIO]{"project": "depot", "conf_chg":"both", "tcp":"qtf", "run":"0", "scores":"0.5,0.375"}"#
    );
}

#[test]
fn scores_depend_on_the_seed_but_not_on_threads_or_company() {
    let root = testdata("dataset");
    let with_threads = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        pool.unwrap().install(|| log(&root, "alltcp", 1))
    };
    let all = with_threads(1);
    assert_eq!(all.matches("[CPRIO]").count(), 84 * 3 * 5);
    assert_eq!(all, with_threads(3));
    assert_ne!(all, log(&root, "alltcp", 2));
    let alone = log(&root, "randomized_div", 1);
    assert!(alone.lines().skip(5).all(|line| all.contains(line)));
}

#[test]
fn only_the_published_peers_see_the_answer() {
    let technique = "add_pf_rcc_bt";
    let mean = |fidelity| {
        let study = study(&testdata("dataset"), technique, fidelity).unwrap();
        let log = study.run(1, 1, &Silent);
        log.mean(technique.parse().unwrap(), Metric::Apmd).unwrap()
    };
    // With the answer, the first test finds everything.
    assert_eq!(mean(Fidelity::AsPublished), 0.875);
    assert!(mean(Fidelity::Corrected) < 0.8);
}

#[test]
fn zipped_members_read_as_unpacked_ones() {
    let copy = copy();
    let folder = copy.path().join("testInfo/codeCoverage");
    let mut zip = zip::ZipWriter::new(File::create(folder.join("depot.zip")).unwrap());
    for member in ["depot/depot-method.json", "depot/depot-stmt.json"] {
        zip.start_file(member, SimpleFileOptions::default())
            .unwrap();
        zip.write_all(&fs::read(folder.join(member)).unwrap())
            .unwrap();
    }
    zip.finish().unwrap();
    fs::remove_dir_all(folder.join("depot")).unwrap();
    assert_eq!(
        log(copy.path(), "nonpeer", 1),
        log(&testdata("dataset"), "nonpeer", 1)
    );
}

#[test]
fn a_missing_file_stops_only_the_techniques_that_need_it() {
    let copy = copy();
    fs::remove_dir_all(copy.path().join("testInfo/codeCoverage")).unwrap();
    let error = study(copy.path(), "final", Fidelity::Corrected).unwrap_err();
    assert!(
        error
            .to_string()
            .ends_with("depot-method.json, for add_ccm_div"),
        "{error}"
    );
    let fast = study(copy.path(), "fast", Fidelity::Corrected).unwrap();
    assert!(matches!(
        fast.notes(),
        [Note::FilterSkipped(_), Note::FilterSkipped(_)]
    ));
}

#[test]
fn causes_that_no_test_finds_and_failures_without_a_cause_are_reported() {
    let copy = edited(
        CAUSES,
        "fills\teffective\tcache.size",
        "gone\teffective\tlost",
    );
    let study = study(copy.path(), "qtf", Fidelity::Corrected).unwrap();
    let notes: Vec<String> = study.notes().iter().map(Note::to_string).collect();
    assert_eq!(
        notes[0],
        "both: the scores leave out lost, which no test finds"
    );
    assert!(notes[1].ends_with("find nothing: depot.CacheTest#fills"));
}

#[test]
fn a_cycle_of_classes_is_refused() {
    let copy = edited("testInfo/irDoc/low/depot.json", "[]", r#"["CacheTest"]"#);
    for fidelity in [Fidelity::Corrected, Fidelity::AsPublished] {
        let error = study(copy.path(), "ir_test_low", fidelity).unwrap_err();
        assert!(matches!(error, Error::Inheritance { .. }), "{error}");
    }
}

#[test]
fn a_bad_row_is_reported_with_its_line() {
    let copy = edited(
        RESULTS,
        "2\ndepot.ServerTest#binds\tp\t3\n",
        "2\r\n\r\nx\tp\t1,5,0\r\n",
    );
    let error = study(copy.path(), "qtf", Fidelity::Corrected).unwrap_err();
    assert!(
        error.to_string().contains("both.tsv:4: expected seconds"),
        "{error}"
    );
}

#[test]
fn groups_and_names_combine() {
    let size = |list: &str| list.parse::<Group>().map(|group| group.techniques().len());
    for (list, expected) in [
        ("alltcp", 84),
        ("nonpeer_bt", 16),
        ("peer", 12),
        ("Fast, QTF,add_ccm", 3),
    ] {
        assert_eq!(size(list).unwrap(), expected);
    }
    assert!(size("add_cc").is_err() && size("").is_err());
}
