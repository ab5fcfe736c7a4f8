//! Finds the source files that a report names, without ever leaving the project.

use std::cell::OnceCell;
use std::ffi::OsString;
use std::io::Read;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;
use walkdir::{DirEntry, WalkDir};

pub(crate) struct Sources {
    root: Option<PathBuf>,
    by_name: OnceCell<FxHashMap<OsString, Vec<PathBuf>>>,
}

impl Sources {
    pub(crate) fn new(project: &Path) -> Sources {
        Sources { root: project.canonicalize().ok(), by_name: OnceCell::new() }
    }

    pub(crate) fn read(&self, file: &str) -> Option<String> {
        let root = self.root.as_deref()?;
        let path = root.join(file).canonicalize().ok().or_else(|| self.ending_with(root, file))?;
        if !path.starts_with(root) || !path.is_file() {
            return None;
        }
        let mut text = String::new();
        testsift_coverage::open_text(&path).ok()?.read_to_string(&mut text).ok()?;
        Some(text)
    }

    /// A Java path starts at the package root, which may be any folder of the project.
    fn ending_with(&self, root: &Path, file: &str) -> Option<PathBuf> {
        let by_name = self.by_name.get_or_init(|| {
            let mut by_name = FxHashMap::<_, Vec<_>>::default();
            let entries = WalkDir::new(root).sort_by_file_name().into_iter();
            for entry in entries.filter_entry(may_hold_sources).flatten() {
                if entry.file_type().is_file() {
                    by_name.entry(entry.file_name().to_owned()).or_default().push(entry.into_path());
                }
            }
            by_name
        });
        let namesakes = by_name.get(Path::new(file).file_name()?)?;
        namesakes.iter().find(|path| path.ends_with(file)).cloned()
    }
}

fn may_hold_sources(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    let is_build_folder = entry.depth() == 1 && name == "target";
    entry.depth() == 0 || !(name.starts_with('.') || name == "node_modules" || is_build_folder)
}
