//! The reports of PIT, Jumble, Judy, Stryker and cargo-mutants.
#![no_main]

use testsift_fuzz::use_mutants;
use testsift_mutation::Report;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| use_mutants(Report::from_reader("input", bytes)));
