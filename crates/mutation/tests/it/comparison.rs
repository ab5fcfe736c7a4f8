use testsift_mutation::{Comparison, Diff, Report, Verdict, abbreviate};

use crate::pit_xml::{document, mutation, read, with_statuses};

fn effectiveness(reports: &[&[&str]], base: usize) -> Result<Vec<Option<f64>>, String> {
    let reports = Vec::from_iter(reports.iter().map(|statuses| with_statuses(statuses)));
    let results = Comparison::new(&reports).and_then(|comparison| comparison.effectiveness(base));
    results
        .map(|results| results.iter().map(|result| result.value).collect())
        .map_err(|error| error.to_string())
}

fn jumble(points: u32, results: &str) -> Report {
    read(&format!(
        "Mutating p.A\nMutation points = {points}\n{results}\nScore: 0%\n"
    ))
}

/// Mutants of one kind in one method, on these lines.
fn on_lines(mutants: &[(u32, &str)]) -> Report {
    read(&document(&Vec::from_iter(mutants.iter().map(
        |&(line, status)| mutation(status, "f", line, line, ""),
    ))))
}

fn new_survivors(before: &Report, after: &Report) -> Vec<u32> {
    let diff = Diff::new(before, after).unwrap();
    diff.new_survivors
        .iter()
        .filter_map(|change| change.mutant.line)
        .collect()
}

#[test]
fn effectiveness_has_its_edges() {
    let (live, half, none): (&[&str], &[&str], &[&str]) =
        (&["SURVIVED"; 2], &["SURVIVED", "KILLED"], &["KILLED"; 2]);
    assert_eq!(
        effectiveness(&[live, half, none], 0).unwrap(),
        [Some(0.0), Some(0.5), Some(1.0)]
    );
    assert_eq!(
        effectiveness(&[half, live], 99).unwrap(),
        [Some(0.5), Some(0.0)]
    );
    assert_eq!(effectiveness(&[none, none], 0).unwrap(), [None, None]);
}

#[test]
fn a_mutant_revived_after_a_timeout_is_named() {
    let message = effectiveness(&[&["TIMED_OUT"], &["SURVIVED"]], 0).unwrap_err();
    assert!(
        message.contains("p/A.java:5 Math (it timed out in the base"),
        "{message}"
    );
}

#[test]
fn different_code_and_different_tools_are_refused() {
    for (reports, reason) in [
        (
            [with_statuses(&["KILLED"; 2]), with_statuses(&["KILLED"])],
            "different code",
        ),
        (
            [with_statuses(&["KILLED"]), with_statuses(&["KILLED"; 2])],
            "different code",
        ),
        (
            [jumble(1, "."), jumble(2, "..")],
            "p.A has 1 mutants in one and 2 in the other",
        ),
        (
            [jumble(1, "."), with_statuses(&["KILLED"])],
            "different tools",
        ),
    ] {
        let message = Comparison::new(&reports).unwrap_err().to_string();
        assert!(message.contains(reason), "{message}");
    }
    let elsewhere = read(&document(&[mutation("KILLED", "f", 1, 1, "")]).replace("p.A", "q.B"));
    assert!(Diff::new(&with_statuses(&["KILLED"]), &elsewhere).is_err());
}

#[test]
fn table_rows_come_in_order_of_first_appearance() {
    let reports = [
        with_statuses(&["KILLED", "SURVIVED", "KILLED"]),
        with_statuses(&["SURVIVED", "SURVIVED", "KILLED"]),
    ];
    let rows = Comparison::new(&reports)
        .unwrap()
        .table(Verdict::Live)
        .unwrap();
    let rows = Vec::from_iter(rows.into_iter().map(|row| (row.mutant.site, row.present)));
    assert_eq!(rows, [("1", vec![true, true]), ("0", vec![false, true])]);
    assert!(
        Comparison::new(&[jumble(1, ".")])
            .unwrap()
            .table(Verdict::Killed)
            .is_err()
    );
}

#[test]
fn a_survivor_that_only_moved_is_not_new() {
    let before = on_lines(&[(1, "KILLED"), (2, "SURVIVED")]);
    assert_eq!(
        new_survivors(&before, &on_lines(&[(2, "KILLED"), (3, "SURVIVED")])),
        [0; 0]
    );
    assert_eq!(
        new_survivors(&before, &on_lines(&[(2, "SURVIVED"), (3, "KILLED")])),
        [2]
    );
    assert_eq!(
        new_survivors(
            &before,
            &on_lines(&[(2, "KILLED"), (3, "KILLED"), (4, "SURVIVED")])
        ),
        [0; 0]
    );
    assert_eq!(
        new_survivors(
            &before,
            &on_lines(&[(1, "KILLED"), (2, "SURVIVED"), (9, "NO_COVERAGE")])
        ),
        [9]
    );
}

#[test]
fn a_diff_of_live_lists_sees_one_survivor_replace_another() {
    let (before, after) = (
        jumble(2, "M FAIL: p.A:1: 0 -> 1\n."),
        jumble(2, ".M FAIL: p.A:2: 0 -> 1"),
    );
    assert_eq!(new_survivors(&before, &after), [2]);
    assert_eq!(Diff::new(&before, &after).unwrap().newly_killed.len(), 1);
}

#[test]
fn hashes_are_cut_to_what_tells_them_apart() {
    assert_eq!(abbreviate(["0123456789ab"; 2]), ["01234567"; 2]);
    assert_eq!(
        abbreviate(["0123456789ab", "012345678xab"]),
        ["0123456789", "012345678x"]
    );
}
