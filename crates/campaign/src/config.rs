//! The campaign's TOML file, as the user writes it.

use std::num::{NonZeroU32, NonZeroUsize};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use testsift_files::read_text;

use crate::condition::{Condition, RandoopConfig};
use crate::error::Error;
use crate::subject::Subject;

const FORMAT: u32 = 1;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Config {
    format: u32,
    pub(crate) experiment: Experiment,
    /// Empty for the experiment's own.
    pub(crate) times: Vec<NonZeroU32>,
    pub(crate) trials: Option<NonZeroU32>,
    pub(crate) seed: u64,
    pub(crate) retries: u8,
    pub(crate) overtime: Option<u32>,
    pub(crate) folder: PathBuf,
    pub(crate) keep_tests: bool,
    pub(crate) setup: Vec<String>,
    pub(crate) build: Vec<String>,
    pub(crate) java_home: Option<PathBuf>,
    pub(crate) python: PathBuf,
    pub(crate) danger_aware: bool,
    pub(crate) randoop: RandoopConfig,
    pub(crate) slurm: SlurmConfig,
    #[serde(rename = "subject")]
    pub(crate) subjects: Vec<Subject>,
    #[serde(rename = "condition")]
    pub(crate) conditions: Vec<Condition>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Experiment {
    /// The time limit is the generator's budget.
    #[serde(alias = "individual")]
    Individual,
    /// The time limit is per class.
    #[serde(alias = "complete")]
    Complete,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct SlurmConfig {
    pub(crate) options: Vec<String>,
    pub(crate) trials_per_task: Option<NonZeroUsize>,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            format: FORMAT,
            experiment: Experiment::Individual,
            times: Vec::new(),
            trials: None,
            seed: 0,
            retries: 1,
            overtime: None,
            folder: "experiments".into(),
            keep_tests: true,
            setup: Vec::new(),
            build: Vec::new(),
            java_home: None,
            python: if cfg!(windows) { "python" } else { "python3" }.into(),
            danger_aware: false,
            randoop: RandoopConfig::default(),
            slurm: SlurmConfig::default(),
            subjects: Vec::new(),
            conditions: Vec::new(),
        }
    }
}

impl Config {
    pub(crate) fn read(path: &Path) -> Result<Self, Error> {
        let text = read_text(path).map_err(Error::io(path))?;
        let config: Self = toml::from_str(&text).map_err(|error| {
            let before = error.span().and_then(|span| text.get(..span.start));
            let line = before.map(|before| before.matches('\n').count() + 1);
            Error::malformed(path, line, error.message())
        })?;
        if config.format != FORMAT {
            let message = format!(
                "its format is {}, and this testsift reads {FORMAT}",
                config.format
            );
            return Err(Error::malformed(path, None, message));
        }
        Ok(config)
    }

    /// The time limits in seconds, ascending and without repeats.
    pub(crate) fn limits(&self) -> Vec<u64> {
        let mut limits: Vec<u64> = match (&self.times[..], self.experiment) {
            ([], Experiment::Individual) => (50..=600).step_by(50).collect(),
            ([], Experiment::Complete) => vec![2, 10, 30, 60],
            (times, _) => times.iter().map(|time| time.get().into()).collect(),
        };
        limits.sort_unstable();
        limits.dedup();
        limits
    }

    pub(crate) fn trials(&self) -> u32 {
        match (self.trials, self.experiment) {
            (Some(trials), _) => trials.get(),
            (None, Experiment::Individual) => 5,
            (None, Experiment::Complete) => 3,
        }
    }
}

impl Experiment {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Individual => "Individual",
            Self::Complete => "Complete",
        }
    }
}
