//! A driver for each test generator.

mod any_command;
mod evosuite;
mod generator;
mod pynguin;
mod randoop;
mod session;

pub use any_command::AnyCommand;
pub use evosuite::EvoSuite;
pub use generator::{Generator, Request, Suite};
pub use pynguin::Pynguin;
pub use randoop::{Randoop, RandoopDialect};
