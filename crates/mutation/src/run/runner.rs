//! Compiles a project, runs each tool on it, and collects the reports.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Instant, SystemTime};

use testsift_core::Progress;
use testsift_project::java::{JavaProject, Jdk};

use super::installation::entries;
use super::java_source::{JavaSource, files_under, is_java};
use super::job::{Job, compiled_classes};
use super::swap::remove_folder;
use super::{Event, Options, Project, RunError, judy, jumble, major, pit};
use crate::{Report, Tool};

/// What became of one tool.
#[derive(Debug)]
#[non_exhaustive]
pub struct ToolRun {
    /// The tool.
    pub tool: Tool,
    /// Its report, whose [path](Report::path) is a new folder in `tools_output/<tool>`.
    pub report: Result<Report, RunError>,
}

impl Project {
    /// Fails, without running anything, if `tool` cannot be found.
    pub fn locate(&self, tool: Tool, options: &Options) -> Result<(), RunError> {
        match tool {
            Tool::Judy => judy::program(options).map(drop),
            Tool::Jumble => jumble::jar(options).map(drop),
            Tool::Major => major::locate(self, options),
            Tool::Pit => Ok(()),
            other => Err(RunError::Unsupported(format!(
                "{other} reports can be read, but not produced"
            ))),
        }
    }

    /// Compiles the project with the tests now in place, and runs each tool. One tool's failure does
    /// not stop the others.
    pub fn run(
        &self,
        options: &Options,
        progress: &dyn Progress,
        observe: &dyn Fn(Event<'_>),
    ) -> Result<Vec<ToolRun>, RunError> {
        let jdk = Jdk::find(options.java_home.as_deref())?;
        progress.begin("Compiling", None);
        let built = self.compile(&jdk)?;
        let runs = self.check(&built, options).and_then(|()| {
            let suite = JavaSource::read_all(self.tests())?;
            let mut runs = Vec::new();
            for &tool in &options.tools {
                progress.begin(&format!("Running {tool}"), None);
                let work = self.work.join(tool.name());
                let (output, started) = (work.join("report"), Instant::now());
                let job = Job {
                    tool,
                    project: self,
                    built: &built,
                    jdk: &jdk,
                    options,
                    suite: &suite,
                    work,
                    output,
                    started,
                    observe,
                };
                match self.run_tool(&job) {
                    Err(error @ RunError::Process(testsift_process::Error::Interrupted)) => {
                        return Err(error);
                    }
                    report => runs.push(ToolRun { tool, report }),
                }
            }
            Ok(runs)
        });
        // The build would take these for newer than the tests that are going to be restored.
        if self.backup().is_some() {
            for folder in built.modules.iter().flat_map(|module| &module.test_classes) {
                self.remove_compiled(folder)?;
            }
        }
        runs
    }

    fn compile(&self, jdk: &Jdk) -> Result<JavaProject, RunError> {
        let compiled_tests = match &self.checkout {
            Some(checkout) => checkout.export("dir.bin.tests", jdk)?,
            None => "target/test-classes".to_owned(),
        };
        self.remove_compiled(&self.root.join(compiled_tests))?;
        JavaProject::build(&self.root, jdk).map_err(|error| match error.into() {
            RunError::Java(error) => RunError::Build(error),
            other => other,
        })
    }

    /// Removes a folder of class files, unless it is outside the project or holds sources too.
    fn remove_compiled(&self, folder: &Path) -> Result<(), RunError> {
        let (Ok(folder), Ok(root)) = (folder.canonicalize(), self.root.canonicalize()) else {
            return Ok(());
        };
        let files = files_under(&folder)?;
        let has_classes = files.iter().any(|file| {
            file.extension()
                .is_some_and(|extension| extension == "class")
        });
        if folder.starts_with(&root)
            && folder != root
            && has_classes
            && !files.iter().any(|file| is_java(file))
        {
            remove_folder(&folder).map_err(RunError::io(&folder))?;
        }
        Ok(())
    }

    fn check(&self, built: &JavaProject, options: &Options) -> Result<(), RunError> {
        let mut compiled_from = built
            .modules
            .iter()
            .flat_map(|module| &module.test_sources)
            .peekable();
        if let Some(&first) = compiled_from.peek()
            && !compiled_from
                .any(|folder| folder.canonicalize().ok() == self.tests().canonicalize().ok())
        {
            let (first, ours) = (first.display(), self.tests().display());
            return Err(RunError::Unsupported(format!(
                "the build takes its tests from {first}, not {ours}: pass --test-dir"
            )));
        }
        let compiled = compiled_classes(built)?;
        match options
            .classes
            .iter()
            .find(|class| !compiled.contains(class))
        {
            Some(class) => Err(RunError::Unsupported(format!(
                "the project has no class {class}: give its name with its package"
            ))),
            None if compiled.is_empty() => Err(RunError::Unsupported(
                "the project has no class to mutate".to_owned(),
            )),
            None => Ok(()),
        }
    }

    fn run_tool(&self, job: &Job<'_>) -> Result<Report, RunError> {
        self.locate(job.tool, job.options)?;
        remove_folder(&job.work)
            .and_then(|()| fs::create_dir_all(&job.output))
            .map_err(RunError::io(&job.work))?;
        match job.tool {
            Tool::Judy => judy::run(job),
            Tool::Jumble => jumble::run(job),
            Tool::Major => major::run(job),
            _ => pit::run(job),
        }?;
        let report = Report::read_as(&job.output, job.tool);
        let mut report =
            report.map_err(|error| job.failure(format!("left no usable report ({error})")))?;
        report.path = fresh_dated_path(&self.root.join("tools_output").join(job.tool.name()))?;
        fs::rename(&job.output, &report.path).map_err(RunError::io(&job.output))?;
        Ok(report)
    }
}

/// The runs that were collected in a folder such as `tools_output/pit`, oldest first.
pub fn runs_in(folder: &Path) -> Vec<PathBuf> {
    let is_dated = |name: &str| {
        let shape: String = name
            .chars()
            .map(|c| if c.is_ascii_digit() { '0' } else { c })
            .collect();
        shape.starts_with("0000-00-00_00-00-00")
    };
    let mut runs = entries(folder);
    runs.retain(|run| {
        run.is_dir()
            && run
                .file_name()
                .and_then(|name| name.to_str())
                .is_some_and(is_dated)
    });
    runs
}

/// An unused path in `folder`, named after the time in UTC.
pub(super) fn fresh_dated_path(folder: &Path) -> Result<PathBuf, RunError> {
    fs::create_dir_all(folder).map_err(RunError::io(folder))?;
    let time = humantime::format_rfc3339_seconds(SystemTime::now()).to_string();
    let time = time
        .trim_end_matches('Z')
        .replace('T', "_")
        .replace(':', "-");
    let mut path = folder.join(&time);
    let mut attempt = 1;
    while path.exists() {
        attempt += 1;
        path = folder.join(format!("{time}_{attempt}"));
    }
    Ok(path)
}
