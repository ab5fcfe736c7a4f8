//! A campaign's file and the command line's choices, resolved and checked.

use std::num::NonZeroU32;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use testsift_files::Lock;
use testsift_process::Command;
use testsift_project::Secrets;

use crate::cell::Cell;
use crate::condition::Condition;
use crate::config::{Config, Experiment};
use crate::error::Error;
use crate::name;
use crate::site::Site;
use crate::store::Store;
use crate::subject::Subject;
use crate::tracker::{Event, Observer};

/// Choices that take the place of the file's. An empty list leaves the file's.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Overrides {
    /// Runs the complete experiment, whose time limits are per class.
    pub complete: bool,
    /// Time limits in seconds.
    pub times: Vec<NonZeroU32>,
    /// Names of conditions: the file's, or presets.
    pub conditions: Vec<String>,
    /// Names of subjects.
    pub subjects: Vec<String>,
    /// Trials per subject, condition and limit.
    pub trials: Option<NonZeroU32>,
    /// The seed from which each trial's is derived.
    pub seed: Option<u64>,
}

/// Subjects, conditions, time limits and trials.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Campaign {
    /// The absolute folder of the file, where its relative paths start.
    pub(crate) root: PathBuf,
    pub(crate) config: Config,
    /// The file's conditions, whichever of them are chosen.
    #[serde(default)]
    pub(crate) order: Vec<String>,
}

impl Campaign {
    /// Reads a campaign's TOML file.
    pub fn read(file: &Path, overrides: &Overrides) -> Result<Self, Error> {
        let config = Config::read(file)?;
        let absolute = std::path::absolute(file).map_err(Error::io(file))?;
        Self::new(absolute.parent().unwrap_or(&absolute), config, overrides)
            .map_err(|why| Error::Invalid(format!("{}: {why}", file.display())))
    }

    /// The campaign of an empty file in `root`: Randoop and DigDog on Time, Chart, Math and Lang.
    pub fn presets(root: &Path, overrides: &Overrides) -> Result<Self, Error> {
        let root = std::path::absolute(root).map_err(Error::io(root))?;
        Self::new(&root, Config::default(), overrides).map_err(Error::Invalid)
    }

    fn new(root: &Path, mut config: Config, overrides: &Overrides) -> Result<Self, String> {
        if overrides.complete {
            config.experiment = Experiment::Complete;
        }
        if !overrides.times.is_empty() {
            config.times.clone_from(&overrides.times);
        }
        config.trials = overrides.trials.or(config.trials);
        config.seed = overrides.seed.unwrap_or(config.seed);

        if config.subjects.is_empty() {
            config.subjects = Subject::presets();
        }
        let subjects = Named {
            kind: "subject",
            name: |subject: &Subject| &subject.name,
        };
        config.subjects = subjects.choose(config.subjects, Vec::new(), &overrides.subjects)?;

        let study = ["Randoop", "DigDog"].map(String::from);
        let chosen = match (&overrides.conditions[..], &config.conditions[..]) {
            ([], []) => &study,
            (chosen, _) => chosen,
        };
        let conditions = Named {
            kind: "condition",
            name: |condition: &Condition| &condition.name,
        };
        let order = Vec::from_iter(config.conditions.iter().map(|listed| listed.name.clone()));
        config.conditions = conditions.choose(config.conditions, Condition::presets(), chosen)?;
        for condition in &mut config.conditions {
            (condition.complete(&config.randoop))
                .map_err(|why| format!("the condition {}: {why}", condition.name))?;
        }
        Ok(Self {
            root: root.to_owned(),
            config,
            order,
        })
    }

    /// The campaign's own folder, which holds all that it writes.
    pub fn store(&self) -> Store {
        self.site().store()
    }

    pub(crate) fn site(&self) -> Site {
        Site {
            root: self.root.clone(),
            folder: self.config.folder.clone(),
            java_home: self.config.java_home.clone(),
            python: self.config.python.clone(),
            danger_aware: self.config.danger_aware,
        }
    }

    pub(crate) fn forget_builds(&self) -> Result<(), Error> {
        let store = self.store();
        (self.config.subjects.iter()).try_for_each(|subject| store.forget_build(&subject.name))
    }

    /// Runs the file's `setup` commands if `init` is set or a subject is missing, and its `build`
    /// commands if `build` is set or a jar is missing. After either, subjects are compiled anew.
    pub fn set_up(&self, init: bool, build: bool, observer: Observer<'_>) -> Result<(), Error> {
        let Config {
            subjects,
            conditions,
            ..
        } = &self.config;
        if init && self.config.setup.is_empty() {
            return Err(Error::Invalid(
                "the campaign's file names no `setup` commands to run".into(),
            ));
        }
        let has_commands = !(self.config.setup.is_empty() && self.config.build.is_empty());
        // Shards that share a folder must not take a half-made subject for a whole one.
        let _turn = has_commands
            .then(|| self.store().lock("setup", Lock::exclusive))
            .transpose()?;
        let site = self.site();
        let lacks_subject = subjects
            .iter()
            .any(|subject| !subject.folder(&site).exists());
        if init || lacks_subject && !self.config.setup.is_empty() {
            self.run_commands(&self.config.setup, "setup.log", observer)?;
        }
        let mut jars = conditions
            .iter()
            .filter_map(|condition| condition.jar.as_deref());
        if build || jars.any(|jar| !site.path(jar).exists()) && !self.config.build.is_empty() {
            self.run_commands(&self.config.build, "build.log", observer)?;
        }
        Ok(())
    }

    fn run_commands(
        &self,
        lines: &[String],
        log: &str,
        observer: Observer<'_>,
    ) -> Result<(), Error> {
        self.forget_builds()?;
        let (log, secrets) = (
            self.store().folder().join(log),
            Secrets::of_project(&self.root),
        );
        let (shell, option) = if cfg!(windows) {
            ("cmd", "/C")
        } else {
            ("sh", "-c")
        };
        for line in lines {
            observer(Event::Preparing(&format!("Running {line}")));
            let command = Command::new(shell)
                .args([option, line])
                .current_dir(&self.root);
            let finished = secrets.run_logged(&command.merge_output(), Some(&log), |_| {})?;
            if !finished.success() {
                let (ending, tail, log) = (
                    finished.ending,
                    secrets.mask(&finished.tail(15)),
                    log.display(),
                );
                return Err(Error::Setup(format!(
                    "`{line}` {ending}; see {log}\n{tail}"
                )));
            }
        }
        Ok(())
    }

    pub(crate) fn series(&self, cell: &Cell) -> Result<(&Subject, &Condition), Error> {
        let subject = self
            .config
            .subjects
            .iter()
            .find(|known| known.name == cell.subject);
        let condition = self
            .config
            .conditions
            .iter()
            .find(|known| known.name == cell.condition);
        let foreign = || Error::Invalid(format!("{cell} is not a trial of this campaign"));
        subject.zip(condition).ok_or_else(foreign)
    }

    /// Refuses to mix new trials of the cell's subject and condition with ones defined otherwise.
    pub(crate) fn claim(&self, cell: &Cell) -> Result<(), Error> {
        let (subject, condition) = self.series(cell)?;
        let mut definition = condition.definition();
        definition["seed"] = self.config.seed.into();
        definition["targets"] = subject.targets.clone().into();
        definition["budget_factor"] = cell.budget.checked_div(cell.limit).into();
        self.store().claim_series(cell, &definition)
    }
}

/// Subjects, or conditions.
struct Named<T> {
    kind: &'static str,
    name: fn(&T) -> &String,
}

impl<T: Clone> Named<T> {
    /// The `chosen` among `listed` and `presets`, or all that are listed if none is chosen.
    fn choose(&self, listed: Vec<T>, presets: Vec<T>, chosen: &[String]) -> Result<Vec<T>, String> {
        self.check(&listed)?;
        if chosen.is_empty() {
            return Ok(listed);
        }
        let known = [listed, presets].concat();
        let find = |wanted: &String| {
            let found = known
                .iter()
                .find(|item| name::same((self.name)(item), wanted.trim()));
            found.cloned().ok_or_else(|| {
                let names: Vec<&str> = known
                    .iter()
                    .map(|item| (self.name)(item).as_str())
                    .collect();
                format!(
                    "there is no {} `{wanted}`; choose among {}",
                    self.kind,
                    names.join(", ")
                )
            })
        };
        let chosen: Vec<T> = chosen.iter().map(find).collect::<Result<_, _>>()?;
        self.check(&chosen).map(|()| chosen)
    }

    fn check(&self, items: &[T]) -> Result<(), String> {
        let mut seen = std::collections::HashSet::new();
        for name in items.iter().map(self.name) {
            name::check(name)?;
            if !seen.insert(name.to_lowercase()) {
                return Err(format!("the {} {name} is named twice", self.kind));
            }
        }
        Ok(())
    }
}
