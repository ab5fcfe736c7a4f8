//! coverage.py's database.
#![no_main]

use testsift_coverage::Format;
use testsift_fuzz::{file, read_and_rank};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| read_and_rank(
    &file("input", bytes),
    Format::CoveragePy
));
