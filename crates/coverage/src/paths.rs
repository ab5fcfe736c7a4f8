//! The paths that reports name, and where they are in a project on this machine.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use crate::Error;

/// Where build tools keep sources, for reports that name a file by its package alone.
const SOURCE_FOLDERS: [&str; 10] = [
    "src/main/java",
    "src/main/kotlin",
    "src/test/java",
    "src/test/kotlin",
    "src/java",
    "src/test",
    "source",
    "src",
    "tests",
    "test",
];
/// How many of a report's files are looked for to find where its project started.
const SAMPLE: usize = 200;
/// How many folders deep a project may have been on the machine that wrote the report.
const DEEPEST_ROOT: usize = 32;

/// The visible entries of a folder, in natural order.
pub(crate) fn entries(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let entries =
        fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut entries: Vec<PathBuf> = entries.map_err(|cause| Error::new(folder, cause))?;
    entries.retain(|path| {
        let name = path.file_name().unwrap_or_default().as_encoded_bytes();
        // Meson names the object of `../lib.c`, and so gcov its report, `.._lib.c`.
        !name.starts_with(b".") || name.starts_with(b"..")
    });
    entries.sort_by(|one, other| {
        natord::compare(&one.to_string_lossy(), &other.to_string_lossy())
            .then_with(|| one.cmp(other))
    });
    Ok(entries)
}

/// Uses `/`, and resolves `.` and `..` as far as the text allows.
pub(crate) fn normalize(path: &str) -> String {
    let path = path.trim();
    let path = path.strip_prefix(r"\\?\").unwrap_or(path);
    let mut parts: Vec<&str> = Vec::new();
    for part in path.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    let root = if path.starts_with(['/', '\\']) {
        "/"
    } else {
        ""
    };
    format!("{root}{}", parts.join("/"))
}

/// `path` as seen from `folder`, by the rules of whichever system wrote them.
pub(crate) fn join(folder: &str, path: &str) -> String {
    if folder.is_empty() || is_absolute(path) {
        path.to_owned()
    } else {
        format!("{folder}/{path}")
    }
}

fn is_absolute(path: &str) -> bool {
    path.starts_with(['/', '\\']) || path.as_bytes().get(1) == Some(&b':')
}

/// Turns a report's paths into paths from the project's root. Those that fit nowhere stay as they are.
#[derive(Default)]
pub(crate) struct PathMap {
    root: Option<PathBuf>,
    /// What the report puts before a path from the root: a folder, or a Go module's name.
    prefixes: Vec<String>,
    /// Folders under the root that the report leaves out, each with the module that it is in.
    source_folders: Vec<(String, String)>,
}

impl PathMap {
    /// `files` are normalized; `declared` are the source folders that the report names.
    pub(crate) fn new(root: Option<&Path>, files: &[&str], declared: &[String]) -> Self {
        let Some(root) = root else {
            return Self::default();
        };
        let spellings = [std::path::absolute(root), root.canonicalize()]
            .into_iter()
            .flatten();
        let mut map = Self {
            root: Some(root.to_owned()),
            prefixes: spellings
                .map(|root| normalize(&root.to_string_lossy()) + "/")
                .collect(),
            source_folders: Vec::new(),
        };
        map.prefixes.extend(go_module(root));
        if !files
            .iter()
            .any(|file| map.strip(file).is_some() || map.holds(file))
        {
            map.prefixes.extend(map.likeliest_prefix(files));
        }
        if files
            .iter()
            .any(|file| !is_absolute(file) && map.strip(file).is_none() && !map.holds(file))
        {
            map.source_folders = source_folders(root, declared);
        }
        map
    }

    pub(crate) fn apply(&self, file: &str) -> String {
        if let Some(inside) = self.strip(file) {
            return inside.to_owned();
        }
        if self.source_folders.is_empty() || is_absolute(file) || self.holds(file) {
            return file.to_owned();
        }
        let mut candidates = self.source_folders.iter().map(|(module, folder)| {
            // JaCoCo's groups put the module before the package.
            format!(
                "{module}{folder}/{}",
                file.strip_prefix(module.as_str()).unwrap_or(file)
            )
        });
        candidates
            .find(|candidate| self.holds(candidate))
            .unwrap_or_else(|| file.to_owned())
    }

    fn strip<'f>(&self, file: &'f str) -> Option<&'f str> {
        self.prefixes
            .iter()
            .find_map(|prefix| file.strip_prefix(prefix))
    }

    fn holds(&self, file: &str) -> bool {
        is_inside(file)
            && self
                .root
                .as_ref()
                .is_some_and(|root| root.join(file).is_file())
    }

    /// The folder whose removal finds the most files here.
    ///
    /// One prefix serves the whole report, so a dependency's `src/lib.rs` is not taken for ours.
    fn likeliest_prefix(&self, files: &[&str]) -> Option<String> {
        let mut votes: BTreeMap<&str, usize> = BTreeMap::new();
        let absolute: Vec<&str> = files
            .iter()
            .copied()
            .filter(|file| is_absolute(file))
            .collect();
        for file in absolute
            .iter()
            .step_by(absolute.len().div_ceil(SAMPLE).max(1))
        {
            for (slash, _) in file.match_indices('/').take(DEEPEST_ROOT) {
                let (prefix, rest) = file.split_at(slash + 1);
                if self.holds(rest) {
                    *votes.entry(prefix).or_default() += 1;
                }
            }
        }
        let winner = votes
            .into_iter()
            .max_by_key(|&(prefix, votes)| (votes, std::cmp::Reverse(prefix.len())));
        winner.map(|(prefix, _)| prefix.to_owned())
    }
}

fn is_inside(path: &str) -> bool {
    !is_absolute(path) && !path.split('/').any(|part| part == "..")
}

fn go_module(root: &Path) -> Option<String> {
    let manifest = fs::read_to_string(root.join("go.mod")).ok()?;
    let module = manifest
        .lines()
        .find_map(|line| line.trim().strip_prefix("module"))?;
    Some(format!(
        "{}/",
        module.split_whitespace().next()?.trim_matches('"')
    ))
}

/// The declared folders, or their tails, and the usual ones of the project and of its modules.
fn source_folders(root: &Path, declared: &[String]) -> Vec<(String, String)> {
    let mut folders = Vec::new();
    for folder in declared.iter().take(SAMPLE).map(|folder| normalize(folder)) {
        let tails = folder
            .match_indices('/')
            .take(DEEPEST_ROOT)
            .map(|(slash, _)| &folder[slash + 1..]);
        folders.extend(
            [folder.as_str()]
                .into_iter()
                .chain(tails)
                .map(|tail| (String::new(), tail.to_owned())),
        );
    }
    let is_module = |folder: &Path| {
        ["pom.xml", "build.gradle", "build.gradle.kts"]
            .iter()
            .any(|file| folder.join(file).is_file())
    };
    let entries = fs::read_dir(root).into_iter().flatten().flatten();
    let modules = entries.filter(|entry| is_module(&entry.path()));
    let mut modules: Vec<String> = modules
        .map(|entry| format!("{}/", entry.file_name().display()))
        .collect();
    modules.push(String::new());
    modules.sort();
    for module in modules {
        folders.extend(SOURCE_FOLDERS.map(|folder| (module.clone(), folder.to_owned())));
    }
    folders.retain(|(module, folder)| {
        !folder.is_empty() && is_inside(folder) && root.join(module).join(folder).is_dir()
    });
    folders
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_made_from_a_parent_folder_is_not_hidden() {
        let folder = tempfile::tempdir().unwrap();
        for name in [".._lib.c.gcov.json", "._lib.c.gcov.json", ".DS_Store"] {
            fs::write(folder.path().join(name), "").unwrap();
        }
        let listed = entries(folder.path()).unwrap();
        assert_eq!(listed, [folder.path().join(".._lib.c.gcov.json")]);
    }
}
