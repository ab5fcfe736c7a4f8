//! Each task of testsift, from start to end, as one call.
//!
//! A task is a module. Its function takes the task's options, a [`Progress`] sink and a [`Cancel`]
//! token, and returns an owned result that can be serialised, or rendered by `testsift-report`.

pub mod campaign;

pub mod coverage;

pub mod generate;

pub mod localize;

pub mod mutation;

pub mod prioritize;

pub mod select;

pub use testsift_core::{Progress, Silent};
pub use testsift_process::Cancel;
