//! Configuration files, maps from parameters to tests, and campaign files.
#![no_main]

use std::hint::black_box;

use testsift_campaign::{Campaign, Overrides};
use testsift_fuzz::file;
use testsift_prioritize::{Configuration, ParameterMap};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let path = file("input", bytes);
    black_box(Configuration::read(&path)).ok();
    black_box(ParameterMap::read(&path)).ok();
    black_box(Campaign::read(&path, &Overrides::default())).ok();
});
