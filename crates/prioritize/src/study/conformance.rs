//! The study against values from the paper's artifact and from an independent calculation.

use std::collections::HashMap;
use std::fs::File;
use std::path::{Path, PathBuf};

use tempfile::TempDir;
use testsift_core::Silent;

use super::technique::Evidence;
use super::{Dataset, Fidelity, Study, Technique, group};

fn data(name: &str) -> PathBuf {
    let root = std::env::var_os("TESTSIFT_DATA").expect("TESTSIFT_DATA is not set");
    Path::new(&root).join("ctest").join(name)
}

fn dataset() -> (TempDir, Dataset) {
    let folder = TempDir::new().unwrap();
    let archive = flate2::read::GzDecoder::new(File::open(data("dataset.tar.gz")).unwrap());
    tar::Archive::new(archive).unpack(folder.path()).unwrap();
    let dataset = Dataset::open(folder.path()).unwrap();
    (folder, dataset)
}

struct Row(HashMap<String, String>);

impl Row {
    fn number(&self, column: &str) -> f64 {
        self.0[column].parse().unwrap()
    }

    fn change(&self, study: &Study) -> usize {
        let mut changes = study.changes();
        changes.find(|(_, c)| c.name == self.0["change"]).unwrap().0
    }
}

fn rows(name: &str, project: &str) -> Vec<Row> {
    let reader = csv::Reader::from_path(data(name)).unwrap();
    let rows = reader.into_deserialize().map(|row| Row(row.unwrap()));
    rows.filter(|row| row.0["project"] == project).collect()
}

#[test]
#[ignore = "needs TESTSIFT_DATA"]
fn counts_and_scores_of_fixed_orders_are_exact() {
    let (_folder, dataset) = dataset();
    let mut compared = 0;
    for project in dataset.projects() {
        let study = dataset.study(project, &[], Fidelity::Corrected).unwrap();
        for row in rows("fixed-orders.csv", project) {
            let change = &study.project.changes[row.change(&study)];
            let tests = change.tests.len();
            let up = change.faults.detection(0..tests).unwrap();
            let down = change.faults.detection((0..tests).rev()).unwrap();
            for (column, actual) in [
                ("params", change.parameters.len() as f64),
                ("misconfs", change.misconfigurations as f64),
                ("ctests", tests as f64),
                ("failed", change.failing as f64),
                ("asc_APMDc", up.apfdc),
                ("asc_APMD", up.apfd),
                ("desc_APMDc", down.apfdc),
                ("desc_APMD", down.apfd),
            ] {
                let error = (actual - row.number(column)).abs();
                assert!(error < 1e-12, "{column} is {actual} in {:?}", row.0);
            }
            compared += 1;
        }
    }
    assert_eq!(compared, 50);
}

#[test]
#[ignore = "needs TESTSIFT_DATA"]
fn retrieval_scores_are_gensims() {
    let (_folder, dataset) = dataset();
    let technique = |tokens: &str| format!("ir_test_{tokens}").parse::<Technique>().unwrap();
    let mut compared = 0;
    for project in ["hadoop-common", "zookeeper-server", "alluxio-core"] {
        let techniques = ["high", "low"].map(technique);
        let study = dataset
            .study(project, &techniques, Fidelity::AsPublished)
            .unwrap();
        for row in rows("bm25.csv", project) {
            let (base, change) = (technique(&row.0["tokens"]).base, row.change(&study));
            let Evidence::Scores(scores) = study.project.evidence(base, change, study.fidelity)
            else {
                panic!("retrieval gives scores");
            };
            let tests = &study.project.changes[change].tests;
            let score = scores[tests.binary_search(&row.0["test"]).unwrap()];
            assert!(
                (score - row.number("score")).abs() < 1e-9,
                "{score} in {:?}",
                row.0
            );
            compared += 1;
        }
    }
    assert_eq!(compared, 36);
}

/// Returns how many means it compared.
fn compare_means(fidelity: Fidelity, columns: impl Fn(&Row) -> Option<&str>) -> usize {
    let (_folder, dataset) = dataset();
    let mut compared = 0;
    for project in dataset.projects() {
        let missing = dataset.missing(project, &group::all()).unwrap();
        let mut techniques = group::all();
        techniques.retain(|t| !missing.iter().any(|input| input.techniques.contains(t)));
        let study = dataset.study(project, &techniques, fidelity).unwrap();
        let log = study.run(100, 32, &Silent);
        for row in rows("expected.csv", project) {
            let (technique, metric) = (row.0["technique"].parse(), row.0["metric"].parse());
            let mean = log.mean(technique.unwrap(), metric.unwrap());
            assert_eq!(
                mean.is_none(),
                row.0["check_mean"].is_empty(),
                "{:?}",
                row.0
            );
            if let (Some(mean), Some(prefix)) = (mean, columns(&row)) {
                let [expected, error] =
                    ["mean", "se"].map(|c| row.number(&format!("{prefix}_{c}")));
                assert!(
                    (mean - expected).abs() <= 7.0 * error + 1e-4,
                    "{mean} in {:?}",
                    row.0
                );
                compared += 1;
            }
        }
    }
    compared
}

#[test]
#[ignore = "needs TESTSIFT_DATA"]
fn means_as_published_are_within_tolerance() {
    assert_eq!(compare_means(Fidelity::AsPublished, |_| Some("check")), 528);
}

#[test]
#[ignore = "needs TESTSIFT_DATA"]
fn corrected_means_are_within_tolerance() {
    let compared = compare_means(Fidelity::Corrected, |row| {
        // No value is on record for retrieval with each ancestor merged once.
        let is_retrieval = row.0["technique"].starts_with("ir_");
        let leaks = !row.0["no_leak_mean"].is_empty();
        (!is_retrieval).then_some(if leaks { "no_leak" } else { "check" })
    });
    assert_eq!(compared, 492);
}
