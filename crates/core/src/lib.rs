//! The spectrum of a test run, with bit kernels and ranks.
