//! The copy of a project in which its tests are replaced and compiled.

use std::fs;
use std::path::{Path, PathBuf};

use testsift_files::write_if_changed;
use testsift_project::java::{Defects4j, JavaProject, Jdk};
use testsift_project::{Mirror, canonical};

use super::backup::remove_folder;
use super::error::RunError;
use super::java_source::{files_under, is_java};
use super::project::Project;
use super::suite::{Content, Files};

/// The folder of a project that gets the reports.
pub(super) const REPORTS: &str = "tools_output";

pub(super) struct ProjectCopy {
    mirror: Mirror,
    /// The folder of tests, from the root.
    tests: PathBuf,
}

impl ProjectCopy {
    pub(super) fn new(project: &Project, suite: Files) -> Result<Self, RunError> {
        let tests = project.tests();
        let copy = Self {
            mirror: Mirror::sync(&project.root, &project.cache.folder("mutation-tree")?)?,
            tests: tests
                .strip_prefix(&project.root)
                .unwrap_or(tests)
                .to_owned(),
        };
        // Through a link, the user's own tests would be replaced.
        let mut folders = (copy.tests.ancestors().skip(1)).map(|above| copy.root().join(above));
        if folders.any(|folder| folder.is_symlink()) {
            return Err(RunError::UnsafeTestFolder { folder: copy.tests });
        }
        // A build would compile the backup, or check the reports for a licence.
        let tests = copy.tests();
        let backup = tests.with_file_name("dev_backup");
        for folder in [&tests, &backup, &copy.root().join(REPORTS)] {
            remove_folder(folder).map_err(RunError::io(folder))?;
        }
        fs::create_dir_all(&tests).map_err(RunError::io(&tests))?;
        for (name, content) in suite {
            let bytes = match content {
                Content::CopyOf(file) => fs::read(&file).map_err(RunError::io(&file))?,
                Content::Text(text) => text.into_bytes(),
            };
            let file = tests.join(name);
            write_if_changed(&file, &bytes).map_err(RunError::io(&file))?;
        }
        Ok(copy)
    }

    fn root(&self) -> &Path {
        self.mirror.root()
    }

    pub(super) fn tests(&self) -> PathBuf {
        self.root().join(&self.tests)
    }

    pub(super) fn build(&self, jdk: &Jdk) -> Result<JavaProject, RunError> {
        let compiled_tests = match Defects4j::read(self.root())? {
            Some(checkout) if Defects4j::is_installed() => checkout.export("dir.bin.tests", jdk)?,
            _ => "target/test-classes".to_owned(),
        };
        self.remove_compiled(&self.root().join(compiled_tests))?;
        let built = JavaProject::build(self.root(), jdk).map_err(|error| match error.into() {
            RunError::Java(error) => RunError::Build(error),
            other => other,
        })?;
        let sources = Vec::from_iter(built.modules.iter().flat_map(|module| &module.test_sources));
        let is_ours = |folder: &&PathBuf| canonical(folder).is_ok_and(|real| real == self.tests());
        match sources.first() {
            Some(first) if !sources.iter().any(is_ours) => Err(RunError::OtherTestFolder {
                built: first.strip_prefix(self.root()).unwrap_or(first).to_owned(),
                assumed: self.tests.clone(),
            }),
            _ => Ok(built),
        }
    }

    /// Removes an earlier suite's class files, unless they are outside the copy or among sources.
    fn remove_compiled(&self, folder: &Path) -> Result<(), RunError> {
        if let Ok(folder) = canonical(folder)
            && folder.starts_with(self.root())
            && !files_under(&folder)?.iter().any(|file| is_java(file))
        {
            remove_folder(&folder).map_err(RunError::io(&folder))?;
        }
        Ok(())
    }
}
