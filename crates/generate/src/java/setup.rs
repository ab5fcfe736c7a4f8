//! A JDK with a class path.

use std::env;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};

use testsift_process::Command;
use testsift_project::java::{Jdk, join_classpath};

use crate::error::GeneratorError;

/// A JDK, and the compiled subject with its dependencies.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct JavaSetup {
    /// The JDK that runs the generator and its tests.
    pub jdk: Jdk,
    /// Folders of classes, and jars.
    pub classpath: Vec<PathBuf>,
}

impl JavaSetup {
    /// The JDK, with this class path.
    pub fn new(jdk: &Jdk, classpath: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        Self {
            jdk: jdk.clone(),
            classpath: classpath.into_iter().map(Into::into).collect(),
        }
    }

    /// One of the JDK's programs. EvoSuite and Randoop start JVMs of their own, which they find
    /// through `JAVA_HOME` and the `PATH`.
    pub fn command(&self, program: &str) -> Command {
        self.jdk.select_for(self.jdk.command(program))
    }

    /// The class path followed by `more`, made absolute and joined into one argument.
    pub fn joined_classpath(&self, more: &[&Path]) -> Result<OsString, GeneratorError> {
        let absolute = |entry: &Path| {
            let absolute = std::path::absolute(entry)?;
            // An entry that holds the separator would be taken for two.
            env::join_paths([&absolute]).map_err(io::Error::other)?;
            Ok(absolute)
        };
        let entries = (self.classpath.iter().map(PathBuf::as_path)).chain(more.iter().copied());
        let entries = entries.map(|entry| absolute(entry).map_err(GeneratorError::io(entry)));
        Ok(join_classpath(&entries.collect::<Result<Vec<_>, _>>()?))
    }
}
