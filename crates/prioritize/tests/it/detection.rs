use testsift_prioritize::Faults;

/// The second test finds fault 7, the fourth 7 and 9.
fn faults() -> Faults {
    Faults::new([
        (1.0, vec![]),
        (2.0, vec![7]),
        (3.0, vec![]),
        (4.0, vec![7, 9]),
    ])
}

#[test]
fn scores_follow_the_definitions() {
    let detection = faults().detection(0..4).unwrap();
    assert_eq!((detection.apfd, detection.apfdc), (0.375, 0.5));
    let steps = detection.curve.iter();
    let steps: Vec<_> = steps.map(|s| (s.position, s.seconds, s.faults)).collect();
    assert_eq!(steps, [(2, 3.0, 1), (4, 10.0, 2)]);
}

#[test]
fn a_fault_that_is_never_found_earns_nothing() {
    let detection = faults().detection(0..2).unwrap();
    assert_eq!((detection.apfd, detection.apfdc), (0.3125, 0.4));
}

#[test]
fn without_time_every_test_costs_the_same() {
    let detection = Faults::new([(0.0, None), (0.0, Some(1))]).detection(0..2);
    assert_eq!(detection.unwrap().apfdc, 0.25);
}

#[test]
fn without_faults_there_is_no_score() {
    assert_eq!(Faults::new([(1.0, None)]).detection([0]), None);
}
