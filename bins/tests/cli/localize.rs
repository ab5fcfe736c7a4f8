//! `testsift localize`.
