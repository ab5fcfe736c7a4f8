//! The true verdict on each test.

use std::path::{Path, PathBuf};

use testsift_core::{Outcome, TestId};
use testsift_coverage::{ErrorKind, TestReport, read_outcomes};

use super::options::Options;
use crate::generate::suite;
use crate::select::error::Error;
use crate::select::subject::Subject;
use crate::warning::Warning;

pub(super) fn oracle_file(
    options: &Options,
    subject: &Subject<'_>,
) -> Result<Option<PathBuf>, Error> {
    match (&options.oracle, &subject.suite) {
        (None, Some((folder, _))) => {
            let own = Some(folder.join(suite::ORACLE)).filter(|file| file.is_file());
            own.ok_or(Error::NoOracle).map(Some)
        }
        (given, _) => Ok(given.clone()),
    }
}

/// A test that nothing gives a verdict is marked as skipped, and takes no part. A broken one gets
/// [`Outcome::Unknown`] with `skip_broken`, and else counts as failed.
pub(super) fn settle(
    subject: &mut Subject<'_>,
    oracle: Option<&Path>,
    skip_broken: bool,
) -> Result<Vec<Outcome>, Error> {
    let spectrum = &mut subject.spectrum;
    let is_open = |id: &TestId| spectrum.test(*id).outcome == Outcome::Unknown;
    let open = Vec::from_iter(spectrum.test_ids().filter(is_open));
    let mut judged = spectrum.with_tests(open.iter().copied());
    if let Some(file) = oracle {
        let misfits = read_oracle(file)?.apply_to(&mut judged);
        let misfits = misfits.ok_or_else(|| Error::ForeignOracle {
            path: file.to_owned(),
        })?;
        subject
            .warnings
            .extend(misfits.into_iter().map(Warning::Coverage));
    } else if !open.is_empty() {
        subject
            .warnings
            .push(Warning::NoVerdicts { tests: open.len() });
    }

    let mut verdicts = Vec::from_iter(spectrum.tests().iter().map(|test| test.outcome));
    for (id, test) in open.iter().zip(judged.tests()) {
        verdicts[id.index()] = match test.outcome {
            Outcome::Skipped if skip_broken => Outcome::Unknown,
            Outcome::Skipped => Outcome::Failed,
            Outcome::Unknown => {
                spectrum.tests_mut()[id.index()].outcome = Outcome::Skipped;
                Outcome::Skipped
            }
            verdict => verdict,
        };
    }
    Ok(verdicts)
}

/// An empty list says that no candidate reveals the fault, which is common.
fn read_oracle(file: &Path) -> Result<TestReport, testsift_coverage::Error> {
    read_outcomes(file).or_else(|error| match error.kind {
        ErrorKind::Empty if file.is_file() => {
            let mut none_fails = TestReport::default();
            none_fails.failures_only = true;
            Ok(none_fails)
        }
        _ => Err(error),
    })
}
