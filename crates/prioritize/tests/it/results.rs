use std::fs;

use tempfile::TempDir;
use testsift_prioritize::Error;
use testsift_prioritize::study::{Choice, Comparison, Metric, Results};

use crate::testdata;

fn compare(name: &str, text: &str, choice: &Choice) -> Result<Comparison, Error> {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join(name), text).unwrap();
    Results::read(&[folder.path().to_owned()])?.compare(choice)
}

fn per_run(comparison: &Comparison, metric: Metric) -> String {
    let mut table = Vec::new();
    comparison.write_per_run(metric, &mut table).unwrap();
    String::from_utf8(table).unwrap()
}

fn stored(name: &str) -> String {
    fs::read_to_string(testdata("results").join(name)).unwrap()
}

#[test]
fn the_stored_log_and_table_hold_the_same_scores() {
    for name in ["depot.log", "APMDc-perrun.tsv"] {
        let comparison = compare(name, &stored(name), &Choice::default()).unwrap();
        assert_eq!(
            per_run(&comparison, Metric::Apmdc),
            stored("APMDc-perrun.tsv")
        );
    }
}

#[test]
fn two_scores_are_apmdc_then_apmd_whatever_the_header_says() {
    let log = stored("depot.log").replace("APMDc\tAPMD", "APMD\tAPMDc");
    let comparison = compare("a.log", &log, &Choice::default()).unwrap();
    assert_eq!(
        per_run(&comparison, Metric::Apmdc),
        stored("APMDc-perrun.tsv")
    );
}

#[test]
fn a_log_that_was_cut_short_is_refused() {
    let log = stored("depot.log");
    let cut = &log[..log.rfind("[CPRIO]").unwrap()];
    let error = compare("a.log", cut, &Choice::default()).unwrap_err();
    assert!(error.to_string().contains("cut short"), "{error}");
}

#[test]
fn any_subset_can_be_chosen() {
    let table = "Run\tqtf\tProject\ttot_ccm\n0\t0.5\ta\t1\n1\t0.7\ta\t1\n0\t0.1\tb\t1\n";
    let mut choice = Choice::default();
    choice.projects.push("a".into());
    choice.techniques.push("qtf".parse().unwrap());
    choice.runs = Some(1);
    let comparison = compare("APMD-perrun.tsv", table, &choice).unwrap();
    assert_eq!(
        per_run(&comparison, Metric::Apmd),
        "project\trun\tqtf\na\t0\t0.5\n"
    );

    choice.runs = Some(3);
    let error = compare("APMD-perrun.tsv", table, &choice).unwrap_err();
    assert_eq!(error.to_string(), "qtf has 2 runs on a, not 3");
}

#[test]
fn techniques_that_a_project_lacks_are_left_out() {
    let log = stored("depot.log");
    let quickest = log.lines().filter(|line| line.contains(r#""qtf""#));
    let other: String = quickest
        .map(|l| l.replace("depot", "other") + "\n")
        .collect();
    let comparison = compare("a.log", &(log + &other), &Choice::default()).unwrap();
    assert_eq!(comparison.projects(), ["depot", "other"]);
    assert_eq!(comparison.left_out(), ["randomized".parse().unwrap()]);
}
