//! Takes any input for JaCoCo's counters.

use std::hint::black_box;

use super::exec;

pub(crate) fn parse(bytes: &[u8]) {
    black_box(exec::parse(bytes));
}
