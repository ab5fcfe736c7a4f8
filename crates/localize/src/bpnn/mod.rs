//! A back-propagation neural network (Wong and Qi, 2009) that learns outcomes from coverage.
//!
//! [`Bpnn`] holds the settings. Training gives a [`Trained`] network, which scores a line by the
//! outcome that it predicts for a test that covers that line alone.

mod input;
mod sigmoid;
mod training;
mod weights;
mod weights_table;

use testsift_core::{ColumnGroups, Progress, Spectrum, TestId};

pub use ndarray;
pub use weights::{Layer, Start, Weights};

use crate::Error;
use input::Input;
use training::Training;

/// The cost is recorded after every so many updates.
const COST_INTERVAL: u32 = 100;
const MOST_UNITS: usize = 1024;
const MOST_LAYERS: usize = 16;

/// The settings of the network. The defaults are 5 and 5 hidden units, and 15,000 updates at a
/// rate of 0.3.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Bpnn {
    /// The number of units in each hidden layer.
    pub hidden: Vec<usize>,
    /// The learning rate.
    pub rate: f64,
    /// The number of full-batch updates.
    pub updates: u32,
    /// Stop early once the cost is below this.
    pub target_cost: f64,
    /// How the weights start.
    pub start: Start,
    /// The seed of random starting weights.
    pub seed: u64,
    /// Give the failing tests, together, the same weight as the passing ones.
    pub balance: bool,
    /// Put the lines that every failing test covers first, which assumes a single fault.
    pub intersect: bool,
    /// Let lines that the same tests cover differ by their starting weights, instead of tying.
    pub split_ties: bool,
}

impl Default for Bpnn {
    fn default() -> Self {
        Self {
            hidden: vec![5, 5],
            rate: 0.3,
            updates: 15_000,
            target_cost: 0.0,
            start: Start::Normal(0.01),
            seed: 5,
            balance: false,
            intersect: false,
            split_ties: false,
        }
    }
}

/// A network after training.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Trained {
    /// The final weights.
    pub weights: Weights,
    /// The number of updates and the cost after them: at 0, every 100, and at the end.
    pub costs: Vec<(u32, f64)>,
    /// The score of each element: its [`Weights::output`], with three corrections.
    ///
    /// Lines that the same tests cover share the mean of their weights, so they tie. Lines that no
    /// failing test covers get 0. Under [`Bpnn::intersect`], lines that all of them cover gain 1.
    pub scores: Vec<f64>,
}

impl Bpnn {
    /// Trains the network on the tests that passed or failed.
    pub fn train(&self, spectrum: &Spectrum, progress: &dyn Progress) -> Result<Trained, Error> {
        self.check()?;
        let mut weights = Weights::starting(self, spectrum.element_count())?;
        let tests: Vec<TestId> = spectrum
            .test_ids()
            .filter(|&id| spectrum.test(id).failed() || spectrum.test(id).passed())
            .collect();
        let columns = ColumnGroups::new(spectrum, &tests, spectrum.element_ids());
        let input = Input::new(spectrum, &tests, &columns, self.balance);

        let mut training = Training::new(&input, &weights, &columns);
        let mut costs = vec![(0, training.cost())];
        progress.begin("Training", Some(self.updates.into()));
        while let Some(&(done, _)) = costs
            .last()
            .filter(|&&(done, cost)| done < self.updates && cost >= self.target_cost)
        {
            let updates = COST_INTERVAL.min(self.updates - done);
            training.descend(updates, self.rate);
            costs.push((done + updates, training.cost()));
            progress.advance(updates.into());
        }
        training.store(&mut weights, &columns);
        Ok(Trained {
            scores: self.scores(spectrum, &weights, &columns),
            weights,
            costs,
        })
    }

    fn check(&self) -> Result<(), Error> {
        if self.hidden.len() > MOST_LAYERS
            || self
                .hidden
                .iter()
                .any(|units| !(1..=MOST_UNITS).contains(units))
        {
            return Err(Error::BadSetting(format!(
                "a network has at most {MOST_LAYERS} hidden layers of 1 to {MOST_UNITS} units"
            )));
        }
        if !(self.rate.is_finite() && self.rate > 0.0) {
            return Err(Error::BadSetting(
                "the learning rate must be above 0".into(),
            ));
        }
        Ok(())
    }

    fn scores(&self, spectrum: &Spectrum, weights: &Weights, columns: &ColumnGroups) -> Vec<f64> {
        let failed = spectrum.cover_counts(spectrum.failing());
        let failing = spectrum.failing().count();
        let mut scores = vec![0.0; spectrum.element_count()];
        let ties = columns
            .members()
            .iter()
            .flat_map(|members| members.chunks(if self.split_ties { 1 } else { members.len() }));
        for members in ties {
            let score = match failed[members[0].index()] as usize {
                0 => 0.0,
                count => {
                    let bonus = if self.intersect && count == failing {
                        1.0
                    } else {
                        0.0
                    };
                    weights.mean_output(members).max(f64::MIN_POSITIVE) + bonus
                }
            };
            members.iter().for_each(|id| scores[id.index()] = score);
        }
        scores
    }
}
