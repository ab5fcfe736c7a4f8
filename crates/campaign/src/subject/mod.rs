//! A subject: the code that tests are generated for, and measured on.

mod java;
mod python;

use std::num::NonZeroU32;
use std::path::{Path, PathBuf};

use globset::{Glob, GlobSetBuilder};
use serde::{Deserialize, Serialize};
use testsift_coverage::{ReadOptions, Tally, read_run};

pub(crate) use java::JavaSubject;
use python::PythonSubject;

use crate::trial::{Stop, Workspace};
use crate::{Campaign, Count, Error, Measurement, Observer};

/// The Defects4J projects of the DigDog study, with the classes that it counted in each.
const PRESETS: [(&str, u64); 4] = [("Time", 79), ("Chart", 501), ("Math", 520), ("Lang", 86)];

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Subject {
    pub(crate) name: String,
    path: Option<PathBuf>,
    /// Patterns of classes or modules; empty for all.
    #[serde(default)]
    pub(crate) targets: Vec<String>,
    class_count: Option<NonZeroU32>,
    /// Compiled classes, for a project that is built some other way.
    #[serde(default)]
    classes: Vec<PathBuf>,
    #[serde(default)]
    classpath: Vec<PathBuf>,
    java_home: Option<PathBuf>,
    python: Option<PathBuf>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Language {
    Java,
    Python,
}

/// A subject that is ready for trials.
pub(crate) enum Prepared {
    Java(JavaSubject),
    Python(PythonSubject),
}

impl Subject {
    pub(crate) fn presets() -> Vec<Self> {
        PRESETS
            .map(|(name, _)| Self {
                name: name.to_owned(),
                ..Self::default()
            })
            .into()
    }

    fn preset_classes(&self) -> Option<u64> {
        PRESETS
            .iter()
            .find(|(name, _)| *name == self.name)
            .map(|&(_, classes)| classes)
    }

    pub(crate) fn folder(&self, campaign: &Campaign) -> PathBuf {
        match (&self.path, self.preset_classes()) {
            (Some(path), _) => campaign.path(path),
            (None, Some(_)) => campaign.root.join(format!("proj{}", self.name)),
            (None, None) => campaign.root.join(&self.name),
        }
    }

    /// `None` while the subject's folder does not exist.
    pub(crate) fn language(&self, campaign: &Campaign) -> Option<Language> {
        let folder = self.folder(campaign);
        let has = |file: &str| folder.join(file).is_file();
        let is_java =
            !self.classes.is_empty() || has("pom.xml") || has("defects4j.build.properties");
        folder.is_dir().then_some(if is_java {
            Language::Java
        } else {
            Language::Python
        })
    }

    /// What the complete experiment multiplies a time limit by.
    pub(crate) fn class_count(
        &self,
        campaign: &Campaign,
        observer: Observer<'_>,
    ) -> Result<u64, Error> {
        let preset = self.preset_classes().filter(|_| self.targets.is_empty());
        match self.class_count.map(|count| count.get().into()).or(preset) {
            Some(count) => Ok(count),
            None => Ok(self.prepare(campaign, observer)?.targets().len() as u64),
        }
    }

    pub(crate) fn prepare(
        &self,
        campaign: &Campaign,
        observer: Observer<'_>,
    ) -> Result<Prepared, Error> {
        match self.language(campaign) {
            Some(Language::Java) => {
                JavaSubject::prepare(self, campaign, observer).map(Prepared::Java)
            }
            Some(Language::Python) => PythonSubject::prepare(self, campaign).map(Prepared::Python),
            None => Err(self.invalid(format_args!(
                "{} is not a folder. Correct its `path`, or add `setup` commands that make it",
                self.folder(campaign).display()
            ))),
        }
    }

    /// Keeps the classes or modules that `targets` names. Each pattern must match one.
    fn keep_targets<T>(&self, found: &mut Vec<(String, T)>) -> Result<(), Error> {
        if self.targets.is_empty() {
            return Ok(());
        }
        let mut patterns = GlobSetBuilder::new();
        for target in &self.targets {
            let pattern = Glob::new(target).map_err(|error| self.invalid(error))?;
            let matcher = pattern.compile_matcher();
            if !found.iter().any(|(name, _)| matcher.is_match(name)) {
                let example = found.first().map(|(name, _)| format!(", such as {name}"));
                let example = example.unwrap_or_default();
                return Err(self.invalid(format!(
                    "`{target}` matches none of its classes or modules{example}"
                )));
            }
            patterns.add(pattern);
        }
        let patterns = patterns.build().map_err(|error| self.invalid(error))?;
        found.retain(|(name, _)| patterns.is_match(name));
        Ok(())
    }

    fn invalid(&self, why: impl std::fmt::Display) -> Error {
        Error::Invalid(format!("the subject {}: {why}", self.name))
    }
}

impl Prepared {
    fn targets(&self) -> &[String] {
        match self {
            Self::Java(subject) => &subject.targets,
            Self::Python(subject) => &subject.targets,
        }
    }

    pub(crate) fn versions(&self) -> Vec<String> {
        match self {
            Self::Java(subject) => subject.versions(),
            Self::Python(subject) => subject.versions(),
        }
    }

    /// What a condition's `command` may ask about the subject.
    pub(crate) fn placeholders(&self) -> Vec<(&'static str, String)> {
        let mut values = match self {
            Self::Java(subject) => subject.placeholders(),
            Self::Python(subject) => subject.placeholders(),
        };
        values.push(("targets", self.targets().join(",")));
        values
    }

    /// Runs generated tests under the language's coverage tool.
    pub(crate) fn measure(
        &self,
        tests: &[PathBuf],
        runtime: &[PathBuf],
        workspace: &mut Workspace<'_>,
    ) -> Result<Measurement, Stop> {
        match self {
            Self::Java(subject) => subject.measure(tests, runtime, workspace),
            Self::Python(subject) => subject.measure(tests, workspace),
        }
    }
}

/// A file's path below `root` as a dotted name, without its extension.
fn dotted_name(root: &Path, file: &Path) -> Option<String> {
    let path = file.strip_prefix(root).ok()?.with_extension("");
    let is_identifier = |part: &&str| {
        !part.starts_with(char::is_numeric)
            && part
                .chars()
                .all(|c| c.is_alphanumeric() || "_$".contains(c))
    };
    let parts: Option<Vec<&str>> = path
        .iter()
        .map(|part| part.to_str().filter(is_identifier))
        .collect();
    Some(parts?.join("."))
}

/// The lines and the branches of a JaCoCo or Cobertura report.
fn read_totals(report: &Path) -> Result<(Count, Count), Stop> {
    let run = read_run(report, &ReadOptions::default()).map_err(Stop::failed)?;
    let count = |tally: Tally| Count {
        covered: tally.covered,
        total: tally.total,
    };
    Ok((count(run.line_total()), count(run.branch_total())))
}
