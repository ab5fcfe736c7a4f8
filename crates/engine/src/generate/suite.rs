//! The folder of a generated suite, which `generate tests` writes and `select` reads.

use std::path::{Path, PathBuf};
use std::{fs, io};

use serde::{Deserialize, Serialize};
use testsift_project::WorkFolder;

/// The file that holds the [`Manifest`].
pub const MANIFEST: &str = "suite.json";
/// The file with the coverage of the project's tests and of the new ones.
pub const SPECTRUM: &str = "spectrum.sift";
/// The file with the new tests' outcomes on the fixed version.
pub const ORACLE: &str = "oracle.csv";
/// The folder of the generator's files.
pub(super) const TESTS: &str = "tests";
/// The version of the folder's format.
pub(super) const VERSION: u32 = 1;

/// How a suite was made, and what became of its tests.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Manifest {
    /// The version of the folder's format.
    pub version: u32,
    /// The suite's name.
    pub id: String,
    /// The project's folder, or `Lang-1` for a Defects4J checkout.
    pub subject: String,
    /// The generator and its version.
    pub generator: String,
    /// The search's time in seconds.
    pub budget: u64,
    /// The generator's seed.
    pub seed: u64,
    /// The classes or modules aimed at.
    pub targets: Vec<String>,
    /// The generator's command lines.
    pub commands: Vec<String>,
    /// How many tests are in the suite.
    pub kept: usize,
    /// The tests that are not.
    pub dropped: Dropped,
    /// The tests that fail on the fixed version, if there is one.
    pub revealing: Option<Vec<String>>,
    /// The tests that do not compile or load on the fixed version.
    pub broken: Vec<String>,
}

/// The generated tests that are of no use, by the reason.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Dropped {
    /// The compiler refused them.
    pub not_compiling: Vec<String>,
    /// They failed on the version whose behaviour they record, or changed their outcome.
    pub flaky: Vec<String>,
    /// They run none of the project's code.
    pub covering_nothing: Vec<String>,
}

/// Why a stored suite cannot be opened.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum SuiteError {
    #[error("{}: {source}", path.display())]
    Io { path: PathBuf, source: io::Error },
    #[error("{}: {problem}; generate the suite again", path.display())]
    Malformed { path: PathBuf, problem: String },
}

impl Manifest {
    /// Reads that of the suite in `folder`.
    pub fn read(folder: &Path) -> Result<Self, SuiteError> {
        let path = folder.join(MANIFEST);
        let bytes = match fs::read(&path) {
            Ok(bytes) => bytes,
            Err(source) => return Err(SuiteError::Io { path, source }),
        };
        let problem = match serde_json::from_slice::<Self>(&bytes) {
            Ok(manifest) if manifest.version == VERSION => return Ok(manifest),
            Ok(_) => "it was written by a newer testsift".to_owned(),
            Err(cause) => cause.to_string(),
        };
        Err(SuiteError::Malformed { path, problem })
    }
}

/// Where a suite lies within its project, with forward slashes.
pub(super) fn relative_folder(id: &str) -> String {
    format!("{}/generated/{id}", WorkFolder::NAME)
}

/// The folder of a project's suite.
pub fn folder(project: &Path, id: &str) -> PathBuf {
    project.join(relative_folder(id))
}

/// An id names a folder. Those that start with a dot are for drafts.
pub fn parse_id(text: &str) -> Result<String, &'static str> {
    let is_plain = text
        .chars()
        .all(|character| character.is_alphanumeric() || "._-".contains(character));
    let is_id = is_plain && text.starts_with(char::is_alphanumeric);
    is_id
        .then(|| text.to_owned())
        .ok_or("use letters and digits, with `.`, `_` or `-` between them")
}
