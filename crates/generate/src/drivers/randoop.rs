//! Randoop (Pacheco et al., ICSE 2007), which builds call sequences at random over all classes.

use std::fs;
use std::path::PathBuf;

use super::generator::{Generator, Request, Suite};
use super::session::Session;
use crate::error::GeneratorError;
use crate::java::JavaSetup;

/// Which spelling of the options a Randoop jar understands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum RandoopDialect {
    /// Randoop 4.
    #[default]
    Upstream,
    /// Randoop 3.0, and its fork DigDog.
    Fork,
}

/// Drives a `randoop-all` jar. Its tests need JUnit 4 on the class path.
#[derive(Clone, Debug)]
#[must_use]
pub struct Randoop {
    java: JavaSetup,
    jar: PathBuf,
    dialect: RandoopDialect,
    classes: Vec<String>,
    arguments: Vec<String>,
}

impl Randoop {
    /// A driver with no targets yet.
    pub fn new(java: JavaSetup, jar: impl Into<PathBuf>, dialect: RandoopDialect) -> Self {
        Self {
            java,
            jar: jar.into(),
            dialect,
            classes: Vec::new(),
            arguments: Vec::new(),
        }
    }

    /// Aims at a class, by its binary name.
    pub fn class(mut self, class: impl Into<String>) -> Self {
        self.classes.push(class.into());
        self
    }

    /// Adds options such as `--input-selection=ORIENTEERING`. They override the driver's own.
    pub fn arguments(mut self, arguments: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.arguments.extend(arguments.into_iter().map(Into::into));
        self
    }
}

impl Generator for Randoop {
    fn generate(&self, request: &Request) -> Result<Suite, GeneratorError> {
        if self.classes.is_empty() {
            return Err(GeneratorError::NoTargets("Randoop"));
        }
        self.jar.metadata().map_err(GeneratorError::io(&self.jar))?;
        let mut session = Session::start("Randoop", request)?;
        let class_list = session.scratch().join("classes.txt");
        fs::write(&class_list, self.classes.join("\n")).map_err(GeneratorError::io(&class_list))?;
        let seconds = session.seconds(1, 1);
        let (time_option, flaky_option) = match self.dialect {
            RandoopDialect::Upstream => ("--time-limit", "--flaky-test-behavior=DISCARD"),
            RandoopDialect::Fork => ("--timelimit", "--ignore-flaky-tests=true"),
        };
        let command = (self.java.command("java").args(["-ea", "-classpath"]))
            .arg(self.java.joined_classpath(&[&self.jar])?)
            .args(["randoop.main.Main", "gentests", "--classlist=classes.txt"])
            .args([
                "--literals-level=CLASS",
                "--literals-file=CLASSES",
                flaky_option,
            ])
            .args([
                "--junit-reflection-allowed=false",
                "--junit-package-name=gentests",
            ])
            .arg(format!("{time_option}={seconds}"))
            // Randoop's seed is a Java int.
            .arg(format!("--randomseed={}", request.seed % (1 << 31)))
            .arg(format!("--junit-output-dir={}", session.output().display()))
            .args(&self.arguments);
        session.run("all classes", command, seconds, version)?;
        session.finish()
    }
}

fn version(line: &str) -> Option<String> {
    let number = line.strip_prefix("Randoop for Java version ")?;
    Some(format!(
        "Randoop {}",
        number.trim_matches(['.', '"', ' ', '\r'])
    ))
}
