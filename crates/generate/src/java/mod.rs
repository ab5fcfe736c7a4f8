//! What the Java generators share: a JDK with a class path, and compiling their tests.

mod compile;
mod source;

use std::env;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};

use testsift_process::Command;

pub use compile::{CompiledSuite, JavaTest, compile_suite};

use crate::GeneratorError;

/// A JDK, and the compiled subject with its dependencies.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct JavaSetup {
    /// The JDK's home, which holds `bin/java` and `bin/javac`.
    pub home: PathBuf,
    /// Folders of classes, and jars.
    pub classpath: Vec<PathBuf>,
}

impl JavaSetup {
    /// The JDK in `home`, with this class path.
    pub fn new(
        home: impl Into<PathBuf>,
        classpath: impl IntoIterator<Item = impl Into<PathBuf>>,
    ) -> Self {
        Self {
            home: home.into(),
            classpath: classpath.into_iter().map(Into::into).collect(),
        }
    }

    /// One of the JDK's programs. EvoSuite and Randoop start JVMs of their own, which they find
    /// through `JAVA_HOME` and the `PATH`.
    pub fn command(&self, program: &str) -> Result<Command, GeneratorError> {
        let home = std::path::absolute(&self.home).map_err(GeneratorError::io(&self.home))?;
        let bin = home.join("bin");
        let inherited = env::var_os("PATH").unwrap_or_default();
        let path = join(
            [bin.clone()]
                .into_iter()
                .chain(env::split_paths(&inherited)),
        );
        Ok(Command::new(bin.join(program))
            .env("PATH", path.map_err(GeneratorError::io(&home))?)
            .env("JAVA_HOME", home))
    }

    /// The class path followed by `more`, made absolute and joined into one argument.
    pub fn joined_classpath(&self, more: &[&Path]) -> Result<OsString, GeneratorError> {
        let entries = self
            .classpath
            .iter()
            .map(PathBuf::as_path)
            .chain(more.iter().copied());
        let mut absolute = Vec::new();
        for entry in entries {
            let checked = std::path::absolute(entry).and_then(|entry| join([entry]));
            absolute.push(checked.map_err(GeneratorError::io(entry))?);
        }
        Ok(absolute.join(if cfg!(windows) { ";" } else { ":" }.as_ref()))
    }
}

fn join(paths: impl IntoIterator<Item = PathBuf>) -> io::Result<OsString> {
    env::join_paths(paths).map_err(io::Error::other)
}
