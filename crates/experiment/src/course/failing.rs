//! For a test that fails in the copy too: whether the change, a commit or neither is to blame.

use testsift_project::Commit;

use super::Course;
use crate::change::Search;
use crate::delta::{Delta, Extent, Part};
use crate::history::{History, MOST_COMMITS};
use crate::inquiry::Baseline;
use crate::lab::{Halt, Outcomes, Question, Version, failed, passed};
use crate::lead::Lead;
use crate::likelihood::{Judge, is_prose};
use crate::note::Note;
use crate::order;
use crate::verdict::{Cause, Verdict};

/// No language's compiler takes this, and no reader of data.
const RUBBISH: &[u8] = b"}{ this file was emptied by an experiment \"\n";

impl Course<'_> {
    /// For the first of `tests`, which fail in the copy too. `false` ends the inquiry.
    pub(super) fn explain_failing(
        &mut self,
        baseline: &Baseline,
        tests: &[String],
    ) -> Result<bool, Halt> {
        let (test, repository) = (&tests[0], &baseline.repository);
        let change = Delta::new(repository.differences(&baseline.base)?, &self.lab);
        let (old_parts, on_old) = self.run_on_old_code(&change, tests)?;
        if passed(&on_old, test) {
            self.is_copy_in_use = true;
            if baseline.base == baseline.head {
                return self
                    .search(&change, &old_parts, true, tests, &[])
                    .map(|_| true);
            }
            let uncommitted = Delta::new(repository.differences(&baseline.head)?, &self.lab);
            let (parts, on_head) = self.run_on_old_code(&uncommitted, tests)?;
            if passed(&on_head, test) {
                self.search(&uncommitted, &parts, true, tests, &[])?;
            } else if !self.search_history(baseline, tests, true)? {
                let commits =
                    repository.commits(&baseline.head, Some(&baseline.base), MOST_COMMITS)?;
                self.search(&change, &old_parts, true, tests, &commits)?;
            }
            return Ok(true);
        }
        let test_parts = Vec::from_iter(change.parts.iter().filter(|it| it.is_test).cloned());
        let as_it_was = match test_parts.is_empty() {
            true => on_old.clone(),
            false => {
                let everything = change.undo(&[&old_parts[..], &test_parts].concat());
                self.run(Question::Age, &everything, tests)?
            }
        };
        if failed(&as_it_was, test) {
            let mut files = repository.differences_outside(&baseline.base)?;
            files.retain(|path| !is_prose(path));
            let paths = change.files.iter().map(|file| file.path.clone());
            files.extend(paths.filter(|path| pins_installed_packages(path)));
            if !files.is_empty() {
                self.conclusion.notes.push(Note::NotUndone { files });
                return Ok(false);
            }
            return self.explain_old(baseline, tests, &as_it_was);
        }
        // The test depends on the change, if the change has made it fail in another way.
        if on_old.get(test) != self.failures.get(test) {
            let (tests, suspicion) = (self.open.clone(), &self.inquiry.suspicion);
            (self.conclusion.leads).push(Lead::of(tests, &change, suspicion, [&[], &[]]));
        }
        let commits = repository.commits(&baseline.head, Some(&baseline.base), MOST_COMMITS)?;
        let is_committed = repository.differences(&baseline.head)?.is_empty();
        let commits = if is_committed { &commits[..] } else { &[] };
        if self.search(&change, &change.code_parts(), false, tests, commits)? {
            return Ok(true);
        }
        if passed(&as_it_was, test) {
            let tests_alone = self.run(Question::Part, &change.undo(&test_parts), tests)?;
            let parts = if passed(&tests_alone, test) {
                &test_parts
            } else {
                &change.parts
            };
            self.search(&change, parts, true, tests, commits)?;
        } else if failed(&on_old, test) || !test_parts.is_empty() {
            let new = tests.iter().filter(|test| !as_it_was.contains_key(*test));
            self.note_on(new.cloned().collect(), |tests| Note::NewTests { tests });
            return Ok(false);
        } else {
            let commit = baseline.base.clone();
            self.conclusion
                .notes
                .push(Note::OldCodeDoesNotRun { commit });
            return Ok(false);
        }
        Ok(true)
    }

    /// Whether it is an uncommitted change that has made a test depend on those before it.
    pub(super) fn explain_order(&mut self, test: &[String]) -> Result<(), Halt> {
        let is_explained =
            (self.conclusion.verdicts.iter()).any(|it| matches!(it.cause, Cause::Change(_)));
        let Some(baseline) = self.inquiry.baseline.as_ref().filter(|_| !is_explained) else {
            return Ok(());
        };
        let change = Delta::new(baseline.repository.differences(&baseline.head)?, &self.lab);
        let parts = change.code_parts();
        if !parts.is_empty() && passed(&self.run_undone(&change, &parts, test)?, &test[0]) {
            let others = std::mem::replace(&mut self.open, test.to_vec());
            let searched = self.search(&change, &parts, true, test, &[]);
            self.open = others;
            searched?;
        }
        Ok(())
    }

    /// Today's tests on the code before a change, and the parts that were undone for that.
    fn run_on_old_code(
        &mut self,
        change: &Delta,
        tests: &[String],
    ) -> Result<(Vec<Part>, Outcomes), Halt> {
        let mut parts = change.code_parts();
        let mut outcomes = self.run_undone(change, &parts, tests)?;
        // Committed code may need a file that was never committed, or that a tool writes.
        let is_new_file =
            |it: &Part| it.extent == Extent::Whole && change.files[it.file].old.is_none();
        if !outcomes.contains_key(&tests[0]) && parts.iter().any(is_new_file) {
            parts.retain(|part| !is_new_file(part));
            outcomes = self.run_undone(change, &parts, tests)?;
        }
        Ok((parts, outcomes))
    }

    fn run_undone(
        &mut self,
        change: &Delta,
        parts: &[Part],
        tests: &[String],
    ) -> Result<Outcomes, Halt> {
        match parts.is_empty() {
            true => Ok(self.failures.clone()),
            false => self.run(Question::Age, &change.undo(parts), tests),
        }
    }

    fn explain_old(
        &mut self,
        baseline: &Baseline,
        tests: &[String],
        on_old: &Outcomes,
    ) -> Result<bool, Halt> {
        if !self.check_copy_is_in_use(tests)? {
            return Ok(false);
        }
        let old = Vec::from_iter(tests.iter().filter(|test| failed(on_old, test)).cloned());
        let since = baseline.base.clone();
        // New failures are the news, so they come before a long search of the history.
        if let Some(new) = tests.iter().position(|test| passed(on_old, test)) {
            self.give(Verdict::new(Cause::Old { since }, old));
            let new = Vec::from_iter(tests[new..].iter().filter(|it| passed(on_old, it)).cloned());
            return self.explain_failing(baseline, &new);
        }
        self.conclusion
            .verdicts
            .push(Verdict::new(Cause::Old { since }, old.clone()));
        let index = self.conclusion.verdicts.len() - 1;
        let found = self.search_history(baseline, tests, false);
        let has_change = !baseline.repository.differences(&baseline.base)?.is_empty();
        self.open.retain(|test| !old.contains(test));
        if found? && !has_change {
            // With no change to be older than, the commit says it all.
            self.conclusion.verdicts.remove(index);
        } else if self.conclusion.verdicts.len() == index + 1 && self.conclusion.leads.is_empty() {
            self.look_for_missing_tests(&tests[0])?;
        }
        Ok(true)
    }

    /// Whether the test fails because another, which runs after it, has to run first.
    fn look_for_missing_tests(&mut self, test: &str) -> Result<(), Halt> {
        let later = self
            .inquiry
            .suite
            .iter()
            .skip_while(|other| *other != test)
            .skip(1);
        let later = Vec::from_iter(later.cloned());
        let verdict = order::find(&mut self.lab, test, &later, true)?;
        self.conclusion.verdicts.extend(verdict);
        Ok(())
    }

    /// Whether a commit was found. With `base_passes` it is one since the base, else an older one.
    fn search_history(
        &mut self,
        baseline: &Baseline,
        tests: &[String],
        base_passes: bool,
    ) -> Result<bool, Halt> {
        let failure = self.failures.get(&tests[0]).cloned();
        let mut history = History {
            repository: &baseline.repository,
            suspicion: &self.inquiry.suspicion,
            tests,
            failure: failure.as_ref(),
            failing_since: if base_passes {
                &baseline.head
            } else {
                &baseline.base
            }
            .clone(),
            reached_the_end: false,
            tried: 0,
        };
        let found = history.search(&mut self.lab, base_passes.then_some(&baseline.base));
        if let Some(Cause::Old { since }) =
            self.conclusion.verdicts.last_mut().map(|it| &mut it.cause)
            && !base_passes
        {
            since.clone_from(&history.failing_since);
        }
        match found? {
            Some(step) => {
                let (delta, known) = (&step.delta, self.conclusion.verdicts.len());
                if !step.passed_before {
                    let (tests, suspicion) = (self.open.clone(), &self.inquiry.suspicion);
                    (self.conclusion.leads).push(Lead::of(tests, delta, suspicion, [&[], &[]]));
                }
                let (parts, commits) = (&delta.parts, &step.commits);
                let leads = self.conclusion.leads.len();
                let searched = self.search(delta, parts, step.passed_before, tests, commits);
                // The commit passed the tests of its day, and may only have laid an older fault bare.
                if !step.turned_red {
                    self.conclusion.leads[leads..]
                        .iter_mut()
                        .for_each(Lead::keep_to_a_narrow_cure);
                }
                if let (Ok(false), [commit]) = (&searched, &commits[..]) {
                    self.conclusion.notes.push(Note::FailsFromTheStart {
                        test: tests[0].clone(),
                        commit: commit.hash.clone(),
                    });
                }
                for verdict in &mut self.conclusion.verdicts[known..] {
                    if let Cause::Change(undoing) = &mut verdict.cause {
                        undoing.commits_tried = history.tried;
                    }
                }
                searched
            }
            None => {
                if history.reached_the_end && baseline.repository.is_shallow() {
                    self.conclusion.notes.push(Note::Shallow);
                }
                Ok(false)
            }
        }
    }

    /// Whether undoing some of `parts` cures the first test. They were made by one of `commits`.
    fn search(
        &mut self,
        delta: &Delta,
        parts: &[Part],
        all_cure: bool,
        tests: &[String],
        commits: &[Commit],
    ) -> Result<bool, Halt> {
        let mut search = Search {
            lab: &mut self.lab,
            delta,
            judge: Judge::new(delta, &self.inquiry.suspicion),
            tests,
            failures: &self.failures,
            cure: Vec::new(),
            hunks: Vec::new(),
        };
        let mut searched = search.run(parts, all_cure);
        let mut verdict = search.conclude(&self.open, &mut searched);
        if let Some(Verdict {
            cause: Cause::Change(undoing),
            tests,
        }) = &verdict
        {
            let found = [&search.hunks[..], &search.cure];
            let lead = |found| Lead::of(tests.clone(), delta, &self.inquiry.suspicion, found);
            // An edit of the tests may well be right, and the code that was written for it wrong.
            let of_code = undoing.is_in_tests.then(|| lead([&[], &[]]));
            let is_run = |it: &Lead| {
                it.clues
                    .iter()
                    .any(|clue| self.inquiry.suspicion.best(&clue.file, [clue.line]) > Some(0.0))
            };
            self.conclusion
                .leads
                .push(of_code.filter(is_run).unwrap_or_else(|| lead(found)));
        }
        if let Some(Cause::Change(undoing)) = verdict.as_mut().map(|it| &mut it.cause) {
            let touches = |it: &&Commit| {
                undoing
                    .places
                    .iter()
                    .any(|place| it.files.contains(&place.file))
            };
            let wrote = || {
                let repository = &self
                    .inquiry
                    .baseline
                    .as_ref()
                    .filter(|_| commits.len() > 1)?
                    .repository;
                let place = undoing.places.iter().find(|it| !it.added.is_empty())?;
                let hashes = repository.blame(&place.file, None).ok()?;
                let hash = hashes.get(place.line as usize - 1)?;
                commits.iter().find(|it| it.hash == *hash)
            };
            let commit = wrote().or_else(|| commits.iter().find(touches));
            if let Some(commit) = commit.or(commits.first()) {
                undoing.made_by(commit);
            }
        }
        let is_found = verdict.is_some();
        verdict.into_iter().for_each(|verdict| self.give(verdict));
        searched.map(|()| is_found)
    }

    /// Failing on every version proves nothing if the tests run an installed copy.
    fn check_copy_is_in_use(&mut self, tests: &[String]) -> Result<bool, Halt> {
        // The first suspect of all may be in a package that these tests do not use.
        let own = (tests.iter()).find_map(|test| self.inquiry.main_files.get(test));
        let first = || Some(self.inquiry.suspicion.ranked().first()?.0.to_owned());
        if let Some(file) = own.cloned().or_else(first).filter(|_| !self.is_copy_in_use) {
            let version = Version::from([(file.clone(), Some(RUBBISH.to_vec()))]);
            let outcomes = self.run(Question::Control, &version, tests)?;
            if tests
                .iter()
                .all(|test| outcomes.get(test) == self.failures.get(test))
            {
                self.conclusion.notes.push(Note::CopyUnused { file });
                return Ok(false);
            }
            self.is_copy_in_use = true;
        }
        Ok(true)
    }
}

/// Cargo, Go and Maven fetch what the old files name. These tools leave that to the user.
fn pins_installed_packages(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path);
    name != "Cargo.lock"
        && (name.ends_with(".lock") || name.contains("-lock.") || name.starts_with("requirements"))
}
