//! Subjects shared by the benchmarks.
