//! Each framework against its real tool.

mod cargo;
mod checkout;
mod project;
mod pytest;
