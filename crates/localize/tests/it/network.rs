use ndarray::{Array1, Array2, Axis};
use proptest::prelude::*;
use testsift_core::Silent;
use testsift_localize::Bpnn;
use testsift_localize::bpnn::{Layer, Start, Trained, Weights};

use crate::{Runs, drawn, runs, seeded, spectrum_of};

fn train(runs: &Runs, start: Start, hidden: &[usize], updates: u32) -> Trained {
    let mut network = Bpnn::default();
    (network.start, network.hidden, network.updates) = (start, hidden.to_vec(), updates);
    network.train(&spectrum_of(runs), &Silent).unwrap()
}

/// The input and each layer's activations, as units by tests.
fn plain_forward(layers: &[Layer], runs: &Runs) -> Vec<Array2<f64>> {
    let input = Array2::from_shape_fn((runs[0].1.len(), runs.len()), |(line, test)| {
        f64::from(runs[test].1[line])
    });
    layers.iter().fold(vec![input], |mut values, layer| {
        let sums =
            layer.weights.dot(values.last().unwrap()) + layer.biases.view().insert_axis(Axis(1));
        values.push(sums.mapv(|z| 1.0 / (1.0 + (-z).exp())));
        values
    })
}

fn plain_cost(layers: &[Layer], runs: &Runs) -> f64 {
    let outputs = plain_forward(layers, runs).pop().unwrap();
    outputs
        .iter()
        .zip(runs)
        .map(|(output, run)| -(if run.0 { *output } else { 1.0 - output }).ln())
        .sum::<f64>()
        / runs.len() as f64
}

fn plain_update(layers: &mut [Layer], runs: &Runs) {
    let values = plain_forward(layers, runs);
    let targets: Array1<f64> = runs.iter().map(|run| f64::from(run.0)).collect();
    let mut delta = (&values[layers.len()] - &targets) / runs.len() as f64;
    for (layer, below) in layers.iter_mut().zip(&values).rev() {
        let next = layer.weights.t().dot(&delta) * below * (1.0 - below);
        layer.weights -= &(0.3 * delta.dot(&below.t()));
        layer.biases -= &(0.3 * delta.sum_axis(Axis(1)));
        delta = next;
    }
}

fn parameters(layers: &mut [Layer]) -> Vec<&mut f64> {
    layers
        .iter_mut()
        .flat_map(|layer| layer.weights.iter_mut().chain(&mut layer.biases))
        .collect()
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn merged_sparse_training_equals_dense_training(runs in runs(), hidden in prop::collection::vec(1..11_usize, 0..3)) {
        let mut plain = train(&runs, Start::Xavier, &hidden, 0).weights.layers().to_vec();
        (0..20).for_each(|_| plain_update(&mut plain, &runs));
        let trained = train(&runs, Start::Xavier, &hidden, 20);
        prop_assert!((trained.costs[1].1 - plain_cost(&plain, &runs)).abs() < 1e-12);
        for (fast, plain) in parameters(&mut trained.weights.layers().to_vec()).into_iter().zip(parameters(&mut plain)) {
            prop_assert!((*fast - *plain).abs() < 1e-12);
        }
    }
}

#[test]
fn an_update_follows_the_numerical_gradient() {
    let row = |cells: [u8; 4]| cells.map(|cell| cell == 1).to_vec();
    let runs = vec![
        (true, row([1, 1, 0, 1])),
        (true, row([1, 1, 0, 1])),
        (false, row([0, 0, 1, 1])),
        (false, row([1, 1, 1, 0])),
    ];
    let mut before = train(&runs, Start::Normal(1.0), &[5, 5], 0)
        .weights
        .layers()
        .to_vec();
    let start = Start::Given(Weights::new(before.clone()).unwrap());
    let mut after = train(&runs, start, &[], 1).weights.layers().to_vec();
    for (index, updated) in parameters(&mut after).into_iter().enumerate() {
        let cost_at = |offset: f64| {
            let mut moved = before.clone();
            *parameters(&mut moved)[index] += offset;
            plain_cost(&moved, &runs)
        };
        let numerical = (cost_at(1e-6) - cost_at(-1e-6)) / 2e-6;
        let taken = (*parameters(&mut before)[index] - *updated) / 0.3;
        assert!(
            (numerical - taken).abs() < 1e-8,
            "parameter {index}: {numerical} and {taken}"
        );
    }
}

#[test]
fn the_fault_comes_first_twins_tie_and_unrelated_lines_come_last() {
    let spectrum = drawn(&["111000-", "111100-", "100100+", "100010+", "100110+"]);
    let scores = Bpnn::default().train(&spectrum, &Silent).unwrap().scores;
    assert_eq!(scores[1], scores[2]);
    assert!(scores[1] > scores[0].max(scores[3]) && scores[0].min(scores[3]) > 0.0);
    assert_eq!(scores[4..], [0.0, 0.0]);
}

#[test]
fn settings_balance_the_classes_prefer_common_lines_and_stop_early() {
    let spectrum = drawn(&["110-", "101-", "100+", "100+", "100+", "100+"]);
    let with = |adjust: fn(&mut Bpnn)| {
        let mut network = Bpnn::default();
        adjust(&mut network);
        network.train(&spectrum, &Silent)
    };
    let cost_on_plateau = |trained: Trained| trained.costs[1].1;
    assert!(cost_on_plateau(with(|_| {}).unwrap()) < 0.64);
    assert!(
        (cost_on_plateau(with(|network| network.balance = true).unwrap()) - 2_f64.ln()).abs()
            < 1e-3
    );
    let scores = with(|network| network.intersect = true).unwrap().scores;
    assert!(scores[0] >= 1.0 && (0.5..1.0).contains(&scores[1]));
    let costs = with(|network| (network.start, network.target_cost) = (Start::Xavier, 0.1))
        .unwrap()
        .costs;
    assert!(
        matches!(costs[..], [.., (_, before), (updates, last)] if before >= 0.1 && last < 0.1 && updates < 15_000)
    );
    assert!(
        with(|network| network.hidden = vec![0]).is_err()
            && with(|network| network.rate = f64::NAN).is_err()
    );
}
