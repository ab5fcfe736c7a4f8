//! From a failing project to a stored suite.

use std::collections::HashMap;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::Serialize;
use testsift_core::{Progress, Spectrum};
use testsift_generate::Request;
use testsift_localize::{Formula, Level, Ranking};
use testsift_process::{Cancel, defer_interrupts};

use super::candidates::Candidates;
use super::draft::{Draft, LOG};
use super::options::Options;
use super::toolchain::{Job, Target, Toolchain};
use super::{java, python};
use crate::generate::error::Error;
use crate::generate::suite::{self, Manifest};
use crate::generate::warning::Warning;

/// The result of [`run`].
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Generated {
    /// How the suite was made, and what became of its tests.
    #[serde(flatten)]
    pub manifest: Manifest,
    /// Where it is.
    pub folder: PathBuf,
    /// What bears on it.
    pub warnings: Vec<Warning>,
}

/// Has EvoSuite or Pynguin write tests for the code that the failing tests run, and stores the
/// stable ones, with their coverage, as a suite.
pub fn run(
    options: &Options,
    progress: &dyn Progress,
    cancel: &Cancel,
) -> Result<Generated, Error> {
    let (root, id) = (&options.collect.root, options.id.clone());
    suite::parse_id(&id).map_err(|problem| Error::BadId { id, problem })?;
    for folder in [root].into_iter().chain(&options.fixed) {
        folder.read_dir().map_err(Error::io(folder))?;
    }
    // So that the draft is removed, and the suite replaced whole, also after Ctrl-C.
    let _interrupts = defer_interrupts();
    let draft = Draft::begin(root, &options.id)?;
    let job = Job {
        options,
        progress,
        draft: &draft,
        warnings: Vec::new().into(),
    };
    let manifest = cancel.scope(|| make(&job)).inspect_err(|_| {
        // The first error is the one to tell.
        let _ = draft.keep_log();
    })?;
    Ok(Generated {
        folder: draft.publish(&manifest)?,
        manifest,
        warnings: job.warnings.into_inner(),
    })
}

fn toolchain<'a>(job: &'a Job<'a>) -> Result<Box<dyn Toolchain + 'a>, Error> {
    let options = &job.options.collect;
    match options.framework.as_deref() {
        None | Some("maven" | "defects4j") if java::is_project(job.root()) => {
            Ok(Box::new(java::Java::new(job)?))
        }
        None | Some("pytest") if python::is_project(options) => {
            Ok(Box::new(python::Python::new(job)?))
        }
        _ => Err(Error::Unsupported {
            root: job.root().to_owned(),
        }),
    }
}

fn make(job: &Job<'_>) -> Result<Manifest, Error> {
    let Job { options, draft, .. } = *job;
    let mut toolchain = toolchain(job)?;
    let own = toolchain.run_own_tests(options.collect.clone())?;
    let targets = targets(&own, options.top)?;
    let (count, budget) = (targets.len(), options.budget);
    let stage = format!("Generating tests for {count} files in about {budget} s");
    job.progress.begin(&stage, None);
    let tests = draft.path().join(suite::TESTS);
    let mut request = Request::new(Duration::from_secs(budget), options.seed, tests);
    (request.log, request.secrets) = (Some(draft.path().join(LOG)), draft.secrets.clone());
    let (targets, generated) = toolchain.generate(&targets, &request)?;
    for failure in &generated.failures {
        let message = draft.secrets.mask(failure);
        job.warn(Warning::TargetFailed { message });
    }

    let options_for = |root: &Path| {
        let (given, mut plain) = (&options.collect, testsift_collect::Options::new(root));
        (plain.time_limit, plain.jobs) = (given.time_limit, given.jobs);
        (plain.include, plain.exclude) = (given.include.clone(), given.exclude.clone());
        // A candidate that fails is dropped, whatever the cause.
        plain.confirm = false;
        plain
    };
    let prepared = toolchain.prepare(&generated, job.root(), &draft.scratch("faulty")?)?;
    let mut candidates = Candidates::measure(&prepared, &options_for(job.root()), options.repeats)?;
    if let Some(fixed) = &options.fixed {
        let prepared = toolchain.prepare(&generated, fixed, &draft.scratch("fixed")?)?;
        candidates.judge(&prepared, options_for(fixed))?;
    }
    candidates.write(&own, options, &draft.path())?;
    let masked = |command: &String| draft.secrets.mask_whole(command).into_owned();
    Ok(Manifest {
        version: suite::VERSION,
        id: options.id.clone(),
        subject: java::bug_name(job.root()).unwrap_or_else(|| folder_name(job.root())),
        commands: generated.commands.iter().map(masked).collect(),
        generator: generated.version.unwrap_or_default(),
        budget,
        seed: options.seed,
        targets,
        kept: candidates.count(),
        revealing: options.fixed.is_some().then(|| candidates.revealing()),
        broken: candidates.broken(),
        dropped: candidates.dropped,
    })
}

/// The files in whose functions the failing tests run something, the most suspicious first.
fn targets(own: &Spectrum, top: Option<NonZeroUsize>) -> Result<Vec<Target<'_>>, Error> {
    let counts = own.counts();
    if counts.failing() == 0 {
        return Err(Error::NoFailingTest);
    }
    let mut targets: Vec<Target<'_>> = Vec::new();
    let mut positions = HashMap::new();
    let ranking = Ranking::new(own, Formula::OCHIAI.scores_of(&counts), Level::Line)?;
    for suspect in ranking.suspects().take_while(|suspect| suspect.score > 0.0) {
        let line = own.element(suspect.element);
        if let (Some(file), Some(_)) = (line.file, line.function) {
            let position = *positions.entry(file).or_insert_with(|| {
                targets.push(Target {
                    file,
                    lines: Vec::new(),
                });
                targets.len() - 1
            });
            targets[position].lines.push(line);
        }
    }
    if targets.is_empty() {
        return Err(Error::NoTarget);
    }
    targets.truncate(top.map_or(usize::MAX, NonZeroUsize::get));
    Ok(targets)
}

fn folder_name(path: &Path) -> String {
    let path = path.canonicalize().unwrap_or_default();
    path.file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()
}
