//! A subject of either language, ready for trials.

use std::path::PathBuf;

use super::definition::{Language, Subject};
use super::java::JavaSubject;
use super::python::PythonSubject;
use crate::error::Error;
use crate::record::Measurement;
use crate::site::Site;
use crate::tracker::Observer;
use crate::workspace::{Stop, Workspace};

/// A subject that is ready for trials.
pub(crate) enum Prepared {
    Java(JavaSubject),
    Python(PythonSubject),
}

impl Prepared {
    pub(crate) fn new(
        subject: &Subject,
        site: &Site,
        observer: Observer<'_>,
    ) -> Result<Self, Error> {
        match subject.language(site) {
            Some(Language::Java) => JavaSubject::prepare(subject, site, observer).map(Self::Java),
            Some(Language::Python) => PythonSubject::prepare(subject, site).map(Self::Python),
            None => Err(subject.invalid(format_args!(
                "{} is not a folder. Correct its `path`, or add `setup` commands that make it",
                subject.folder(site).display()
            ))),
        }
    }

    pub(crate) fn targets(&self) -> &[String] {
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
