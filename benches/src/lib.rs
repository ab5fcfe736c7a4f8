//! Subjects shared by the benchmarks.

use std::time::Duration;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use testsift_core::{Element, Outcome, Spectrum, SpectrumBuilder, Test};

const LINES_PER_FUNCTION: usize = 20;
const LINES_PER_FILE: usize = 400;

/// A seeded spectrum shaped like real coverage, with about `density` of its cells set.
///
/// A test enters some of the functions, popular ones more often. In each it runs the first block
/// of five lines, and each later block by chance. One test in a thousand fails, the first included.
pub fn synthetic_spectrum(tests: usize, lines: usize, density: f64) -> Spectrum {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let mut builder = SpectrumBuilder::new();
    for index in 0..lines {
        let file = format!("src/module_{}.rs", index / LINES_PER_FILE);
        let function = format!("function_{}", index / LINES_PER_FUNCTION);
        let line = (index % LINES_PER_FILE + 1) as u32;
        builder.push_element(Element::at(&file, line).in_function(function.as_str()));
    }
    let functions = lines.div_ceil(LINES_PER_FUNCTION);
    for index in 0..tests {
        let outcome = if index % 1000 == 0 {
            Outcome::Failed
        } else {
            Outcome::Passed
        };
        let mut test = Test::new(format!("suite_{}::test_{index}", index / 50), outcome);
        test.duration = Some(Duration::from_micros(random.random_range(100..100_000)));

        let mut entered = std::collections::HashSet::new();
        let mut runs = Vec::new();
        while (5 * runs.len()) < (density * lines as f64) as usize && entered.len() < functions {
            let popularity = (random.random::<f64>().powi(3) * functions as f64) as usize;
            // A large prime spreads the popular functions over the files.
            let function = popularity * 1_000_003 % functions;
            if entered.insert(function) {
                let blocks = (0..4).filter(|&block| block == 0 || random.random_bool(0.6));
                let starts = blocks.map(|block| function * LINES_PER_FUNCTION + 5 * block);
                runs.extend(starts.map(|start| start..start + 5));
            }
        }
        builder.add_test_runs(test, runs);
    }
    builder.build()
}
