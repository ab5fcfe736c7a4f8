//! Reads, compares and produces mutation reports.
