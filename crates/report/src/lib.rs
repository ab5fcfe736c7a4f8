//! Tables, plots and pages from plain values.

pub mod plot;
