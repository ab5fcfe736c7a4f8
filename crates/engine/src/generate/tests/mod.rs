//! Candidates for `select`, aimed at what the failing tests run.

mod candidates;
mod draft;
mod java;
mod javap;
mod options;
mod python;
mod run;
mod toolchain;

pub use options::Options;
pub use run::{Generated, run};
