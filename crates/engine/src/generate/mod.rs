//! Writes test cases, or drives a test generator.
//!
//! [`inputs::write`] writes random cases, and [`cases::collect`] runs a Python function on them.
//! [`tests::run`] has EvoSuite or Pynguin write a [`suite`] of candidates for `select`.
//!
//! ```
//! use testsift_engine::generate::inputs::{self, Inputs, Options};
//! use testsift_engine::{Cancel, Silent};
//!
//! let folder = tempfile::tempdir()?;
//! inputs::write(&Options::new(Inputs::Symbols, folder.path()), &Silent, &Cancel::new())?;
//! assert!(folder.path().join("testcases_24.txt").is_file());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod cases;
mod error;
pub mod inputs;
pub mod suite;
pub mod tests;
mod warning;

pub use error::Error;
pub use warning::Warning;
