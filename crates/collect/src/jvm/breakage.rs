//! The parts of a build that fail, each of which becomes a failing test.

use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;
use testsift_core::{Outcome, Test};
use testsift_project::java::listing::files_in;

use crate::session::{Session, TestRun};
use crate::{Error, Warning};

const NOT_BUILT: &str = " (build)";
/// Maven writes `File.java:[line,column]`.
static MAVEN_PLACE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r":\[(\d+),\d+\]").expect("the pattern is valid"));
static COLOUR: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\x1b\[[0-9;]*m").expect("the pattern is valid"));

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    /// It does not compile, or lacks a dependency.
    Build,
    /// The step that runs its tests failed.
    Tests,
    /// Another step failed, such as a check of style or licences.
    Check,
    /// It needs a part that failed.
    Skipped,
}

pub(super) struct Breakage {
    pub(super) kind: Kind,
    part: String,
    step: String,
    pub(super) message: String,
}

impl Breakage {
    /// A file per part, with its kind, name and step on a line each, and then its message.
    pub(super) fn read_all(folder: &Path) -> Result<Vec<Self>, Error> {
        let read = |file: &Path| {
            let bytes = fs::read(file).map_err(Error::io(file))?;
            let text = String::from_utf8_lossy(&bytes);
            let mut fields = text.splitn(4, '\n').map(|field| field.trim().to_owned());
            let mut next = || fields.next().unwrap_or_default();
            let kind = match &*next() {
                "build" => Kind::Build,
                "tests" => Kind::Tests,
                "skipped" => Kind::Skipped,
                _ => Kind::Check,
            };
            Ok(Self {
                kind,
                part: next(),
                step: next(),
                message: next(),
            })
        };
        files_in(folder, "failure")?
            .iter()
            .map(|file| read(file))
            .collect()
    }

    /// Its name as a test.
    pub(super) fn name(&self) -> String {
        match self.kind {
            Kind::Build | Kind::Skipped => format!("{}{NOT_BUILT}", self.part),
            Kind::Tests | Kind::Check => format!("{} ({})", self.part, self.step),
        }
    }

    pub(super) fn record(&self, session: &Session<'_>) {
        let part = self.part.clone();
        let message = match self.kind {
            Kind::Skipped => "it needs a module that failed".to_owned(),
            _ => self.message.clone(),
        };
        if self.kind != Kind::Skipped {
            record_failure(self.name(), &message, session);
        }
        if matches!(self.kind, Kind::Build | Kind::Skipped) {
            let mut lines = message.lines();
            let cause = lines
                .clone()
                .find(|line| !session.frames_in(&plain(line)).is_empty());
            let message = plain(cause.or(lines.next()).unwrap_or_default());
            session.warn(Warning::PartNotBuilt { part, message });
        }
    }
}

/// Whether this is the name of a [`Breakage`], and not of a test.
pub(super) fn is_part(name: &str) -> bool {
    name.ends_with(')') && name.contains(" (") && !name.contains('#')
}

/// Whether it takes a run of all tests to say if this [part](is_part) still fails.
pub(super) fn needs_all_tests(name: &str) -> bool {
    is_part(name) && !name.ends_with(NOT_BUILT)
}

pub(super) fn record_failure(name: String, message: &str, session: &Session<'_>) {
    let message = plain(message);
    let mut test = Test::new(name, Outcome::Failed);
    test.frames = session.frames_in(&message);
    test.failure = Some(message);
    session.record_group(TestRun {
        test,
        covered: Vec::new(),
    });
}

/// A build's words without colours, and with places as compilers write them.
pub(super) fn plain(text: &str) -> String {
    MAVEN_PLACE
        .replace_all(&COLOUR.replace_all(text, ""), ":$1:")
        .into_owned()
}
