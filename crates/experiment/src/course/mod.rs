//! The questions, in the order in which they are asked.

mod failing;

use crate::inquiry::{Baseline, Inquiry};
use crate::lab::{self, Halt, Lab, Noting, Outcomes, Question, Version, failed, passed};
use crate::note::Note;
use crate::verdict::{Cause, Conclusion, Verdict};
use crate::{order, probe};

/// How many of the failing tests each run has. A verdict's repeat has them all.
const SAMPLE: usize = 8;
/// How many separate causes are sought.
const MOST_CAUSES: usize = 4;
/// How often a test that does not fail in the control is run again.
const REPEATS: usize = 5;

impl Inquiry {
    /// Asks until every failure has a verdict, no question is left, or the lab halts.
    pub fn run(&self, lab: &mut dyn Lab) -> Conclusion {
        let mut course = Course {
            inquiry: self,
            lab: Noting {
                lab,
                question: Question::Control,
                before: Vec::new(),
            },
            open: self.failing.clone(),
            failures: Outcomes::new(),
            is_copy_in_use: false,
            conclusion: Conclusion::default(),
        };
        if let Err(halt) = course.ask().and_then(|()| course.probe()) {
            let question = course.lab.question;
            course
                .conclusion
                .notes
                .push(Note::Unfinished { halt, question });
        }
        let verdicts = &mut course.conclusion.verdicts;
        verdicts.sort_by_key(|it| matches!(it.cause, Cause::Old { .. } | Cause::Flaky { .. }));
        // Old failures are asked about a sample at a time.
        verdicts.dedup_by(|next, one| {
            let is_same = matches!(one.cause, Cause::Old { .. }) && one.cause == next.cause;
            if is_same {
                one.tests.append(&mut next.tests);
            }
            is_same
        });
        course.conclusion
    }
}

struct Course<'a> {
    inquiry: &'a Inquiry,
    lab: Noting<'a>,
    /// The failing tests that nothing has been said of.
    open: Vec<String>,
    /// How they fail in the unedited copy.
    failures: Outcomes,
    is_copy_in_use: bool,
    conclusion: Conclusion,
}

impl Course<'_> {
    fn ask(&mut self) -> Result<(), Halt> {
        let inquiry = self.inquiry;
        // Those that fail alone are the cheaper to ask.
        self.open.retain(|test| !inquiry.pass_alone.contains(test));
        if let Some(baseline) = &inquiry.baseline {
            self.ask_those_that_fail_alone(baseline)?;
        }
        for test in inquiry.pass_alone.iter().take(MOST_CAUSES) {
            self.explain_passing(test)?;
        }
        Ok(())
    }

    fn ask_those_that_fail_alone(&mut self, baseline: &Baseline) -> Result<(), Halt> {
        for _ in 0..MOST_CAUSES {
            let mut tests = Vec::from_iter(self.open.iter().take(SAMPLE).cloned());
            if tests
                .first()
                .is_some_and(|test| !self.failures.contains_key(test))
            {
                let control = self.run(Question::Control, &Version::new(), &tests)?;
                self.failures.extend(control);
            }
            let Some(test) = tests.first().cloned() else {
                break;
            };
            if passed(&self.failures, &test) {
                self.explain_passing(&test)?;
            } else if failed(&self.failures, &test) {
                tests.retain(|test| failed(&self.failures, test));
                if !self.explain_failing(baseline, &tests)? {
                    break;
                }
            } else {
                tests.retain(|test| !self.failures.contains_key(test));
                self.note_on(tests, |tests| Note::CopyDiffers { tests });
            }
            self.open.retain(|other| *other != test);
        }
        Ok(())
    }

    fn probe(&mut self) -> Result<(), Halt> {
        let verdicts = &self.conclusion.verdicts;
        let explained = verdicts
            .iter()
            .filter(|it| !matches!(it.cause, Cause::Old { .. }));
        let explained = Vec::from_iter(explained.flat_map(|it| &it.tests));
        let failing = self
            .inquiry
            .failing
            .iter()
            .filter(|it| !explained.contains(it));
        let mut tests = Vec::from_iter(failing.take(SAMPLE).cloned());
        if !self.inquiry.probes || tests.is_empty() {
            return Ok(());
        }
        let control = self.run(Question::Control, &Version::new(), &tests)?;
        tests.retain(|test| failed(&control, test));
        if tests.is_empty() {
            return Ok(());
        }
        let verdicts = &mut self.conclusion.verdicts;
        probe::search(&mut self.lab, &self.inquiry.suspicion, &tests, verdicts)
    }

    /// For a test that failed in the suite, and passes without it.
    fn explain_passing(&mut self, test: &str) -> Result<(), Halt> {
        let alone = [test.to_owned()];
        let suite = &self.inquiry.suite;
        let before = &suite[..suite.iter().position(|it| it == test).unwrap_or(0)];
        if let Some(verdict) = order::find(&mut self.lab, test, before, false)? {
            if let Cause::Order { after, .. } = &verdict.cause {
                self.lab.before.clone_from(after);
            }
            self.give(verdict);
            let explained = self.explain_order(&alone);
            self.lab.before.clear();
            return explained;
        }
        let mut seen = Vec::new();
        for _ in 0..REPEATS {
            let outcomes = self.run(Question::Repeat, &Version::new(), &alone)?;
            seen.extend(outcomes.contains_key(test).then(|| passed(&outcomes, test)));
            if seen.contains(&true) && seen.contains(&false) {
                let (passed, runs) = (seen.iter().filter(|it| **it).count(), seen.len());
                self.give(Verdict::new(Cause::Flaky { passed, runs }, alone.to_vec()));
                return Ok(());
            }
        }
        self.note_on(alone.to_vec(), |tests| Note::CopyDiffers { tests });
        Ok(())
    }

    fn run(
        &mut self,
        question: Question,
        version: &Version,
        tests: &[String],
    ) -> Result<Outcomes, Halt> {
        lab::run(&mut self.lab, question, version, tests)
    }

    fn give(&mut self, verdict: Verdict) {
        self.open.retain(|test| !verdict.tests.contains(test));
        self.conclusion.verdicts.push(verdict);
    }

    fn note_on(&mut self, tests: Vec<String>, note: fn(Vec<String>) -> Note) {
        self.open.retain(|test| !tests.contains(test));
        self.conclusion.notes.push(note(tests));
    }
}
