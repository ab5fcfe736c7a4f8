//! Builds, agents and scratch files, kept in the user's cache folder and out of the project.

use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use std::{env, fs};

use etcetera::BaseStrategy;
use serde::Serialize;
use testsift_files::{Lock, write_if_changed};
use walkdir::WalkDir;

use crate::{Error, canonical};

const FOLDER_VARIABLE: &str = "TESTSIFT_CACHE";
const LIMIT_VARIABLE: &str = "TESTSIFT_CACHE_LIMIT";
const DEFAULT_LIMIT: u64 = 20 << 30;
/// In each entry: the project's path, rewritten at every use.
const OWNER: &str = "project";
/// In each entry: its size when it was last measured.
const SIZE: &str = "size";
/// Measuring walks a whole build, which a quick rerun should not pay for each time.
const SIZE_HOLDS_FOR: Duration = Duration::from_secs(600);
/// It tells backup programs to pass the folder by: <https://bford.info/cachedir/>.
const TAG: &[u8] = b"Signature: 8a477f597d28d172789f06886806bc55\n";

/// The folder for all that can be made again: `TESTSIFT_CACHE`, or else `testsift` in the user's
/// cache folder.
///
/// Past its limit, which is `TESTSIFT_CACHE_LIMIT` or 20 GiB, the projects that were used longest
/// ago are removed from it.
#[derive(Clone, Debug)]
pub struct Cache {
    folder: PathBuf,
    limit: u64,
}

/// What the cache holds for one project.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct CacheEntry {
    /// The project's folder.
    pub project: PathBuf,
    /// Its folder in the cache.
    pub folder: PathBuf,
    /// The size of that folder.
    pub bytes: u64,
    /// When it was last used.
    pub used: SystemTime,
}

impl Cache {
    /// The user's cache.
    pub fn find() -> Result<Self, Error> {
        let set = |name| env::var_os(name).filter(|value| !value.is_empty());
        let limit = match set(LIMIT_VARIABLE).map(|value| value.to_string_lossy().into_owned()) {
            Some(value) => parse_size(&value).ok_or(Error::BadSize {
                name: LIMIT_VARIABLE,
                value,
            })?,
            None => DEFAULT_LIMIT,
        };
        if let Some(folder) = set(FOLDER_VARIABLE) {
            return Self::at(folder.as_ref(), limit);
        }
        let users = etcetera::choose_base_strategy().ok();
        users
            .and_then(|folders| Self::at(&folders.cache_dir().join("testsift"), limit).ok())
            .map_or_else(|| Self::at(&private_temporary_folder()?, limit), Ok)
    }

    /// A cache in `folder`, which is created if need be, of at most `limit` bytes.
    pub fn at(folder: &Path, limit: u64) -> Result<Self, Error> {
        // The folder may be the user's own, so only what is below it is tagged, and ever removed.
        for part in ["projects", "tools"] {
            let tag = folder.join(part).join("CACHEDIR.TAG");
            // Another run may be making the cache just now, but it makes the tag first.
            let has_content =
                fs::read_dir(folder.join(part)).is_ok_and(|mut it| it.next().is_some());
            if has_content && !tag.exists() {
                let cause = std::io::Error::other(
                    "it is not testsift's, so the cache needs another folder",
                );
                return Err(Error::io(folder.join(part))(cause));
            }
            write_if_changed(&tag, TAG).map_err(Error::io(folder))?;
        }
        let folder = canonical(folder).map_err(Error::io(folder))?;
        Ok(Self { folder, limit })
    }

    /// Where it is.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The most bytes that it keeps.
    pub fn limit(&self) -> u64 {
        self.limit
    }

    /// A folder for a tool that serves every project, such as a compiled agent. Several runs may
    /// use it at once, so what goes into it must be renamed into place.
    pub fn tool(&self, name: &str) -> Result<PathBuf, Error> {
        let folder = self.folder.join("tools").join(name);
        fs::create_dir_all(&folder).map_err(Error::io(&folder))?;
        Ok(folder)
    }

    /// Where it keeps the project of this canonical path. Without the [`lock`](Self::lock), that
    /// folder may only be read.
    pub fn folder_of(&self, absolute: &Path) -> PathBuf {
        let path = absolute.as_os_str().as_encoded_bytes();
        // Build tools choke on odd characters and long paths, so the name has neither.
        let name = absolute.file_name().unwrap_or_default().to_string_lossy();
        let name = name.chars().filter(char::is_ascii_alphanumeric).take(16);
        let name = format!("{}-{:08x}", String::from_iter(name), crc32fast::hash(path));
        self.folder.join("projects").join(name)
    }

    /// The folder of the project in `root`, held against other runs.
    pub fn lock(&self, root: &Path) -> Result<ProjectCache, Error> {
        let absolute = canonical(root).map_err(Error::io(root))?;
        let path = absolute.as_os_str().as_encoded_bytes();
        let folder = self.folder_of(&absolute);
        let lock = try_lock(&folder)?.ok_or_else(|| Error::Busy {
            root: root.to_owned(),
        })?;
        let owner = folder.join(OWNER);
        if fs::read(&owner).is_ok_and(|earlier| earlier != path) {
            fs::remove_dir_all(&folder).map_err(Error::io(&folder))?;
        }
        (fs::create_dir_all(&folder).and_then(|()| fs::write(&owner, path)))
            .map_err(Error::io(&folder))?;
        Ok(ProjectCache {
            cache: self.clone(),
            folder,
            _lock: lock,
        })
    }

    /// What it holds, the most recently used first.
    pub fn entries(&self) -> Vec<CacheEntry> {
        self.list(size_of)
    }

    /// Removes what it holds for one project, or for all, and returns that. A project whose tests
    /// are running is left alone.
    pub fn clean(&self, project: Option<&Path>) -> Result<Vec<CacheEntry>, Error> {
        let project = project.map(|root| canonical(root).map_err(Error::io(root)));
        let project = project.transpose()?;
        let (mut removed, mut is_in_use) = (Vec::new(), false);
        for entry in self.entries() {
            if project.as_ref().is_none_or(|root| *root == entry.project) {
                match remove(&entry.folder)? {
                    true => removed.push(entry),
                    false => is_in_use = true,
                }
            }
        }
        if project.is_none() && !is_in_use {
            let tools = self.folder.join("tools");
            fs::remove_dir_all(&tools).map_err(Error::io(&tools))?;
        }
        Ok(removed)
    }

    fn list(&self, size_of: impl Fn(&Path) -> u64) -> Vec<CacheEntry> {
        let describe = |folder: PathBuf| {
            let owner = folder.join(OWNER);
            Some(CacheEntry {
                project: String::from_utf8_lossy(&fs::read(&owner).ok()?)
                    .into_owned()
                    .into(),
                used: owner.metadata().and_then(|file| file.modified()).ok()?,
                bytes: size_of(&folder),
                folder,
            })
        };
        let folders = fs::read_dir(self.folder.join("projects"));
        let folders = folders.into_iter().flatten().flatten();
        let mut entries = Vec::from_iter(folders.filter_map(|entry| describe(entry.path())));
        entries.sort_by_key(|entry| std::cmp::Reverse(entry.used));
        entries
    }

    /// Removes the projects that no longer exist, and the oldest of those past the limit.
    fn trim(&self) {
        let mut total = 0;
        for entry in self.list(recorded_size_of) {
            let is_unwanted = total + entry.bytes > self.limit || !entry.project.exists();
            // What cannot be removed now is tried again after the next run.
            if !(is_unwanted && remove(&entry.folder).unwrap_or(false)) {
                total += entry.bytes;
            }
        }
    }
}

/// A project's folder in the [`Cache`], held against other runs while this lives.
#[derive(Debug)]
pub struct ProjectCache {
    cache: Cache,
    folder: PathBuf,
    _lock: Lock,
}

impl ProjectCache {
    /// A subfolder, which is created if need be and kept from one run to the next.
    pub fn folder(&self, name: &str) -> Result<PathBuf, Error> {
        let folder = self.folder.join(name);
        fs::create_dir_all(&folder).map_err(Error::io(&folder))?;
        Ok(folder)
    }

    /// The cache that it is part of.
    pub fn cache(&self) -> &Cache {
        &self.cache
    }
}

impl Drop for ProjectCache {
    fn drop(&mut self) {
        let record = self.folder.join(SIZE);
        let measured = record.metadata().and_then(|file| file.modified()).ok();
        let age = measured.and_then(|time| time.elapsed().ok());
        if age.is_none_or(|age| age > SIZE_HOLDS_FOR) {
            // Without the record, the next run measures again.
            let _ = fs::write(record, size_of(&self.folder).to_string());
        }
        self.cache.trim();
    }
}

/// The lock lies beside the folder, so that it outlives the folder's removal.
fn try_lock(folder: &Path) -> Result<Option<Lock>, Error> {
    Lock::try_exclusive(&folder.with_extension("lock")).map_err(Error::io(folder))
}

/// `false` if the folder is in use.
fn remove(folder: &Path) -> Result<bool, Error> {
    let Some(_lock) = try_lock(folder)? else {
        return Ok(false);
    };
    fs::remove_dir_all(folder).map_err(Error::io(folder))?;
    Ok(true)
}

fn size_of(folder: &Path) -> u64 {
    let files = WalkDir::new(folder).into_iter().flatten();
    files
        .filter_map(|entry| entry.metadata().ok())
        .filter(|file| file.is_file())
        .map(|file| file.len())
        .sum()
}

fn recorded_size_of(folder: &Path) -> u64 {
    let record = fs::read_to_string(folder.join(SIZE)).ok();
    record.and_then(|text| text.parse().ok()).unwrap_or(0)
}

/// For a user without a home folder, as in many containers.
#[cfg(unix)]
fn private_temporary_folder() -> Result<PathBuf, Error> {
    use std::os::unix::fs::{DirBuilderExt, MetadataExt};

    let user = rustix::process::geteuid().as_raw();
    let folder = env::temp_dir().join(format!("testsift-{user}"));
    let made = fs::DirBuilder::new().mode(0o700).create(&folder);
    // Code is run from it, so one that somebody else has prepared will not do.
    let is_ours = (folder.symlink_metadata()).is_ok_and(|it| it.is_dir() && it.uid() == user);
    match made {
        Err(cause) if !is_ours => Err(Error::io(folder)(cause)),
        _ => Ok(folder),
    }
}

#[cfg(not(unix))]
fn private_temporary_folder() -> Result<PathBuf, Error> {
    Ok(env::temp_dir().join("testsift"))
}

fn parse_size(text: &str) -> Option<u64> {
    let text = text.trim().to_ascii_lowercase();
    let text = text.trim_end_matches('b').trim_end_matches('i');
    let number = text.trim_end_matches(['k', 'm', 'g', 't']);
    let power = ["", "k", "m", "g", "t"]
        .iter()
        .position(|unit| *unit == &text[number.len()..])?;
    let bytes = number.trim().parse::<f64>().ok()? * 1024_f64.powi(power as i32);
    (bytes >= 0.0).then_some(bytes as u64)
}

#[cfg(test)]
mod tests {
    use tempfile::TempDir;

    use super::*;

    fn fill(cache: &Cache, project: &TempDir, bytes: usize) {
        let held = cache.lock(project.path()).unwrap();
        fs::write(held.folder("build").unwrap().join("x"), vec![0; bytes]).unwrap();
        // File times are coarse.
        std::thread::sleep(Duration::from_millis(20));
    }

    fn projects(cache: &Cache) -> Vec<PathBuf> {
        Vec::from_iter(cache.entries().into_iter().map(|entry| entry.project))
    }

    #[test]
    fn the_oldest_and_the_vanished_projects_make_room() {
        let [folder, first, second, third] = [(); 4].map(|()| TempDir::new().unwrap());
        let path = |project: &TempDir| canonical(project.path()).unwrap();
        let cache = Cache::at(folder.path(), 25_000).unwrap();
        for project in [&first, &second, &third] {
            fill(&cache, project, 10_000);
        }
        assert_eq!(projects(&cache), [path(&third), path(&second)]);
        drop(third);
        fill(&cache, &second, 10_000);
        assert_eq!(projects(&cache), [path(&second)]);
    }

    #[test]
    fn a_project_in_use_is_neither_shared_nor_cleaned() {
        let [folder, project] = [(); 2].map(|()| TempDir::new().unwrap());
        fs::write(folder.path().join("mine"), "").unwrap();
        let cache = Cache::at(folder.path(), u64::MAX).unwrap();
        let held = cache.lock(project.path()).unwrap();
        assert!(matches!(
            cache.lock(project.path()),
            Err(Error::Busy { .. })
        ));
        assert!(cache.clean(None).unwrap().is_empty());
        drop(held);
        assert_eq!(cache.clean(None).unwrap().len(), 1);
        assert!(folder.path().join("mine").exists());
    }

    #[test]
    fn a_folder_with_the_users_own_tools_is_refused() {
        let folder = TempDir::new().unwrap();
        fs::create_dir_all(folder.path().join("tools/mine")).unwrap();
        assert!(Cache::at(folder.path(), u64::MAX).is_err());
    }

    #[test]
    fn sizes_are_read_as_people_write_them() {
        for text in ["1.5G", "1536 MiB", "1.5gb", "1610612736"] {
            assert_eq!(parse_size(text), Some(3 << 29), "{text}");
        }
        for text in ["", "many", "-1G", "1GG"] {
            assert_eq!(parse_size(text), None, "{text}");
        }
    }
}
