//! Which part of a change makes a test fail.

use testsift_project::Hunk;

use crate::delta::{Delta, Extent, Part};
use crate::lab::{self, Halt, Lab, Outcomes, Question, Version, failed, passed};
use crate::lines;
use crate::names::Names;
use crate::patch::FilePatch;
use crate::shrink::shrink;
use crate::suspicion::Suspicion;
use crate::verdict::{Cause, Undoing, Verdict};

/// How many hunks are undone alone, before all are undone and fewer sought.
const HUNKS_ALONE: usize = 3;
/// The same, when undoing all of them is known not to help.
const HUNKS_WITHOUT_WHOLE: usize = 8;
const LINES_ALONE: usize = 6;
/// How many lines of one hunk are looked at.
const MOST_EDITS: usize = 1_000;
/// An added line that cannot go alone, such as an `if`, goes with at most this many after it.
const LONGEST_STATEMENT: usize = 12;

/// A search among the parts of one change, for the cause of one test's failure.
pub(crate) struct Search<'a> {
    pub(crate) lab: &'a mut dyn Lab,
    pub(crate) delta: &'a Delta,
    pub(crate) suspicion: &'a Suspicion,
    /// The tests of each run. The first is the one to cure.
    pub(crate) tests: &'a [String],
    /// How they fail on the new version.
    pub(crate) failures: &'a Outcomes,
    /// The smallest part so far whose undoing cures the test, and the hunks that it is in.
    pub(crate) cure: Vec<Part>,
    pub(crate) hunks: Vec<Part>,
}

impl Search<'_> {
    /// Searches among `parts`. `all_cure` says whether undoing them all is known to cure the test.
    pub(crate) fn run(&mut self, parts: &[Part], all_cure: bool) -> Result<(), Halt> {
        let parts = self.likeliest_first(parts.to_vec());
        if all_cure {
            self.cure.clone_from(&parts);
        }
        let searched = self.find_hunks(&parts, all_cure);
        self.hunks.clone_from(&self.cure);
        searched?;
        match self.hunks.is_empty() {
            true => self.find_line(&parts),
            false => self.find_line(&self.hunks.clone()),
        }
    }

    fn find_hunks(&mut self, parts: &[Part], all_cure: bool) -> Result<(), Halt> {
        let names = Names::new(self.delta, parts);
        let count = if all_cure {
            HUNKS_ALONE
        } else {
            HUNKS_WITHOUT_WHOLE
        };
        let mut refuted: Vec<Vec<Part>> = Vec::new();
        'alone: for part in parts.iter().take(count).filter(|_| parts.len() > 1) {
            for group in [
                vec![part.clone()],
                names.group(part, false),
                names.group(part, true),
            ] {
                if refuted.contains(&group) {
                    continue;
                }
                let outcomes = self.undo(Question::Part, &group)?;
                let test = &self.tests[0];
                if passed(&outcomes, test) {
                    self.cure = group;
                    break 'alone;
                }
                refuted.push(group);
                // It ran, and made no difference: so it lacked no other part.
                if outcomes.get(test) == self.failures.get(test) {
                    break;
                }
            }
        }
        let mut cure = self.cure.clone();
        let shrunk = shrink(&mut cure, |parts| {
            Ok(passed(&self.undo(Question::Part, parts)?, &self.tests[0]))
        });
        self.cure = cure;
        shrunk
    }

    /// Looks for one edit of these hunks whose undoing is enough.
    fn find_line(&mut self, hunks: &[Part]) -> Result<(), Halt> {
        let split_of = |hunk: &Part| match &self.delta.files[hunk.file] {
            file if file.new.is_some() => lines::split(file, &self.delta.lines_of(hunk)),
            _ => Vec::new(),
        };
        let splits = Vec::from_iter(hunks.iter().map(split_of));
        let mut edits = Vec::new();
        for (hunk, split) in hunks.iter().zip(&splits) {
            let file = &self.delta.files[hunk.file];
            let (old, new) = (file.old_lines(), file.new_lines());
            for (index, edit) in split.iter().enumerate().take(MOST_EDITS) {
                let mut lines = old[edit.old.clone()].iter().chain(&new[edit.new.clone()]);
                if split.len() > 1 && lines.any(|line| line.iter().any(u8::is_ascii_alphanumeric)) {
                    edits.push(((hunk, split, index), self.lines_part(hunk, edit)));
                }
            }
        }
        edits.sort_by_cached_key(|(_, part)| std::cmp::Reverse(self.likelihood(part)));
        let mut tries = 0;
        for ((hunk, split, index), part) in edits.iter().take(LINES_ALONE * 8) {
            if tries == LINES_ALONE
                || (self.hunks.is_empty() && self.score(part).is_none_or(|it| it == 0.0))
            {
                break;
            }
            let mut statements = (*index..split.len().min(index + LONGEST_STATEMENT)).map(|last| {
                let (old, new) = (split[*index].old.start, split[*index].new.start);
                let lines = Hunk {
                    old: old..split[last].old.end,
                    new: new..split[last].new.end,
                };
                vec![self.lines_part(hunk, &lines)]
            });
            let Some(edit) = statements.find(|edit| self.parses(edit)) else {
                continue;
            };
            if self.cure == edit {
                continue;
            }
            tries += 1;
            if passed(&self.undo(Question::Lines, &edit)?, &self.tests[0]) {
                if self.hunks.is_empty() {
                    self.hunks = vec![(*hunk).clone()];
                }
                self.cure = edit;
                break;
            }
        }
        Ok(())
    }

    fn lines_part(&self, hunk: &Part, lines: &Hunk) -> Part {
        Part {
            extent: Extent::Lines(lines.clone()),
            ..hunk.clone()
        }
    }

    /// A version that is malformed is no evidence, and needs no run to show it.
    fn undo(&mut self, question: Question, parts: &[Part]) -> Result<Outcomes, Halt> {
        match self.parses(parts) {
            true => lab::run(self.lab, question, &self.delta.undo(parts), self.tests),
            false => Ok(Outcomes::new()),
        }
    }

    fn parses(&self, parts: &[Part]) -> bool {
        let version = self.delta.undo(parts);
        let mut files = Vec::from_iter(parts.iter().map(|part| &self.delta.files[part.file]));
        files.dedup_by_key(|file| &file.path);
        files.into_iter().all(|file| {
            let parses = |content: &Vec<u8>| self.lab.parses(&file.path, content);
            // The parser may not know all that the compiler does.
            version[&file.path].iter().all(parses) || !file.old.iter().chain(&file.new).all(parses)
        })
    }

    fn score(&self, part: &Part) -> Option<f64> {
        let place = self.delta.place(part);
        self.suspicion.best(&place.file, place.lines)
    }

    /// Code that failing tests ran comes first, by its score; then what is not measured, such as
    /// constants and data; then code that they did not run; then prose.
    fn likelihood(&self, part: &Part) -> (u8, u64) {
        let path = &self.delta.files[part.file].path;
        match self.score(part) {
            Some(score) if score > 0.0 => (4, score.to_bits()),
            None if self.suspicion.reaches(path) => (3, 0),
            None if is_prose(path) => (0, 0),
            None => (2, 0),
            Some(_) => (1, 0),
        }
    }

    fn likeliest_first(&self, mut parts: Vec<Part>) -> Vec<Part> {
        parts.sort_by_cached_key(|part| std::cmp::Reverse(self.likelihood(part)));
        parts
    }

    /// The verdict on the cure, after a repeat with all of `failing`. Without the repeat, which a
    /// halt prevents, it is a verdict on the one test.
    pub(crate) fn conclude(
        &mut self,
        failing: &[String],
        searched: &mut Result<(), Halt>,
    ) -> Option<Verdict> {
        if self.cure.is_empty() {
            return None;
        }
        let today = self.delta.undo_today(&self.cure);
        let mut undoing = self.undoing(searched.is_ok());
        let mut tests = self.tests[..1].to_vec();
        let on_today = today
            .iter()
            .flatten()
            .map(|file| (file.path.clone(), file.new.clone()));
        let mut versions = Vec::from_iter(
            today
                .is_some()
                .then(|| (Version::from_iter(on_today), true)),
        );
        versions.extend((!self.delta.ends_today()).then(|| (self.delta.undo(&self.cure), false)));
        undoing.holds_today = self.delta.ends_today();
        if searched.is_ok() {
            tests.clear();
            for (version, is_today) in versions {
                match lab::run(self.lab, Question::Repeat, &version, failing) {
                    Ok(outcomes) if passed(&outcomes, &self.tests[0]) => {
                        tests.extend(failing.iter().filter(|it| passed(&outcomes, it)).cloned());
                        undoing.holds_today = is_today;
                    }
                    Ok(outcomes)
                        if is_today && !self.delta.ends_today()
                            || failed(&outcomes, &self.tests[0]) =>
                    {
                        continue;
                    }
                    // With so many tests it did not run, which is no evidence against the cure.
                    Ok(_) => tests = self.tests[..1].to_vec(),
                    Err(halt) => (*searched, tests) = (Err(halt), self.tests[..1].to_vec()),
                }
                break;
            }
        }
        if tests.is_empty() {
            let flaky = Cause::Flaky { passed: 1, runs: 2 };
            return Some(Verdict::new(flaky, self.tests[..1].to_vec()));
        }
        if undoing.holds_today {
            undoing.patch = today.iter().flatten().filter_map(FilePatch::of).collect();
        }
        Some(Verdict::new(Cause::Change(undoing), tests))
    }

    fn undoing(&self, is_narrowed: bool) -> Undoing {
        let lines_of = |parts: &[Part]| {
            let places = parts.iter().map(|part| self.delta.place(part));
            let lines = places.flat_map(|it| {
                it.lines
                    .into_iter()
                    .map(move |line| (it.file.clone(), line))
            });
            Vec::from_iter(lines)
        };
        let mut places = Vec::from_iter(self.cure.iter().map(|part| self.delta.place(part)));
        places.sort_by(|left, right| (&left.file, left.line).cmp(&(&right.file, right.line)));
        Undoing {
            places,
            commit: None,
            subject: None,
            date: None,
            holds_today: false,
            is_narrowed,
            is_in_tests: self.cure.iter().all(|part| part.is_test),
            patch: Vec::new(),
            hunk_lines: lines_of(&self.hunks),
            changed_lines: lines_of(&self.delta.code_parts()),
        }
    }
}

/// Whether a file is documentation, which seldom makes a test fail.
pub fn is_prose(path: &str) -> bool {
    [".md", ".rst", ".adoc"]
        .iter()
        .any(|ending| path.ends_with(ending))
}
