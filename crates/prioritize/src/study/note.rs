use std::fmt;
use std::path::PathBuf;

/// Something about a project's data that bears on its scores.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Note {
    /// This file would narrow down the tests, but is absent.
    FilterSkipped(PathBuf),
    /// This file of deprecated parameters is absent.
    NoRenames(PathBuf),
    /// No test that counts finds anything in this change, which is left out.
    NothingToFind(String),
    /// Misconfigurations that no test finds. They are left out of the scores.
    #[non_exhaustive]
    Undetectable {
        /// The change.
        change: String,
        /// The parameters at fault.
        parameters: Vec<String>,
    },
    /// Tests that fail for no recorded cause. They find nothing.
    #[non_exhaustive]
    Unexplained {
        /// The change.
        change: String,
        /// The tests.
        tests: Vec<String>,
    },
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::FilterSkipped(path) => {
                write!(f, "{} is absent, so it filters no tests", path.display())
            }
            Self::NoRenames(path) => {
                write!(
                    f,
                    "{} is absent, so no parameter is renamed",
                    path.display()
                )
            }
            Self::NothingToFind(change) => {
                write!(f, "{change} is left out: no test finds a misconfiguration")
            }
            Self::Undetectable { change, parameters } => write!(
                f,
                "{change}: the scores leave out {}, which no test finds",
                parameters.join(", ")
            ),
            Self::Unexplained { change, tests } => write!(
                f,
                "{change}: these tests fail for no recorded cause, and so find nothing: {}",
                tests.join(", ")
            ),
        }
    }
}
