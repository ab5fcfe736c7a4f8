//! What every framework has in common: the lock, the selection, reruns and the last checks.

use rustc_hash::FxHashSet;
use testsift_core::{Outcome, Progress, Spectrum, Test};

use crate::selection::Selection;
use crate::session::Recording;
use crate::{Error, Mode, Options, Runner, Warning};

/// The result of running a project's tests.
#[derive(Debug)]
#[non_exhaustive]
pub struct Collection {
    /// The tests in the order in which they began, by lines in the order of file and number.
    pub spectrum: Spectrum,
    /// The name of the framework that ran them.
    pub framework: &'static str,
    /// The tests that failed, then passed in a rerun. In the spectrum they count as skipped.
    pub flaky: Vec<String>,
    /// The tests that fail only when measured. In the spectrum they count as skipped, unless they
    /// could be measured another way.
    pub disturbed: Vec<String>,
    /// Whether the run was stopped before its end.
    pub is_partial: bool,
    /// What the user should know.
    pub warnings: Vec<Warning>,
}

impl Collection {
    pub(crate) fn of(framework: &'static str, mut recording: Recording) -> Self {
        if recording.is_partial {
            let tests = recording.spectrum.tests().iter();
            let finished = tests
                .filter(|test| !recording.stopped.contains(&test.name))
                .count();
            recording.warnings.push(Warning::Partial { finished });
        }
        Self {
            spectrum: recording.spectrum,
            framework,
            flaky: Vec::new(),
            disturbed: Vec::new(),
            is_partial: recording.is_partial,
            warnings: recording.warnings,
        }
    }
}

/// Builds and runs a project's tests, and records what each one covers.
pub fn collect(options: &Options, progress: &dyn Progress) -> Result<Collection, Error> {
    Runner::prepare(options, progress)?.collect(progress)
}

impl Runner<'_> {
    /// Runs the tests that the options choose, with the reruns that they ask for.
    pub fn collect(&self, progress: &dyn Progress) -> Result<Collection, Error> {
        let options = &self.setting.options;
        let recording = self.record(Mode::Measured, Selection::new(options), progress)?;
        (self.setting.timing).store(recording.spectrum.tests(), &recording.stopped);
        let mut collection = Collection::of(self.framework, recording);
        collection.warnings.splice(0..0, self.warnings.clone());
        if collection.is_partial {
            return Ok(collection);
        }
        let spectrum = &mut collection.spectrum;
        if !(spectrum.tests().iter()).any(|test| test.passed() || test.failed()) {
            // A small suite leaves some machines of a large CI idle, which is not their fault.
            let Some(shard) = options.shard else {
                return Err(Error::NoTests {
                    framework: self.framework,
                    root: options.root.clone(),
                });
            };
            let shard = shard.to_string();
            collection.warnings.push(Warning::EmptyShard { shard });
        } else if options.coverage && spectrum.test_ids().all(|id| spectrum.row(id).is_empty()) {
            collection.warnings.push(Warning::NoLines);
        }
        collection.flaky = set_aside_flaky(spectrum.tests_mut(), options.reruns, |selection| {
            Ok(self.record(Mode::Measured, selection, progress)?.spectrum)
        })?;
        if !collection.flaky.is_empty() {
            let tests = collection.flaky.clone();
            collection.warnings.push(Warning::Flaky { tests });
        }
        Ok(collection)
    }
}

fn set_aside_flaky(
    tests: &mut [Test],
    reruns: u32,
    run: impl Fn(Selection) -> Result<Spectrum, Error>,
) -> Result<Vec<String>, Error> {
    let mut flaky = Vec::new();
    for _ in 0..reruns {
        let failing = names(tests, Test::failed);
        if failing.is_empty() {
            break;
        }
        let rerun = run(Selection {
            only: Some(failing),
            ..Selection::default()
        })?;
        // Names may repeat, and then one namesake's pass says nothing about the other.
        let passing = &names(rerun.tests(), Test::passed) - &names(rerun.tests(), Test::failed);
        for test in tests
            .iter_mut()
            .filter(|test| test.failed() && passing.contains(&test.name))
        {
            test.outcome = Outcome::Skipped;
            flaky.push(test.name.clone());
        }
    }
    Ok(flaky)
}

fn names(tests: &[Test], wanted: impl Fn(&Test) -> bool) -> FxHashSet<String> {
    tests
        .iter()
        .filter(|test| wanted(test))
        .map(|test| test.name.clone())
        .collect()
}
