//! A copy of the tests in `dev_backup`, which can be restored wherever the process dies.
//!
//! Folders are prepared elsewhere and put in place by renaming. The backup therefore either does
//! not exist or is whole, and the tests are only touched while it exists.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};
use walkdir::WalkDir;

use super::dated::fresh_dated_path;
use super::error::RunError;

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
pub(super) struct Backup {
    pub(super) tests: PathBuf,
    pub(super) folder: PathBuf,
    work: PathBuf,
    /// How many changes to the disk are made before the process is taken to have died.
    #[cfg(test)]
    steps_left: std::cell::Cell<usize>,
}

impl Backup {
    pub(super) fn new(tests: PathBuf, work: PathBuf) -> Self {
        Self {
            folder: tests.with_file_name("dev_backup"),
            tests,
            work,
            #[cfg(test)]
            steps_left: usize::MAX.into(),
        }
    }

    pub(super) fn exists(&self) -> bool {
        self.folder.exists()
    }

    /// Copies the tests, unless there is a backup already. Returns whether it did.
    pub(super) fn make(&self) -> Result<bool, RunError> {
        if self.exists() {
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
        self.rename(&draft, &self.folder)?;
        Ok(true)
    }

    /// Whether there is a backup, and the tests in place are not the same.
    pub(super) fn differs(&self) -> Result<bool, RunError> {
        Ok(
            self.exists()
                && !(self.tests.exists() && digest(&self.tests)? == digest(&self.folder)?),
        )
    }

    /// Whether the backup stands in for tests that are missing, or are a suite that was swapped in.
    pub(super) fn stands_in(&self) -> Result<bool, RunError> {
        Ok(self.exists() && self.is_disposable()?)
    }

    pub(super) fn restore(&self) -> Result<Restored, RunError> {
        if !self.exists() {
            fs::metadata(&self.tests).map_err(RunError::io(&self.tests))?;
            return Ok(Restored::Nothing);
        }
        let discarded = self.vacant("discarded")?;
        if self.is_disposable()? {
            self.replace_tests(&self.folder, &discarded)?;
            self.vacant("discarded")?;
            return Ok(Restored::Backup);
        }
        let kept = fresh_dated_path(&self.work.join("kept"))?;
        self.replace_tests(&self.folder, &kept)?;
        Ok(Restored::BackupKeeping(kept))
    }

    fn replace_tests(&self, new: &Path, old: &Path) -> Result<(), RunError> {
        if self.tests.exists() {
            self.rename(&self.tests, old)?;
        }
        self.rename(new, &self.tests)
    }

    /// Whether the tests in place are a copy of the backup, or a suite that release 0.1 swapped in
    /// and left a receipt for.
    fn is_disposable(&self) -> Result<bool, RunError> {
        if !self.tests.exists()
            || fs::read_dir(&self.tests).is_ok_and(|mut all| all.next().is_none())
        {
            return Ok(true);
        }
        let present = digest(&self.tests)?;
        Ok(self.receipt(&present).exists() || present == digest(&self.folder)?)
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

    /// What release 0.1 notes of a suite that has only `shop/OtherTest.java`, holding `other`.
    const RECEIPT: &str =
        "installed-453a9a06fe542b1642067985b214985d9496b61ddd32953334a38fbbb1b8f5b0";

    fn project() -> (TempDir, Backup) {
        let root = TempDir::new().unwrap();
        let backup = Backup::new(root.path().join("src/test"), root.path().join("work"));
        fs::create_dir_all(backup.tests.join("shop/empty")).unwrap();
        fs::write(backup.tests.join("shop/PriceTest.java"), "mine\r\n").unwrap();
        fs::write(backup.tests.join("naïve data.bin"), [0, 255]).unwrap();
        #[cfg(unix)]
        std::os::unix::fs::symlink("nowhere", backup.tests.join("link")).unwrap();
        (root, backup)
    }

    fn swap_in_another_suite(backup: &Backup) {
        fs::remove_dir_all(&backup.tests).unwrap();
        fs::create_dir_all(backup.tests.join("shop")).unwrap();
        fs::write(backup.tests.join("shop/OtherTest.java"), "other").unwrap();
        fs::write(backup.work.join(RECEIPT), "").unwrap();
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
    fn the_tests_survive_death_at_any_step() {
        let session = |backup: &Backup, steps| {
            backup.steps_left.set(steps);
            let result = backup.make().and_then(|_| {
                swap_in_another_suite(backup);
                backup.restore()
            });
            assert!(
                matches!(result, Ok(Restored::Backup) | Err(RunError::Process(_))),
                "{result:?}"
            );
            steps - backup.steps_left.replace(usize::MAX)
        };
        let steps = session(&project().1, usize::MAX);
        assert!(steps > 10);
        for step in 0..=steps {
            let (_root, backup) = project();
            let original = contents(&backup.tests);
            session(&backup, step);
            backup.restore().unwrap();
            assert_eq!(contents(&backup.tests), original, "died at {step}");
            assert!(!backup.exists());
        }
    }

    #[test]
    fn a_second_backup_leaves_the_first_alone() {
        let (_root, backup) = project();
        assert!(backup.make().unwrap() && !backup.differs().unwrap());
        swap_in_another_suite(&backup);
        let copy = contents(&backup.folder);
        assert!(!backup.make().unwrap() && backup.stands_in().unwrap());
        assert_eq!(contents(&backup.folder), copy);
    }

    #[test]
    fn edits_made_after_a_backup_are_never_lost() {
        let (_root, backup) = project();
        backup.make().unwrap();
        fs::write(backup.tests.join("New.java"), "an hour's work").unwrap();
        assert!(backup.differs().unwrap() && !backup.stands_in().unwrap());
        let Restored::BackupKeeping(kept) = backup.restore().unwrap() else {
            panic!("the edit is gone")
        };
        assert_eq!(
            fs::read_to_string(kept.join("New.java")).unwrap(),
            "an hour's work"
        );
    }
}
