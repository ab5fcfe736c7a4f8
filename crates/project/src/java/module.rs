use std::fs;
use std::path::{Path, PathBuf};

use super::error::{JvmError, succeed};
use super::jdk::Jdk;
use super::listing::files_in;
use super::maven::Maven;
use super::toolkit::shared_folder;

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

impl JavaModule {
    /// Compiles the Maven project in `root`, tests included.
    pub(super) fn build_with_maven(root: &Path, jdk: &Jdk) -> Result<Vec<Self>, JvmError> {
        if !root.join("pom.xml").is_file() {
            return Err(JvmError::NoProject {
                root: root.to_owned(),
            });
        }
        let scratch = shared_folder()?;
        let modules = tempfile::tempdir_in(&scratch).map_err(JvmError::file(&scratch))?;
        let maven = Maven::new(root).with_jdk(jdk);
        let extensions = maven.extensions(jdk, &[])?;
        let command = maven
            .command()
            .arg(format!("-Dmaven.ext.class.path={}", extensions.display()))
            .env("TESTSIFT_MODULES", modules.path())
            .args(["--quiet", "test-compile"]);
        succeed(&command, &format!("compile {}", root.display()))?;
        Self::read_all(modules.path())
    }

    /// Writes the folders that the agent needs, in the format of [`read_all`](Self::read_all).
    #[doc(hidden)]
    pub fn write(&self, folder: &Path, test_classes: &[String]) -> Result<(), JvmError> {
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
    #[doc(hidden)]
    pub fn read_all(folder: &Path) -> Result<Vec<Self>, JvmError> {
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
