//! Each kernel against its plain twin.

mod kernels;
mod spectrum;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use testsift_core::{Element, ElementId, Outcome, Spectrum, SpectrumBuilder, Test};

fn seeded() -> ProptestConfig {
    ProptestConfig {
        cases: 64,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

/// Rows of one width, made of short and long runs and gaps.
fn matrices() -> impl Strategy<Value = Vec<Vec<bool>>> {
    let stretch = (
        any::<bool>(),
        prop_oneof![8 => 1..4_usize, 1 => 250..260_usize, 1 => 500..800_usize],
    );
    let row = prop::collection::vec(stretch, 0..30);
    (0..1500_usize, prop::collection::vec(row, 1..12)).prop_map(|(width, rows)| {
        let cells = |row: Vec<(bool, usize)>| {
            let cells = row
                .into_iter()
                .flat_map(|(cell, count)| std::iter::repeat_n(cell, count));
            cells.chain(std::iter::repeat(false)).take(width).collect()
        };
        rows.into_iter().map(cells).collect()
    })
}

/// The tests fail, pass and are skipped in turn.
fn spectrum_of(matrix: &[Vec<bool>]) -> Spectrum {
    let mut builder = SpectrumBuilder::new();
    for line in 1..=matrix[0].len() {
        builder.element(Element::at("a.rs", line as u32));
    }
    for (index, row) in matrix.iter().enumerate() {
        let outcome = [Outcome::Failed, Outcome::Passed, Outcome::Skipped][index % 3];
        let covered = (0..row.len())
            .rev()
            .filter(|&column| row[column])
            .map(ElementId::new);
        builder.add_test(
            Test::new(index.to_string(), outcome),
            covered.clone().chain(covered.take(3)),
        );
    }
    builder.build()
}
