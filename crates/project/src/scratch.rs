//! Folders that last as long as one job, and copying what is kept out of them.

use std::fs;
use std::path::Path;
use std::time::Duration;

use tempfile::TempDir;
use walkdir::WalkDir;

use crate::cache::Cache;
use crate::error::Error;

/// No job takes so long. Locks would tell sooner, but a cluster's shared home may have none.
const ABANDONED_AFTER: Duration = Duration::from_secs(14 * 24 * 3600);

impl Cache {
    /// A new, private folder, which is removed when it is dropped. Any number may be in use at once.
    pub fn scratch(&self) -> Result<TempDir, Error> {
        let parent = self.tool("scratch")?;
        for entry in fs::read_dir(&parent).into_iter().flatten().flatten() {
            let made = entry.metadata().and_then(|folder| folder.modified());
            if made.is_ok_and(|time| time.elapsed().is_ok_and(|age| age > ABANDONED_AFTER)) {
                // What cannot be removed now is tried again by the next job.
                let _ = fs::remove_dir_all(entry.path());
            }
        }
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        (builder.prefix("job-").tempdir_in(&parent)).map_err(Error::io(&parent))
    }
}

/// Copies a file or a folder to the path `to`, following links. The cache may be on another disk
/// than the project, so a result cannot be renamed out of it.
pub fn copy_tree(from: &Path, to: &Path) -> Result<(), Error> {
    let parent = to.parent().unwrap_or(to);
    fs::create_dir_all(parent).map_err(Error::io(parent))?;
    for entry in WalkDir::new(from).follow_links(true) {
        let entry = entry.map_err(|error| Error::io(from)(error.into()))?;
        let mut copy = to.to_owned();
        copy.extend(entry.path().strip_prefix(from).unwrap_or(Path::new("")));
        match entry.file_type().is_dir() {
            true => fs::create_dir_all(&copy),
            false => fs::copy(entry.path(), &copy).map(drop),
        }
        .map_err(Error::io(&copy))?;
    }
    Ok(())
}
