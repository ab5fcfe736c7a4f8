//! Takes any input for a test binary's log.

use std::hint::black_box;

use super::log::Log;

pub(crate) fn parse(text: &str) {
    black_box(Log::parse(text));
}
