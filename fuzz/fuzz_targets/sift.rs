//! The `.sift` file, with its checksum made right so that what lies behind it is reached.
#![no_main]

use testsift_coverage::Format;
use testsift_fuzz::{file, read_and_rank};

const CHECKSUM: std::ops::Range<usize> = 12..16;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut bytes = bytes.to_vec();
    if let Some(payload) = bytes.get(CHECKSUM.end..) {
        let checksum = crc32fast::hash(payload).to_le_bytes();
        bytes[CHECKSUM].copy_from_slice(&checksum);
    }
    read_and_rank(&file("input", &bytes), Format::Sift);
});
