//! Coverage by time limit: its files, and what follows from it.

mod average;
mod comparison;
mod curve;
mod data_file;
mod means;
mod verdict;
mod warning;

pub use average::Average;
pub use comparison::{Comparison, LimitTest};
pub use curve::{Curve, Metric, Point};
pub(crate) use data_file::{file_name, is_data_file};
pub use means::Means;
pub use verdict::{PairTest, Standing, Verdict};
pub use warning::DataWarning;
