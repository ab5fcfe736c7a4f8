//! New reports of a Java project.

use std::path::PathBuf;

use serde::{Serialize, Serializer};
use testsift_core::Progress;
use testsift_mutation::Tool;
use testsift_mutation::run::{Event, Options, Project, RunError, Suite};
use testsift_process::Cancel;

use super::backup::{ProjectOptions, Restoration};
use super::error::Error;
use super::facts::Counts;
use super::warning::Warning;

/// What [`run`] runs.
#[derive(Clone)]
#[non_exhaustive]
pub struct RunOptions<'a> {
    /// The project.
    pub project: ProjectOptions,
    /// The tests to judge.
    pub suite: Suite,
    /// The tools, and their settings. With no tool named, those that are installed run.
    pub tools: Options,
    /// Afterwards moves a backup of the tests into their place, if there is one.
    pub restore: bool,
    /// Hears the tools' commands and output as they come.
    pub observer: &'a dyn Fn(Event<'_>),
}

impl RunOptions<'_> {
    /// Runs the installed tools with the project's own tests.
    pub fn new(project: ProjectOptions) -> Self {
        Self {
            project,
            suite: Suite::Own,
            tools: Options::new([]),
            restore: false,
            observer: &|_| {},
        }
    }
}

/// The result of [`run`].
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Runs {
    /// The tools that left a report.
    pub scores: Vec<ToolScore>,
    /// Those that did not.
    pub failures: Vec<ToolFailure>,
    /// Those that were left out, as they are not installed.
    pub absent: Vec<Tool>,
    /// What bears on the scores.
    pub warnings: Vec<Warning>,
}

/// What one tool found.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ToolScore {
    /// The counts of its report.
    #[serde(flatten)]
    pub counts: Counts,
    /// The tool.
    pub tool: Tool,
    /// The folder of its report.
    pub path: PathBuf,
    /// The set of operators that PIT used.
    pub mutators: Option<String>,
}

/// A tool that left no report.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct ToolFailure {
    /// The tool.
    pub tool: Tool,
    /// Why.
    #[serde(serialize_with = "message")]
    pub error: RunError,
}

/// Runs mutation tools on a copy of the project, and stores their reports. One tool's failure does
/// not stop the others.
pub fn run(
    options: &RunOptions<'_>,
    progress: &dyn Progress,
    cancel: &Cancel,
) -> Result<Runs, Error> {
    let project = options.project.open()?;
    let (tools, absent) = choose_tools(&project, &options.tools)?;
    let mut warnings = Vec::new();
    if options.suite == Suite::EMPTY {
        warnings.push(Warning::EmptySuite);
    }
    if let Some(backup) = project.backup_used_by(&options.suite)?
        && !options.restore
    {
        let (backup, tests) = (backup.to_owned(), project.tests().to_owned());
        warnings.push(Warning::TestsFromBackup { backup, tests });
    }
    let runs = cancel.scope(|| project.run(&options.suite, &tools, progress, options.observer))?;
    if options.restore && project.backup().is_some() {
        warnings.extend(Restoration::of(&project)?.warnings);
    }

    let (mut scores, mut failures) = (Vec::new(), Vec::new());
    if runs.iter().any(|run| run.is_in_cache) {
        warnings.push(Warning::ReportsInCache);
    }
    for run in runs {
        let tool = run.tool;
        match run.report {
            Ok(report) => scores.push(ToolScore {
                counts: report.tally().into(),
                tool,
                path: report.path().to_owned(),
                mutators: report.mutators().map(str::to_owned),
            }),
            Err(error) => failures.push(ToolFailure { tool, error }),
        }
    }
    Ok(Runs {
        scores,
        failures,
        absent,
        warnings,
    })
}

/// The options with their tools filled in, and the tools that are left out.
fn choose_tools(project: &Project, given: &Options) -> Result<(Options, Vec<Tool>), RunError> {
    let mut options = given.clone();
    let is_found = |tool: &Tool| project.locate(*tool, given).is_ok();
    if let [first, ..] = given.tools[..] {
        // With nothing to run, there is no reason to build.
        if !given.tools.iter().any(is_found) {
            project.locate(first, given)?;
        }
        return Ok((options, Vec::new()));
    }
    let is_named = |tool: &Tool| match tool {
        Tool::Major => given.major.is_some(),
        Tool::Jumble => given.jumble.is_some(),
        Tool::Judy => given.judy.is_some(),
        _ => false,
    };
    let (tools, absent) =
        (Options::TOOLS.iter()).partition(|tool| is_found(tool) || is_named(tool));
    options.tools = tools;
    Ok((options, absent))
}

fn message<S: Serializer>(error: &RunError, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(error)
}
