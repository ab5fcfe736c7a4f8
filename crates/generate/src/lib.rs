//! Seeded input generators, and drivers for test generators.
//!
//! A [`Generator`] answers a [`Request`] (a time budget, a seed and a folder) with a [`Suite`] of
//! test files. [`EvoSuite`], [`Randoop`] and [`Pynguin`] drive those tools, and [`AnyCommand`] any
//! other. [`compile_suite`] compiles generated Java tests, without those that do not compile.
//! [`Inputs`] makes random cases for a sorting function or a symbol counter.
//!
//! ```no_run
//! use std::time::Duration;
//! use testsift_generate::{Generator, Pynguin, Request};
//!
//! let pynguin = Pynguin::new(".venv/bin/python", "src").module("shop.parcel");
//! let suite = pynguin.generate(&Request::new(Duration::from_secs(30), 1, "generated"))?;
//! println!("{} files by {}", suite.files.len(), suite.commands[0]);
//! # Ok::<(), testsift_generate::GeneratorError>(())
//! ```

mod drivers;
mod error;
mod inputs;
mod java;

pub use drivers::{
    AnyCommand, EvoSuite, Generator, Pynguin, Randoop, RandoopDialect, Request, Suite,
};
pub use error::GeneratorError;
pub use inputs::Inputs;
pub use java::{CompiledSuite, JavaSetup, JavaTest, compile_suite};
