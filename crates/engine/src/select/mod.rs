//! Picking the test most worth judging next.
//!
//! [`ask`] puts one test at a time to a [`Judge`](ask::Judge). [`simulate`] runs the same loop with
//! known verdicts and known faults, and [`summarize`] sums up many simulations.

pub mod ask;
mod error;
mod options;
pub mod simulate;
mod subject;
pub mod summarize;

pub use testsift_localize::Formula;
pub use testsift_select::{Selection, study};

pub use self::error::Error;
pub use self::options::{Scoring, SubjectOptions};
