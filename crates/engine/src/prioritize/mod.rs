//! Orders tests so that failures come first.
