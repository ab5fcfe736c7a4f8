//! The first stage: the spectrum, from running a project's tests or from reading their coverage.

use std::path::{Path, PathBuf};

use testsift_collect::narrow;
use testsift_core::{Change, Outcome, Progress, Spectrum};
use testsift_coverage::Format;
use testsift_localize::Method;
use testsift_project::{SourceTree, changed_lines};

use super::error::Error;
use super::findings::Conclusion;
use super::frames::credit_frames;
use super::options::{Changes, Options};
use crate::input::align;
use crate::saving::run_and_save;
use crate::warning::Warning;

/// What is to be ranked.
pub(super) struct Subject {
    /// Its lines are numbered as in `sources`.
    pub(super) spectrum: Spectrum,
    pub(super) sources: SourceTree,
    /// The project's folder, as it was given.
    pub(super) root: PathBuf,
    /// Whether the tests have just been run, and so can be run again.
    pub(super) has_run: bool,
    pub(super) change: Option<Change>,
    pub(super) warnings: Vec<Warning>,
}

impl Subject {
    pub(super) fn load(options: &Options, progress: &dyn Progress) -> Result<Self, Error> {
        let has_run = !options.input.is_coverage();
        let project = options.input.project();
        let change = change_of(project.as_deref(), options)?;
        let mut tests = options.tests.clone();
        tests.root = project.unwrap_or_else(|| ".".into());
        let (mut spectrum, mut warnings) = if has_run {
            let run = run_and_save(&tests, progress)?;
            (run.collection.spectrum, run.warnings)
        } else {
            read(options, &tests)?
        };
        require_outcomes(&spectrum)?;
        let sources = SourceTree::new(&tests.root);
        warnings.extend(credit_frames(&mut spectrum));
        warnings.extend(align(&mut spectrum, &sources));
        Ok(Self {
            spectrum,
            sources,
            root: tests.root,
            has_run,
            change,
            warnings,
        })
    }
}

fn change_of(project: Option<&Path>, options: &Options) -> Result<Option<Change>, Error> {
    let is_used = matches!(options.method, Method::Sift(_));
    Ok(match &options.changes {
        Changes::Since(_) if !is_used => return Err(Error::UnusedRevision),
        Changes::Since(revision) => Some(changed_lines(project.unwrap_or(".".as_ref()), revision)?),
        // A project need not be under git.
        Changes::Uncommitted if is_used => {
            project.and_then(|root| changed_lines(root, "HEAD").ok())
        }
        Changes::Uncommitted | Changes::Ignored => None,
    })
}

fn read(
    options: &Options,
    tests: &testsift_collect::Options,
) -> Result<(Spectrum, Vec<Warning>), Error> {
    if !tests.command.is_empty() {
        let path = options.input.path.clone();
        return Err(Error::UnusedCommand { path });
    }
    let loaded = options.input.read()?;
    // Whoever made a matrix chose its columns; other reports list whatever ran.
    let lists_tests = !matches!(
        loaded.format,
        Format::Sift | Format::Gzoltar | Format::Tcm | Format::Csv
    );
    Ok((
        narrow(loaded.spectrum, tests, lists_tests)?,
        loaded.warnings,
    ))
}

fn require_outcomes(spectrum: &Spectrum) -> Result<(), Error> {
    let any = |outcome| spectrum.tests().iter().any(|test| test.outcome == outcome);
    let is_explained =
        Conclusion::without_failures(spectrum.provenance()) != Conclusion::NothingFails;
    if any(Outcome::Failed) || any(Outcome::Passed) || is_explained {
        Ok(())
    } else if any(Outcome::Unknown) {
        Err(Error::NoOutcomes)
    } else {
        Err(Error::NoTests)
    }
}
