//! Real reports of every tool, against counts made independently.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::PathBuf;

use testsift_mutation::{Comparison, Diff, Error, Report};

type Row = HashMap<String, String>;

fn data(path: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("TESTSIFT_DATA").expect("TESTSIFT_DATA is not set"))
        .join("mutation")
        .join(path)
}

fn rows(table: &str) -> Vec<Row> {
    let rows: Vec<Row> = csv::Reader::from_path(data(table))
        .unwrap()
        .deserialize()
        .map(Result::unwrap)
        .collect();
    assert!(!rows.is_empty());
    rows
}

fn read(file: &str, class: &str) -> Result<Report, Error> {
    let mut report = Report::read(data(file))?;
    if !class.is_empty() {
        report.retain_units(&[class.to_owned()])?;
    }
    Ok(report)
}

#[test]
#[ignore = "needs TESTSIFT_DATA"]
fn every_report_has_its_counts() {
    for row in rows("expected.csv") {
        let (file, report) = (&row["file"], read(&row["file"], &row["class"]));
        if let Some(reason) = row["correct_result"].strip_prefix("error: ") {
            let message = report
                .unwrap_err()
                .to_string()
                .replace(&*data(file).to_string_lossy(), "");
            assert!(message.contains(reason), "{file}: {message}");
            continue;
        }
        let report = report.unwrap();
        let tally = report.tally();
        assert_eq!(report.tool().name(), row["tool"], "{file}");
        assert_eq!(
            [tally.total(), tally.killed, tally.live, tally.unscored],
            [
                "correct_total",
                "correct_killed",
                "correct_live",
                "outside_score"
            ]
            .map(|column| row[column].parse::<u64>().unwrap()),
            "{file}"
        );
        assert_eq!(tally.score(), row["correct_score"].parse().ok(), "{file}");
        if !row["statuses"].is_empty() {
            let found = BTreeSet::from_iter(
                report
                    .statuses()
                    .iter()
                    .map(|((_, name), count)| format!("{name}={count}")),
            );
            let expected = BTreeSet::from_iter(
                row["statuses"]
                    .split(' ')
                    .map(|count| count.replace("absent", "UNCOV")),
            );
            assert_eq!(found, expected, "{file}");
        }
        assert_eq!(
            HashSet::<_>::from_iter(report.ids()).len(),
            report.mutants().len(),
            "{file}"
        );
        assert_eq!(
            report
                .by_file()
                .values()
                .map(|part| part.total())
                .sum::<u64>(),
            tally.total(),
            "{file}"
        );
        assert_eq!(
            report.is_unfinished(),
            file.contains("unfinished") || row["statuses"].contains("Pending"),
            "{file}"
        );

        let mut exported = Vec::new();
        report.write_stryker(|_| None, &mut exported).unwrap();
        assert_eq!(
            Report::from_reader(file, exported.as_slice())
                .unwrap()
                .tally(),
            tally,
            "{file}"
        );
    }
}

#[test]
#[ignore = "needs TESTSIFT_DATA"]
fn every_pair_has_its_effectiveness() {
    for row in rows("effectiveness.csv") {
        let reports = ["base", "other"].map(|column| read(&row[column], &row["class"]).unwrap());
        let diff = Diff::new(&reports[0], &reports[1]).unwrap();
        let found = [
            reports[0].tally().live,
            reports[1].tally().live,
            diff.newly_killed.len() as u64,
            diff.new_survivors.len() as u64,
        ];
        let expected = ["base_live", "other_live", "newly_killed", "newly_live"]
            .map(|column| row[column].parse::<u64>().unwrap());
        assert_eq!(found, expected, "{row:?}");
        match Comparison::new(&reports).unwrap().effectiveness(0) {
            Ok(results) => assert_eq!(
                results[1].value,
                Some(row["effectiveness"].parse().unwrap()),
                "{row:?}"
            ),
            Err(Error::Revived { count, .. }) => assert_eq!(
                (row["effectiveness"].as_str(), count as u64),
                ("error", expected[3])
            ),
            Err(error) => panic!("{error}"),
        }
    }
}

#[test]
#[ignore = "needs TESTSIFT_DATA"]
fn every_matrix_has_its_kills() {
    for row in rows("matrix.csv") {
        let spectrum = read(&row["file"], "")
            .unwrap()
            .kill_matrix()
            .unwrap()
            .spectrum;
        let kills = Vec::from_iter(
            spectrum
                .test_ids()
                .map(|test| spectrum.row(test).iter().count()),
        );
        let killers = spectrum.cover_counts(spectrum.test_ids());
        for (column, found) in [
            ("kill_pairs", kills.iter().sum()),
            ("mutants_with_a_killer", spectrum.element_count()),
            (
                "killing_tests",
                kills.iter().filter(|&&count| count > 0).count(),
            ),
            (
                "mutants_with_one_killer",
                killers.iter().filter(|&&count| count == 1).count(),
            ),
            ("most_kills_by_one_test", *kills.iter().max().unwrap()),
        ] {
            assert_eq!(
                found.to_string(),
                row[column],
                "{column} of {}",
                row["file"]
            );
        }
    }
    for file in [
        "pit/cli32-fixed.xml.gz",
        "major/jsoup",
        "stryker/stryker-util.json",
        "cargo-mutants/lfest.json",
    ] {
        assert!(
            matches!(
                read(file, "").unwrap().kill_matrix(),
                Err(Error::NoMatrix { .. })
            ),
            "{file}"
        );
    }
}
