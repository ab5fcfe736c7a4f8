//! Each framework against its real tool.

mod cargo;
mod project;
mod python;
#[path = "../../../../testdata/untouched.rs"]
mod untouched;
