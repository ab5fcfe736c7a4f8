//! The readers and writers, through the crate's public interface.

mod bad_input;
mod conformance;
mod csv_matrix;
mod files;
mod folders;
mod genhtml;
mod limits;
mod logs;
mod merge;
mod outcomes;
mod paths;
mod runs;
mod sift;
mod writers;
