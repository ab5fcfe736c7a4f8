//! `testsift coverage`.
