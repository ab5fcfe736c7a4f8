//! Each framework against its real tool.

mod checkout;
mod project;
