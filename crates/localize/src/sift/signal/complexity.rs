//! The more decisions, operators, calls and constants a statement has, the more can be wrong in it.

use rustc_hash::FxHashMap;
use testsift_core::ElementId;
use testsift_core::outline::{Outline, TokenKind};

use super::evidence::{Case, Evidence};
use crate::sift::sources::SourceFile;

/// What is assumed of a line whose source is unknown.
const USUAL_OPERATIONS: u32 = 1;
/// A statement with more is a table.
const MOST_OPERATIONS: u32 = 15;

pub(super) fn gather(case: &Case<'_>, evidence: &mut Evidence) {
    let mut operations = guessed(case);
    for (_, file, outline) in case.sources.outlines() {
        count(case, file, outline, &mut operations);
    }
    for (index, operations) in operations.into_iter().enumerate() {
        let ways = f64::from(1 + operations.min(MOST_OPERATIONS));
        (evidence.lines).set(index, ways / f64::from(1 + USUAL_OPERATIONS), None);
    }
}

/// Without source, all that is known is that a longer function tends to end in a brace or a bare
/// return.
fn guessed(case: &Case<'_>) -> Vec<u32> {
    let lines = &case.lines.lines;
    let place = |id: ElementId| {
        let element = case.spectrum.element(id);
        (element.file, element.function)
    };
    let mut is_begun = vec![false; case.lines.functions.len()];
    let guess = |index: usize| {
        let (line, next) = (&lines[index], lines.get(index + 1));
        let after = ElementId::new(line.element.index() + 1);
        let is_last = std::mem::replace(&mut is_begun[line.function], true)
            && !next.is_some_and(|next| next.element == after && next.function == line.function)
            && case.lines.borrowed(line).is_none()
            && place(after) != place(line.element);
        if is_last { 0 } else { USUAL_OPERATIONS }
    };
    (0..lines.len()).map(guess).collect()
}

/// A statement counts in full on its most suspicious line, and elsewhere by what is on the line. A
/// line counts as its busiest statement. So the layout does not decide which statement leads.
fn count(case: &Case<'_>, file: &SourceFile, outline: &Outline, operations: &mut [u32]) {
    // By statement: its best line's score and operations, and that line.
    let mut leads: FxHashMap<u32, ((f64, u32), usize)> = FxHashMap::default();
    let mut shares: FxHashMap<u32, u32> = FxHashMap::default();
    for &(number, id) in file.elements_in(&(1..=u32::MAX)) {
        let Some(index) = case.lines.position(id) else {
            continue;
        };
        let line = &case.lines.lines[index];
        if case.lines.borrowed(line).is_some() {
            continue;
        }
        for token in outline.tokens_on(number) {
            if let Some(statement) = token
                .statement
                .filter(|_| token.kind != TokenKind::Separator)
            {
                *shares.entry(statement).or_default() += u32::from(token.kind.is_operation());
            }
        }
        operations[index] = shares.values().copied().max().unwrap_or(0);
        for (statement, share) in shares.drain() {
            let claim = ((line.ochiai, share), index);
            let lead = leads.entry(statement).or_insert(claim);
            if claim.0 > lead.0 {
                *lead = claim;
            }
        }
    }
    for (statement, (_, index)) in leads {
        if let Some(statement) = outline.statements.get(statement as usize) {
            operations[index] = operations[index].max(statement.operations);
        }
    }
}
