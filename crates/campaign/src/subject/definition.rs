//! A subject as the campaign's file states it.

use std::num::NonZeroU32;
use std::path::{Path, PathBuf};

use globset::{Glob, GlobSetBuilder};
use serde::{Deserialize, Serialize};

use crate::error::Error;
use crate::site::Site;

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
    pub(super) classes: Vec<PathBuf>,
    #[serde(default)]
    pub(super) classpath: Vec<PathBuf>,
    pub(super) java_home: Option<PathBuf>,
    pub(super) python: Option<PathBuf>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Language {
    Java,
    Python,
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

    pub(crate) fn folder(&self, site: &Site) -> PathBuf {
        match (&self.path, self.preset_classes()) {
            (Some(path), _) => site.path(path),
            (None, Some(_)) => site.root.join(format!("proj{}", self.name)),
            (None, None) => site.root.join(&self.name),
        }
    }

    /// `None` while the subject's folder does not exist.
    pub(crate) fn language(&self, site: &Site) -> Option<Language> {
        let folder = self.folder(site);
        let has = |file: &str| folder.join(file).is_file();
        let is_java =
            !self.classes.is_empty() || has("pom.xml") || has("defects4j.build.properties");
        folder.is_dir().then_some(if is_java {
            Language::Java
        } else {
            Language::Python
        })
    }

    /// What the complete experiment multiplies a time limit by, if that is known without a build.
    pub(crate) fn stated_class_count(&self) -> Option<u64> {
        let preset = self.preset_classes().filter(|_| self.targets.is_empty());
        self.class_count.map(|count| count.get().into()).or(preset)
    }

    /// Keeps the classes or modules that `targets` names. Each pattern must match one.
    pub(super) fn keep_targets<T>(&self, found: &mut Vec<(String, T)>) -> Result<(), Error> {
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

    pub(super) fn invalid(&self, why: impl std::fmt::Display) -> Error {
        Error::Invalid(format!("the subject {}: {why}", self.name))
    }
}

/// A file's path below `root` as a dotted name, without its extension.
pub(super) fn dotted_name(root: &Path, file: &Path) -> Option<String> {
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
