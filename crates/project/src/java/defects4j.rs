use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use testsift_process::Command;

use super::error::{JvmError, succeed};
use super::jdk::Jdk;
use super::listing::files_under;
use super::maven::Maven;
use super::module::JavaModule;

const BUILD_PROPERTIES: &str = "defects4j.build.properties";
const JUNIT: [&str; 2] = ["junit:junit:4.13.2", "org.hamcrest:hamcrest-core:1.3"];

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

    /// Whether `defects4j` is on the `PATH`.
    pub fn is_installed() -> bool {
        which::which("defects4j").is_ok()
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

    /// A checkout that was copied to a machine without Defects4J is built with Maven, or else `javac`.
    pub(super) fn build(&self, jdk: &Jdk) -> Result<Vec<JavaModule>, JvmError> {
        if Self::is_installed() {
            Ok(vec![self.build_with_defects4j(jdk)?])
        } else if self.root.join("pom.xml").is_file() {
            JavaModule::build_with_maven(&self.root, jdk)
        } else {
            Ok(vec![self.build_with_javac(jdk)?])
        }
    }

    fn build_with_defects4j(&self, jdk: &Jdk) -> Result<JavaModule, JvmError> {
        let task = format!("compile {}", self.root.display());
        succeed(&self.command(jdk).arg("compile"), &task)?;
        let mut module = JavaModule {
            classes: self.paths("dir.bin.classes", jdk)?,
            test_classes: self.paths("dir.bin.tests", jdk)?,
            test_classpath: self.paths("cp.test", jdk)?,
            ..self.uncompiled(jdk)?
        };
        for folder in module.classes.iter().chain(&module.test_classes) {
            if !module.test_classpath.contains(folder) {
                module.test_classpath.push(folder.clone());
            }
        }
        Ok(module)
    }

    fn build_with_javac(&self, jdk: &Jdk) -> Result<JavaModule, JvmError> {
        let output = self.root.join("target").join("testsift");
        if output.exists() {
            fs::remove_dir_all(&output).map_err(JvmError::file(&output))?;
        }
        let (classes, tests) = (output.join("classes"), output.join("tests"));
        let module = self.uncompiled(jdk)?;
        let mut classpath = vec![tests.clone(), classes.clone()];
        classpath.extend(Maven::new(&self.root).with_jdk(jdk).fetch(&JUNIT)?);
        classpath.extend(files_under(&self.root, "jar"));
        for (roots, folder) in [(&module.sources, &classes), (&module.test_sources, &tests)] {
            let files: Vec<_> = roots
                .iter()
                .flat_map(|root| files_under(root, "java"))
                .collect();
            jdk.compile(&files, &classpath, folder)?;
        }
        // Resources lie among the sources, or beside them.
        for root in module.sources.iter().chain(&module.test_sources) {
            classpath.extend([root.clone(), root.with_file_name("resources")]);
        }
        Ok(JavaModule {
            classes: vec![classes],
            test_classes: vec![tests],
            test_classpath: classpath,
            ..module
        })
    }

    fn uncompiled(&self, jdk: &Jdk) -> Result<JavaModule, JvmError> {
        Ok(JavaModule {
            folder: self.root.clone(),
            sources: self.paths("dir.src.classes", jdk)?,
            test_sources: self.paths("dir.src.tests", jdk)?,
            ..JavaModule::default()
        })
    }

    fn paths(&self, property: &str, jdk: &Jdk) -> Result<Vec<PathBuf>, JvmError> {
        let value = match self.property(&format!("d4j.{property}")) {
            Some(value) => value.to_owned(),
            None => self.export(property, jdk)?,
        };
        Ok(env::split_paths(&value)
            .map(|path| self.root.join(path))
            .collect())
    }
}

fn read_if_present(path: &Path) -> Result<Option<String>, JvmError> {
    match fs::read(path) {
        Ok(bytes) => Ok(Some(String::from_utf8_lossy(&bytes).into_owned())),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(error) => Err(JvmError::file(path)(error)),
    }
}
