//! Takes any input for libtest's output.

use std::hint::black_box;

use super::libtest;

pub(crate) fn parse(text: &str) {
    black_box((libtest::listed(text).count(), libtest::totals(text)));
    black_box((libtest::announced(text), libtest::verdict(text)));
    black_box((libtest::captured(text, "t"), libtest::message(text)));
    black_box(libtest::places(text).count());
    black_box((libtest::reported(text), libtest::failed(text).count()));
}
