use testsift_stats::TukeyHsd;

/// Samples with these means, each spread by ±1 and so of variance 2.
fn around(means: &[f64]) -> Vec<[f64; 2]> {
    means.iter().map(|mean| [mean - 1.0, mean + 1.0]).collect()
}

fn letters(test: &TukeyHsd) -> Vec<&str> {
    let groups = test.groups.iter();
    groups.map(|group| group.letters.as_str()).collect()
}

#[test]
fn critical_values_match_scipy() {
    for (samples, size, expected) in [
        (2, 2, 6.084869844593298),
        (3, 5, 3.772928965726967),
        (10, 3, 5.007882667595452),
        (16, 500, 4.846718771197757),
        (84, 500, 5.977635223940094),
        (300, 2, 6.826470136533765),
    ] {
        let sample: Vec<f64> = (0..size).map(f64::from).collect();
        let q = TukeyHsd::new(&vec![sample; samples], 0.05)
            .unwrap()
            .critical_value;
        assert!((q - expected).abs() < 1e-7, "{samples} × {size}: {q}");
    }
}

#[test]
fn overlapping_stretches_share_letters() {
    // The least difference is q(4, 4) = 5.757.
    let test = TukeyHsd::new(&around(&[16.0, 0.0, 20.0, 12.0]), 0.05).unwrap();
    assert_eq!((test.degrees_of_freedom, test.mean_square_error), (4, 2.0));
    assert_eq!(letters(&test), ["a", "ab", "b", "c"]);
    let order: Vec<usize> = test.groups.iter().map(|group| group.sample).collect();
    assert_eq!(order, [2, 0, 3, 1]);
}

#[test]
fn letters_do_not_run_out() {
    let means: Vec<f64> = (0..54).map(|step| f64::from(step) * 100.0).collect();
    let test = TukeyHsd::new(&around(&means), 0.05).unwrap();
    assert_eq!(letters(&test)[25..27], ["z", "A"]);
    assert_eq!(letters(&test)[51..], ["Z", "a1", "b1"]);
}

#[test]
fn constant_samples_differ_unless_equal() {
    let test = TukeyHsd::new(&[[1.0, 1.0], [2.0, 2.0], [1.0, 1.0]], 0.05).unwrap();
    assert_eq!(letters(&test), ["a", "b", "b"]);
}

#[test]
fn unusable_samples_give_none() {
    assert!(TukeyHsd::new(&[[1.0, 2.0]], 0.05).is_none());
    assert!(TukeyHsd::new(&[[1.0], [2.0]], 0.05).is_none());
    assert!(TukeyHsd::new(&[vec![1.0, 2.0], vec![1.0, 2.0, 3.0]], 0.05).is_none());
    assert!(TukeyHsd::new(&[[1.0, f64::NAN], [1.0, 2.0]], 0.05).is_none());
    assert!(TukeyHsd::new(&around(&[1.0, 2.0]), 1.0).is_none());
}
