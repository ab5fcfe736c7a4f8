//! Our own Java code: carried as source, compiled once with the user's JDK.

use std::fs;
use std::path::{Path, PathBuf};

use super::{Jdk, JvmError};

/// Files that are compiled together, each as its path and its text.
pub(super) struct Sources {
    name: &'static str,
    files: &'static [(&'static str, &'static str)],
}

macro_rules! sources {
    ($name:literal: $($path:literal),+ $(,)?) => {
        Sources {
            name: $name,
            files: &[$(($path, include_str!(concat!("../../java/", $name, "/", $path)))),+],
        }
    };
}

pub(super) const EXTENSION: Sources = sources!("maven":
    "META-INF/sisu/javax.inject.Named",
    "testsift/maven/BuildListener.java",
    "testsift/maven/Goal.java",
    "testsift/maven/Surefire.java",
);

/// The folder of the compiled sources. `classpath` is called only when they must be compiled.
pub(super) fn compiled(
    sources: &Sources,
    jdk: &Jdk,
    work: &Path,
    classpath: impl FnOnce() -> Result<Vec<PathBuf>, JvmError>,
) -> Result<PathBuf, JvmError> {
    let texts = sources.files.iter().map(|(_, text)| *text);
    let folder = work.join(format!("{}-{}", sources.name, digest(texts)));
    if folder.is_dir() {
        return Ok(folder);
    }
    let draft = tempfile::tempdir_in(work).map_err(JvmError::file(work))?;
    let mut java_files = Vec::new();
    for (name, text) in sources.files {
        let path = draft.path().join(name);
        fs::create_dir_all(path.parent().unwrap_or(work))
            .and_then(|()| fs::write(&path, text))
            .map_err(JvmError::file(&path))?;
        java_files.extend(name.ends_with(".java").then_some(path));
    }
    // The tests may run on an older Java than the build does.
    let release: &[&str] = match jdk.version() {
        ..=8 => &[],
        _ => &["--release", "8"],
    };
    jdk.compile_with(release, &java_files, &classpath()?, draft.path())?;
    match fs::rename(draft.path(), &folder) {
        Err(source) if !folder.is_dir() => Err(JvmError::file(&folder)(source)),
        _ => Ok(folder),
    }
}

/// `.testsift/java` in a project.
pub(super) fn work_folder(root: &Path) -> Result<PathBuf, JvmError> {
    let ours = root.join(".testsift");
    let folder = ours.join("java");
    fs::create_dir_all(&folder)
        .and_then(|()| fs::write(ours.join(".gitignore"), "*\n"))
        .and_then(|()| std::path::absolute(&folder))
        .map_err(JvmError::file(&folder))
}

/// The files of a folder that have this extension, sorted.
pub(super) fn files_in(folder: &Path, extension: &str) -> Result<Vec<PathBuf>, JvmError> {
    let entries = fs::read_dir(folder).map_err(JvmError::file(folder))?;
    let mut files: Vec<_> = entries
        .flatten()
        .map(|entry| entry.path())
        .filter(|path| path.extension().is_some_and(|found| found == extension))
        .collect();
    files.sort();
    Ok(files)
}

/// A short name for some texts, which changes when they do.
pub(super) fn digest<'a>(texts: impl IntoIterator<Item = &'a str>) -> String {
    let mut hasher = crc32fast::Hasher::new();
    texts
        .into_iter()
        .for_each(|text| hasher.update(text.as_bytes()));
    format!("{:08x}", hasher.finalize())
}
