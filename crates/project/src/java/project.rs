use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::defects4j::Defects4j;
use super::error::JvmError;
use super::jdk::Jdk;
use super::module::JavaModule;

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

impl JavaProject {
    /// Compiles the Defects4J checkout or Maven project in `root`, tests included, and describes it.
    /// The build runs on `jdk` and writes into `root`, so to spare the user's tree, pass a copy.
    pub fn build(root: &Path, jdk: &Jdk) -> Result<Self, JvmError> {
        let root = std::path::absolute(root).map_err(JvmError::file(root))?;
        let (modules, environment) = match Defects4j::read(&root)? {
            Some(checkout) => (
                checkout.build(jdk)?,
                vec![("TZ".to_owned(), "America/Los_Angeles".to_owned())],
            ),
            None => (JavaModule::build_with_maven(&root, jdk)?, Vec::new()),
        };
        Ok(Self {
            root,
            modules,
            environment,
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

    /// Some folders of all modules, without repeats or missing entries.
    pub fn gather(&self, paths: impl Fn(&JavaModule) -> &Vec<PathBuf>) -> Vec<PathBuf> {
        let mut seen = HashSet::new();
        let all = self.modules.iter().flat_map(paths);
        all.filter(|path| path.exists() && seen.insert(*path))
            .cloned()
            .collect()
    }
}
