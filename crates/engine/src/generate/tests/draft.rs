//! A suite is made in the cache, and replaces the earlier one of its name only when it is whole.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tempfile::TempDir;
use testsift_files::{Lock, write_atomically};
use testsift_project::{Cache, Secrets, WorkFolder, copy_tree};

use crate::generate::error::Error;
use crate::generate::suite::{self, Manifest};

pub(super) const LOG: &str = "generator.log";

pub(super) struct Draft {
    scratch: TempDir,
    destination: PathBuf,
    /// Beside the destination. After a failure it holds the generator's log.
    landing: PathBuf,
    pub(super) secrets: Arc<Secrets>,
}

impl Draft {
    pub(super) fn begin(project: &Path, id: &str) -> Result<Self, Error> {
        // A project that cannot take the suite is refused before the search.
        WorkFolder::create(project)?;
        let destination = suite::folder(project, id);
        let draft = Self {
            scratch: Cache::find()?.scratch()?,
            landing: destination.with_file_name(format!(".{id}.draft")),
            destination,
            secrets: Arc::new(Secrets::of_project(project)),
        };
        fs::create_dir(draft.path()).map_err(Error::io(&draft.path()))?;
        Ok(draft)
    }

    /// The folder that becomes the suite.
    pub(super) fn path(&self) -> PathBuf {
        self.scratch.path().join("suite")
    }

    /// A folder that does not.
    pub(super) fn scratch(&self, name: &str) -> Result<PathBuf, Error> {
        let folder = self.scratch.path().join(name);
        fs::create_dir_all(&folder).map_err(Error::io(&folder))?;
        Ok(folder)
    }

    /// For when no suite comes of the draft.
    pub(super) fn keep_log(&self) -> Result<(), Error> {
        let log = self.path().join(LOG);
        if log.is_file() {
            self.secrets.mask_files(&self.path())?;
            copy_tree(&log, &self.landing.join(LOG))?;
        }
        Ok(())
    }

    /// Gives the suite's folder.
    pub(super) fn publish(&self, manifest: &Manifest) -> Result<PathBuf, Error> {
        let file = self.path().join(suite::MANIFEST);
        write_atomically(&file, |output| {
            serde_json::to_writer_pretty(&mut *output, manifest)?;
            writeln!(output)
        })
        .map_err(Error::io(&file))?;
        // A generated test may assert the value that it saw.
        self.secrets.mask_files(&self.path())?;

        let _turn = Lock::exclusive(&self.destination.with_file_name(".lock"))
            .map_err(Error::io(&self.destination))?;
        let earlier = self.landing.with_extension("earlier");
        if_present(fs::remove_dir_all(&self.landing)).map_err(Error::io(&self.landing))?;
        copy_tree(&self.path(), &self.landing)?;
        if_present(fs::remove_dir_all(&earlier))
            .and_then(|()| if_present(fs::rename(&self.destination, &earlier)))
            .and_then(|()| fs::rename(&self.landing, &self.destination))
            .and_then(|()| if_present(fs::remove_dir_all(&earlier)))
            .map_err(Error::io(&self.destination))?;
        Ok(self.destination.clone())
    }
}

fn if_present(result: io::Result<()>) -> io::Result<()> {
    match result {
        Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(()),
        result => result,
    }
}
