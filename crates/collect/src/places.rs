//! The files and lines that a failure's text points to.

use std::sync::LazyLock;

use regex::Regex;
use testsift_core::Frame;

use crate::session::Session;

static LINE_NUMBER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\.\w+(:)(\d+)").expect("the pattern is valid"));
/// No path is longer, and a longer line of output is data.
const LONGEST_LINE: usize = 1024;

impl Session<'_> {
    /// The frames for each `path:line` in the text that names a file of the project.
    pub(crate) fn frames_in(&self, text: &str) -> Vec<Frame> {
        let exists = |path: &str| self.root().join(path).is_file();
        let places = places(text, exists).into_iter();
        places
            .filter_map(|(path, line)| self.frame(path, line))
            .collect()
    }
}

/// A path may hold spaces and brackets, so only the disk can tell where it starts.
fn places(text: &str, exists: impl Fn(&str) -> bool) -> Vec<(&str, u32)> {
    let mut places = Vec::new();
    for line in text.lines().filter(|line| line.len() <= LONGEST_LINE) {
        for found in LINE_NUMBER.captures_iter(line) {
            let head = &line[..found.get(1).map_or(0, |colon| colon.start())];
            let starts = head
                .match_indices([' ', '\t', '(', '[', '"', '\'', ':'])
                .map(|(at, _)| at + 1);
            let path = [0]
                .into_iter()
                .chain(starts)
                .map(|start| &head[start..])
                .find(|path| exists(path));
            places.extend(path.zip(found[2].parse().ok()));
        }
    }
    places
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_paths_with_spaces_among_other_words() {
        let text =
            "check: /my app/a.c:12: main: Assertion failed\n  at f (b.js:3:9) on host.com:80";
        let exists = |path: &str| ["/my app/a.c", "b.js"].contains(&path);
        assert_eq!(places(text, exists), [("/my app/a.c", 12), ("b.js", 3)]);
    }
}
