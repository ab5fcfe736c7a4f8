//! The trials of a campaign.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use testsift_campaign::{Campaign, Event, Executor, Observer, Overrides, Plan};
use testsift_core::{Progress, Shard};
use testsift_process::Cancel;

use super::error::Error;
use super::status::Status;

const USUAL_FILE: &str = "campaign.toml";

/// What [`run`] runs.
#[derive(Clone)]
#[non_exhaustive]
pub struct RunOptions<'a> {
    /// The campaign's file, or its folder. By default `campaign.toml`; without that, a dry run
    /// shows the presets.
    pub file: Option<PathBuf>,
    /// Choices that take the place of the file's.
    pub overrides: Overrides,
    /// Gives the status, and runs no trial.
    pub dry_run: bool,
    /// First runs the file's `setup` commands.
    pub init: bool,
    /// First runs the file's `build` commands, and compiles the subjects again.
    pub build: bool,
    /// First removes the results of the chosen subjects and conditions.
    pub overwrite: bool,
    /// Gives the trials that failed before more attempts.
    pub retry_failed: bool,
    /// Where the trials run. A Slurm worker calls [`run_task`].
    pub executor: Executor,
    /// How many run at once: by default one locally, and under Slurm as many as it grants.
    pub jobs: Option<NonZeroUsize>,
    /// Runs only this share of the trials.
    pub shard: Option<Shard>,
    /// Hears of each trial as it ends.
    pub observer: Observer<'a>,
}

impl Default for RunOptions<'_> {
    fn default() -> Self {
        Self {
            file: None,
            overrides: Overrides::default(),
            dry_run: false,
            init: false,
            build: false,
            overwrite: false,
            retry_failed: false,
            executor: Executor::Local,
            jobs: None,
            shard: None,
            observer: &|_| {},
        }
    }
}

/// Runs the trials that have no result yet. Each is stored as it ends, so a second call resumes.
pub fn run(
    options: &RunOptions<'_>,
    progress: &dyn Progress,
    cancel: &Cancel,
) -> Result<Status, Error> {
    let observer = &reporting(progress, options.observer);
    cancel.scope(|| {
        let campaign = open(options)?;
        if !options.dry_run {
            campaign.set_up(options.init, options.build, observer)?;
        }
        let plan = Plan::new(&campaign, options.shard, observer)?;
        let store = campaign.store();
        let records = match (options.dry_run, options.overwrite) {
            (true, true) => Vec::new(),
            (true, false) => store.records()?,
            (false, overwrite) => {
                let mut settings = testsift_campaign::RunOptions::default();
                (settings.executor, settings.jobs) = (options.executor.clone(), options.jobs);
                (settings.overwrite, settings.retry_failed) = (overwrite, options.retry_failed);
                let outcome = plan.run(&settings, observer);
                // Also after Ctrl-C, the data files should hold every finished trial.
                outcome.and(store.export())?
            }
        };
        Ok(Status::new(&plan, &store, &records))
    })
}

/// Runs one task of a job array that [`run`] submitted.
pub fn run_task(
    batch: &Path,
    task: usize,
    observer: Observer<'_>,
    progress: &dyn Progress,
    cancel: &Cancel,
) -> Result<(), Error> {
    let observer = &reporting(progress, observer);
    Ok(cancel.scope(|| testsift_campaign::run_slurm_task(batch, task, observer))?)
}

fn open(options: &RunOptions<'_>) -> Result<Campaign, Error> {
    let file = match &options.file {
        Some(folder) if folder.is_dir() => folder.join(USUAL_FILE),
        Some(file) => file.clone(),
        None if Path::new(USUAL_FILE).exists() => USUAL_FILE.into(),
        None if options.dry_run => return Ok(Campaign::presets(".".as_ref(), &options.overrides)?),
        None => return Err(Error::NoFile),
    };
    Ok(Campaign::read(&file, &options.overrides)?)
}

fn reporting<'a>(progress: &'a dyn Progress, observer: Observer<'a>) -> impl Fn(Event<'_>) + Sync {
    move |event| {
        match event {
            Event::Preparing(step) => progress.begin(step, None),
            Event::Started { pending, .. } => progress.begin("Trials", Some(pending as u64)),
            Event::Finished { .. } => progress.advance(1),
            _ => {}
        }
        observer(event);
    }
}
