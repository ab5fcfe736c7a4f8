//! Writes test cases, and drives test generators.
