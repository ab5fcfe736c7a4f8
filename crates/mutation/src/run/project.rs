use std::fs;
use std::path::{Component, Path, PathBuf};

use regex::Regex;
use testsift_files::read_text;
use testsift_project::java::{Defects4j, JvmError};
use testsift_project::{Cache, ProjectCache, WorkFolder};

use super::backup::{Backup, Restored};
use super::error::RunError;
use super::options::Options;

/// A Defects4J checkout or a Maven module, held against other runs while this lives.
#[derive(Debug)]
pub struct Project {
    pub(super) root: PathBuf,
    pub(super) checkout: Option<Defects4j>,
    pub(super) backup: Backup,
    pub(super) cache: ProjectCache,
}

impl Project {
    /// Opens the project in `root` without running anything. `tests`, relative to it, names the
    /// folder of test sources when the project's own files do not.
    pub fn open(root: &Path, tests: Option<&Path>) -> Result<Self, RunError> {
        fs::read_dir(root).map_err(RunError::io(root))?;
        let root = std::path::absolute(root).map_err(RunError::io(root))?;
        let checkout = Defects4j::read(&root)?;
        let stated = match &checkout {
            Some(checkout) => checkout
                .property("d4j.dir.src.tests")
                .unwrap_or_default()
                .into(),
            None => maven_tests(&root)?,
        };
        let tests = inside(&root, tests.unwrap_or(&stated))?;
        Ok(Self {
            backup: Backup::new(tests, root.join(WorkFolder::NAME).join("mutation")),
            cache: Cache::find()?.lock(&root)?,
            root,
            checkout,
        })
    }

    /// The folder of test sources.
    pub fn tests(&self) -> &Path {
        &self.backup.tests
    }

    /// The folder that holds the project's own tests, if they are backed up.
    pub fn backup(&self) -> Option<&Path> {
        self.backup.exists().then_some(&self.backup.folder)
    }

    /// Copies the tests to `dev_backup` beside them, unless that exists. Returns whether it did.
    pub fn back_up(&self) -> Result<bool, RunError> {
        WorkFolder::create(&self.root)?;
        self.backup.make()
    }

    /// Moves the backup into the place of the tests.
    pub fn restore(&self) -> Result<Restored, RunError> {
        if self.backup.exists() {
            WorkFolder::create(&self.root)?;
        }
        self.backup.restore()
    }

    /// The classes to mutate; none stands for all.
    pub(super) fn classes(&self, options: &Options) -> Vec<String> {
        match &self.checkout {
            Some(checkout) if options.classes.is_empty() => checkout
                .list("d4j.classes.modified")
                .into_iter()
                .map(str::to_owned)
                .collect(),
            _ => options.classes.clone(),
        }
    }

    /// The Defects4J project's name and the bug's number.
    pub(super) fn bug(&self) -> Option<(&str, u32)> {
        let checkout = self.checkout.as_ref()?;
        let number = checkout
            .property("vid")?
            .trim_end_matches(['b', 'f'])
            .parse()
            .ok()?;
        Some((checkout.property("pid")?, number))
    }
}

/// Reads the POM rather than asking Maven, so that `restore` works whatever state the build is in.
fn maven_tests(root: &Path) -> Result<PathBuf, RunError> {
    let path = root.join("pom.xml");
    if !path.is_file() {
        return Err(JvmError::NoProject {
            root: root.to_owned(),
        }
        .into());
    }
    let pom = read_text(&path).map_err(RunError::io(&path))?;
    let pattern = |text| Regex::new(text).expect("the pattern is valid");
    let pom = pattern(r"(?s)<!--.*?-->|<profiles>.*?</profiles>|<plugins>.*?</plugins>")
        .replace_all(&pom, "");
    if pom.contains("<module>") {
        let problem = format!(
            "{} has several modules: name the folder of one",
            root.display()
        );
        return Err(RunError::Unsupported(problem));
    }
    let stated = pattern(r"<testSourceDirectory>\s*(?:\$\{(?:project\.)?basedir\}/)?([^<$]*?)\s*<")
        .captures(&pom);
    Ok(stated
        .as_ref()
        .map_or("src/test/java", |stated| &stated[1])
        .into())
}

/// The folder is going to be replaced, so it must be a real one strictly inside the project.
fn inside(root: &Path, folder: &Path) -> Result<PathBuf, RunError> {
    let mut path = root.to_owned();
    let mut is_safe = true;
    for component in folder.strip_prefix(root).unwrap_or(folder).components() {
        match component {
            Component::CurDir => {}
            Component::Normal(name) => {
                path.push(name);
                is_safe &= !path.is_symlink() && name != "dev_backup" && name != WorkFolder::NAME;
            }
            _ => is_safe = false,
        }
    }
    if is_safe && path != root {
        return Ok(path);
    }
    Err(RunError::UnsafeTestFolder {
        folder: folder.to_owned(),
    })
}
