//! Runs mutation tools, and compares their reports.
