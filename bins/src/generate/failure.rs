//! The exit codes and hints of `testsift generate`, and of running cases.

use testsift_engine::generate::suite::SuiteError;
use testsift_engine::generate::{Error, Warning};

use crate::advice::Advised;
use crate::exit::{Exit, Failure};

impl Advised for Warning {
    fn advice(&self) -> Option<&str> {
        match self {
            Self::StaleCases { .. } => Some("--clean deletes them"),
            Self::Run(warning) => warning.advice(),
            _ => None,
        }
    }
}

impl Advised for Error {
    fn advice(&self) -> Option<&str> {
        Some(match self {
            Self::NeedsConsent => "add --danger-aware to accept that",
            Self::NoPynguin { .. } => "or name another with --python",
            Self::NeedsJava8 { .. } => {
                "add `--java-home jdk8`, or name a newer jar with --evosuite"
            }
            Self::ClassTooNew { .. } => {
                "or name a newer jar and JDK with --evosuite and --java-home"
            }
            Self::NoModule { .. } => "a test command goes after `--`",
            Self::NoCaseFolder => "name one with --src; `testsift generate` writes one",
            Self::TwoCaseFolders => "choose one with --src",
            Self::ReportsAmongSources { .. } => "name another folder with --output",
            _ => return None,
        })
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let exit = match error {
            Error::Io { path, source } => return Self::io(&path, source),
            Error::Collect(error) => return error.into(),
            Error::Coverage(error) => return error.into(),
            Error::Generator(_) => Exit::ToolFailed,
            Error::NoFailingTest => Exit::NoFailingTest,
            Error::NoneUseful { .. } => Exit::NoTests,
            Error::NoTarget | Error::Ranking(_) => Exit::BadInput,
            Error::Unsupported { .. }
            | Error::NoPynguin { .. }
            | Error::NeedsJava8 { .. }
            | Error::ClassTooNew { .. } => Exit::ToolMissing,
            _ => Exit::Usage,
        };
        Self::new(exit, error.with_advice())
    }
}

impl From<SuiteError> for Failure {
    fn from(error: SuiteError) -> Self {
        match error {
            SuiteError::Io { path, source } => Self::io(&path, source),
            malformed => Self::new(Exit::BadInput, malformed),
        }
    }
}
