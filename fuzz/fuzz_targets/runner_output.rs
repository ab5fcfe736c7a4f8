//! What tools leave behind: libtest's and Go's logs, git's diffs, and gcov's and JaCoCo's counters.
#![no_main]
#![allow(dead_code, reason = "private modules are included whole")]

#[path = "../../crates/collect/src/diff.rs"]
mod diff;
#[path = "../../crates/collect/src/jvm/exec.rs"]
mod exec;
#[path = "../../crates/collect/src/ctest/gcov/mod.rs"]
mod gcov;
#[path = "../../crates/collect/src/go/log.rs"]
mod go;
#[path = "../../crates/collect/src/cargo/libtest.rs"]
mod libtest;

use std::hint::black_box;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    black_box(exec::parse(bytes));
    gcov::read_counters(bytes, 0, |_, counters| drop(black_box(counters.len())));
    for function in gcov::Notes::read(bytes).iter().flat_map(|it| &it.functions) {
        let counters = [1, 0, i64::MAX, 2, i64::MIN];
        (function.graph).add_lines_run(&counters, |line| line.1 == 2, &mut Vec::new());
    }

    let text = &*String::from_utf8_lossy(bytes);
    black_box(diff::parse(text));
    black_box(go::Log::parse(text));
    black_box((libtest::listed(text).count(), libtest::totals(text)));
    black_box((libtest::announced(text), libtest::verdict(text)));
    black_box((libtest::captured(text, "t"), libtest::message(text)));
    black_box(libtest::places(text).count());
});
