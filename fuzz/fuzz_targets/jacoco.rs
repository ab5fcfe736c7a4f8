//! JaCoCo XML.
#![no_main]

use testsift_coverage::Format;
use testsift_fuzz::read_run;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| read_run(bytes, Format::JacocoXml));
