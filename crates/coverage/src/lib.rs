//! Readers and writers for coverage files and test reports.
