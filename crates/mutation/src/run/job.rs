//! What one tool is given for its run.

use std::path::{Path, PathBuf};
use std::time::Instant;

use testsift_process::{Command, Finished};
use testsift_project::java::{JavaProject, Jdk};
use testsift_project::{Secrets, canonical};

use super::error::RunError;
use super::java_source::{JavaSource, files_under};
use super::options::{Event, Options};
use super::project::Project;
use crate::tool::Tool;

pub(super) struct Job<'a> {
    pub(super) tool: Tool,
    pub(super) project: &'a Project,
    /// The copy of the project.
    pub(super) built: &'a JavaProject,
    pub(super) jdk: &'a Jdk,
    pub(super) options: &'a Options,
    pub(super) secrets: &'a Secrets,
    /// The sources of the suite.
    pub(super) suite: &'a [JavaSource],
    /// An empty folder for working files.
    pub(super) work: PathBuf,
    /// An empty folder for the report.
    pub(super) output: PathBuf,
    pub(super) started: Instant,
    pub(super) observe: &'a dyn Fn(Event<'_>),
}

impl Job<'_> {
    /// Runs a command of the tool in the copy of the project, within the tool's time limit.
    pub(super) fn execute(&self, command: Command) -> Result<Finished, RunError> {
        self.execute_in(&self.built.root, command)
    }

    pub(super) fn execute_in(&self, folder: &Path, command: Command) -> Result<Finished, RunError> {
        let command = self
            .jdk
            .select_for(command)
            .current_dir(folder)
            .envs(self.built.environment.iter().cloned())
            .time_limit(
                self.options
                    .time_limit
                    .saturating_sub(self.started.elapsed()),
            );
        (self.observe)(Event::Command(&self.secrets.mask(&command.to_string())));
        let on_line = |line: &str| (self.observe)(Event::Stdout(line));
        let finished = (self.secrets).run_logged(&command, Some(&self.log()), on_line)?;
        (self.observe)(Event::Stderr(&self.secrets.mask(&finished.stderr_text())));
        if finished.success() {
            Ok(finished)
        } else {
            Err(self.failure(finished.ending.to_string()))
        }
    }

    /// Everything that the tool printed.
    pub(super) fn log(&self) -> PathBuf {
        self.work.join("output.log")
    }

    /// `problem` completes a sentence that starts with the tool's name.
    pub(super) fn failure(&self, problem: String) -> RunError {
        let output = std::fs::read(self.log()).unwrap_or_default();
        let output = String::from_utf8_lossy(&output);
        let mut lines: Vec<&str> = output
            .lines()
            .filter(|line| !line.trim_start().starts_with("at "))
            .collect();
        lines.drain(..lines.len().saturating_sub(15));
        RunError::ToolFailed {
            tool: self.tool,
            problem,
            output: lines.join("\n"),
            log: self.log(),
        }
    }

    pub(super) fn classpath(&self) -> Vec<PathBuf> {
        let defects4j = self
            .project
            .checkout
            .as_ref()
            .and(self.options.defects4j.as_ref());
        let mut classpath = defects4j
            .map(|installation| installation.libraries())
            .unwrap_or_default();
        classpath.extend(self.built.test_classpath());
        classpath
    }

    pub(super) fn test_classes(&self) -> Vec<String> {
        self.suite
            .iter()
            .filter(|source| source.is_test())
            .map(JavaSource::class)
            .collect()
    }

    /// The classes to mutate: those asked for, or else every outermost one.
    pub(super) fn classes(&self) -> Result<Vec<String>, RunError> {
        let mut classes = self.project.classes(self.options);
        if classes.is_empty() {
            classes = compiled_classes(self.built)?;
            classes.retain(|class| !class.contains(['$', '-']));
        }
        Ok(classes)
    }
}

pub(super) fn compiled_classes(built: &JavaProject) -> Result<Vec<String>, RunError> {
    let mut classes = Vec::new();
    for folder in built.classes() {
        for file in files_under(&folder)? {
            let name = file
                .strip_prefix(&folder)
                .unwrap_or(&file)
                .to_string_lossy();
            classes.extend(
                name.strip_suffix(".class")
                    .map(|name| name.replace(['/', '\\'], ".")),
            );
        }
    }
    Ok(classes)
}

/// A tool's file, which the user named or Defects4J installed, as an absolute path.
pub(super) fn existing(tool: Tool, path: Option<PathBuf>) -> Result<PathBuf, RunError> {
    match path {
        // The tools' launchers find their jars from their own path, and break on a space in it.
        Some(path) if path.is_file() => canonical(&path).map_err(RunError::io(&path)),
        path => Err(RunError::ToolMissing { tool, path }),
    }
}
