//! The logs and per-run tables of a prioritisation study.
#![no_main]

use testsift_fuzz::file;
use testsift_prioritize::study::{Choice, Results};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let results = Results::read(&[file("APMDc-perrun.tsv", bytes)]);
    if let Ok(comparison) = results.and_then(|results| results.compare(&Choice::default())) {
        for &metric in comparison.metrics() {
            comparison.standings(comparison.techniques(), metric);
        }
    }
});
