//! What all runs of one build share.

use std::path::PathBuf;

use testsift_process::Cancel;
use testsift_project::ProjectCache;

use crate::Options;
use crate::leftovers::Leftovers;
use crate::scope::Scope;
use crate::timing::Timing;

pub(crate) struct Setting {
    pub(crate) options: Options,
    pub(crate) scope: Scope,
    pub(crate) cancel: Cancel,
    pub(crate) timing: Timing,
    pub(crate) folder: PathBuf,
    /// It comes before `cache`, so that the lock outlives the removal.
    pub(crate) leftovers: Leftovers,
    pub(crate) cache: ProjectCache,
}
