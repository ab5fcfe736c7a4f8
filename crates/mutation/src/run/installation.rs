use std::fs;
use std::path::{Path, PathBuf};

use super::error::RunError;

/// The folder into which Defects4J is installed.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Installation(PathBuf);

impl Installation {
    /// The installation whose `framework/bin/defects4j` is on the `PATH`.
    pub fn on_path() -> Option<Self> {
        let program = which::which("defects4j").ok()?.canonicalize().ok()?;
        Some(Self(program.ancestors().nth(3)?.to_owned()))
    }

    /// The classes that the fix of a bug modifies.
    pub fn modified_classes(&self, project: &str, bug: u32) -> Result<Vec<String>, RunError> {
        self.names(project, &format!("modified_classes/{bug}.src"))
    }

    /// The test classes that load one of those.
    pub(super) fn relevant_tests(&self, project: &str, bug: u32) -> Result<Vec<String>, RunError> {
        self.names(project, &format!("relevant_tests/{bug}"))
    }

    fn names(&self, project: &str, file: &str) -> Result<Vec<String>, RunError> {
        let path = self.0.join("framework/projects").join(project).join(file);
        let text = fs::read_to_string(&path).map_err(RunError::io(&path))?;
        Ok(text.split_whitespace().map(str::to_owned).collect())
    }

    /// The last, by name, of the entries of a folder of `mutation_tools` that start with `prefix`.
    pub(super) fn tool(&self, folder: &str, prefix: &str) -> Option<PathBuf> {
        let has_prefix = |path: &PathBuf| {
            path.file_name()
                .is_some_and(|name| name.to_string_lossy().starts_with(prefix))
        };
        entries(&self.0.join("mutation_tools").join(folder))
            .into_iter()
            .rfind(has_prefix)
    }

    pub(super) fn major(&self) -> PathBuf {
        self.0.join("major")
    }

    /// JUnit and its add-ons, which the tools need beside a project's own libraries.
    pub(super) fn libraries(&self) -> Vec<PathBuf> {
        jars_in(&self.0.join("mutation_tools/lib"))
    }
}

/// What is in a folder, by name; nothing if it cannot be read.
pub(super) fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path())
        .collect();
    paths.sort();
    paths
}

pub(super) fn jars_in(folder: &Path) -> Vec<PathBuf> {
    let mut paths = entries(folder);
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "jar"));
    paths
}
