//! JUnit XML, Defects4J's failing_tests and plain lists, and the matching of their names.
#![no_main]

use testsift_fuzz::read_and_match;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| read_and_match(bytes));
