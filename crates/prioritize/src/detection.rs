//! How soon an order finds faults: APFD and APFDc, which are called APMD and APMDc when the
//! faults are misconfigurations.

use rustc_hash::FxHashMap;

/// How long each test takes and which faults it reveals: the truth that an order is judged by.
#[derive(Clone, Debug, Default)]
pub struct Faults {
    seconds: Vec<f64>,
    total_seconds: f64,
    /// Per test, numbered from 0 without gaps.
    revealed: Vec<Vec<usize>>,
    count: usize,
}

/// How soon one order finds the [`Faults`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Detection {
    /// The average share of faults found over the tests run, from 0 to 1.
    pub apfd: f64,
    /// The average share of faults found over the time spent, from 0 to 1.
    pub apfdc: f64,
    /// One step for each test that finds a new fault; the first is the first failure.
    pub curve: Vec<Step>,
}

/// The moment at which a test that finds a new fault ends.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct Step {
    /// The test's index.
    pub test: usize,
    /// Its position in the order, from 1.
    pub position: usize,
    /// The time spent up to its end.
    pub seconds: f64,
    /// The faults found so far.
    pub faults: usize,
}

impl Faults {
    /// Takes each test's duration in seconds, and any numbers that identify its faults.
    pub fn new<F: IntoIterator<Item = u32>>(tests: impl IntoIterator<Item = (f64, F)>) -> Self {
        let mut numbers = FxHashMap::default();
        let mut number = |fault: u32| {
            let next = numbers.len();
            *numbers.entry(fault).or_insert(next)
        };
        let (seconds, revealed): (Vec<f64>, Vec<Vec<usize>>) = tests
            .into_iter()
            .map(|(seconds, faults)| (seconds, faults.into_iter().map(&mut number).collect()))
            .unzip();
        Self {
            total_seconds: seconds.iter().sum(),
            seconds,
            revealed,
            count: numbers.len(),
        }
    }

    /// The number of faults that some test reveals.
    pub fn count(&self) -> usize {
        self.count
    }

    /// The time that all tests take.
    pub fn total_seconds(&self) -> f64 {
        self.total_seconds
    }

    /// Judges an order of test indices, reading it only as far as the last new fault.
    ///
    /// A fault that the order never finds earns nothing. `None` if there is no fault.
    ///
    /// # Panics
    /// If an index is not a test's.
    pub fn detection(&self, order: impl IntoIterator<Item = usize>) -> Option<Detection> {
        if self.count == 0 {
            return None;
        }
        let tests = self.seconds.len() as f64;
        let mut seen = vec![false; self.count];
        let mut curve = Vec::new();
        let (mut found, mut elapsed) = (0, 0.0);
        let (mut tests_ahead, mut seconds_ahead) = (0.0, 0.0);
        for (before, test) in order.into_iter().enumerate() {
            let first_sight = |&&fault: &&usize| !std::mem::replace(&mut seen[fault], true);
            let new = self.revealed[test].iter().filter(first_sight).count();
            let seconds = self.seconds[test];
            elapsed += seconds;
            if new == 0 {
                continue;
            }
            // A fault counts as found halfway through its test.
            tests_ahead += new as f64 * (tests - before as f64 - 0.5);
            seconds_ahead += new as f64 * (self.total_seconds - elapsed + seconds / 2.0);
            found += new;
            curve.push(Step {
                test,
                position: before + 1,
                seconds: elapsed,
                faults: found,
            });
            if found == self.count {
                break;
            }
        }
        let apfd = tests_ahead / (tests * self.count as f64);
        let apfdc = if self.total_seconds > 0.0 {
            seconds_ahead / (self.total_seconds * self.count as f64)
        } else {
            apfd
        };
        Some(Detection { apfd, apfdc, curve })
    }
}
