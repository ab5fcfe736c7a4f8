//! One trial: generate, measure, try again if allowed, and store.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant, SystemTime};

use testsift_files::Lock;
use testsift_generate::Request;
use testsift_process::interrupted;
use testsift_project::{Cache, Secrets};

use crate::campaign::Campaign;
use crate::cell::Cell;
use crate::condition::Aimed;
use crate::error::Error;
use crate::record::{Attempt, Count, Measurement, Outcome, Record};
use crate::subject::Prepared;
use crate::tracker::Observer;
use crate::workspace::{Stop, Workspace};

/// How long each step of measuring may take beyond the budget, unless the file sets `overtime`.
const MEASURING_OVERTIME: Duration = Duration::from_secs(600);
/// A scheduler that cancels a job signals all its processes, and may reach the tool before us.
const SIGNAL_DELAY: Duration = Duration::from_millis(200);

/// A campaign with its subjects compiled and its generators aimed.
pub(crate) struct Bench<'a> {
    pub(crate) campaign: &'a Campaign,
    subjects: HashMap<&'a str, Prepared>,
    generators: HashMap<(&'a str, &'a str), Aimed>,
    cache: Cache,
    secrets: Arc<Secrets>,
}

impl<'a> Bench<'a> {
    /// Makes ready what the trials of these cells' subjects and conditions need.
    pub(crate) fn prepare(
        campaign: &'a Campaign,
        series: &[&Cell],
        observer: Observer<'_>,
    ) -> Result<Self, Error> {
        let (mut subjects, mut generators) = (HashMap::new(), HashMap::new());
        let site = campaign.site();
        for cell in series {
            let (subject, condition) = campaign.series(cell)?;
            let prepared = match subjects.entry(subject.name.as_str()) {
                Entry::Occupied(entry) => entry.into_mut(),
                Entry::Vacant(entry) => entry.insert(Prepared::new(subject, &site, observer)?),
            };
            let key = (subject.name.as_str(), condition.name.as_str());
            generators.insert(key, condition.aim(&site, prepared)?);
        }
        Ok(Self {
            campaign,
            subjects,
            generators,
            cache: Cache::find()?,
            secrets: Arc::new(Secrets::of_project(&campaign.root)),
        })
    }

    /// Runs a trial unless it has a record. `None` if another process is running it.
    pub(crate) fn run(&self, cell: &Cell) -> Result<Option<Record>, Error> {
        let store = self.campaign.store();
        let folder = store.trial_folder(cell);
        let lock = Lock::try_exclusive(&folder.join("lock"));
        let Some(_ours) = lock.map_err(Error::io(&folder))? else {
            return Ok(None);
        };
        if let Some(record) = store.record(cell)? {
            return Ok(Some(record));
        }
        let attempts = store.reopened_record(cell)?.map(|record| record.attempts);
        let mut record = Record {
            cell: cell.clone(),
            attempts: attempts.unwrap_or_default(),
        };
        for _ in 0..=self.campaign.config.retries {
            let seed = cell.seed(self.campaign.config.seed, record.attempts.len());
            record
                .attempts
                .push(self.attempt(cell, seed, &fresh_folder(&folder)?)?);
            if record.measurement().is_some() {
                break;
            }
            thread::sleep(SIGNAL_DELAY);
            if interrupted() {
                return Err(Error::INTERRUPTED);
            }
        }
        store.save(&record)?;
        Ok(Some(record))
    }

    fn attempt(&self, cell: &Cell, seed: u64, folder: &Path) -> Result<Attempt, Error> {
        let (config, started) = (&self.campaign.config, Instant::now());
        let mut request =
            Request::new(Duration::from_secs(cell.budget), seed, folder.join("tests"));
        request.overtime = config
            .overtime
            .map(|seconds| Duration::from_secs(seconds.into()));
        let log = request.log.insert(folder.join("log.txt")).clone();
        let stored_log = log
            .strip_prefix(self.campaign.store().folder())
            .unwrap_or(&log);
        let mut attempt = Attempt {
            seed,
            started: humantime::format_rfc3339_seconds(SystemTime::now()).to_string(),
            seconds: 0.0,
            commands: Vec::new(),
            versions: vec![format!("testsift {}", env!("CARGO_PKG_VERSION"))],
            log: stored_log.to_string_lossy().into_owned(),
            skipped_targets: Vec::new(),
            outcome: Outcome::Failed(String::new()),
        };
        request.secrets = self.secrets.clone();
        let measured = self.measure(cell, &request, folder, &log, &mut attempt);
        // A generated test may assert the value that it saw.
        self.secrets.mask_files(folder)?;
        attempt.outcome = match measured {
            Ok(measurement) => Outcome::Measured(measurement),
            Err(Stop::Outcome(outcome)) => outcome,
            Err(Stop::Error(error)) => return Err(error),
        };
        for text in attempt.texts_mut() {
            *text = self.secrets.mask(text);
        }
        if !config.keep_tests && attempt.outcome.measurement().is_some() {
            fs::remove_dir_all(&request.output).map_err(Error::io(&request.output))?;
        }
        attempt.seconds = started.elapsed().as_secs_f64();
        Ok(attempt)
    }

    fn measure(
        &self,
        cell: &Cell,
        request: &Request,
        folder: &Path,
        log: &Path,
        attempt: &mut Attempt,
    ) -> Result<Measurement, Stop> {
        let subject = &self.subjects[cell.subject.as_str()];
        let aimed = &self.generators[&(cell.subject.as_str(), cell.condition.as_str())];
        attempt.versions.extend(subject.versions());
        let suite = (aimed.generator.generate(request))
            .inspect_err(|error| attempt.commands.extend(error.command().map(str::to_owned)))?;
        attempt.commands = suite.commands;
        attempt.versions.extend(suite.version);
        attempt.skipped_targets = suite.failures;

        let scratch = self.cache.scratch().map_err(Error::from)?;
        let mut workspace = Workspace {
            folder,
            scratch: scratch.path(),
            secrets: &self.secrets,
            log,
            time_limit: request
                .budget
                .saturating_add(request.overtime.unwrap_or(MEASURING_OVERTIME)),
            commands: &mut attempt.commands,
        };
        let measurement = subject.measure(&suite.files, &aimed.runtime, &mut workspace)?;
        match measurement.lines {
            Count { total: 0, .. } => Err(Stop::failed(
                "the targets were compiled without line numbers",
            )),
            Count { covered: 0, .. } => {
                Err(Stop::failed("the tests reached no line of the targets"))
            }
            _ => Ok(measurement),
        }
    }
}

/// Never one that was used before: a killed attempt's processes may still be writing there.
fn fresh_folder(trial: &Path) -> Result<PathBuf, Error> {
    let numbered = |number: u32| trial.join(format!("attempt-{number}"));
    let folder = numbered(
        (1..u32::MAX)
            .find(|&number| !numbered(number).exists())
            .unwrap_or(0),
    );
    fs::create_dir(&folder).map_err(Error::io(&folder))?;
    Ok(folder)
}
