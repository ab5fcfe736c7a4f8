//! Splits a program of GoogleTest, Catch2 or doctest into its cases. As one test, it would make every
//! line that any case runs equally suspicious.

mod catch2;
mod doctest;
pub(super) mod googletest;

use std::fs;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;
use testsift_core::{Outcome, Test};
use testsift_process::{Command, Ending, Finished};

use super::tree::Tree;
use crate::Error;
use crate::session::Session;
use crate::stops::RECORDS_VARIABLE;

/// The names of the cases that share a process go on its command line.
pub(super) const MOST_CASES: usize = 400;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    GoogleTest,
    Catch2Version2,
    Catch2,
    Doctest,
}

/// A text that each of a framework's programs holds. The first that fits decides.
const MARKS: [(&str, Kind); 5] = [
    ("N7testing8internal15TestFactory", Kind::GoogleTest),
    ("dt-list-test-cases", Kind::Doctest),
    (catch2::OLD_LISTING, Kind::Catch2Version2),
    ("N5Catch12ITestInvoker", Kind::Catch2),
    // With Catch2 as a shared library, only what registers a case is named.
    ("_ZN5Catch7AutoRegC1EN", Kind::Catch2),
];

#[derive(Clone, Debug)]
pub(super) struct Case {
    /// Under GoogleTest, with that of its suite.
    pub(super) name: String,
    /// Its file in the project, and its line.
    place: Option<(PathBuf, u32)>,
}

#[derive(Clone)]
pub(crate) struct Listing {
    pub(super) kind: Kind,
    pub(super) cases: Vec<Case>,
}

impl Case {
    fn named(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            place: None,
        }
    }

    pub(super) fn is_disabled(&self) -> bool {
        (self.name.split(['.', '/'])).any(|word| word.starts_with("DISABLED_"))
    }

    pub(super) fn test(&self, session: &Session<'_>, name: String, outcome: Outcome) -> Test {
        let mut test = Test::new(name, outcome);
        if let Some((file, line)) = &self.place {
            (test.file, test.line) = (session.relative(file), Some(*line));
        }
        test
    }
}

impl Listing {
    /// The variable that makes programs run only these cases, whatever starts them.
    pub(super) fn variable(&self) -> Option<String> {
        let names = Vec::from_iter(self.cases.iter().map(|case| case.name.as_str()));
        (self.kind == Kind::GoogleTest).then(|| format!("GTEST_FILTER={}", names.join(":")))
    }

    /// The cases that the program runs with these `arguments`, which `command` lacks. `None` if it is
    /// to stay whole.
    pub(super) fn of(
        session: &Session<'_>,
        tree: &Tree,
        program: &Path,
        command: Command,
        arguments: &[String],
    ) -> Result<Option<Self>, Error> {
        match Kind::of(program) {
            Some(kind) => kind.list(session, tree, command, arguments),
            None => Ok(None),
        }
    }
}

impl Kind {
    pub(super) fn of(program: &Path) -> Option<Self> {
        let bytes = fs::read(program).ok().filter(|it| !it.starts_with(b"#!"))?;
        let holds = |mark: &str| memchr::memmem::find(&bytes, mark.as_bytes()).is_some();
        MARKS.iter().find(|it| holds(it.0)).map(|it| it.1)
    }

    /// See [`Listing::of`].
    pub(super) fn list(
        self,
        session: &Session<'_>,
        tree: &Tree,
        command: Command,
        arguments: &[String],
    ) -> Result<Option<Listing>, Error> {
        let only_asks = |word: &String| {
            word.starts_with('-') && (word.contains("list") || word.contains("help"))
        };
        let folder = session.fresh_folder("listing")?;
        let report = folder.join("cases.json");
        let listing = match self {
            _ if arguments.iter().any(only_asks) => None,
            Self::GoogleTest => Some(googletest::listing(arguments, &report)),
            Self::Doctest => doctest::listing(arguments),
            _ => catch2::listing(arguments, self == Self::Catch2Version2),
        };
        let Some(listing) = listing else {
            return Ok(None);
        };
        let command = command.envs([RECORDS_VARIABLE, "GCOV_PREFIX"].map(|name| (name, &folder)));
        let finished = command
            .args(listing)
            .time_limit(session.setup_limit())
            .run()?;
        let mut cases = match self {
            Self::GoogleTest => googletest::cases(&fs::read(&report).unwrap_or_default()),
            Self::Doctest => doctest::cases(&finished.stdout_text()),
            _ => catch2::cases(&finished.stdout_text(), self == Self::Catch2Version2),
        };
        // Namesakes are chosen together.
        let mut seen = FxHashSet::default();
        cases.retain(|case| seen.insert(case.name.clone()));
        for (file, _) in cases.iter_mut().filter_map(|case| case.place.as_mut()) {
            *file = tree.locate(file, tree.root());
        }
        Ok((!cases.is_empty()).then_some(Listing { kind: self, cases }))
    }

    /// Whether the arguments choose among the cases.
    pub(super) fn is_choosing(self, arguments: &[String]) -> bool {
        self.without_choice(arguments).len() < arguments.len()
    }

    /// The arguments, made to choose these cases and no others.
    pub(super) fn choosing(self, arguments: &[String], cases: &[&Case]) -> Vec<String> {
        let names = cases.iter().map(|case| case.name.as_str());
        let mut words = self.without_choice(arguments);
        match self {
            Self::GoogleTest => words.push(googletest::choice(names)),
            Self::Doctest => words.extend(doctest::choice(names)),
            _ => words.push(catch2::choice(names)),
        }
        words
    }

    fn without_choice(self, arguments: &[String]) -> Vec<String> {
        let without = |chooses: fn(&str) -> bool| {
            Vec::from_iter(arguments.iter().filter(|it| !chooses(it)).cloned())
        };
        match self {
            Self::GoogleTest => without(googletest::chooses),
            Self::Doctest => without(doctest::chooses),
            _ => catch2::options(arguments),
        }
    }

    /// Of a process that ran this case last.
    pub(super) fn outcome(self, case: &Case, finished: &Finished) -> Outcome {
        let output = finished.stdout_text();
        let says_skipped = || {
            output
                .lines()
                .filter_map(googletest::event)
                .any(|it| it.1 == Some(Outcome::Skipped))
        };
        match (self, finished.ending) {
            (Self::GoogleTest, Ending::Exited(0)) if case.is_disabled() || says_skipped() => {
                Outcome::Skipped
            }
            (Self::Catch2, Ending::Exited(catch2::ALL_SKIPPED)) if output.contains("SKIPPED") => {
                Outcome::Skipped
            }
            (_, Ending::Exited(0)) => Outcome::Passed,
            _ => Outcome::Failed,
        }
    }

    /// A failing case's output, without the framework's greeting.
    pub(super) fn failure(self, output: &str) -> &str {
        let start = match self {
            Self::GoogleTest => "[ RUN      ] ",
            Self::Doctest => "\nTEST CASE: ",
            _ => "\n..........",
        };
        let Some((_, rest)) = output.split_once(start) else {
            return output;
        };
        rest.split_once('\n').map_or("", |it| it.1.trim_start())
    }
}
