//! GZoltar's three files.
#![no_main]

use testsift_coverage::Format;
use testsift_fuzz::{folder, read_and_rank};

const FILES: [&str; 3] = ["matrix.txt", "spectra.csv", "tests.csv"];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| read_and_rank(&folder(&FILES, bytes), Format::Gzoltar));
