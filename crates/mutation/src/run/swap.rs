//! Replaces a folder of tests so that, wherever the process dies, the original can be restored.
//!
//! Folders are prepared elsewhere and put in place by renaming. The backup therefore either does
//! not exist or is whole, and the tests are only touched while it exists.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};
use walkdir::WalkDir;

use super::RunError;
use super::runner::fresh_dated_path;

/// What a file of a new suite holds.
pub(super) enum Content {
    CopyOf(PathBuf),
    Text(String),
}

/// What [`Project::restore`](super::Project::restore) did.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Restored {
    /// There was no backup, so the tests in place are the project's own.
    Nothing,
    /// The backup is back in place.
    Backup,
    /// The backup is back in place. The tests that it replaced had been edited, and are now here.
    BackupKeeping(PathBuf),
}

#[derive(Debug)]
pub(super) struct Swap {
    pub(super) tests: PathBuf,
    pub(super) backup: PathBuf,
    work: PathBuf,
    /// How many changes to the disk are made before the process is taken to have died.
    #[cfg(test)]
    steps_left: std::cell::Cell<usize>,
}

impl Swap {
    pub(super) fn new(tests: PathBuf, work: PathBuf) -> Self {
        Self {
            backup: tests.with_file_name("dev_backup"),
            tests,
            work,
            #[cfg(test)]
            steps_left: usize::MAX.into(),
        }
    }

    pub(super) fn has_backup(&self) -> bool {
        self.backup.exists()
    }

    /// Copies the tests, unless there is a backup already. Returns whether it did.
    pub(super) fn back_up(&self) -> Result<bool, RunError> {
        if self.has_backup() {
            return Ok(false);
        }
        self.step(&self.tests, || fs::create_dir_all(&self.tests))?;
        let draft = self.vacant("draft")?;
        for entry in WalkDir::new(&self.tests) {
            let entry = entry.map_err(RunError::walk)?;
            let copy = draft.join(
                entry
                    .path()
                    .strip_prefix(&self.tests)
                    .unwrap_or(entry.path()),
            );
            self.step(entry.path(), || copy_exactly(&entry, &copy))?;
        }
        self.rename(&draft, &self.backup)?;
        Ok(true)
    }

    /// Replaces the tests, which must be backed up, with `files`.
    pub(super) fn install(
        &self,
        files: impl IntoIterator<Item = (PathBuf, Content)>,
    ) -> Result<(), RunError> {
        if !self.is_disposable()? {
            return Err(RunError::TestsChanged {
                tests: self.tests.clone(),
                backup: self.backup.clone(),
            });
        }
        let draft = self.vacant("draft")?;
        self.step(&draft, || fs::create_dir(&draft))?;
        for (name, content) in files {
            let path = draft.join(name);
            let bytes = match content {
                Content::CopyOf(original) => {
                    fs::read(&original).map_err(RunError::io(&original))?
                }
                Content::Text(text) => text.into_bytes(),
            };
            self.step(&path, || {
                fs::create_dir_all(path.parent().unwrap_or(&draft))?;
                fs::write(&path, bytes)
            })?;
        }
        let receipt = self.receipt(&digest(&draft)?);
        self.step(&receipt, || fs::write(&receipt, ""))?;
        self.replace_tests(&draft, &self.vacant("discarded")?)?;
        self.vacant("discarded").map(drop)
    }

    pub(super) fn restore(&self) -> Result<Restored, RunError> {
        if !self.has_backup() {
            fs::metadata(&self.tests).map_err(RunError::io(&self.tests))?;
            return Ok(Restored::Nothing);
        }
        let discarded = self.vacant("discarded")?;
        if self.is_disposable()? {
            self.replace_tests(&self.backup, &discarded)?;
            self.vacant("discarded")?;
            return Ok(Restored::Backup);
        }
        let kept = fresh_dated_path(&self.work.join("kept"))?;
        self.replace_tests(&self.backup, &kept)?;
        Ok(Restored::BackupKeeping(kept))
    }

    fn replace_tests(&self, new: &Path, old: &Path) -> Result<(), RunError> {
        if self.tests.exists() {
            self.rename(&self.tests, old)?;
        }
        self.rename(new, &self.tests)
    }

    /// Whether the tests in place are a copy of the backup, or a suite as we installed it.
    fn is_disposable(&self) -> Result<bool, RunError> {
        if !self.tests.exists()
            || fs::read_dir(&self.tests).is_ok_and(|mut all| all.next().is_none())
        {
            return Ok(true);
        }
        let present = digest(&self.tests)?;
        Ok(self.receipt(&present).exists() || present == digest(&self.backup)?)
    }

    fn receipt(&self, digest: &str) -> PathBuf {
        self.work.join(format!("installed-{digest}"))
    }

    /// A path in the working folder with nothing at it.
    fn vacant(&self, name: &str) -> Result<PathBuf, RunError> {
        let path = self.work.join(name);
        self.step(&path, || {
            fs::create_dir_all(&self.work)?;
            remove_folder(&path)
        })?;
        Ok(path)
    }

    fn rename(&self, from: &Path, to: &Path) -> Result<(), RunError> {
        self.step(from, || fs::rename(from, to))
    }

    /// Every change to the disk goes through here.
    fn step(&self, path: &Path, change: impl FnOnce() -> io::Result<()>) -> Result<(), RunError> {
        #[cfg(test)]
        match self.steps_left.get().checked_sub(1) {
            Some(left) => self.steps_left.set(left),
            None => return Err(testsift_process::Error::Interrupted.into()),
        }
        change().map_err(RunError::io(path))
    }
}

pub(super) fn remove_folder(path: &Path) -> io::Result<()> {
    match fs::remove_dir_all(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        result => result,
    }
}

/// Keeps links, permissions and times, and waits until a file is on the disk.
fn copy_exactly(entry: &walkdir::DirEntry, copy: &Path) -> io::Result<()> {
    if entry.file_type().is_dir() {
        return fs::create_dir(copy);
    }
    #[cfg(unix)]
    if entry.file_type().is_symlink() {
        return std::os::unix::fs::symlink(fs::read_link(entry.path())?, copy);
    }
    let metadata = fs::metadata(entry.path())?;
    if !metadata.is_file() {
        return Err(io::Error::other(
            "only files, folders and links can be backed up",
        ));
    }
    let mut file = File::create_new(copy)?;
    io::copy(&mut File::open(entry.path())?, &mut file)?;
    file.set_modified(metadata.modified()?)?;
    file.set_permissions(metadata.permissions())?;
    file.sync_all()
}

/// A hash of the names and contents under a folder.
fn digest(folder: &Path) -> Result<String, RunError> {
    let mut hash = Sha256::new();
    for entry in WalkDir::new(folder).sort_by_file_name() {
        let entry = entry.map_err(RunError::walk)?;
        let path = entry.path();
        let content = match entry.file_type() {
            kind if kind.is_file() => fs::read(path),
            kind if kind.is_symlink() => {
                fs::read_link(path).map(|link| link.into_os_string().into_encoded_bytes())
            }
            _ => continue,
        };
        hash.update(Sha256::digest(
            path.strip_prefix(folder)
                .unwrap_or(path)
                .as_os_str()
                .as_encoded_bytes(),
        ));
        hash.update(Sha256::digest(content.map_err(RunError::io(path))?));
    }
    Ok(hash
        .finalize()
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect())
}

#[cfg(test)]
mod tests {
    use tempfile::TempDir;

    use super::*;

    fn project() -> (TempDir, Swap) {
        let root = TempDir::new().unwrap();
        let swap = Swap::new(root.path().join("src/test"), root.path().join("work"));
        fs::create_dir_all(swap.tests.join("shop/empty")).unwrap();
        fs::write(swap.tests.join("shop/PriceTest.java"), "mine\r\n").unwrap();
        fs::write(swap.tests.join("naïve data.bin"), [0, 255]).unwrap();
        #[cfg(unix)]
        std::os::unix::fs::symlink("nowhere", swap.tests.join("link")).unwrap();
        (root, swap)
    }

    fn swap_in(swap: &Swap, text: &str) -> Result<(), RunError> {
        swap.back_up()?;
        swap.install([("shop/OtherTest.java".into(), Content::Text(text.to_owned()))])
    }

    fn contents(folder: &Path) -> Vec<(PathBuf, fs::FileType, Option<Vec<u8>>)> {
        let entries = WalkDir::new(folder)
            .sort_by_file_name()
            .into_iter()
            .map(Result::unwrap);
        entries
            .map(|entry| {
                (
                    entry.path().to_owned(),
                    entry.file_type(),
                    fs::read(entry.path()).ok(),
                )
            })
            .collect()
    }

    #[test]
    fn the_tests_survive_death_at_any_two_steps() {
        let session = |swap: &Swap, steps| {
            swap.steps_left.set(steps);
            let result = swap_in(swap, "one")
                .and_then(|()| swap_in(swap, "two"))
                .and_then(|()| swap.restore());
            assert!(
                matches!(result, Ok(Restored::Backup) | Err(RunError::Process(_))),
                "{result:?}"
            );
            steps - swap.steps_left.replace(usize::MAX)
        };
        let steps = session(&project().1, usize::MAX);
        assert!(steps > 20);
        for first in 0..=steps {
            for second in (0..=steps).skip(first % 7).step_by(7) {
                let (_root, swap) = project();
                let original = contents(&swap.tests);
                session(&swap, first);
                session(&swap, second);
                swap.restore().unwrap();
                assert_eq!(
                    contents(&swap.tests),
                    original,
                    "died at {first}, then at {second}"
                );
                assert!(!swap.has_backup());
            }
        }
    }

    #[test]
    fn a_second_backup_leaves_the_first_alone() {
        let (_root, swap) = project();
        swap_in(&swap, "other").unwrap();
        let backup = contents(&swap.backup);
        assert!(!swap.back_up().unwrap());
        assert_eq!(contents(&swap.backup), backup);
    }

    #[test]
    fn edits_made_after_a_swap_are_never_lost() {
        let (_root, swap) = project();
        swap_in(&swap, "other").unwrap();
        fs::write(swap.tests.join("New.java"), "an hour's work").unwrap();
        assert!(matches!(
            swap_in(&swap, "again"),
            Err(RunError::TestsChanged { .. })
        ));
        let Restored::BackupKeeping(kept) = swap.restore().unwrap() else {
            panic!("the edit is gone")
        };
        assert_eq!(
            fs::read_to_string(kept.join("New.java")).unwrap(),
            "an hour's work"
        );
    }
}
