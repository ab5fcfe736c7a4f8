//! Compiles a project, runs each tool on it, and collects the reports.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::Instant;

use testsift_core::Progress;
use testsift_process::defer_interrupts;
use testsift_project::java::{JavaProject, Jdk};
use testsift_project::{Secrets, copy_tree};

use super::backup::remove_folder;
use super::copy::{ProjectCopy, REPORTS};
use super::dated::fresh_dated_path;
use super::error::RunError;
use super::java_source::JavaSource;
use super::job::{Job, compiled_classes};
use super::options::{Event, Options};
use super::project::Project;
use super::suite::Suite;
use super::{judy, jumble, major, pit};
use crate::report::Report;
use crate::tool::Tool;

/// What became of one tool.
#[derive(Debug)]
#[non_exhaustive]
pub struct ToolRun {
    /// The tool.
    pub tool: Tool,
    /// Its report, whose [path](Report::path) is a new folder in `tools_output/<tool>`.
    pub report: Result<Report, RunError>,
    /// Whether that folder is in the cache, because the project is read-only.
    pub is_in_cache: bool,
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

    /// Compiles a copy of the project with `suite` as its tests, and runs each tool on it. One
    /// tool's failure does not stop the others.
    pub fn run(
        &self,
        suite: &Suite,
        options: &Options,
        progress: &dyn Progress,
        observe: &dyn Fn(Event<'_>),
    ) -> Result<Vec<ToolRun>, RunError> {
        // So that the copy loses the files that git ignores, also after Ctrl-C.
        let _interrupts = defer_interrupts();
        progress.begin("Compiling", None);
        let copy = ProjectCopy::new(self, self.files_of(suite, options)?)?;
        let jdk = Jdk::find(options.java_home.as_deref())?;
        let built = copy.build(&jdk)?;
        check_classes(&built, options)?;
        let (reports, is_in_cache) = self.reports_folder(options)?;
        let suite = JavaSource::read_all(&copy.tests())?;
        let secrets = Secrets::of_project(&self.root);
        let mut runs = Vec::new();
        for &tool in &options.tools {
            progress.begin(&format!("Running {tool}"), None);
            let work = self.cache.folder("mutation")?.join(tool.name());
            let job = Job {
                tool,
                project: self,
                built: &built,
                jdk: &jdk,
                options,
                secrets: &secrets,
                suite: &suite,
                output: work.join("report"),
                work,
                started: Instant::now(),
                observe,
            };
            match self.run_tool(&job, &reports) {
                Err(error @ RunError::Process(testsift_process::Error::Interrupted)) => {
                    return Err(error);
                }
                report => runs.push(ToolRun {
                    tool,
                    report,
                    is_in_cache,
                }),
            }
        }
        Ok(runs)
    }

    /// Made before the tools run, so that hours of their work do not end in a refusal.
    fn reports_folder(&self, options: &Options) -> Result<(PathBuf, bool), RunError> {
        let folder = (options.reports.clone()).unwrap_or_else(|| self.root.join(REPORTS));
        let refusals = [ErrorKind::PermissionDenied, ErrorKind::ReadOnlyFilesystem];
        match fs::create_dir_all(&folder).and_then(|()| tempfile::tempfile_in(&folder)) {
            Ok(_) => Ok((folder, false)),
            Err(cause) if options.reports.is_none() && refusals.contains(&cause.kind()) => {
                Ok((self.cache.folder(REPORTS)?, true))
            }
            Err(cause) => Err(RunError::io(&folder)(cause)),
        }
    }

    fn run_tool(&self, job: &Job<'_>, reports: &Path) -> Result<Report, RunError> {
        self.locate(job.tool, job.options)?;
        remove_folder(&job.work)
            .and_then(|()| fs::create_dir_all(&job.output))
            .map_err(RunError::io(&job.work))?;
        let ran = match job.tool {
            Tool::Judy => judy::run(job),
            Tool::Jumble => jumble::run(job),
            Tool::Major => major::run(job),
            _ => pit::run(job),
        };
        job.secrets.mask_files(&job.output)?;
        ran?;
        let report = Report::read_as(&job.output, job.tool);
        let mut report =
            report.map_err(|error| job.failure(format!("left no usable report ({error})")))?;
        report.path = fresh_dated_path(&reports.join(job.tool.name()))?;
        // Under its own name, a report is whole.
        let draft = report.path.with_file_name(".draft");
        remove_folder(&draft).map_err(RunError::io(&draft))?;
        copy_tree(&job.output, &draft)?;
        fs::rename(&draft, &report.path).map_err(RunError::io(&report.path))?;
        Ok(report)
    }
}

fn check_classes(built: &JavaProject, options: &Options) -> Result<(), RunError> {
    let compiled = compiled_classes(built)?;
    let problem = match (options.classes.iter()).find(|class| !compiled.contains(class)) {
        Some(class) => format!("the project has no class {class}: give its name with its package"),
        None if compiled.is_empty() => "the project has no class to mutate".to_owned(),
        None => return Ok(()),
    };
    Err(RunError::Unsupported(problem))
}
