use std::collections::BTreeSet;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rand::SeedableRng;
use testsift_core::{Element, ElementId, Outcome, Spectrum, SpectrumBuilder, Test};

use super::{ChaCha8Rng, Ranking, Rows, TimeUse};
use crate::sets::Sets;

const WIDTH: u32 = 400;

fn order(ranking: &Ranking<'_>, seed: u64) -> Vec<usize> {
    let picks = ranking.picks(ChaCha8Rng::seed_from_u64(seed));
    picks.map(|pick| pick.test).collect()
}

fn spectrum(rows: &[Vec<u32>]) -> Spectrum {
    let mut builder = SpectrumBuilder::new();
    for line in 1..=WIDTH {
        builder.push_element(Element::at("a.rs", line));
    }
    for row in rows {
        let covered = row.iter().map(|&element| ElementId::new(element as usize));
        builder.add_test(Test::new("test", Outcome::Passed), covered);
    }
    builder.build()
}

/// The plain twin: scores every test left afresh at each step.
fn is_greedy(order: &[usize], rows: &[Vec<u32>], seconds: &[f64], time_use: TimeUse) -> bool {
    let mut covered = BTreeSet::<u32>::new();
    let mut left: BTreeSet<usize> = (0..rows.len()).collect();
    for chosen in order {
        let key = |test: usize| {
            let new: BTreeSet<_> = rows[test].iter().filter(|e| !covered.contains(e)).collect();
            match time_use {
                TimeUse::Ignore => (new.len() as f64, 0.0),
                TimeUse::Divide => (new.len() as f64 / seconds[test], 0.0),
                TimeUse::BreakTies => (new.len() as f64, -seconds[test]),
            }
        };
        if !left.remove(chosen) || left.iter().any(|&other| key(other) > key(*chosen)) {
            return false;
        }
        covered.extend(&rows[*chosen]);
    }
    left.is_empty()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn lazy_gains_choose_as_a_full_rescan_does(
        tests in vec((vec((0..WIDTH, 1..140_u32), 0..5), 1..4_u32), 0..30),
        seed: u64,
    ) {
        let elements = |&(start, length): &(u32, u32)| start..WIDTH.min(start + length);
        let rows: Vec<Vec<u32>> =
            tests.iter().map(|(runs, _)| runs.iter().flat_map(elements).collect()).collect();
        let seconds: Vec<f64> = tests.iter().map(|&(_, seconds)| seconds.into()).collect();
        let stores: [&dyn Rows; 2] = [&rows.iter().cloned().collect::<Sets>(), &spectrum(&rows)];
        for store in stores {
            for time_use in [TimeUse::Ignore, TimeUse::Divide, TimeUse::BreakTies] {
                let order = order(&Ranking::additional(store, &seconds, time_use), seed);
                prop_assert!(is_greedy(&order, &rows, &seconds, time_use), "{time_use:?}");
            }
        }
    }
}

#[test]
fn ties_are_drawn_evenly_whatever_the_tests_scored_before() {
    // After the first test, the others each add one element.
    let rows = [vec![0, 1, 2, 3], vec![0, 1, 4], vec![0, 5], vec![6]];
    let sets: Sets = rows.into_iter().collect();
    let ranking = Ranking::additional(&sets, &[1.0; 4], TimeUse::Ignore);
    let mut second = [0; 4];
    for seed in 0..3000 {
        second[order(&ranking, seed)[1]] += 1;
    }
    assert!(
        second[1..].iter().all(|n| (900..1100).contains(n)),
        "{second:?}"
    );
}
