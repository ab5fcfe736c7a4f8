//! [`localize`] again after each save, on the tests that the change can reach.

mod error;
mod tree;

use std::collections::BTreeSet;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::{Duration, Instant};

use testsift_core::Progress;
use testsift_process::{Cancel, defer_interrupts, release_freed_memory};
use testsift_project::Snapshot;

pub use self::error::Error;
use self::tree::{Touch, Tree};
use crate::affected::is_source;
use crate::localize::{self, Findings, Options};

/// An editor's save is several writes, and a checkout many. They have ended after such a silence.
const SILENCE: Duration = Duration::from_millis(15);
const LONGEST_SAVE: Duration = Duration::from_millis(500);
/// A token cannot wake a thread, so it is looked at this often.
const PULSE: Duration = Duration::from_millis(250);
/// After so many runs in a row in which only data changed, it is the tests that write it.
const MOST_ECHOES: usize = 3;
/// Before the last of those runs the watch listens this long, since no test writes then.
const DOUBT: Duration = Duration::from_secs(2);

/// What a watch reports.
#[derive(Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// A run begins, because these files have changed. The first has none.
    Began(&'a [String]),
    /// The tests have run. Their failures are yet to be confirmed, and the experiments to be made.
    Ranked(&'a Findings),
    /// The run has ended. One that a save has cancelled does not.
    Ended(Result<Box<Findings>, localize::Error>),
    /// These files change in every run, so a change during a run will no longer start another.
    WrittenByTests(&'a [String]),
}

enum Signal {
    Touched(Touch),
    /// Only experiments follow, which run in a copy.
    TestsEnded,
    RunEnded,
}

/// Runs the [affected](Options::affected) tests now and after each change, until `cancel` is asked
/// to end. A save cancels the run that is under way. Any thread may call `report`.
pub fn run(
    options: &Options,
    progress: &dyn Progress,
    cancel: &Cancel,
    report: &(dyn Fn(Event<'_>) + Sync),
) -> Result<(), Error> {
    if options.input.is_coverage() {
        let path = options.input.path.clone();
        return Err(Error::Input(Box::new(localize::Error::NoProject { path })));
    }
    let mut tests = options.tests.clone();
    tests.root.clone_from(&options.input.path);
    testsift_collect::detect(&tests).map_err(|cause| Error::Input(Box::new(cause.into())))?;
    let _until_the_end = defer_interrupts();
    let mut options = options.widened().unwrap_or_else(|| options.clone());
    options.affected = true;
    let (sender, signals) = mpsc::channel();
    let touches = sender.clone();
    let tell = move |touch| drop(touches.send(Signal::Touched(touch)));
    let mut watch = Watch {
        tree: Tree::watch(&options.input.path, options.canonical_outputs(), tell)?,
        options: &options,
        progress,
        cancel,
        report,
        sender,
        signals,
        written: BTreeSet::new(),
        echoes: 0,
        is_testing: false,
    };
    let mut changed = Vec::new();
    while !cancel.is_requested() {
        report(Event::Began(&changed));
        changed = watch.run_once()?;
        release_freed_memory();
        if changed.is_empty() {
            changed = watch.wait(None)?;
        } else if watch.echoes == MOST_ECHOES {
            watch.wait(Some(DOUBT))?;
        }
    }
    Ok(())
}

struct Watch<'a> {
    options: &'a Options,
    progress: &'a dyn Progress,
    cancel: &'a Cancel,
    report: &'a (dyn Fn(Event<'_>) + Sync),
    tree: Tree,
    sender: Sender<Signal>,
    signals: Receiver<Signal>,
    /// The files that the tests write.
    written: BTreeSet<String>,
    /// How many runs in a row were started by data that changed during the run before.
    echoes: usize,
    /// Whether tests may be running in the project.
    is_testing: bool,
}

/// Tells the watch that a run has ended, also if it has panicked.
struct Farewell(Sender<Signal>);

impl Drop for Farewell {
    fn drop(&mut self) {
        let _ = self.0.send(Signal::RunEnded);
    }
}

impl Watch<'_> {
    /// Returns the changes during the run that call for another.
    fn run_once(&mut self) -> Result<Vec<String>, Error> {
        let (start, inner) = (self.tree.snapshot.clone(), Cancel::new());
        let (options, progress, report) = (self.options, self.progress, self.report);
        let farewell = Farewell(self.sender.clone());
        self.is_testing = true;
        let saved = thread::scope(|scope| {
            scope.spawn(|| {
                let farewell = farewell;
                let tested = |_: &Findings| drop(farewell.0.send(Signal::TestsEnded));
                let early = |findings: &Findings| {
                    if !inner.is_requested() {
                        report(Event::Ranked(findings));
                    }
                };
                let result =
                    localize::run_in_stages(options, progress, &inner, Some(&early), Some(&tested));
                if !inner.is_requested() {
                    report(Event::Ended(result.map(Box::new)));
                }
            });
            let saved = self.accompany(&start, &inner);
            inner.cancel();
            saved
        })?;
        self.tree.look()?;
        let mut changed = self.tree.changes_since(&start);
        if saved.is_empty() {
            self.written.retain(|path| changed.contains(path));
        }
        changed.retain(|path| !self.written.contains(path));
        // A save that has been undone since has cancelled the run all the same.
        if changed.is_empty() {
            changed = saved;
        }
        if (changed.iter()).any(|path| is_source(path) && start.contains(path)) {
            self.echoes = 0;
        } else if self.echoes < MOST_ECHOES {
            self.echoes += 1;
        } else if !changed.is_empty() {
            report(Event::WrittenByTests(&changed));
            let lasting = changed.drain(..).filter(|path| start.contains(path));
            self.written.extend(lasting);
        }
        Ok(changed)
    }

    /// Waits for the run's end, and returns the saves for which it was cancelled.
    fn accompany(&mut self, start: &Snapshot, run: &Cancel) -> Result<Vec<String>, Error> {
        let (mut saved, mut tested) = (Vec::new(), None);
        loop {
            let (is_touched, has_ended) = self.listen();
            if has_ended {
                return Ok(saved);
            }
            if let Some(tested) = tested.as_ref().filter(|_| is_touched && saved.is_empty()) {
                saved = self.saves_since(tested)?;
            } else if is_touched && saved.is_empty() {
                self.tree.look()?;
                saved = self.tree.changes_since(start);
                // Tests make files of their own, and must not cancel themselves for ever.
                saved.retain(|path| {
                    let may_be_data = self.echoes == 0 && !self.written.contains(path);
                    start.contains(path) && (is_source(path) || may_be_data)
                });
            }
            if !self.is_testing && tested.is_none() {
                self.tree.look()?;
                tested = Some(self.tree.snapshot.clone());
            }
            if !saved.is_empty() || self.cancel.is_requested() {
                run.cancel();
            }
        }
    }

    fn wait(&mut self, longest: Option<Duration>) -> Result<Vec<String>, Error> {
        let (start, began) = (self.tree.snapshot.clone(), Instant::now());
        let is_in_time = || longest.is_none_or(|longest| began.elapsed() < longest);
        let mut changed = Vec::new();
        while changed.is_empty() && is_in_time() && !self.cancel.is_requested() {
            if let (true, _) = self.listen() {
                changed = self.saves_since(&start)?;
            }
        }
        Ok(changed)
    }

    /// The changes since a moment after which no test has run, so that they are the user's.
    fn saves_since(&mut self, moment: &Snapshot) -> Result<Vec<String>, Error> {
        self.tree.look()?;
        let saved = self.tree.changes_since(moment);
        if !saved.is_empty() {
            self.echoes = 0;
            self.written.retain(|path| !saved.contains(path));
        }
        Ok(saved)
    }

    /// Waits a pulse at most, or for the end of a save. Tells whether anything was written, and
    /// whether the run has ended.
    fn listen(&mut self) -> (bool, bool) {
        let mut first: Option<Instant> = None;
        while first.is_none_or(|first| first.elapsed() < LONGEST_SAVE) {
            match (self.signals).recv_timeout(first.map_or(PULSE, |_| SILENCE)) {
                Ok(Signal::Touched(touch)) => {
                    self.tree.note(&touch);
                    first.get_or_insert_with(Instant::now);
                }
                Ok(Signal::TestsEnded) => {
                    self.is_testing = false;
                    break;
                }
                Ok(Signal::RunEnded) => return (first.is_some(), true),
                Err(_) => break,
            }
        }
        (first.is_some(), false)
    }
}
