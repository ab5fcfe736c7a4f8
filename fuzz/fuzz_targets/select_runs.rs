//! The table of runs that `select summarize` reads.
#![no_main]

use testsift_select::study::{Run, accuracy, full_accuracy};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(runs) = Run::parse_table(&String::from_utf8_lossy(bytes)) {
        std::hint::black_box((accuracy(&runs), full_accuracy(&runs)));
    }
});
