//! What a run hands to the tasks of a job array.

use serde::{Deserialize, Serialize};

use crate::campaign::Campaign;
use crate::cell::Cell;

/// A job array's trials, with the campaign as it was when they were submitted.
#[derive(Serialize, Deserialize)]
pub(super) struct Batch {
    pub(super) campaign: Campaign,
    /// Task k of n takes every nth cell from the kth on.
    pub(super) tasks: usize,
    pub(super) cells: Vec<Cell>,
}
