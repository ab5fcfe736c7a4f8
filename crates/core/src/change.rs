//! The lines that differ between two versions of a project.

use std::collections::BTreeSet;

/// What differs between an earlier version of a project and the present one.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Change {
    /// The files that differ.
    pub files: Vec<FileChange>,
}

/// The lines of one file that differ.
///
/// Where a version lacks the lines that the other has, the two lines around the gap stand in.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct FileChange {
    /// The path relative to the project, with forward slashes.
    pub path: String,
    /// Changed lines, numbered as in the earlier version. Empty for a new file.
    pub old_lines: BTreeSet<u32>,
    /// Changed lines, numbered as in the present version. Empty for a deleted file.
    pub new_lines: BTreeSet<u32>,
}

impl FileChange {
    /// A file with no changed lines yet.
    pub fn new(path: impl Into<String>) -> Self {
        Self {
            path: path.into(),
            ..Self::default()
        }
    }
}
