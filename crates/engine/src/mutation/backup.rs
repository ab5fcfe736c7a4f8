//! The copy of a project's tests in `dev_backup`.

use std::path::PathBuf;

use serde::Serialize;
use testsift_core::Progress;
use testsift_mutation::run::{Project, Restored};
use testsift_process::Cancel;

use super::error::Error;
use super::warning::Warning;

/// A Defects4J checkout, or a Maven project of one module.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ProjectOptions {
    /// Its folder.
    pub root: PathBuf,
    /// The folder of test sources within it, if the project's own files do not say.
    pub tests: Option<PathBuf>,
}

impl ProjectOptions {
    /// The project in `root`.
    pub fn new(root: impl Into<PathBuf>) -> Self {
        Self {
            root: root.into(),
            tests: None,
        }
    }

    pub(super) fn open(&self) -> Result<Project, Error> {
        Ok(Project::open(&self.root, self.tests.as_deref())?)
    }

    fn open_for(
        &self,
        stage: &str,
        progress: &dyn Progress,
        cancel: &Cancel,
    ) -> Result<Project, Error> {
        if cancel.is_requested() {
            return Err(Error::Interrupted);
        }
        progress.begin(stage, None);
        self.open()
    }
}

/// The result of [`back_up`].
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Backup {
    /// Where the copy is.
    pub folder: PathBuf,
    /// `false` if it was there already, and has stayed as it was.
    pub copied: bool,
}

/// Copies the tests to `dev_backup` beside them, unless that exists.
pub fn back_up(
    options: &ProjectOptions,
    progress: &dyn Progress,
    cancel: &Cancel,
) -> Result<Backup, Error> {
    let project = options.open_for("Copying the tests", progress, cancel)?;
    Ok(Backup {
        copied: project.back_up()?,
        folder: project.backup().unwrap_or(project.tests()).to_owned(),
    })
}

/// The result of [`restore`].
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Restoration {
    /// The folder of tests, which now has the project's own.
    pub tests: PathBuf,
    /// `false` if there was no backup.
    pub restored: bool,
    /// Where edited tests have gone.
    pub warnings: Vec<Warning>,
}

impl Restoration {
    pub(super) fn of(project: &Project) -> Result<Self, Error> {
        let restored = project.restore()?;
        Ok(Self {
            tests: project.tests().to_owned(),
            restored: restored != Restored::Nothing,
            warnings: match restored {
                Restored::BackupKeeping(kept) => vec![Warning::EditsKept { kept }],
                _ => Vec::new(),
            },
        })
    }
}

/// Moves `dev_backup` into the place of the tests.
pub fn restore(
    options: &ProjectOptions,
    progress: &dyn Progress,
    cancel: &Cancel,
) -> Result<Restoration, Error> {
    Restoration::of(&options.open_for("Restoring the tests", progress, cancel)?)
}
