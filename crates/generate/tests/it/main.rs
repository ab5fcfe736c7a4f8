//! Tests of the crate's public interface.

mod drivers;
mod inputs;
