//! Writes test cases, and drives test generators.

pub mod suite;
