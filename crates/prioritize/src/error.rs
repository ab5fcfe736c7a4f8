use std::fmt::Display;
use std::io;
use std::path::{Path, PathBuf};

use testsift_files::{ReadError, ReadErrorKind};

use crate::study::MissingInput;

/// Why an input could not be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file or folder could not be read.
    #[error("{}: {source}", path.display())]
    Read {
        /// The file or folder.
        path: PathBuf,
        /// The system's reason.
        source: io::Error,
    },
    /// A file is not what it should be.
    #[error("{}:{line}: {message}", path.display())]
    #[non_exhaustive]
    Malformed {
        /// The file.
        path: PathBuf,
        /// The line, from 1.
        line: usize,
        /// What is wrong there.
        message: String,
    },
    /// A name is neither a technique's nor a group's.
    #[error(
        "`{0}` is no technique or group: try qtf, add_ccm_div, or one of fast, nonpeer, \
         nonpeer_div, nonpeer_bt, peer, peer_div, peer_bt, final and alltcp"
    )]
    UnknownTechnique(String),
    /// A name is not a metric's.
    #[error("`{0}` is no metric: choose APMDc or APMD")]
    UnknownMetric(String),
    /// A folder is not laid out as the Ctest dataset.
    #[error("{} is not the dataset's folder: it has no ctestData/testResult", .0.display())]
    NotADataset(PathBuf),
    /// The dataset or the results have no such project.
    #[error("there is no project `{project}`: choose from {}", known.join(", "))]
    #[non_exhaustive]
    UnknownProject {
        /// The name asked for.
        project: String,
        /// The projects that there are.
        known: Vec<String>,
    },
    /// Some techniques need files that the dataset lacks.
    #[error("some techniques lack their input:{}", lines(.0))]
    MissingInputs(Vec<MissingInput>),
    /// The classes of a file of test documents cannot be merged.
    #[error("{}: {class} inherits from itself, or from over {limit} classes", path.display())]
    #[non_exhaustive]
    Inheritance {
        /// The file.
        path: PathBuf,
        /// The class.
        class: String,
        /// The most ancestors that a class may have.
        limit: usize,
    },
    /// Results are absent, repeated or of unequal size, and so cannot be compared.
    #[error("{0}")]
    Incomparable(String),
}

impl Error {
    pub(crate) fn read(path: &Path, source: io::Error) -> Self {
        let path = path.to_owned();
        Self::Read { path, source }
    }

    pub(crate) fn malformed(path: &Path, line: usize, message: impl Display) -> Self {
        Self::Malformed {
            path: path.to_owned(),
            line,
            message: message.to_string(),
        }
    }
}

fn lines(inputs: &[MissingInput]) -> String {
    inputs.iter().map(|input| format!("\n  {input}")).collect()
}

impl From<ReadError> for Error {
    fn from(error: ReadError) -> Self {
        let path = error.path.unwrap_or_default();
        match error.kind {
            ReadErrorKind::Io(source) => Self::Read { path, source },
            kind => Self::malformed(&path, error.line.unwrap_or(1) as usize, kind),
        }
    }
}
