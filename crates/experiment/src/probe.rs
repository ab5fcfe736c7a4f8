//! Which small edit of a suspicious line makes a test pass.

use testsift_project::FileDiff;

use crate::delta::Delta;
use crate::lab::{self, Halt, Lab, Question, Version, passed};
use crate::suspicion::Suspicion;
use crate::verdict::{Cause, Verdict};

const LINES: usize = 30;
/// Most curing edits only hide the fault, so a few are shown rather than the first.
const MOST_HINTS: usize = 3;

/// Adds a verdict for each of the first lines of which an edit cures the first of `tests`.
pub(crate) fn search(
    lab: &mut dyn Lab,
    suspicion: &Suspicion,
    tests: &[String],
    verdicts: &mut Vec<Verdict>,
) -> Result<(), Halt> {
    let most = verdicts.len() + MOST_HINTS;
    for (file, line, _) in suspicion.ranked().into_iter().take(LINES) {
        for edit in lab.edits(file, line) {
            let version = Version::from([(file.to_owned(), Some(edit.after.clone()))]);
            if !passed(&lab::run(lab, Question::Probe, &version, tests)?, &tests[0]) {
                continue;
            }
            let outcomes = lab::run(lab, Question::Repeat, &version, tests)?;
            if passed(&outcomes, &tests[0]) {
                let undone = FileDiff::new(file, Some(edit.after), Some(edit.before));
                let delta = Delta::new(vec![undone], lab);
                let mut places = Vec::from_iter(delta.parts.iter().map(|part| delta.place(part)));
                for place in &mut places {
                    std::mem::swap(&mut place.removed, &mut place.added);
                    place.lines = vec![line];
                }
                let cured = tests.iter().filter(|test| passed(&outcomes, test));
                let edit = edit.description;
                verdicts.push(Verdict::new(
                    Cause::Probe { places, edit },
                    cured.cloned().collect(),
                ));
                break;
            }
        }
        if verdicts.len() == most {
            break;
        }
    }
    Ok(())
}
