//! The part of a run that is the same for every tool: folders, limits, the log and the result.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use tempfile::TempDir;
use testsift_process::Command;
use testsift_project::Cache;
use walkdir::WalkDir;

use super::generator::{Request, Suite};
use crate::error::GeneratorError;

const BASE_OVERTIME: Duration = Duration::from_secs(300);
const OUTPUT_KEPT: usize = 64 << 10;

pub(super) struct Session<'a> {
    tool: &'static str,
    request: &'a Request,
    output: PathBuf,
    /// Generators call the subject with random arguments, which litters the working folder.
    scratch: TempDir,
    suite: Suite,
    first_failure: Option<GeneratorError>,
}

impl<'a> Session<'a> {
    pub(super) fn start(tool: &'static str, request: &'a Request) -> Result<Self, GeneratorError> {
        let output = std::path::absolute(&request.output)
            .and_then(|output| fs::create_dir_all(&output).map(|()| output))
            .map_err(GeneratorError::io(&request.output))?;
        if !test_files(&output).is_empty() {
            return Err(GeneratorError::StaleOutput(output));
        }
        Ok(Self {
            tool,
            request,
            scratch: Cache::find()?.scratch()?,
            output,
            suite: Suite::default(),
            first_failure: None,
        })
    }

    pub(super) fn output(&self) -> &Path {
        &self.output
    }

    pub(super) fn scratch(&self) -> &Path {
        self.scratch.path()
    }

    /// The budget of a target that has `weight` out of `total`.
    pub(super) fn seconds(&self, weight: usize, total: usize) -> u64 {
        let share = self.request.budget.as_secs_f64() * weight as f64 / total as f64;
        (share.ceil() as u64).max(1)
    }

    /// Runs one command, and notes a failure if it adds no tests. `version` looks for the tool's
    /// version in a line of output.
    pub(super) fn run(
        &mut self,
        target: &str,
        command: Command,
        seconds: u64,
        version: fn(&str) -> Option<String>,
    ) -> Result<(), GeneratorError> {
        let budget = Duration::from_secs(seconds);
        let overtime = self
            .request
            .overtime
            .unwrap_or(budget.saturating_add(BASE_OVERTIME));
        let command = command
            .current_dir(self.scratch())
            .time_limit(budget.saturating_add(overtime))
            .merge_output()
            .output_limit(OUTPUT_KEPT);
        let Request { secrets, log, .. } = self.request;
        let finished = secrets.run_logged(&command, log.as_deref(), |line| {
            if self.suite.version.is_none() {
                self.suite.version = version(line);
            }
        })?;
        self.suite.commands.push(command.to_string());

        let files = test_files(&self.output);
        if finished.success() && files.len() > self.suite.files.len() {
            self.suite.files = files;
            return Ok(());
        }
        // What a failed command left may be cut short, and must not pass for the next one's work.
        for partial in files.iter().filter(|file| !self.suite.files.contains(file)) {
            fs::remove_file(partial).map_err(GeneratorError::io(partial))?;
        }
        let mut failure = GeneratorError::fruitless(self.tool, command.to_string(), &finished);
        if let GeneratorError::Failed { output, .. } | GeneratorError::NoTests { output, .. } =
            &mut failure
        {
            *output = secrets.mask(output);
        }
        self.suite.failures.push(format!("{target}: {failure}"));
        self.first_failure.get_or_insert(failure);
        Ok(())
    }

    /// Moves the tests of a subfolder up into the output, each under a free name made from `stem`.
    pub(super) fn hoist(&mut self, folder: &Path, stem: &str) -> Result<(), GeneratorError> {
        for file in test_files(folder) {
            let extension = file.extension().unwrap_or_default();
            let named = |stem: &str| self.output.join(stem).with_extension(extension);
            let mut stem = stem.to_owned();
            while named(&stem).exists() {
                stem.push('_');
            }
            fs::rename(&file, named(&stem)).map_err(GeneratorError::io(&file))?;
        }
        // The folder stays if it holds anything else.
        let _ = fs::remove_dir(folder);
        self.suite.files = test_files(&self.output);
        Ok(())
    }

    pub(super) fn finish(self) -> Result<Suite, GeneratorError> {
        if self.suite.files.is_empty() {
            return Err(self
                .first_failure
                .unwrap_or(GeneratorError::NoTargets(self.tool)));
        }
        Ok(self.suite)
    }
}

fn test_files(output: &Path) -> Vec<PathBuf> {
    let walk = WalkDir::new(output)
        .min_depth(1)
        .sort_by_file_name()
        .into_iter();
    walk.filter_entry(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."))
        .flatten()
        .filter(|entry| entry.file_type().is_file())
        .map(walkdir::DirEntry::into_path)
        .filter(|path| {
            path.extension()
                .is_some_and(|end| end == "java" || end == "py")
        })
        .collect()
}
