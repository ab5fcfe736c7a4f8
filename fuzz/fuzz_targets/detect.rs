//! Any file, its format recognised from its content.
#![no_main]

use testsift_coverage::{ReadOptions, summarize};
use testsift_fuzz::file;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    summarize(&file("input", bytes), &ReadOptions::default()).ok();
});
