//! What tools leave behind: libtest's and Go's logs, and gcov's and JaCoCo's counters.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| testsift_collect::fuzzing::parse_everything(bytes));
