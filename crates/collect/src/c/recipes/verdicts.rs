//! Which start a failure of the command belongs to. A program's exit code does not decide: a recipe
//! may expect it to fail, or compare its output afterwards.

use std::fs;
use std::ops::Range;
use std::path::Path;
use std::sync::LazyLock;

use regex::bytes::Regex;
use testsift_core::{Outcome, Test};
use testsift_process::Ending;

use super::accused::accused;
use crate::c::excerpt::excerpt;
use crate::c::test_code::is_source;
use crate::c::tree::Tree;
use crate::c::usher::{Handling, Pass, Verdict, Visit};
use crate::session::{Session, TestRun};
use crate::{Error, Warning};

/// The exit code of a test that skips itself, under Automake and by custom.
const SKIPPED: i32 = 77;
const BUILD: &str = "(build)";

/// A line of `make --trace`, an error of make's, or a verdict of Automake's.
static EVENT: LazyLock<Regex> = LazyLock::new(|| {
    let events = [
        r"[^\s:]+:(?:\d+:)? (?:update )?target '(?<begins>[^\n]+?)' (?:due to:|does not exist)[^\n]*",
        r"make(?:\[\d+\])?: (?<leaves>Leaving) directory[^\n]*",
        r"make(?:\[\d+\])?: \*\*\* \[(?:[^\]\n]*: )?(?<fails>[^\]\n]+)\] [^\n]*",
        r"^(?<automake>FAIL|XPASS|ERROR): [^\n]*",
    ];
    Regex::new(&format!("(?m){}", events.join("|"))).expect("the pattern is valid")
});
static BUILD_ERROR: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(
        r":\d+: (?:fatal )?error: |undefined reference to |ld returned|linker command failed",
    )
    .expect("the pattern is valid")
});
/// The summary of a home-made framework, whose `main` may return 0 all the same.
static FAILURE_COUNT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i)(?:tests? +)?\bfail(?:ed|ures)(?: tests)? *[:=] *[1-9]\d*|\b[1-9]\d* (?:tests? )?fail(?:ed|ures?)\b")
        .expect("the pattern is valid")
});

struct Judge<'a> {
    session: &'a Session<'a>,
    tree: &'a Tree,
    log: &'a [u8],
    visits: &'a mut [Visit],
    others: Vec<TestRun>,
    /// Failures without a program. After any other, they are only make passing that on.
    loose: Vec<TestRun>,
    is_blocked: bool,
}

/// If the command `is_program`, its ending is that program's own.
pub(super) fn judge(
    session: &Session<'_>,
    tree: &Tree,
    is_program: bool,
    pass: &mut Pass,
) -> Result<(), Error> {
    if let (true, [visit], Ending::Exited(code)) = (is_program, &mut pass.visits[..], pass.ending) {
        visit.code = Some(code);
    }
    if pass.ending == Ending::Exited(0)
        && session.selection().is_whole()
        && let Some(count) = FAILURE_COUNT.find(&pass.log)
    {
        let line = String::from_utf8_lossy(count.as_bytes()).into_owned();
        session.warn(Warning::PrintsFailure { line });
    }
    for visit in &mut pass.visits {
        let outcome = if visit.code == Some(SKIPPED) {
            Outcome::Skipped
        } else {
            Outcome::Passed
        };
        visit.verdict = Some(Verdict::new(outcome));
    }
    let mut judge = Judge {
        session,
        tree,
        log: &pass.log,
        visits: &mut pass.visits,
        others: Vec::new(),
        loose: Vec::new(),
        is_blocked: false,
    };
    judge.read_events();
    let is_red = pass.ending != Ending::Exited(0) && !session.is_stopped();
    if is_red && !judge.has_failure() && judge.loose.is_empty() {
        let ending = format!("the command {}", pass.ending);
        judge.blame(0..pass.log.len(), "(command)", &ending, true);
    }
    let has_skipped = judge
        .visits
        .iter()
        .any(|it| matches!(it.handling, Handling::Skipped));
    if is_red && !judge.has_failure() && !has_skipped {
        judge.others.extend(judge.loose.drain(..).take(1));
    }
    (pass.others, pass.is_blocked) = (judge.others, judge.is_blocked && !is_program);
    if pass.visits.is_empty() && !session.is_stopped() {
        return Err(no_program(tree, pass));
    }
    Ok(())
}

fn no_program(tree: &Tree, pass: &Pass) -> Error {
    let (tool, output) = (
        "the test command".to_owned(),
        tree.build_errors(&String::from_utf8_lossy(&pass.log)),
    );
    if BUILD_ERROR.is_match(&pass.log) {
        return Error::BuildFailed { tool, output };
    }
    let cause = "It started no program that was built from the project by a compiler on the PATH.";
    Error::RunnerFailed {
        tool,
        output: format!("{output}\n{cause}").trim_start().to_owned(),
    }
}

impl Judge<'_> {
    fn has_failure(&self) -> bool {
        !self.others.is_empty() || self.visits.iter().any(Visit::has_failed)
    }

    fn read_events(&mut self) {
        // The target whose recipe runs, and where its output begins.
        let (mut target, mut since) = (None::<String>, 0);
        for event in EVENT.captures_iter(self.log) {
            let (whole, line) = (
                event.get_match().range(),
                String::from_utf8_lossy(&event[0]),
            );
            let text = |name| {
                event
                    .name(name)
                    .map(|it| String::from_utf8_lossy(it.as_bytes()).into_owned())
            };
            let span = since..whole.start;
            if let Some(failed) = text("fails") {
                // That of a make which has started another has no starts of its own.
                let is_own = target.as_ref().is_none_or(|it| *it == failed);
                let span = if is_own { span.clone() } else { whole.clone() };
                self.blame(span, &format!("(make {failed})"), &line, true);
            } else if text("automake").is_some() {
                let Some(name) = target
                    .as_ref()
                    .and_then(|it| it.strip_suffix(".log"))
                    .filter(|it| *it != "test-suite")
                else {
                    continue;
                };
                let known = self.loose.len();
                self.blame(span.clone(), &format!("({name})"), &line, false);
                self.others.extend(self.loose.drain(known..));
            }
            self.finish(target.as_deref(), span);
            (target, since) = (text("begins"), whole.end);
        }
        self.finish(target.as_deref(), since..self.log.len());
    }

    fn within(&self, span: &Range<usize>) -> Range<usize> {
        let start = self.visits.partition_point(|it| it.offset < span.start);
        start
            ..self
                .visits
                .partition_point(|it| it.offset <= span.end)
                .max(start)
    }

    /// A program that generates source is no test. Any other file that a test's recipe has made would
    /// keep make from running it again.
    fn finish(&mut self, target: Option<&str>, span: Range<usize>) {
        let Some(target) = target else { return };
        let within = self.within(&span);
        for visit in &mut self.visits[within] {
            if is_source(Path::new(target)) {
                visit.verdict.take_if(|it| it.outcome != Outcome::Failed);
            } else if let Some((_, folder)) = &visit.start.recipe
                && let Ok(made) = fs::canonicalize(folder.join(target))
                && made.starts_with(self.tree.root())
                && (made == visit.start.program
                    || visit.precedes(&made)
                    || !self.tree.original(&made).exists())
            {
                let _ = fs::remove_file(made);
            }
        }
    }

    /// The failure of what ran in this `span` of the log. Unless one start is to blame, it is a test
    /// of this `name`, with the lines of them all.
    fn blame(&mut self, span: Range<usize>, name: &str, ending: &str, blocks: bool) {
        let within = self.within(&span);
        let line_of = |visit: &Visit| visit.start.recipe.as_ref().map(|it| it.0);
        let last_line = self.visits[within.clone()].last().map(line_of);
        let line = Vec::from_iter(
            within
                .clone()
                .filter(|&it| Some(line_of(&self.visits[it])) == last_line),
        );
        // A script that tries one program many times also expects some of its errors.
        let is_culprit = |&index: &usize| {
            let visit = &self.visits[index];
            let is_alone = || {
                line.iter()
                    .all(|&it| it == index || self.visits[it].start.program != visit.start.program)
            };
            !matches!(visit.code, Some(0 | SKIPPED))
                && (visit.code.is_none() || index + 1 == within.end || is_alone())
        };
        let mut culprits = Vec::from_iter(line.iter().copied().filter(is_culprit));
        let starts = Vec::from_iter(line.iter().map(|&it| &self.visits[it].start));
        let named = accused(&starts, &String::from_utf8_lossy(&self.log[span.clone()]));
        if line.len() > 1 && !named.is_empty() {
            // One that exits with an error and is not named may have been meant to.
            culprits.retain(|&it| self.visits[it].code.is_none());
            culprits.extend(named.into_iter().map(|it| line[it]));
        }
        let compared = Vec::from_iter(
            line.iter()
                .copied()
                .filter(|&it| self.visits[it].start.output.is_some()),
        );
        let is_build = BUILD_ERROR.is_match(&self.log[span.clone()]);
        if culprits.is_empty() && line.len() == 1 && !is_build {
            culprits.clone_from(&compared);
        }
        // A script that has gone on after its failures has left nothing behind them.
        let has_gone_on =
            (culprits.iter().max().zip(line.last())).is_some_and(|(&culprit, &last)| {
                self.visits[culprit].has_ended_before(&self.visits[last])
            });
        for &index in &culprits {
            let next = self
                .visits
                .get(index + 1)
                .map_or(span.end, |it| it.offset.min(span.end));
            let output = self.output(&self.visits[index], next);
            let ending = ending.to_owned();
            self.is_blocked |= blocks && !has_gone_on;
            self.visits[index].verdict = Some(Verdict {
                output,
                ending,
                ..Verdict::new(Outcome::Failed)
            })
            .filter(|_| self.visits[index].has_run());
        }
        if !culprits.is_empty() {
            return;
        }
        let (tree, output) = (self.tree, excerpt(&self.log[span]));
        let mut run = TestRun {
            test: Test::new(name, Outcome::Failed),
            covered: Vec::new(),
        };
        if is_build {
            let errors = tree.build_errors(&output);
            let (part, message) = (
                name.trim_matches(['(', ')']).to_owned(),
                errors.lines().next().unwrap_or_default().to_owned(),
            );
            self.session.warn(Warning::PartNotBuilt { part, message });
            BUILD.clone_into(&mut run.test.name);
            tree.give_failure(self.session, &mut run.test, &errors, tree.root());
            return self.others.push(run);
        }
        tree.give_failure(
            self.session,
            &mut run.test,
            format!("{output}\n{ending}").trim_start(),
            tree.root(),
        );
        let visits = &self.visits[within.clone()];
        run.covered
            .extend(visits.iter().flat_map(|it| &it.record.covered));
        if within.is_empty() {
            self.loose.push(run);
        } else if !visits
            .iter()
            .any(|it| matches!(it.handling, Handling::Skipped))
        {
            self.others.push(run);
            // The output of any of them may be the wrong one.
            for index in compared {
                self.visits[index].verdict = None;
            }
        }
    }

    /// What a start printed, which Automake sends into a file.
    fn output(&self, visit: &Visit, end: usize) -> String {
        let own = visit
            .start
            .output
            .iter()
            .filter(|it| it.extension().is_some_and(|it| it == "log"));
        let mut bytes = Vec::from_iter(own.flat_map(fs::read).flatten());
        bytes.extend(self.log.get(visit.offset..end).unwrap_or_default());
        excerpt(&bytes)
    }
}
