//! GZoltar's three files, with a NUL byte between them.
#![no_main]

use testsift_coverage::Format;
use testsift_fuzz::{file, read_and_rank};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut parts = bytes.splitn(3, |&byte| byte == 0);
    let [matrix, ..] = ["matrix.txt", "spectra.csv", "tests.csv"]
        .map(|name| file(name, parts.next().unwrap_or_default()));
    read_and_rank(&matrix, Format::Gzoltar);
});
