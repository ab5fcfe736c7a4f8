//! Which parts of a change cannot be undone apart, by the names that they share.

use std::collections::BTreeSet;

use crate::delta::{Delta, Part};

type Words<'a> = BTreeSet<&'a [u8]>;

pub(crate) struct Names<'a> {
    /// For each part: the names that only the old version has, and those that only the new one has.
    of_parts: Vec<(&'a Part, [Words<'a>; 2])>,
}

impl<'a> Names<'a> {
    pub(crate) fn new(delta: &'a Delta, parts: &'a [Part]) -> Self {
        let texts = delta
            .files
            .iter()
            .map(|file| [file.old_lines(), file.new_lines()]);
        let texts = Vec::from_iter(texts);
        let in_file = Vec::from_iter(
            texts
                .iter()
                .map(|sides| sides.each_ref().map(|it| words(it))),
        );
        let own_names = |part: &'a Part| {
            let hunk = delta.lines_of(part);
            let sides = [(0, hunk.old), (1, hunk.new)].map(|(side, lines)| {
                &words(&texts[part.file][side][lines]) - &in_file[part.file][1 - side]
            });
            (part, sides)
        };
        Self {
            of_parts: parts.iter().map(own_names).collect(),
        }
    }

    /// The part, with those that removed a name which its old side uses. With `both_ways`, also
    /// those that use a name which it brought in.
    pub(crate) fn group(&self, part: &Part, both_ways: bool) -> Vec<Part> {
        let own = self.of_parts.iter().find(|(other, _)| *other == part);
        let shares = |names: &[Words<'_>; 2]| {
            let mut sides = 0..=usize::from(both_ways);
            own.is_some_and(|(_, own)| sides.any(|side| !own[side].is_disjoint(&names[side])))
        };
        let others = self
            .of_parts
            .iter()
            .filter(|(other, names)| *other != part && shares(names));
        std::iter::once(part)
            .chain(others.map(|(other, _)| *other))
            .cloned()
            .collect()
    }
}

/// Comments are prose, whose words tie nothing together.
fn words<'a>(lines: &[&'a [u8]]) -> Words<'a> {
    let is_comment = |line: &[u8]| {
        [&b"# "[..], b"//", b"/*", b"* "]
            .iter()
            .any(|it| line.starts_with(it))
    };
    let code = lines
        .iter()
        .filter(|line| !is_comment(line.trim_ascii_start()));
    let words = code.flat_map(|line| line.split(|it| !(it.is_ascii_alphanumeric() || *it == b'_')));
    words
        .filter(|word| word.len() > 1 && !word[0].is_ascii_digit())
        .collect()
}
