//! `testsift prioritize`.
