use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::error::{JvmError, succeed};
use super::toolkit::{files_in, work_folder};
use super::{Defects4j, Jdk, Maven};

/// A compiled Java project. All paths are absolute.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct JavaProject {
    /// The project's folder.
    pub root: PathBuf,
    /// Its modules, by folder. A Defects4J checkout has one.
    pub modules: Vec<JavaModule>,
    /// Variables that its tests expect, such as Defects4J's time zone.
    pub environment: Vec<(String, String)>,
}

/// A part of a project that is compiled on its own. A folder that is named may be missing.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct JavaModule {
    /// Where its tests run.
    pub folder: PathBuf,
    /// The roots of its sources, tests aside.
    pub sources: Vec<PathBuf>,
    /// The roots of its tests' sources.
    pub test_sources: Vec<PathBuf>,
    /// Its compiled classes, tests aside.
    pub classes: Vec<PathBuf>,
    /// Its compiled tests.
    pub test_classes: Vec<PathBuf>,
    /// All that its tests need, its own classes and tests included.
    pub test_classpath: Vec<PathBuf>,
}

impl JavaProject {
    /// Compiles the Defects4J checkout or Maven project in `root`, tests included, and describes it.
    /// The build runs on `jdk`.
    pub fn build(root: &Path, jdk: &Jdk) -> Result<Self, JvmError> {
        let root = std::path::absolute(root).map_err(JvmError::file(root))?;
        match Defects4j::read(&root)? {
            Some(checkout) => checkout.build(jdk),
            None => Self::build_with_maven(root, jdk),
        }
    }

    pub(super) fn build_with_maven(root: PathBuf, jdk: &Jdk) -> Result<Self, JvmError> {
        if !root.join("pom.xml").is_file() {
            return Err(JvmError::NoProject { root });
        }
        let work = work_folder(&root)?;
        let modules = tempfile::tempdir_in(&work).map_err(JvmError::file(&work))?;
        let maven = Maven::new(&root).with_jdk(jdk);
        let command = maven.describing(jdk, modules.path())?;
        let task = format!("compile {}", root.display());
        succeed(&command.args(["--quiet", "test-compile"]), &task)?;
        Ok(Self {
            root,
            modules: JavaModule::read_all(modules.path())?,
            environment: Vec::new(),
        })
    }

    /// The source roots of all modules that exist, tests aside.
    pub fn sources(&self) -> Vec<PathBuf> {
        self.gather(|module| &module.sources)
    }

    /// The class folders of all modules that exist, tests aside.
    pub fn classes(&self) -> Vec<PathBuf> {
        self.gather(|module| &module.classes)
    }

    /// The test class paths of all modules as one, without repeats or missing entries.
    pub fn test_classpath(&self) -> Vec<PathBuf> {
        self.gather(|module| &module.test_classpath)
    }

    pub(super) fn gather(&self, paths: impl Fn(&JavaModule) -> &Vec<PathBuf>) -> Vec<PathBuf> {
        let mut seen = HashSet::new();
        let all = self.modules.iter().flat_map(paths);
        all.filter(|path| path.exists() && seen.insert(*path))
            .cloned()
            .collect()
    }
}

impl JavaModule {
    /// Writes the folders that the agent needs, in the format of [`read_all`](Self::read_all).
    pub(super) fn write(&self, folder: &Path, test_classes: &[String]) -> Result<(), JvmError> {
        let paths = [
            ("sources", &self.sources),
            ("test-sources", &self.test_sources),
            ("classes", &self.classes),
            ("test-classes", &self.test_classes),
        ];
        let lines = paths
            .iter()
            .flat_map(|(key, paths)| {
                paths
                    .iter()
                    .map(move |path| format!("{key}\t{}\n", path.display()))
            })
            .chain(
                test_classes
                    .iter()
                    .map(|name| format!("test-class\t{name}\n")),
            )
            .chain([format!("folder\t{}\n", self.folder.display())]);
        let file = folder.join("only.module");
        fs::write(&file, lines.collect::<String>()).map_err(JvmError::file(&file))
    }

    /// Reads what a build tool wrote: a file per module, with a key, a tab and a path on each line.
    pub(super) fn read_all(folder: &Path) -> Result<Vec<Self>, JvmError> {
        let mut modules = Vec::new();
        for file in files_in(folder, "module")? {
            let text = fs::read_to_string(&file).map_err(JvmError::file(&file))?;
            let paths = |key: &str| -> Vec<PathBuf> {
                let value = |line| str::strip_prefix(line, key)?.strip_prefix('\t');
                text.lines().filter_map(value).map(PathBuf::from).collect()
            };
            modules.push(Self {
                folder: paths("folder").pop().unwrap_or_default(),
                sources: paths("sources"),
                test_sources: paths("test-sources"),
                classes: paths("classes"),
                test_classes: paths("test-classes"),
                test_classpath: paths("classpath"),
            });
        }
        modules.sort_by(|a, b| a.folder.cmp(&b.folder));
        Ok(modules)
    }
}
