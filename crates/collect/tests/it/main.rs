//! Each framework against its real tool.

mod project;
