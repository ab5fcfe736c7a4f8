//! A suite is built beside the earlier one of its name, and replaces it only when it is whole.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use testsift_project::WorkFolder;

use crate::exit::Failure;
use crate::lock::Lock;
use crate::output::{write_file, write_json};
use testsift_engine::generate::suite::{self, Manifest};

const SCRATCH: &str = "scratch";

/// A draft that fails stays for its logs, until the next of its name.
pub(super) struct Draft {
    path: PathBuf,
    destination: PathBuf,
    _lock: Lock,
}

impl Draft {
    pub(super) fn begin(project: &Path, id: &str) -> Result<Self, Failure> {
        WorkFolder::create(project)?;
        let destination = suite::folder(project, id);
        let _lock = Lock::beside(&destination)?;
        let path = destination.with_file_name(format!(".{id}.draft"));
        let fresh = if_present(fs::remove_dir_all(&path))
            .and_then(|()| fs::create_dir(&path))
            .and_then(|()| std::path::absolute(&path));
        Ok(Self {
            path: fresh.map_err(|cause| Failure::io(&path, cause))?,
            destination,
            _lock,
        })
    }

    pub(super) fn path(&self) -> &Path {
        &self.path
    }

    /// A folder that does not become part of the suite.
    pub(super) fn scratch(&self, name: &str) -> Result<PathBuf, Failure> {
        let folder = self.path.join(SCRATCH).join(name);
        fs::create_dir_all(&folder).map_err(|cause| Failure::io(&folder, cause))?;
        Ok(folder)
    }

    /// Gives the suite's folder.
    pub(super) fn publish(self, manifest: &Manifest) -> Result<PathBuf, Failure> {
        write_file(&self.path.join(suite::MANIFEST), |output| {
            write_json(output, manifest)
        })?;
        let earlier = self.path.with_extension("earlier");
        let _whole_swap = testsift_process::defer_interrupts();
        if_present(fs::remove_dir_all(self.path.join(SCRATCH)))
            .and_then(|()| if_present(fs::remove_dir_all(&earlier)))
            .and_then(|()| if_present(fs::rename(&self.destination, &earlier)))
            .and_then(|()| fs::rename(&self.path, &self.destination))
            .and_then(|()| if_present(fs::remove_dir_all(&earlier)))
            .map_err(|cause| Failure::io(&self.destination, cause))?;
        Ok(self.destination)
    }
}

fn if_present(result: io::Result<()>) -> io::Result<()> {
    result.or_else(|cause| {
        if cause.kind() == ErrorKind::NotFound {
            Ok(())
        } else {
            Err(cause)
        }
    })
}
