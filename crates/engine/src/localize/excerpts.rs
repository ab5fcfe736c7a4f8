//! The lines of the first blocks, function by function, in the source around them.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::findings::{Block, Findings, Line};
use super::options::Extent;
use crate::shown_sources::ShownSources;

/// How many lines are shown on either side of a suspect.
const CONTEXT: usize = 2;
/// How many blocks may follow the last that was asked for, because they tie with it.
pub(super) const TIED_BLOCKS: usize = 4;

/// The suspects in one function.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Excerpt {
    /// A part of each block that reaches into the function, best first. The lines of one part have
    /// the same rank and reasons. Entries that are no lines get an excerpt for each block.
    pub parts: Vec<Vec<Line>>,
    /// Those lines and a few around them, rising. It is empty if the source cannot be shown.
    pub source: Vec<SourceLine>,
}

/// A line of today's source, with secrets masked.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct SourceLine {
    /// Its number.
    pub line: u32,
    /// Its text.
    pub text: String,
}

#[derive(PartialEq, Eq, Hash)]
enum Home<'a> {
    Function(&'a str, Option<&'a str>),
    Block(usize),
}

impl Findings {
    /// Drops the blocks, lines and entries that lie beyond `extent`, so that one run can serve
    /// outputs of different lengths.
    pub fn abridge(&mut self, extent: Extent) {
        self.ranking.truncate(extent.entries);
        cut_after(&mut self.blocks, extent.blocks);
        for block in &mut self.blocks {
            block.lines.truncate(extent.lines_per_block.max(1));
        }
        let longer = std::mem::replace(&mut self.excerpts, by_function(&self.blocks));
        let sources = FxHashMap::from_iter(longer.iter().map(|it| (it.home(), &it.source)));
        for excerpt in &mut self.excerpts {
            let Some(&source) = sources.get(&excerpt.home()) else {
                continue;
            };
            let position = |line| source.binary_search_by_key(&line, |it| it.line).ok();
            excerpt.source = excerpt.source_around(&|line| Some(&source[position(line)?].text));
        }
    }
}

/// Keeps `count` blocks, and the next few if nothing but their reasons sets them apart from the last.
pub(super) fn cut_after(blocks: &mut Vec<Block>, count: usize) {
    let goes_on = |pair: &&[Block]| {
        let [one, next] = [0, 1].map(|index| &pair[index].lines[0].entry);
        (one.place, one.failing, one.passing) == (next.place, next.failing, next.passing)
            && one.reasons != next.reasons
    };
    let pairs = blocks.windows(2).skip(count.wrapping_sub(1));
    let tied = pairs.take(TIED_BLOCKS).take_while(goes_on).count();
    blocks.truncate(count.saturating_add(tied));
}

pub(super) fn excerpts(blocks: &[Block], sources: &mut ShownSources<'_>) -> Vec<Excerpt> {
    let (mut excerpts, mut outlines) = (by_function(blocks), FxHashMap::default());
    for excerpt in &mut excerpts {
        let Some((name, _)) = excerpt.home() else {
            continue;
        };
        let file = sources.file(name);
        let outline = outlines.entry(name.to_owned()).or_insert_with(|| {
            testsift_syntax::outline(name, &(file.lines.as_ref()?.join("\n") + "\n"))
        });
        let home = |line| Some(*outline.as_ref()?.function_at(line)?.lines.start());
        let homes = FxHashSet::from_iter(excerpt.suspects().map(home));
        let text_of = |line| file.line(line).filter(|_| homes.contains(&home(line)));
        excerpt.source = excerpt.source_around(&text_of);
    }
    excerpts
}

fn by_function(blocks: &[Block]) -> Vec<Excerpt> {
    let (mut excerpts, mut known) = (Vec::<Excerpt>::new(), FxHashMap::default());
    for (number, block) in blocks.iter().enumerate() {
        for line in &block.lines {
            let home = match line.entry.file.as_deref().zip(line.entry.line) {
                Some((file, _)) => Home::Function(file, line.entry.function.as_deref()),
                None => Home::Block(number),
            };
            let (position, latest) = known.entry(home).or_insert((excerpts.len(), None));
            if *position == excerpts.len() {
                let (parts, source) = Default::default();
                excerpts.push(Excerpt { parts, source });
            }
            let parts = &mut excerpts[*position].parts;
            match parts.last_mut() {
                Some(part) if latest.replace(number) == Some(number) => part.push(line.clone()),
                _ => {
                    *latest = Some(number);
                    parts.push(vec![line.clone()]);
                }
            }
        }
    }
    excerpts
}

/// The text of a file's line.
type TextOf<'a, 'text> = &'a dyn Fn(u32) -> Option<&'text str>;

impl Excerpt {
    /// Its file and function, unless it has no lines.
    fn home(&self) -> Option<(&str, Option<&str>)> {
        let entry = &self.parts[0][0].entry;
        let file = entry.line.and(entry.file.as_deref());
        Some((file?, entry.function.as_deref()))
    }

    fn suspects(&self) -> impl Iterator<Item = u32> {
        self.parts.iter().flatten().flat_map(|it| it.entry.line)
    }

    fn source_around(&self, text_of: TextOf<'_, '_>) -> Vec<SourceLine> {
        let mut shown = BTreeSet::new();
        for suspect in self.suspects().filter(|&line| text_of(line).is_some()) {
            let (before, after) = ((1..suspect).rev(), suspect.saturating_add(1)..u32::MAX);
            shown.insert(suspect);
            shown.extend(neighbours(text_of, before, suspect));
            shown.extend(neighbours(text_of, after, suspect));
        }
        // The mark of a gap would take as much room as one line.
        let rising = Vec::from_iter(shown.iter().copied());
        let gaps = rising.windows(2).filter(|pair| pair[1] - pair[0] == 2);
        shown.extend(gaps.map(|pair| pair[0] + 1));
        let source_line = |line| {
            let text = text_of(line)?.to_owned();
            Some(SourceLine { line, text })
        };
        shown.into_iter().filter_map(source_line).collect()
    }
}

/// The next lines in one direction. An empty line ends them, and so does one beside the head or the
/// end of what holds the suspect: that may be another function's.
fn neighbours(text_of: TextOf<'_, '_>, lines: impl Iterator<Item = u32>, suspect: u32) -> Vec<u32> {
    let depth_of = |line| {
        let text = text_of(line).filter(|text| !text.is_empty())?;
        Some(text.len() - text.trim_start().len())
    };
    let own = depth_of(suspect).unwrap_or(0);
    let mut outer = None;
    let belongs = |&line: &u32| {
        let depth = depth_of(line).filter(|&depth| outer.is_none_or(|outer| depth < outer));
        outer = depth.filter(|&depth| depth < own);
        depth.is_some()
    };
    lines.take(CONTEXT).take_while(belongs).collect()
}
