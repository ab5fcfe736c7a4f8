//! generate_tests
