//! Which lines have changed.

use std::ops::Range;
use std::path::Path;

use testsift_core::{Change, FileChange};

use crate::{Error, FileDiff, Repository};

/// How the files under `project` differ from the commit at which they parted from `revision`, such
/// as `HEAD` or `origin/main`.
///
/// Uncommitted edits count, and so do new files that git does not ignore. A renamed file appears
/// under both of its names.
pub fn changed_lines(project: &Path, revision: &str) -> Result<Change, Error> {
    let repository = Repository::required(project)?;
    let base = repository.merge_base(revision)?;
    Ok(change_of(&repository.differences(&base)?))
}

/// The changed lines of these files.
pub fn change_of(files: &[FileDiff]) -> Change {
    let mut change = Change::default();
    for file in files {
        let mut old = FileChange::new(file.moved_from.as_ref().unwrap_or(&file.path));
        let mut new = FileChange::new(&file.path);
        let (old_text, new_text) = (file.old_lines(), file.new_lines());
        for hunk in file.hunks() {
            old.old_lines
                .extend(lines_standing_for(hunk.old, &old_text));
            new.new_lines
                .extend(lines_standing_for(hunk.new, &new_text));
        }
        match file.moved_from {
            Some(_) => change.files.push(old),
            None => new.old_lines = old.old_lines,
        }
        change.files.push(new);
    }
    change
}

/// The lines of one side of a hunk, from 1. If it has none, the nearest on
/// either side stand in, past blank lines and lone brackets.
pub fn lines_standing_for(range: Range<usize>, text: &[&[u8]]) -> Vec<u32> {
    let says_something = |index: &usize| {
        (text.get(*index)).is_some_and(|line| line.iter().any(u8::is_ascii_alphanumeric))
    };
    let mut lines = Vec::from_iter(range.clone());
    if range.is_empty() {
        lines.extend((0..range.start).rev().find(says_something));
        // After a blank line, something else begins.
        let after = (range.end..text.len()).take_while(|&it| !text[it].trim_ascii().is_empty());
        lines.extend(after.into_iter().find(says_something));
    }
    lines.into_iter().map(|index| index as u32 + 1).collect()
}
