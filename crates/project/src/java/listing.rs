//! Lists of files: in a folder, or on a class path.

use std::path::{Path, PathBuf};
use std::{env, fs};

use walkdir::WalkDir;

use super::error::JvmError;

/// The files of a folder that have this extension, sorted.
pub fn files_in(folder: &Path, extension: &str) -> Result<Vec<PathBuf>, JvmError> {
    let entries = fs::read_dir(folder).map_err(JvmError::file(folder))?;
    let mut files: Vec<_> = entries
        .flatten()
        .map(|entry| entry.path())
        .filter(|path| path.extension().is_some_and(|found| found == extension))
        .collect();
    files.sort();
    Ok(files)
}

/// The same, in all folders below, hidden ones aside.
pub fn files_under(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let has_extension = |path: &PathBuf| path.extension().is_some_and(|found| found == extension);
    visible_files(folder).filter(has_extension).collect()
}

/// All files below a folder, sorted, hidden ones aside.
pub fn visible_files(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let walk = WalkDir::new(folder).sort_by_file_name().into_iter();
    walk.filter_entry(|entry| {
        entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
    })
    .flatten()
    .filter(|entry| !entry.file_type().is_dir())
    .map(walkdir::DirEntry::into_path)
}

/// The jars of a file that holds a class path, if they are all still there.
pub fn listed_jars(list: &Path) -> Result<Vec<PathBuf>, JvmError> {
    let text = fs::read_to_string(list).map_err(JvmError::file(list))?;
    let existing = |jar: PathBuf| {
        fs::metadata(&jar)
            .map_err(JvmError::file(&jar))
            .map(|_| jar)
    };
    env::split_paths(&text).map(existing).collect()
}
