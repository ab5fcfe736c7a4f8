use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use tempfile::TempDir;
use testsift_core::{ElementId, Silent, Spectrum, Ties};
use testsift_coverage::{ReadOptions, read_spectrum};
use testsift_files::open_bytes;
use testsift_localize::bpnn::{Start, Weights};
use testsift_localize::{Bpnn, Evaluation, Faults, Level, Method, Project, Ranking};

use crate::spectrum_of;

fn data(path: &str) -> PathBuf {
    Path::new(&std::env::var_os("TESTSIFT_DATA").expect("TESTSIFT_DATA is not set")).join(path)
}

fn rows(path: &str) -> Vec<HashMap<String, String>> {
    csv::Reader::from_path(data(path))
        .unwrap()
        .deserialize()
        .map(Result::unwrap)
        .collect()
}

fn bug(name: &str) -> Spectrum {
    let folder = TempDir::new().unwrap();
    tar::Archive::new(open_bytes(&data(&format!("bugs/{name}.tar.gz"))).unwrap())
        .unpack(&folder)
        .unwrap();
    read_spectrum(&folder.path().join(name), &ReadOptions::default())
        .unwrap()
        .spectrum
}

#[test]
#[ignore = "needs TESTSIFT_DATA"]
fn ranks_of_real_bugs_are_as_expected() {
    let faults = fs::read_to_string(data("bugs/faults.csv")).unwrap();
    let bugs = rows("bugs/expected.csv");
    assert_eq!(bugs.len(), 88);
    for expected in bugs {
        let name = &expected["bug"];
        let (spectrum, faults) = (bug(name), Faults::parse(&faults, name).unwrap());
        for (level, unit, size) in [
            (Level::Line, "line", "elements"),
            (Level::Function, "method", "methods"),
        ] {
            for method in ["ochiai", "tarantula", "dstar2", "flitsr", "flitsr_star"] {
                let diagnosis = Method::named(method)
                    .unwrap()
                    .diagnose(&spectrum, level, Project::unknown(), &Silent)
                    .unwrap();
                let first = Evaluation::new(&diagnosis.ranking, &faults).first.unwrap();
                let ranks =
                    [Ties::Best, Ties::Average, Ties::Worst].map(|ties| first.place.rank(ties));
                let cell = |column: &str| {
                    expected[&format!("{unit}_{method}_{column}")]
                        .parse::<f64>()
                        .unwrap()
                };
                assert_eq!(
                    ranks,
                    ["best", "average", "worst"].map(cell),
                    "{name}, {unit}, {method}"
                );
                assert_eq!(
                    first.faulty as f64,
                    cell("tied_faults"),
                    "{name}, {unit}, {method}"
                );
                assert_eq!(
                    diagnosis.ranking.suspects().len().to_string(),
                    expected[size],
                    "{name}"
                );
            }
        }
    }
}

#[test]
#[ignore = "needs TESTSIFT_DATA"]
fn the_network_reproduces_the_reference_trace() {
    let trace = |file: &str| rows(&format!("tarantula-bpnn/trace/{file}.csv"));
    let weights = |file: &str| {
        Weights::from_csv(
            &fs::read_to_string(data(&format!("tarantula-bpnn/trace/{file}.csv"))).unwrap(),
        )
        .unwrap()
    };
    let run = |row: &HashMap<String, String>| {
        (
            row["failed"] == "1",
            (1..=33)
                .map(|line| row[&format!("line{line}")] == "1")
                .collect(),
        )
    };
    let spectrum = spectrum_of(&trace("matrix").iter().map(run).collect());
    let after = |updates: u32| {
        let mut network = Bpnn::default();
        (network.start, network.updates) = (Start::Given(weights("initial-weights")), updates);
        network.train(&spectrum, &Silent).unwrap()
    };
    let assert_close =
        |ours: f64, theirs: f64| assert!((ours - theirs).abs() < 1e-9, "{ours} and {theirs}");

    for row in trace("cost") {
        assert_close(
            after(row["updates"].parse().unwrap())
                .costs
                .last()
                .unwrap()
                .1,
            row["cost"].parse().unwrap(),
        );
    }
    for (ours, theirs) in after(1)
        .weights
        .layers()
        .iter()
        .zip(weights("weights-after-1").layers())
    {
        (&ours.weights - &theirs.weights)
            .iter()
            .chain(&(&ours.biases - &theirs.biases))
            .for_each(|&gap| assert_close(gap, 0.0));
    }
    let trained = after(15_000);
    let outputs = spectrum
        .element_ids()
        .map(|id| trained.weights.output(id))
        .collect();
    let ranking = Ranking::new(&spectrum, outputs, Level::Line).unwrap();
    for row in trace("final-scores") {
        let line = ranking
            .suspect_of(ElementId::new(row["line"].parse::<usize>().unwrap() - 1))
            .unwrap();
        assert_close(line.score, row["score"].parse().unwrap());
        assert_eq!(line.place.rank(Ties::Best).to_string(), row["rank"]);
    }
}
