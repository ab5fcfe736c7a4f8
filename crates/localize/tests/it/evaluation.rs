use testsift_core::Ties;
use testsift_localize::{Evaluation, Faults, Level, Ranking};

use crate::drawn;

fn lines_of(list: &str) -> Vec<Vec<usize>> {
    let spectrum = drawn(&["1111-"]);
    let faults = Faults::parse(list, "Demo-1").unwrap();
    faults
        .iter()
        .map(|fault| {
            fault
                .elements(&spectrum)
                .iter()
                .map(|id| id.index() + 1)
                .collect()
        })
        .collect()
}

#[test]
fn a_fault_is_a_line_a_function_or_a_file() {
    for line in [
        "a.rs:3",
        "./a.rs:3\r\n\r\n",
        r"C:\work\a.rs:3",
        "# note\nsrc/a.rs#3#let x = a | b;",
    ] {
        assert_eq!(lines_of(line), [[3]], "{line}");
    }
    assert_eq!(lines_of("f1\na.rs::f1\na.rs:f1"), [[3, 4]; 3]);
    assert_eq!(
        lines_of("a.rs:1 | a.rs:4\na.rs\nba.rs:1"),
        [vec![1, 4], vec![1, 2, 3, 4], vec![]]
    );
}

#[test]
fn a_table_gives_the_faults_of_one_bug() {
    let table = "Known faults\n\nBug;Fault;Element\nDemo-1;x;a.rs:1\n;;\nDemo-1;x;a.rs:2\nDemo-1;y;\nDemo-2;z;a.rs:4\n";
    assert_eq!(lines_of(table), [vec![1, 2], vec![]]);
    assert!(Faults::parse(table, "Demo-3").is_err());
    assert!(Faults::parse("\n", "").is_err());
}

#[test]
fn a_table_without_elements_is_refused() {
    let error = Faults::parse("fault,line\nfirst,3\n", "").unwrap_err();
    assert!(error.to_string().contains("`element`"));
}

#[test]
fn measures_average_over_the_orders_of_a_tie() {
    let spectrum = drawn(&["111111-"]);
    let ranking = Ranking::new(&spectrum, vec![3.0, 2.0, 2.0, 2.0, 2.0, 1.0], Level::Line).unwrap();
    let faults = Faults::parse("a.rs:2\na.rs:5\na.rs:6\nb.rs:1", "").unwrap();
    let evaluation = Evaluation::new(&ranking, &faults);

    let ranks: Vec<_> = evaluation
        .faults
        .iter()
        .map(|entry| entry.map(|entry| entry.place.rank(Ties::Average)))
        .collect();
    assert_eq!(ranks, [Some(3.5), Some(3.5), Some(6.0), None]);
    assert!(!evaluation.in_top(3, Ties::Average) && evaluation.in_top(3, Ties::Best));
    // Of the 6 ways to place two faults among four, 3 start with one and 5 have one in the first two.
    let measured = [1, 2, 3, 4]
        .map(|n| evaluation.expected_top(n))
        .into_iter()
        .chain([evaluation.exam.unwrap(), evaluation.average_precision]);
    let expected = [
        0.0,
        3.0 / 6.0,
        5.0 / 6.0,
        1.0,
        (8.0 / 3.0) / 6.0,
        (3.0 / 8.0 + 6.0 / 13.0 + 3.0 / 6.0) / 3.0,
    ];
    for (measured, expected) in measured.zip(expected) {
        assert!(
            (measured - expected).abs() < 1e-12,
            "{measured} and {expected}"
        );
    }
}
