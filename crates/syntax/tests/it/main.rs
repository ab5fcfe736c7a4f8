//! Tests of the public interface.

mod edits;
mod limits;
mod outlines;
