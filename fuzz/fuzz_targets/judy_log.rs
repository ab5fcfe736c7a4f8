//! Judy's log, beside its result.
#![no_main]

use testsift_fuzz::{folder, use_mutants};
use testsift_mutation::{Report, Tool};

const FILES: [&str; 2] = ["judy.log", "result.json"];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| use_mutants(Report::read_as(
    folder(&FILES, bytes),
    Tool::JudyLog
)));
