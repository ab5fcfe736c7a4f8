//! Tells a folder of coverage from a project.

use std::path::{Path, PathBuf};

use crate::detect::{detect, detect_folder};
use crate::paths;
use crate::spec::Reader;

/// Whether `path` is coverage to read, and not a project whose tests are yet to be run.
pub fn holds_coverage(path: &Path) -> bool {
    const BUILD_FILES: [&str; 12] = [
        "Cargo.toml",
        "pyproject.toml",
        "setup.py",
        "setup.cfg",
        "pytest.ini",
        "pom.xml",
        "build.gradle",
        "build.gradle.kts",
        "build.xml",
        "go.mod",
        "package.json",
        "CMakeLists.txt",
    ];
    const SAMPLE: usize = 16;

    if !path.is_dir() || detect_folder(path).is_some() {
        return path.exists();
    }
    if BUILD_FILES.iter().any(|file| path.join(file).exists()) {
        return false;
    }
    let sample = |folder: &Path| {
        paths::entries(folder)
            .unwrap_or_default()
            .into_iter()
            .take(SAMPLE)
    };
    let is_coverage = |file: &Path| {
        detect(file)
            .is_ok_and(|format| !matches!(format.reader(), Reader::Outcomes(_) | Reader::Log(_)))
    };
    let entries: Vec<PathBuf> = sample(path).collect();
    let found = entries
        .iter()
        .filter(|entry| is_coverage(entry) || sample(entry).any(|file| is_coverage(&file)))
        .count();
    // A project with no build file may still have a report or two lying in it.
    2 * found > entries.len() || found > 2
}
