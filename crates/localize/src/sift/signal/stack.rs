//! A line or its function is on the stack of a failure.
//!
//! Only frames on a line under suspicion count, which leaves out the test and its framework, and
//! each function counts once.

use std::borrow::Cow;

use rustc_hash::FxHashMap;
use testsift_core::paths::same_file;
use testsift_core::{Frame, Test, stack};

use super::evidence::{Case, Evidence};
use crate::sift::reason::Reason;

pub(super) fn gather(case: &Case<'_>, evidence: &mut Evidence) {
    let tests = case.spectrum.failing().map(|id| case.spectrum.test(id));
    let stacks: Vec<_> = tests.map(frames).collect();
    let lines_at = lines_at(case, &stacks);

    // The least depth, from 1, of each line and of each function.
    let (mut lines, mut functions) = (FxHashMap::default(), FxHashMap::default());
    for stack in &stacks {
        let mut entered = Vec::new();
        for frame in stack.iter() {
            let candidates = lines_at.get(&(file_name(&frame.file), frame.line));
            let mut candidates = candidates.into_iter().flatten();
            let Some(&(_, index)) = candidates.find(|(file, _)| same_file(file, &frame.file))
            else {
                continue;
            };
            let function = case.lines.lines[index].function;
            if !entered.contains(&function) {
                entered.push(function);
                let depth = entered.len() as u32;
                for least in [lines.entry(index), functions.entry(function)] {
                    let least = least.or_insert(depth);
                    *least = depth.min(*least);
                }
            }
        }
    }

    let of_function = |index: usize| 1.0 + 1.0 / f64::from(functions[&index]);
    for &index in functions.keys() {
        (evidence.functions).set(index, of_function(index), Some(Reason::FunctionOnStack));
    }
    for (index, depth) in lines {
        let shared = of_function(case.lines.lines[index].function);
        let own = (shared + 1.0 / f64::from(depth)) / shared;
        evidence.lines.set(index, own, Some(Reason::OnStack(depth)));
    }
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

fn lines_at<'a>(case: &Case<'a>, stacks: &'a [Cow<'_, [Frame]>]) -> Candidates<'a> {
    let frames = stacks.iter().flat_map(|stack| stack.iter());
    let keys = frames.map(|frame| (file_name(&frame.file), frame.line));
    let mut candidates: Candidates<'_> = keys.map(|key| (key, Vec::new())).collect();
    if candidates.is_empty() {
        return candidates;
    }
    for (index, line) in case.lines.lines.iter().enumerate() {
        let element = case.spectrum.element(line.element);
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
