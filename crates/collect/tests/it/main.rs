//! Each framework against its real tool.

mod cargo;
mod project;
mod pytest;
