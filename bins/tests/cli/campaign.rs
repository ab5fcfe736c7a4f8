//! `testsift campaign`.
