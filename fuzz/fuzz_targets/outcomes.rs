//! Test reports in every format, and the matching of their names.
#![no_main]

use testsift_fuzz::read_and_match;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| read_and_match(bytes));
