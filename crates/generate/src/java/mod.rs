//! What the Java generators share: a JDK with a class path, and compiling their tests.

mod compile;
mod setup;
mod source;

pub use compile::{CompiledSuite, JavaTest, compile_suite};
pub use setup::JavaSetup;
