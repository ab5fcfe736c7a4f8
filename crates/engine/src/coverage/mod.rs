//! Collects, describes, converts and merges per-test coverage.
