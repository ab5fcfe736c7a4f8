//! Finds the lines of ignored files that a traceback or a compiler quotes.

use std::ops::Range;

use rustc_hash::FxHashSet;

use crate::SourceTree;

/// Git ignores these too, but what is in them is published.
const INSTALLED: [&str; 4] = ["node_modules", "site-packages", "dist-packages", "vendor"];

/// The ignored files of the project that `names` can mean.
pub(super) fn private_files<'a>(
    names: impl Iterator<Item = &'a str>,
    sources: &SourceTree,
) -> FxHashSet<String> {
    let private = |name: &str| {
        let name = name.replace('\\', "/");
        if name.split('/').any(|folder| INSTALLED.contains(&folder)) {
            return None;
        }
        // The path may be that of another machine, or of a copy.
        let endings = name.match_indices('/').map(|(at, _)| &name[at + 1..]);
        let path = std::iter::once(&*name)
            .chain(endings)
            .find_map(|path| sources.inside(path));
        path.filter(|path| sources.is_ignored(path))
    };
    let names: FxHashSet<&str> = names.collect();
    names.into_iter().filter_map(private).collect()
}

/// The words of `text` that may be paths.
pub(super) fn paths_in(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|c: char| c.is_whitespace() || "\"'`():,<>[]".contains(c));
    words.filter(|word| {
        let extension = word.rsplit_once('.').map_or("", |(_, end)| end);
        extension.starts_with(char::is_alphabetic)
    })
}

/// Where `text` has a line of `source`, behind whatever margin.
pub(super) fn quoted(text: &str, source: &str) -> Vec<Range<usize>> {
    let lines = source.lines().map(str::trim);
    let lines: FxHashSet<&str> = lines
        .filter(|line| line.contains(char::is_alphanumeric))
        .collect();
    let is_margin = |c: char| c.is_ascii_digit() || " \t>|E:".contains(c);
    let (mut found, mut start) = (Vec::new(), 0);
    for whole in text.split_inclusive('\n') {
        let line = whole.trim_end();
        let margin = line.len() - line.trim_start_matches(is_margin).len();
        let code = (0..=margin).find(|&at| lines.contains(&line[at..]));
        found.extend(code.map(|at| start + at..start + line.len()));
        start += whole.len();
    }
    found
}
