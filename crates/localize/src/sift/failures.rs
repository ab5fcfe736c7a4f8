//! A failing test: its stack among the suspected lines, and its own source.

use std::borrow::Cow;

use rustc_hash::FxHashMap;
use testsift_core::paths::same_file;
use testsift_core::{Frame, Spectrum, Test, TestId, TestName, stack};

use super::lines::Lines;
use super::sources::{SourceFile, Sources};
use super::words::identifiers;

/// More failures than this add little to what these say.
const MOST_FAILURES: usize = 64;
/// How many lines of a test are read.
const LONGEST_TEST: u32 = 60;
/// How many lines before an assertion are read, if the test's start is unknown.
const LEAD_IN: u32 = 10;

pub(super) struct Failure<'a> {
    pub(super) test: &'a Test,
    /// Its frames as indices into [`Lines::lines`], innermost first and one for each function.
    pub(super) stack: Vec<usize>,
    /// The test's statement that fails.
    pub(super) assertion: Vec<&'a str>,
    /// The test's lines up to there.
    pub(super) body: Vec<&'a str>,
}

impl<'a> Failure<'a> {
    pub(super) fn sample(
        spectrum: &'a Spectrum,
        sources: &'a Sources<'_>,
        lines: &Lines<'_>,
    ) -> Vec<Self> {
        let ids = spread(spectrum.failing(), MOST_FAILURES);
        let stacks = Vec::from_iter(ids.iter().map(|&id| frames(spectrum.test(id))));
        let lines_at = lines_at(spectrum, lines, &stacks);
        let describe = |(&id, frames): (&TestId, &Cow<'_, [Frame]>)| {
            let mut stack: Vec<usize> = Vec::new();
            for frame in frames.iter() {
                let found = lines_at.get(&(file_name(&frame.file), frame.line));
                let mut found = found.into_iter().flatten();
                let function = |index: usize| lines.lines[index].function;
                if let Some(&(_, index)) = found.find(|(file, _)| same_file(file, &frame.file))
                    && !stack
                        .iter()
                        .any(|&inner| function(inner) == function(index))
                {
                    stack.push(index);
                }
            }
            let test = spectrum.test(id);
            let (assertion, body) = source(test, frames, sources).unwrap_or_default();
            Self {
                test,
                stack,
                assertion,
                body,
            }
        };
        ids.iter().zip(&stacks).map(describe).collect()
    }

    pub(super) fn message(&self) -> &'a str {
        self.test.failure.as_deref().unwrap_or_default()
    }
}

/// At most `most` of the tests, evenly spaced.
pub(super) fn spread(tests: impl Iterator<Item = TestId> + Clone, most: usize) -> Vec<TestId> {
    let stride = tests.clone().count().div_ceil(most).max(1);
    tests.step_by(stride).collect()
}

/// Innermost first: from the collector, or else from the text of the failure.
fn frames(test: &Test) -> Cow<'_, [Frame]> {
    match &test.failure {
        Some(text) if test.frames.is_empty() => stack::frames(text).into(),
        _ => test.frames.as_slice().into(),
    }
}

/// By the name of a frame's file and its line, the paths and indices of the lines that it may mean.
type Candidates<'a> = FxHashMap<(&'a str, u32), Vec<(&'a str, usize)>>;

fn lines_at<'a>(
    spectrum: &'a Spectrum,
    lines: &Lines<'_>,
    stacks: &'a [Cow<'_, [Frame]>],
) -> Candidates<'a> {
    let frames = stacks.iter().flat_map(|stack| stack.iter());
    let keys = frames.map(|frame| (file_name(&frame.file), frame.line));
    let mut candidates: Candidates<'_> = keys.map(|key| (key, Vec::new())).collect();
    for (index, line) in lines.lines.iter().enumerate() {
        let element = spectrum.element(line.element);
        if let Some((file, number)) = element.file.zip(element.line)
            && let Some(found) = candidates.get_mut(&(file_name(file), number))
        {
            found.push((file, index));
        }
    }
    candidates
}

fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// The assertion and the body.
fn source<'a>(
    test: &Test,
    frames: &[Frame],
    sources: &'a Sources<'_>,
) -> Option<(Vec<&'a str>, Vec<&'a str>)> {
    let path = test.file.as_deref()?;
    let file = sources.tests.get(path)?;
    // The outermost frame in its file is the test's, and those within are of helpers.
    let mut own = frames.iter().filter(|frame| same_file(path, &frame.file));
    let fails_at = own.next_back().map(|frame| frame.line);
    let start = test.line.or_else(|| start_by_name(test, file));
    let assertion = fails_at.map_or(Vec::new(), |line| with_deeper(file, line));
    let body = match (start, fails_at) {
        (Some(start), Some(end)) if start <= end => {
            let start = start.max(end.saturating_sub(LONGEST_TEST));
            let before = (start..end).map(|line| file.line(line));
            before.chain(assertion.iter().copied()).collect()
        }
        (Some(start), _) => with_deeper(file, start),
        (None, end) => {
            let before = (end?.saturating_sub(LEAD_IN)..end?).map(|line| file.line(line));
            before.chain(assertion.iter().copied()).collect()
        }
    };
    Some((assertion, body))
}

fn start_by_name(test: &Test, file: &SourceFile) -> Option<u32> {
    let name = TestName::parse(&test.name);
    let title = name.title();
    let names_it = |line: &str| line.contains(title) && identifiers(line).any(|it| it == title);
    Some(file.text.lines().position(names_it)? as u32 + 1)
}

/// A line and the deeper ones below it, with any decorators that come first.
pub(super) fn with_deeper(file: &SourceFile, start: u32) -> Vec<&str> {
    let depth = |line: &str| line.len() - line.trim_start().len();
    let (own, mut is_begun) = (depth(file.line(start)), false);
    let lines = (start..start.saturating_add(LONGEST_TEST)).map(|line| file.line(line));
    let belongs = |line: &&str| {
        let is_mark = line.trim_start().starts_with(['@', '#', ')', ']', '{']);
        depth(line) > own || is_mark || !std::mem::replace(&mut is_begun, true)
    };
    let lines = lines.filter(|line| !line.trim().is_empty());
    lines.take_while(belongs).collect()
}
