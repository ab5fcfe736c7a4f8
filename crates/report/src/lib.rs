//! Tables, plots and pages from plain values.
