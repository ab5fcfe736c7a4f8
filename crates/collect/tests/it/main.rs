//! Each framework against its real tool.

mod cargo;
mod ctest;
mod project;
mod python;
mod stopping;
#[path = "../../../../testdata/untouched.rs"]
mod untouched;
