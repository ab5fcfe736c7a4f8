use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use testsift_process::Command;

use super::error::{JvmError, succeed};
use super::{JavaModule, JavaProject, Jdk};

const BUILD_PROPERTIES: &str = "defects4j.build.properties";

/// A folder made by `defects4j checkout`.
#[derive(Clone, Debug)]
pub struct Defects4j {
    root: PathBuf,
    properties: HashMap<String, String>,
}

impl Defects4j {
    /// The checkout in `root`, or `None` if it has no `defects4j.build.properties`.
    pub fn read(root: &Path) -> Result<Option<Self>, JvmError> {
        let Some(build) = read_if_present(&root.join(BUILD_PROPERTIES))? else {
            return Ok(None);
        };
        let config = read_if_present(&root.join(".defects4j.config"))?.unwrap_or_default();
        let properties = [build, config]
            .iter()
            .flat_map(|text| text.trim_start_matches('\u{feff}').lines())
            .filter(|line| !line.trim_start().starts_with('#'))
            .filter_map(|line| line.split_once('='))
            .map(|(key, value)| (key.trim().to_owned(), value.trim().to_owned()))
            .collect();
        let root = std::path::absolute(root).map_err(JvmError::file(root))?;
        Ok(Some(Self { root, properties }))
    }

    /// A value of `defects4j.build.properties` (`d4j.dir.src.tests`) or `.defects4j.config` (`pid`, `vid`).
    pub fn property(&self, key: &str) -> Option<&str> {
        self.properties.get(key).map(String::as_str)
    }

    /// A value that is a list, such as `d4j.classes.modified` or `d4j.tests.trigger`.
    pub fn list(&self, key: &str) -> Vec<&str> {
        let items = self.property(key).unwrap_or_default().split(',');
        items
            .map(str::trim)
            .filter(|item| !item.is_empty())
            .collect()
    }

    /// The `defects4j` on the `PATH`, in the checkout and on this JDK, waiting for its arguments.
    pub fn command(&self, jdk: &Jdk) -> Command {
        jdk.select_for(Command::new("defects4j").current_dir(&self.root))
    }

    /// What `defects4j export` gives for a property, such as `cp.test` or `tests.all`.
    pub fn export(&self, property: &str, jdk: &Jdk) -> Result<String, JvmError> {
        let command = self.command(jdk).args(["export", "-p", property]);
        let finished = succeed(&command, &format!("get {property} from Defects4J"))?;
        Ok(finished.stdout_text().trim().to_owned())
    }

    pub(super) fn build(&self, jdk: &Jdk) -> Result<JavaProject, JvmError> {
        let task = format!("compile {}", self.root.display());
        succeed(&self.command(jdk).arg("compile"), &task)?;
        let paths = |property: &str| -> Result<Vec<PathBuf>, JvmError> {
            let value = match self.property(&format!("d4j.{property}")) {
                Some(value) => value.to_owned(),
                None => self.export(property, jdk)?,
            };
            let paths = env::split_paths(&value).map(|path| self.root.join(path));
            Ok(paths.collect())
        };
        let mut module = JavaModule {
            folder: self.root.clone(),
            sources: paths("dir.src.classes")?,
            test_sources: paths("dir.src.tests")?,
            classes: paths("dir.bin.classes")?,
            test_classes: paths("dir.bin.tests")?,
            test_classpath: paths("cp.test")?,
        };
        for folder in module.classes.iter().chain(&module.test_classes) {
            if !module.test_classpath.contains(folder) {
                module.test_classpath.push(folder.clone());
            }
        }
        Ok(JavaProject {
            root: self.root.clone(),
            modules: vec![module],
            environment: vec![("TZ".to_owned(), "America/Los_Angeles".to_owned())],
        })
    }
}

fn read_if_present(path: &Path) -> Result<Option<String>, JvmError> {
    match fs::read(path) {
        Ok(bytes) => Ok(Some(String::from_utf8_lossy(&bytes).into_owned())),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(error) => Err(JvmError::file(path)(error)),
    }
}
