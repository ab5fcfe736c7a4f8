use std::io;
use std::path::{Path, PathBuf};

use testsift_process::{Ending, Finished};

const LINES_SHOWN: usize = 15;

/// Why there is no suite.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum GeneratorError {
    /// The tool could not be started, or the user interrupted it.
    #[error(transparent)]
    Process(#[from] testsift_process::Error),
    /// The cache, or the log, could not be used.
    #[error(transparent)]
    Project(testsift_project::Error),
    /// A file or folder could not be used.
    #[error("{}: {source}", path.display())]
    Io {
        /// The file or folder.
        path: PathBuf,
        /// The system's reason.
        source: io::Error,
    },
    /// The output folder holds tests, which would be taken for new ones.
    #[error("{} already holds tests: name a fresh folder", .0.display())]
    StaleOutput(PathBuf),
    /// The generator was given no class, module or command.
    #[error("{0} has nothing to generate tests for")]
    NoTargets(&'static str),
    /// The user has not accepted that Pynguin runs their code with random inputs.
    #[error(
        "Pynguin runs your code with random inputs, which can change or delete files; \
         set PYNGUIN_DANGER_AWARE=1 to accept that"
    )]
    NeedsConsent,
    /// The tool failed, or ran past its time limit.
    #[error("{tool} {ending}:\n{output}")]
    #[non_exhaustive]
    Failed {
        /// The tool's name.
        tool: &'static str,
        /// The command line.
        command: String,
        /// How it ended.
        ending: Ending,
        /// The end of what it printed.
        output: String,
    },
    /// The tool ended well, but left no test.
    #[error("{tool} left no tests:\n{output}")]
    #[non_exhaustive]
    NoTests {
        /// The tool's name.
        tool: &'static str,
        /// The command line.
        command: String,
        /// The end of what it printed.
        output: String,
    },
}

impl GeneratorError {
    /// The command that failed, if one ran.
    pub fn command(&self) -> Option<&str> {
        match self {
            Self::Failed { command, .. } | Self::NoTests { command, .. } => Some(command),
            _ => None,
        }
    }

    pub(crate) fn io(path: &Path) -> impl FnOnce(io::Error) -> Self {
        let path = path.to_owned();
        |source| Self::Io { path, source }
    }

    /// For a command that ended without the result that it was run for.
    pub(crate) fn fruitless(tool: &'static str, command: String, finished: &Finished) -> Self {
        let output = finished.tail(LINES_SHOWN);
        match finished.ending {
            Ending::Exited(0) => Self::NoTests {
                tool,
                command,
                output,
            },
            ending => Self::Failed {
                tool,
                command,
                ending,
                output,
            },
        }
    }
}

impl From<testsift_project::Error> for GeneratorError {
    fn from(error: testsift_project::Error) -> Self {
        match error {
            testsift_project::Error::Process(error) => Self::Process(error),
            error => Self::Project(error),
        }
    }
}
