//! Orders tests so that failures come first.
//!
//! [`order::run`] orders a project's own tests, and can run them and judge the order. [`study::run`]
//! scores published techniques on a dataset, and [`compare::run`] ranks them by those scores.

pub mod compare;
mod error;
pub mod order;
pub mod study;
mod warning;

pub use testsift_prioritize::study::{
    Choice, Comparison, Fidelity, Group, Metric, Standing, Summary, Technique,
};
pub use testsift_prioritize::{Reason, Step, Strategy};

pub use self::error::Error;
pub use self::warning::Warning;
