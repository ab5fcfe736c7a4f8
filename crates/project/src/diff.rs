//! Reads the changed lines from what `git diff --unified=0 --no-prefix` prints.

use std::collections::BTreeSet;

use testsift_core::{Change, FileChange};

pub(crate) fn parse(diff: &str) -> Change {
    let mut change = Change::default();
    // Every line of a hunk starts with a mark, so none can be mistaken for these two beginnings.
    for section in diff.split("\ndiff --git ") {
        let mut parts = section.split("\n@@ -");
        let header = parts.next().unwrap_or_default();
        let side = |mark: &str| {
            header
                .lines()
                .find_map(|line| line.strip_prefix(mark))
                .filter(|path| *path != "/dev/null")
        };
        let [mut old, mut new] =
            ["--- ", "+++ "].map(|mark| side(mark).map(|path| FileChange::new(unquote(path))));
        for hunk in parts {
            let mut ranges = hunk
                .split(' ')
                .map(|range| lines_of(range.trim_start_matches('+'), hunk));
            let (old_lines, new_lines) = (ranges.next().flatten(), ranges.next().flatten());
            old.iter_mut()
                .for_each(|file| file.old_lines.extend(old_lines.iter().flatten()));
            new.iter_mut()
                .for_each(|file| file.new_lines.extend(new_lines.iter().flatten()));
        }
        if let Some(new) = &mut new
            && let Some(old) = old.take_if(|old| old.path == new.path)
        {
            new.old_lines = old.old_lines;
        }
        change.files.extend(old.into_iter().chain(new));
    }
    change
}

/// The lines of `start[,count]`; for a count of 0, the two around the gap after `start`.
fn lines_of(range: &str, hunk: &str) -> Option<BTreeSet<u32>> {
    let (start, count) = range.split_once(',').unwrap_or((range, "1"));
    let (start, count): (u32, u32) = (start.parse().ok()?, count.parse().ok()?);
    // No hunk has more lines than bytes, whatever its header says.
    let count = count.min(u32::try_from(hunk.len()).ok()?);
    Some((start.max(1)..start.saturating_add(if count == 0 { 2 } else { count })).collect())
}

/// Git ends a name that has a space with a tab, and quotes one that has a quote, backslash or tab.
fn unquote(path: &str) -> String {
    let path = path.trim_end_matches('\t');
    serde_json::from_str(path).unwrap_or_else(|_| path.to_owned())
}
