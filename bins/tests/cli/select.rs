//! `testsift select`.
