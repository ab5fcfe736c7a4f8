//! An undoing as a unified diff.

use testsift_project::{FileDiff, Hunk};

const CONTEXT: usize = 3;

/// What undoing does to one text file of today's tree.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FilePatch {
    /// The path from the project's folder.
    pub file: String,
    /// Whether the file exists before the undoing, and whether it does after it.
    pub exists: (bool, bool),
    /// The hunks of a unified diff, in the file's own encoding.
    pub hunks: Vec<u8>,
}

impl FilePatch {
    pub(crate) fn of(file: &FileDiff) -> Option<Self> {
        let (old, new, all) = (file.old_lines(), file.new_lines(), file.exact_hunks());
        let mut text = Vec::new();
        let are_close = |left: &Hunk, right: &Hunk| right.old.start - left.old.end <= 2 * CONTEXT;
        for group in all.chunk_by(are_close) {
            let (first, last) = (group.first()?, group.last()?);
            let before = CONTEXT.min(first.old.start);
            let after = CONTEXT.min(old.len() - last.old.end);
            let span = |start: usize, end: usize| {
                let count = end + after - (start - before);
                format!("{},{count}", start - before + usize::from(count > 0))
            };
            let spans = [
                span(first.old.start, last.old.end),
                span(first.new.start, last.new.end),
            ];
            text.extend(format!("@@ -{} +{} @@\n", spans[0], spans[1]).bytes());
            let mut next = first.old.start - before;
            for hunk in group {
                mark(&mut text, b' ', &old[next..hunk.old.start]);
                mark(&mut text, b'-', &old[hunk.old.clone()]);
                mark(&mut text, b'+', &new[hunk.new.clone()]);
                next = hunk.old.end;
            }
            mark(&mut text, b' ', &old[next..next + after]);
        }
        (!text.is_empty()).then(|| Self {
            file: file.path.clone(),
            exists: (file.old.is_some(), file.new.is_some()),
            hunks: text,
        })
    }
}

fn mark(text: &mut Vec<u8>, sign: u8, lines: &[&[u8]]) {
    for line in lines {
        text.push(sign);
        text.extend_from_slice(line);
        if !line.ends_with(b"\n") {
            text.extend(b"\n\\ No newline at end of file\n");
        }
    }
}
