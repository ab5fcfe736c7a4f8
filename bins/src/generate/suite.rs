//! The folder of a generated suite, which `generate tests` writes and `select` reads.

use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use testsift_project::WorkFolder;

use crate::exit::{Exit, Failure};

pub(crate) const MANIFEST: &str = "suite.json";
pub(crate) const SPECTRUM: &str = "spectrum.sift";
pub(crate) const ORACLE: &str = "oracle.csv";
pub(super) const TESTS: &str = "tests";
pub(super) const VERSION: u32 = 1;

/// How a suite was made, and what became of its tests.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Manifest {
    pub(super) version: u32,
    pub(crate) id: String,
    /// The project's folder, or `Lang-1` for a Defects4J checkout.
    pub(crate) subject: String,
    pub(super) generator: String,
    /// In seconds.
    pub(crate) budget: u64,
    pub(super) seed: u64,
    pub(super) targets: Vec<String>,
    pub(super) commands: Vec<String>,
    pub(super) kept: usize,
    pub(super) dropped: Dropped,
    /// The tests that fail on the fixed version, if there is one.
    pub(super) revealing: Option<Vec<String>>,
    /// The tests that do not compile or load on the fixed version.
    pub(super) broken: Vec<String>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct Dropped {
    pub(super) not_compiling: Vec<String>,
    pub(super) flaky: Vec<String>,
    pub(super) covering_nothing: Vec<String>,
}

impl Manifest {
    pub(crate) fn read(folder: &Path) -> Result<Self, Failure> {
        let file = folder.join(MANIFEST);
        let bytes = fs::read(&file).map_err(|cause| Failure::io(&file, cause))?;
        let problem = match serde_json::from_slice::<Self>(&bytes) {
            Ok(manifest) if manifest.version == VERSION => return Ok(manifest),
            Ok(_) => "it was written by a newer testsift".to_owned(),
            Err(cause) => cause.to_string(),
        };
        Err(Failure::new(
            Exit::BadInput,
            format_args!(
                "{}: {problem}; run `testsift generate tests` again",
                file.display()
            ),
        ))
    }
}

/// Where a suite lies within its project, with forward slashes.
pub(super) fn relative_folder(id: &str) -> String {
    format!("{}/generated/{id}", WorkFolder::NAME)
}

pub(crate) fn folder(project: &Path, id: &str) -> PathBuf {
    project.join(relative_folder(id))
}

/// An id names a folder. Those that start with a dot are for drafts.
pub(crate) fn parse_id(text: &str) -> Result<String, &'static str> {
    let is_plain = text
        .chars()
        .all(|character| character.is_alphanumeric() || "._-".contains(character));
    let is_id = is_plain && text.starts_with(char::is_alphanumeric);
    is_id
        .then(|| text.to_owned())
        .ok_or("use letters and digits, with `.`, `_` or `-` between them")
}
