use std::io;
use std::path::{Path, PathBuf};

use testsift_process::{Command, Finished};

/// Why a JDK, a jar or a Java project could not be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum JvmError {
    /// There is no compiler.
    #[error("found no JDK {place}; install one (Java 8 or later) and set JAVA_HOME to it")]
    #[non_exhaustive]
    NoJdk {
        /// Where we looked.
        place: String,
    },
    /// The folder holds nothing that we can build.
    #[error("{} has neither a pom.xml nor a defects4j.build.properties", root.display())]
    NoProject {
        /// The folder.
        root: PathBuf,
    },
    /// The text does not name a jar.
    #[error("`{0}` is not of the form group:artifact:version[:classifier]")]
    Coordinates(String),
    /// A tool ran and failed.
    #[error("could not {task}:\n{output}")]
    #[non_exhaustive]
    Failed {
        /// What the tool was asked to do.
        task: String,
        /// The end of what it printed.
        output: String,
    },
    /// A file could not be read or written.
    #[error("{}: {source}", path.display())]
    File {
        /// The file.
        path: PathBuf,
        /// The cause.
        source: io::Error,
    },
    /// The cache, which keeps our own compiled code and lists of jars, could not be used.
    #[error(transparent)]
    Cache(#[from] crate::Error),
    /// A tool could not be run.
    #[error(transparent)]
    Process(#[from] testsift_process::Error),
}

impl JvmError {
    pub(super) fn file(path: &Path) -> impl FnOnce(io::Error) -> Self + use<> {
        let path = path.to_owned();
        move |source| Self::File { path, source }
    }
}

/// Runs a tool that must succeed.
pub(super) fn succeed(command: &Command, task: &str) -> Result<Finished, JvmError> {
    let finished = command.run()?;
    if finished.success() {
        return Ok(finished);
    }
    Err(JvmError::Failed {
        task: task.to_owned(),
        output: finished.tail(40),
    })
}
