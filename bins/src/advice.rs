//! What to do about a warning or an error, in terms of the command line.
//!
//! The libraries name no flag, because an embedder has none.

use std::fmt::Display;

use testsift_engine::Warning;
use testsift_engine::localize::Conclusion;
use testsift_engine::localize::verdict::{Halt, Note};

const CHOOSE_FOLDER: &str = "choose one by its folder, as in `testsift localize FOLDER`";

/// A message to which the command line can add a hint.
pub(crate) trait Advised: Display {
    fn advice(&self) -> Option<&str> {
        None
    }

    fn with_advice(&self) -> String {
        match self.advice() {
            Some(advice) => format!("{self}; {advice}"),
            None => self.to_string(),
        }
    }
}

impl Advised for Warning {
    fn advice(&self) -> Option<&str> {
        match self {
            Self::Run(warning) => warning.advice(),
            Self::Coverage(warning) => warning.advice(),
            Self::NoVerdicts { .. } => Some("--oracle can give them one"),
            Self::Experiment(Note::Unfinished {
                halt: Halt::Budget | Halt::Interrupted,
                ..
            }) => Some("the same command goes on from there, and --budget gives them longer"),
            Self::Experiment(Note::NewTests { .. } | Note::FailsFromTheStart { .. }) => {
                Some("--probe tries small edits")
            }
            Self::FewLinesMutated { .. } => {
                Some("the same command goes on from there, and --budget gives it longer")
            }
            Self::StaleSources { .. } => Some("run them again"),
            Self::FailuresWithoutLines { .. } => Some("--include measures more files"),
            _ => None,
        }
    }
}

impl Advised for testsift_collect::Warning {
    fn advice(&self) -> Option<&str> {
        match self {
            Self::TimedOut { .. } => Some("--timeout gives it longer"),
            Self::OtherFramework { .. } => Some("--framework runs those"),
            Self::OtherProjects { .. } => Some(CHOOSE_FOLDER),
            _ => None,
        }
    }
}

impl Advised for testsift_collect::Error {
    fn advice(&self) -> Option<&str> {
        match self {
            Self::IncompleteCommands => {
                Some("as in --list-tests './run --list' -- ./run {test} {coverage}")
            }
            Self::NoCoverage { .. } => Some("or name its file with --coverage-file"),
            Self::NoFramework { .. } => Some(
                "name one with --framework, or give the test command after `--`. Any other \
                     runner works as in --list-tests './run --list' -- ./run {test} {coverage}",
            ),
            Self::ProjectsBelow { .. } => Some(CHOOSE_FOLDER),
            Self::Unsupported { runner, .. } => Some(recipe_for(runner)),
            _ => None,
        }
    }
}

/// How else to run the tests of a runner that is not supported.
fn recipe_for(runner: &str) -> &'static str {
    match runner {
        "green" | "nose" | "nose2" | "nosetests" | "stestr" | "zope.testrunner" => {
            "its tests are unittest's, so give `-- pytest` or `-- python -m unittest`"
        }
        "doctest" => "give `-- pytest --doctest-modules`",
        "behave" => {
            "with coverage.py, --list-tests 'git ls-files *.feature' -- \
             coverage run --data-file={coverage} -m behave {test}"
        }
        "robot" => {
            "with coverage.py, --list-tests 'git ls-files *.robot' -- \
             coverage run --data-file={coverage} -m robot -o NONE -l NONE -r NONE {test}"
        }
        "tape" | "uvu" => {
            "with c8, --list-tests 'git ls-files test/*.js' --coverage-file coverage/lcov.info -- \
             npx c8 -r lcovonly node {test}"
        }
        "jasmine" => {
            "with c8, --list-tests 'git ls-files *[sS]pec.js' --coverage-file coverage/lcov.info \
             --exclude spec -- npx c8 -r lcovonly jasmine {test}"
        }
        "this version of AVA" => {
            "with c8, --list-tests 'git ls-files test/*.js' --coverage-file coverage/lcov.info -- \
             npx c8 -r lcovonly ava {test}"
        }
        "Jest before version 22" => {
            "give --list-tests 'git ls-files *.test.js' --coverage-file coverage/lcov.info -- \
             npx jest --coverage {test}"
        }
        "Vitest's browser mode" => {
            "for the tests that need no browser, give `-- npx vitest run --browser.enabled=false`"
        }
        _ => {
            "give a command that lists its tests, and one that runs a test and writes LCOV or \
             Cobertura, as in --list-tests './run --list' -- ./run {test} {coverage}"
        }
    }
}

impl Advised for testsift_coverage::Warning {
    fn advice(&self) -> Option<&str> {
        match self {
            Self::NoOutcomes => Some("give a test report with --outcomes"),
            _ => None,
        }
    }
}

impl Advised for Conclusion {
    fn advice(&self) -> Option<&str> {
        let lacks_lines = matches!(self, Self::NothingMeasured | Self::FailuresRanNoLine);
        lacks_lines.then_some("--include measures more files")
    }
}
