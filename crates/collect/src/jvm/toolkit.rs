//! Our own Java code: carried as source, compiled once with the user's JDK.

use std::path::{Path, PathBuf};
use std::{fs, io};

use walkdir::WalkDir;

use super::{Jdk, JvmError};
use testsift_project::WorkFolder;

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

pub(super) const AGENT: Sources = sources!("agent":
    "testsift/agent/Dispatcher.java",
    "testsift/agent/Failure.java",
    "testsift/agent/Hook.java",
    "testsift/agent/JUnit3.java",
    "testsift/agent/JUnit4.java",
    "testsift/agent/JaCoCo.java",
    "testsift/agent/Journal.java",
    "testsift/agent/MarkedClass.java",
    "testsift/agent/Names.java",
    "testsift/agent/Platform.java",
    "testsift/agent/ProbeMap.java",
    "testsift/agent/Probes.java",
    "testsift/agent/ProjectClasses.java",
    "testsift/agent/Recorder.java",
    "testsift/agent/Reflection.java",
    "testsift/agent/RunnerPatcher.java",
    "testsift/agent/Selection.java",
    "testsift/agent/Settings.java",
    "testsift/agent/Startup.java",
    "testsift/agent/Watchdog.java",
    "testsift/boot/Agent.java",
    "testsift/boot/Hooks.java",
    "testsift/boot/Runner.java",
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
    let ours = WorkFolder::create(root).map_err(io::Error::other);
    let folder = ours.map_err(JvmError::file(root))?.join("java");
    fs::create_dir_all(&folder)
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

/// The same, in all folders below, hidden ones aside.
pub(super) fn files_under(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let has_extension = |path: &PathBuf| path.extension().is_some_and(|found| found == extension);
    visible_files(folder).filter(has_extension).collect()
}

pub(super) fn visible_files(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let walk = WalkDir::new(folder).sort_by_file_name().into_iter();
    walk.filter_entry(|entry| {
        entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
    })
    .flatten()
    .filter(|entry| !entry.file_type().is_dir())
    .map(walkdir::DirEntry::into_path)
}

/// A short name for some texts, which changes when they do.
pub(super) fn digest<'a>(texts: impl IntoIterator<Item = &'a str>) -> String {
    let mut hasher = crc32fast::Hasher::new();
    texts
        .into_iter()
        .for_each(|text| hasher.update(text.as_bytes()));
    format!("{:08x}", hasher.finalize())
}
