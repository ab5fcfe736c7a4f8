use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use testsift_stats::{Effect, MannWhitney, VanElteren, holm};

use crate::assert_close;

#[test]
fn agrees_with_scipy_without_ties() {
    let first = [12.5, 9.1, 14.0, 11.2, 10.4, 18.3, 9.9];
    let test = MannWhitney::new(&first, &[8.0, 9.5, 7.2, 10.0, 11.9]).unwrap();
    assert_eq!(
        (test.u(), test.a12(), test.effect()),
        (28.0, 0.8, Effect::Large)
    );
    assert_close(test.p_value(), 0.10606060606060606);
    assert_close(test.p_normal(), 0.10437668659975609);
}

#[test]
fn agrees_with_scipy_with_ties() {
    let first = [1.0, 2.0, 2.0, 3.0, 5.0, 5.0];
    let test = MannWhitney::new(&first, &[2.0, 3.0, 5.0, 5.0, 6.0, 7.0, 7.0]).unwrap();
    assert_eq!(test.u(), 8.5);
    assert_close(test.p_value(), 0.09324009324009325);
    assert_close(test.p_normal(), 0.07955880723023916);
}

#[test]
fn large_samples_use_the_normal_approximation() {
    let cycle = |count, period| {
        (0..count)
            .map(|i: i32| f64::from(i % period))
            .collect::<Vec<_>>()
    };
    let test = MannWhitney::new(&cycle(40, 17), &cycle(50, 23)).unwrap();
    assert_eq!(test.u(), 750.0);
    assert_close(test.p_value(), 0.04251867556755838);
}

#[test]
fn degenerate_samples() {
    assert!(MannWhitney::new(&[], &[1.0]).is_none());
    assert!(MannWhitney::new(&[f64::NAN], &[1.0]).is_none());
    let equal = MannWhitney::new(&[3.0; 4], &[3.0; 2]).unwrap();
    assert_eq!((equal.p_value(), equal.p_normal()), (1.0, 1.0));
    assert_eq!(equal.effect(), Effect::Negligible);
}

#[test]
fn strata_add_their_evidence() {
    let stratum = |first: &[f64], second: &[f64]| MannWhitney::new(first, second).unwrap();
    let ahead = stratum(&[4.0, 5.0, 6.0], &[1.0, 2.0, 3.0]);
    let behind = stratum(&[1.0, 2.0, 3.0], &[4.0, 5.0, 6.0]);
    let pooled = |strata: &[&MannWhitney]| VanElteren::new(strata.iter().copied()).unwrap();
    assert_close(pooled(&[&ahead]).p_value(), 0.1);
    assert_eq!(pooled(&[&ahead, &behind]).p_value(), 1.0);
    assert_eq!(pooled(&[&ahead, &behind]).a12(), 0.5);
    // z = (9 - 0.5) / sqrt(2 * 5.25); the exact value is 2 / 20^2 = 0.005.
    assert_close(pooled(&[&ahead, &ahead]).p_value(), 0.008711912962379598);
    assert!(VanElteren::new([]).is_none());
}

#[test]
fn holm_steps_down_and_stays_monotone() {
    let adjusted = holm(&[0.04, 0.01, 0.03, 0.6, 0.005]);
    for (actual, expected) in adjusted.into_iter().zip([0.09, 0.04, 0.09, 0.6, 0.025]) {
        assert_close(actual, expected);
    }
    assert_eq!(holm(&[0.7, 0.8]), [1.0, 1.0]);
}

fn u_pair_by_pair(first: &[f64], second: &[f64]) -> f64 {
    let wins = |x: &f64, y: &f64| f64::from(u8::from(x > y) + u8::from(x >= y)) / 2.0;
    first
        .iter()
        .flat_map(|x| second.iter().map(move |y| wins(x, y)))
        .sum()
}

fn p_by_permutation(first: &[f64], second: &[f64]) -> f64 {
    let pooled = [first, second].concat();
    let side = |mask: u32, bit: u32| -> Vec<f64> {
        (0..pooled.len())
            .filter(|i| mask >> i & 1 == bit)
            .map(|i| pooled[i])
            .collect()
    };
    let all: Vec<f64> = (0..1_u32 << pooled.len())
        .filter(|mask| mask.count_ones() as usize == first.len())
        .map(|mask| u_pair_by_pair(&side(mask, 1), &side(mask, 0)))
        .collect();
    let observed = u_pair_by_pair(first, second);
    let at_most = all.iter().filter(|&&u| u <= observed).count();
    let at_least = all.iter().filter(|&&u| u >= observed).count();
    (2.0 * at_most.min(at_least) as f64 / all.len() as f64).min(1.0)
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn equals_the_permutation_test(
        first in vec((0..6).prop_map(f64::from), 1..6),
        second in vec((0..6).prop_map(f64::from), 1..6),
    ) {
        let test = MannWhitney::new(&first, &second).unwrap();
        assert_eq!(test.u(), u_pair_by_pair(&first, &second));
        assert_close(test.p_value(), p_by_permutation(&first, &second));
    }
}
