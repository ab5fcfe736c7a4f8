//! The third stage: reruns of the failing tests on an edited copy, and what they do to the ranking.

mod copy_lab;
mod inquiring;
mod memory;
mod reranking;

pub(super) use self::inquiring::{Experiments, inquire, is_wanted};
pub(super) use self::reranking::{Shown, amend, promote};
