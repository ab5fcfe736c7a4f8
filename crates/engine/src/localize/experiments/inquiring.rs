//! Sets up an inquiry, and keeps it within its budget.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use testsift_core::{ElementId, Progress, Spectrum};
use testsift_experiment::{Cause, Halt, Inquiry, Lead, Note, Question, Verdict};
use testsift_localize::sift::Reason;
use testsift_localize::{Diagnosis, Method};
use testsift_process::{Cancel, defer_interrupts};
use testsift_project::Secrets;

use super::copy_lab::CopyLab;
use super::fit::{Fit, place_of};
use super::flow::Flow;
use crate::localize::options::Options;
use crate::localize::subject::{Run, Subject};

pub(super) const SHORTEST_BUDGET: Duration = Duration::from_secs(20);
/// An edited version may hang, so a test gets this many times as long as it took, or else the least.
const SLACK: u32 = 10;
const SHORTEST_LIMIT: Duration = Duration::from_secs(10);
/// A run may overrun by this part of the budget.
const SHARE_OF_A_HANG: u32 = 8;
const LOOK_EVERY: Duration = Duration::from_millis(20);

/// What the experiments gave.
#[derive(Default)]
pub(in crate::localize) struct Experiments {
    pub(in crate::localize) verdicts: Vec<Verdict>,
    pub(in crate::localize) leads: Vec<Lead>,
    pub(in crate::localize) notes: Vec<Note>,
    pub(in crate::localize) runs: usize,
}

impl Experiments {
    /// Adds what the confirmation of the first run has shown, and masks the secrets in all.
    pub(in crate::localize) fn complete(&mut self, subject: &Subject) {
        let Some(run) = &subject.run else { return };
        for repeats in &run.repeats {
            let (passed, runs) = (repeats.passed, repeats.runs);
            let tests = vec![repeats.test.clone()];
            (self.verdicts).push(Verdict::new(Cause::Flaky { passed, runs }, tests));
        }
        if !run.disturbed.is_empty() {
            (self.verdicts).push(Verdict::new(Cause::Measuring, run.disturbed.clone()));
        }
        let secrets = Secrets::of_project(&subject.root);
        let texts = self.verdicts.iter_mut().flat_map(Verdict::texts_mut);
        texts.for_each(|text| *text = secrets.mask_whole(text).into_owned());
        for verdict in &mut self.verdicts {
            // A masked patch would not apply.
            if let Cause::Change(undoing) = &mut verdict.cause {
                let texts = undoing
                    .patch
                    .iter()
                    .map(|it| String::from_utf8_lossy(&it.hunks));
                if texts
                    .into_iter()
                    .any(|text| secrets.mask_whole(&text) != text)
                {
                    undoing.patch.clear();
                }
            }
        }
        for note in &mut self.notes {
            if let Note::Unfinished {
                halt: Halt::Broken(cause),
                ..
            } = note
            {
                *cause = secrets.mask(cause);
            }
        }
    }
}

/// Whether experiments are allowed, and there is anything that they could show.
pub(in crate::localize) fn is_wanted(subject: &Subject, options: &Options) -> bool {
    let has_question =
        |run: &Run| !run.pass_alone.is_empty() || subject.baseline.is_some() || options.probe;
    options.experiments
        && matches!(options.method, Method::Sift(_))
        && subject.run.as_ref().is_some_and(has_question)
        && subject.spectrum.failing().next().is_some()
        && !Cancel::current().is_requested()
}

pub(in crate::localize) fn inquire(
    subject: &Subject,
    diagnosis: &Diagnosis<'_>,
    options: &Options,
    progress: &dyn Progress,
) -> Experiments {
    let Some(run) = &subject.run else {
        return Experiments::default();
    };
    let budget = options.budget.unwrap_or(run.took.max(SHORTEST_BUDGET));
    let limit =
        (options.tests.time_limit).unwrap_or_else(|| time_limit(&subject.spectrum, run, budget));
    let mut project = options.tests.clone();
    project.root.clone_from(&subject.root);
    let mut inquiry = inquiry_into(subject, diagnosis);
    inquiry.pass_alone.clone_from(&run.pass_alone);
    inquiry.probes = options.probe;

    let (outer, inner) = (Cancel::current(), Cancel::new());
    let mut experiments = within(budget, &outer, &inner, || {
        progress.begin("Copying the project", None);
        let mut lab = match CopyLab::new(&project, &subject.spectrum, limit, progress) {
            Ok(lab) => lab,
            Err(cause) => {
                let (halt, question) = (Halt::Broken(cause.to_string()), Question::Control);
                return Experiments {
                    notes: vec![Note::Unfinished { halt, question }],
                    ..Experiments::default()
                };
            }
        };
        (lab.hanging, lab.patience) = (&run.timed_out, Some(budget / SHARE_OF_A_HANG));
        let conclusion = inquiry.run(&mut lab);
        if !inner.is_requested() {
            lab.memory.forget();
        }
        Experiments {
            verdicts: conclusion.verdicts,
            leads: conclusion.leads,
            notes: conclusion.notes,
            runs: lab.runs,
        }
    });
    // Whatever went wrong after the token was cancelled comes from that.
    for note in experiments
        .notes
        .iter_mut()
        .filter(|_| inner.is_requested())
    {
        if let Note::Unfinished { halt, .. } = note {
            *halt = match outer.is_requested() {
                true => Halt::Interrupted,
                false => Halt::Budget,
            };
        }
    }
    experiments
}

/// Runs `job` under `inner`, which is cancelled when `outer` is asked to end or the time is up.
pub(super) fn within<T>(
    budget: Duration,
    outer: &Cancel,
    inner: &Cancel,
    job: impl FnOnce() -> T,
) -> T {
    let (_between_children, began) = (defer_interrupts(), Instant::now());
    thread::scope(|scope| {
        let (_until_return, returned) = mpsc::channel::<()>();
        scope.spawn(move || {
            while returned.recv_timeout(LOOK_EVERY) == Err(RecvTimeoutError::Timeout) {
                if outer.is_requested() || began.elapsed() > budget {
                    return inner.cancel();
                }
            }
        });
        inner.scope(job)
    })
}

pub(super) fn time_limit(spectrum: &Spectrum, run: &Run, budget: Duration) -> Duration {
    // Other tests run too where the order is in question.
    let tests = spectrum
        .tests()
        .iter()
        .filter(|test| !run.timed_out.contains(&test.name));
    let tests = tests.filter(|test| test.failed() || !run.pass_alone.is_empty());
    let slowest = tests.filter_map(|test| test.duration).max();
    let for_hangs = if run.timed_out.is_empty() {
        Duration::ZERO
    } else {
        budget / 20
    };
    (slowest.unwrap_or_default().saturating_mul(SLACK)).max(for_hangs.max(SHORTEST_LIMIT))
}

fn inquiry_into(subject: &Subject, diagnosis: &Diagnosis<'_>) -> Inquiry {
    let spectrum = &subject.spectrum;
    let mut failing = Vec::from_iter(spectrum.failing());
    let is_changed = |id: &ElementId| diagnosis.reasons(*id).contains(&Reason::Changed);
    let changed = Vec::from_iter(spectrum.element_ids().filter(is_changed));
    // One that runs a changed line is the likeliest to be news.
    // A quick test that runs little is the cheapest to ask, and has the fewest possible causes.
    failing.sort_by_cached_key(|&id| {
        let (seconds, lines) = (
            spectrum.test(id).duration.unwrap_or_default(),
            spectrum.row(id),
        );
        let is_apart = !changed.iter().any(|&line| lines.contains(line));
        (
            is_apart,
            lines.is_empty(),
            seconds.as_secs(),
            lines.iter().count(),
        )
    });
    let name = |id| spectrum.test(id).name.clone();
    let mut inquiry = Inquiry::new(
        failing.iter().copied().map(name).collect(),
        spectrum.test_ids().map(name).collect(),
    );
    // What is in a file that git ignores must not be quoted, so nothing is tried there.
    let ignored = Vec::from_iter(
        spectrum
            .files()
            .filter(|file| subject.sources.is_ignored(file)),
    );
    let flow = Flow::of(diagnosis, &subject.sources);
    let fit = Fit::new(diagnosis, &flow, [&failing, &failing]);
    for (id, score) in spectrum.element_ids().zip(diagnosis.ranking.scores()) {
        if let Some((file, line)) = place_of(spectrum, id)
            && !ignored.contains(&file)
        {
            inquiry
                .suspicion
                .set(file, line, score.max(0.0), fit.of(id));
        }
    }
    let scores = diagnosis.ranking.scores();
    for id in failing {
        let placed =
            (spectrum.row(id).iter()).filter_map(|it| Some((it, place_of(spectrum, it)?.0)));
        let placed = placed.filter(|(_, file)| !ignored.contains(file));
        let best = placed.max_by(|a, b| scores[a.0.index()].total_cmp(&scores[b.0.index()]));
        (inquiry.main_files).extend(best.map(|(_, file)| (name(id), file.to_owned())));
    }
    inquiry.baseline.clone_from(&subject.baseline);
    inquiry
}
