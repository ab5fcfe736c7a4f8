//! Major's folder of results.
#![no_main]

use testsift_fuzz::{folder, use_mutants};
use testsift_mutation::Report;

const FILES: [&str; 5] = [
    "kill.csv",
    "killMap.csv",
    "mutants.log",
    "summary.csv",
    "testMap.csv",
];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| use_mutants(Report::read(folder(&FILES, bytes))));
