//! Each metric by its definition, on a matrix of booleans, against the incremental kernels.

use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use testsift_core::{Outcome, TestId};
use testsift_localize::Formula;
use testsift_select::{Selection, Session};

/// A test's coverage, and whether it fails.
type Judged = (Vec<bool>, bool);

fn count<T>(items: impl IntoIterator<Item = T>, holds: impl Fn(&T) -> bool) -> f64 {
    items.into_iter().filter(holds).count() as f64
}

fn ratio(part: f64, whole: f64) -> f64 {
    if whole == 0.0 { 0.0 } else { part / whole }
}

/// Per line, a function of ef, ep, F and P.
fn scores(tests: &[Judged], formula: impl Fn(f64, f64, f64, f64) -> f64) -> Vec<f64> {
    let score = |line: usize| {
        let covering = |fails: bool| count(tests, |test| test.0[line] && test.1 == fails);
        formula(
            covering(true),
            covering(false),
            count(tests, |test| test.1),
            count(tests, |test| !test.1),
        )
    };
    (0..tests[0].0.len()).map(score).collect()
}

fn ochiai(tests: &[Judged]) -> Vec<f64> {
    scores(tests, |ef, ep, failing, _| {
        ratio(ef * ef, failing * (ef + ep)).sqrt()
    })
}

fn tarantula_entropy(tests: &[Judged]) -> f64 {
    let scores = scores(tests, |ef, ep, failing, passing| {
        ratio(ef / failing, ef / failing + ratio(ep, passing))
    });
    let shares = scores
        .iter()
        .filter(|&&score| score > 0.0)
        .map(|score| score / scores.iter().sum::<f64>());
    shares.map(|share| -share * share.log2()).sum()
}

fn classes<K: Ord>(count: usize, key: impl Fn(usize) -> K) -> Vec<Vec<usize>> {
    let mut classes: BTreeMap<K, Vec<usize>> = BTreeMap::new();
    (0..count).for_each(|item| classes.entry(key(item)).or_default().push(item));
    classes.into_values().collect()
}

fn fitness(metric: Selection, known: &[Judged], row: &[bool], priors: &[f64]) -> f64 {
    let with = |fails: bool| [known, &[(row.to_vec(), fails)]].concat();
    let (all, lines) = (with(false), row.len() as f64);
    let groups = classes(row.len(), |line| {
        all.iter().map(|test| test.0[line]).collect::<Vec<_>>()
    });
    let pairs = |classes: &[Vec<usize>]| {
        classes
            .iter()
            .map(|class| class.len() * (class.len() - 1) / 2)
            .sum::<usize>() as f64
    };
    let weigh = |weights: &[f64], lines: &mut dyn Iterator<Item = usize>| {
        lines.map(|line| weights[line] * priors[line]).sum::<f64>()
    };
    let cover =
        |weights: &[f64]| weigh(weights, &mut (0..row.len()).filter(|&line| row[line])) / lines;
    let split = |weights: &[f64]| {
        let confusion = groups
            .iter()
            .map(|group| weigh(weights, &mut group.iter().copied()) * (group.len() - 1) as f64);
        1.0 - ratio(
            confusion.sum(),
            weigh(weights, &mut (0..row.len())) * (lines - 1.0),
        )
    };
    let weights = ochiai(known);
    let (low, high) = weights
        .iter()
        .fold((1.0_f64, 0.0_f64), |(low, high), &weight| {
            (low.min(weight), high.max(weight))
        });
    let scaled: Vec<f64> = weights
        .iter()
        .map(|weight| {
            if high > low {
                (weight - low) / (high - low)
            } else {
                1.0
            }
        })
        .collect();
    let density =
        count(all.iter().flat_map(|test| &test.0), |&&cell| cell) / (all.len() as f64 * lines);
    let balance = 1.0 - (1.0 - 2.0 * density).abs();
    let failing = count(known, |test| test.1);

    match metric {
        Selection::Fdg(alpha) => alpha * split(&weights) + (1.0 - alpha) * cover(&weights),
        Selection::Split => split(&scaled),
        Selection::Cover => cover(&scaled),
        Selection::Total => count(row, |&&cell| cell),
        Selection::Add => count(0..row.len(), |&line| {
            row[line] && known.iter().all(|test| !test.0[line])
        }),
        Selection::Tfd => groups.len() as f64,
        Selection::Rapter => pairs(&groups) / lines,
        Selection::EntBug => balance,
        Selection::Ddu => {
            let twins = pairs(&classes(all.len(), |test| &all[test].0));
            balance * (1.0 - 2.0 * twins / (all.len() * known.len()) as f64) * groups.len() as f64
                / lines
        }
        Selection::Prox => {
            let distance = |test: &Judged| {
                let cells = || test.0.iter().zip(row);
                ratio(
                    count(cells(), |(a, b)| a != b),
                    count(cells(), |(a, b)| **a || **b),
                )
            };
            1.0 - known
                .iter()
                .filter(|test| test.1)
                .map(distance)
                .sum::<f64>()
                / failing
        }
        Selection::S3 => {
            let (ef, ep) = (
                scores(known, |ef, _, _, _| ef),
                scores(known, |_, ep, _, _| ep),
            );
            let divided = |class: &Vec<usize>| {
                ef[class[0]] / failing
                    * count(class, |&&line| row[line]).min(count(class, |&&line| !row[line]))
            };
            classes(row.len(), |line| (ef[line] as u32, ep[line] as u32))
                .iter()
                .map(divided)
                .sum()
        }
        Selection::Flint => {
            let chance = failing / known.len() as f64;
            chance * tarantula_entropy(&with(true)) + (1.0 - chance) * tarantula_entropy(&all)
        }
        _ => unreachable!("{metric} has no definition"),
    }
}

/// Up to 150 lines, so that rows span several words, and a prior for each.
fn subjects() -> impl Strategy<Value = (Vec<Judged>, Vec<f64>)> {
    (
        prop_oneof![1..6_usize, 1..150_usize],
        0.05..0.95,
        any::<bool>(),
    )
        .prop_flat_map(|(lines, density, has_priors)| {
            let test = (
                prop::collection::vec(prop::bool::weighted(density), lines),
                prop::bool::weighted(0.3),
            );
            let lowest = if has_priors { 0.1 } else { 1.0 };
            (
                prop::collection::vec(test, 2..12),
                prop::collection::vec(lowest..=1.0, lines),
            )
        })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn every_pick_is_the_best_by_definition(
        (mut tests, priors) in subjects(),
        metric in prop::sample::select([Selection::PUBLISHED, &[Selection::Fdg(0.8)]].concat()),
        initial in 1..4_usize,
    ) {
        tests[0].1 = true;
        let spell = |(row, fails): &Judged| row.iter().map(|&cell| if cell { '1' } else { '0' }).chain([if *fails { '-' } else { '+' }]).collect();
        let spectrum = crate::spectrum(&tests.iter().map(spell).collect::<Vec<String>>());
        let mut session = Session::with_priors(&spectrum, spectrum.test_ids().take(initial), &priors).unwrap();
        let mut known: Vec<Judged> = tests.iter().take(initial).cloned().collect();
        let sign = if matches!(metric, Selection::Rapter | Selection::Flint) { -1.0 } else { 1.0 };
        // Priors are held in fixed point.
        let tolerance = if priors[0] < 1.0 { 1e-6 } else { 1e-11 };

        while let Some(pick) = session.pick(&metric) {
            let rate = |test: TestId| fitness(metric, &known, &tests[test.index()].0, &priors);
            prop_assert!((pick.fitness - rate(pick.test)).abs() < tolerance, "{} for {}", pick.fitness, rate(pick.test));
            prop_assert!(session.candidates().all(|test| sign * rate(test) < sign * pick.fitness + tolerance));

            let last = session.candidates().last().unwrap();
            session.answer(last, Outcome::Failed).unwrap();
            prop_assert_eq!(session.undo(), Some((last, Outcome::Failed)));
            prop_assert_eq!(session.pick(&metric).unwrap().test, pick.test);

            session.answer(pick.test, spectrum.test(pick.test).outcome).unwrap();
            known.push(tests[pick.test.index()].clone());
            for ((score, plain), prior) in session.scores(Formula::OCHIAI).iter().zip(ochiai(&known)).zip(&priors) {
                prop_assert!((score - plain * prior).abs() < 1e-12);
            }
        }
        prop_assert_eq!(known.len(), tests.len());
    }
}
