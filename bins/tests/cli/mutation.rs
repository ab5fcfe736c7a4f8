//! `testsift mutation`.
