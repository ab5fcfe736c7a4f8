//! Two versions of a file, and the lines in which they differ.

use std::ops::Range;

use imara_diff::{Algorithm, Diff, InternedInput};

/// Two versions of a file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FileDiff {
    /// The path from the project's folder, with forward slashes.
    pub path: String,
    /// The path of the old version, if that is another.
    pub moved_from: Option<String>,
    /// `None` for a file that is new.
    pub old: Option<Vec<u8>>,
    /// `None` for a file that has been deleted.
    pub new: Option<Vec<u8>>,
}

/// Lines of the old version that others replace in the new one, counted from 0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hunk {
    /// The lines removed.
    pub old: Range<usize>,
    /// The lines added.
    pub new: Range<usize>,
}

impl FileDiff {
    /// Where only the new version ends its lines with CRLF, as in a checkout on Windows, the old
    /// one is given those too.
    pub fn new(path: impl Into<String>, old: Option<Vec<u8>>, new: Option<Vec<u8>>) -> Self {
        let mut diff = Self {
            path: path.into(),
            moved_from: None,
            old,
            new,
        };
        let has_crlf = |lines: Vec<&[u8]>| lines.first().is_some_and(|it| it.ends_with(b"\r\n"));
        if has_crlf(diff.new_lines()) && !diff.is_binary() {
            diff.old = diff.old.map(|old| match old.contains(&b'\r') {
                true => old,
                false => Vec::from_iter(old.split(|&byte| byte == b'\n')).join(&b"\r\n"[..]),
            });
        }
        diff
    }

    /// Whether either version is no text.
    pub fn is_binary(&self) -> bool {
        self.old
            .iter()
            .chain(&self.new)
            .any(|bytes| bytes.contains(&0))
    }

    /// The lines of the old version, with their endings.
    pub fn old_lines(&self) -> Vec<&[u8]> {
        lines(self.old.as_deref())
    }

    /// The lines of the new version, with their endings.
    pub fn new_lines(&self) -> Vec<&[u8]> {
        lines(self.new.as_deref())
    }

    /// The lines that differ by more than the space at their ends.
    pub fn hunks(&self) -> Vec<Hunk> {
        self.hunks_by(<[u8]>::trim_ascii_end)
    }

    /// The lines that differ at all.
    pub fn exact_hunks(&self) -> Vec<Hunk> {
        self.hunks_by(|line| line)
    }

    fn hunks_by(&self, compared: fn(&[u8]) -> &[u8]) -> Vec<Hunk> {
        if self.is_binary() {
            return Vec::new();
        }
        let mut input = InternedInput::default();
        input.update_before(self.old_lines().into_iter().map(compared));
        input.update_after(self.new_lines().into_iter().map(compared));
        let mut diff = Diff::compute(Algorithm::Histogram, &input);
        diff.postprocess_lines(&input);
        let widen = |range: Range<u32>| range.start as usize..range.end as usize;
        let hunks = diff.hunks().map(|hunk| Hunk {
            old: widen(hunk.before),
            new: widen(hunk.after),
        });
        hunks.collect()
    }
}

fn lines(content: Option<&[u8]>) -> Vec<&[u8]> {
    (content
        .unwrap_or_default()
        .split_inclusive(|&byte| byte == b'\n'))
    .collect()
}
