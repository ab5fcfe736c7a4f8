//! `testsift mutation run`, `mutants`, `backup` and `restore`.

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde_json::json;
use testsift_mutation::Tool;
use testsift_mutation::run::{
    DevTests, Event, Options, Project, Restored, RunError, Suite, ToolRun,
};
use testsift_project::java::JvmError;
use testsift_report::{Table, terminal_text};

use super::reports::{path_text, share, tally_json, tool_parser};
use crate::collect::parse_time;
use crate::console::Console;
use crate::exit::{Exit, Failure};
use crate::output::OutputArgs;

const SUITE: &str = "The suite (with none of these, it is empty)";
const LOCATIONS: &str = "Where the tools are [default: in the Defects4J on the PATH]";

#[derive(Debug, clap::Args)]
pub(super) struct ProjectArgs {
    /// A Defects4J checkout, or a Maven project of one module
    #[arg(default_value = ".")]
    path: PathBuf,

    /// The folder of test sources, inside the project [default: as the project says]
    #[arg(long, value_name = "FOLDER")]
    test_dir: Option<PathBuf>,

    /// Show each command that is run
    #[arg(short, long)]
    verbose: bool,
}

#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  testsift mutation run my-project --all-dev
  testsift mutation run Cli-32f --tools pit major --single-dev -t StudentTest.java --restore")]
pub(super) struct RunArgs {
    #[command(flatten)]
    tools: ToolArgs,

    #[command(flatten)]
    suite: SuiteArgs,
}

#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  testsift mutation mutants my-project --tools pit --restore")]
#[command(mut_args(|arg| { let ignored = arg.get_help_heading() == Some(SUITE); arg.hide(ignored) }))]
pub(super) struct MutantsArgs {
    #[command(flatten)]
    tools: ToolArgs,

    #[command(flatten)]
    _ignored: SuiteArgs,
}

#[derive(Debug, clap::Args)]
struct SuiteArgs {
    /// Add this Java file, or the Java files directly in this folder
    #[arg(short, long, value_name = "PATH", help_heading = SUITE)]
    testsuite: Vec<PathBuf>,

    /// Add all of the project's own tests
    #[arg(long, group = "dev", help_heading = SUITE)]
    all_dev: bool,

    /// Add its <Class>Test for each class to mutate
    #[arg(long, group = "dev", help_heading = SUITE)]
    single_dev: bool,

    /// Add the tests that Defects4J lists as relevant to the bug
    #[arg(long, group = "dev", help_heading = SUITE)]
    relevant_dev: bool,

    /// Use the tests that are in place, whatever the other flags say
    #[arg(long, help_heading = SUITE)]
    skip_setup: bool,
}

#[derive(Debug, clap::Args)]
struct ToolArgs {
    #[command(flatten)]
    project: ProjectArgs,

    /// The tools to run, in order [default: those that are installed]
    #[arg(long, value_name = "TOOL", num_args = 1.., value_delimiter = ',', ignore_case = true)]
    #[arg(value_parser = tool_parser(Options::TOOLS))]
    tools: Vec<Tool>,

    /// Mutate this class [default: those that a Defects4J bug modifies, or else all]
    #[arg(long = "class", value_name = "NAME")]
    classes: Vec<String>,

    /// Put the project's own tests back afterwards
    #[arg(long)]
    restore: bool,

    /// Record every test that kills a mutant (PIT, and Major with --major)
    #[arg(long)]
    full_matrix: bool,

    /// Stop a tool after this long: seconds, or 30m, 2h
    #[arg(long, value_name = "TIME", default_value = "12h", value_parser = parse_time)]
    timeout: Duration,

    /// How many threads PIT uses [default: 1]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,

    /// Show the tools' standard output
    #[arg(long)]
    stdout: bool,

    /// Show the tools' standard error, when each command ends
    #[arg(long)]
    stderr: bool,

    #[command(flatten)]
    output: OutputArgs,

    /// The JDK; Major, Jumble and Judy need Java 8 [default: JAVA_HOME, or the PATH]
    #[arg(long, value_name = "FOLDER")]
    java_home: Option<PathBuf>,

    /// Fetch this version of PIT through Maven
    #[arg(long, value_name = "VERSION", help_heading = LOCATIONS)]
    pit_version: Option<String>,

    /// The folder of Major 1.x
    #[arg(long, value_name = "FOLDER", help_heading = LOCATIONS)]
    major: Option<PathBuf>,

    /// Jumble's jar
    #[arg(long, value_name = "JAR", help_heading = LOCATIONS)]
    jumble: Option<PathBuf>,

    /// Judy's folder
    #[arg(long, value_name = "FOLDER", help_heading = LOCATIONS)]
    judy: Option<PathBuf>,
}

impl ProjectArgs {
    pub(super) fn open(&self) -> Result<Project, Failure> {
        Ok(Project::open(&self.path, self.test_dir.as_deref())?)
    }
}

pub(super) fn backup(args: &ProjectArgs, console: &Console) -> Result<(), Failure> {
    let project = args.open()?;
    let copied = project.back_up()?;
    let backup = shown(project.backup().unwrap_or(project.tests()));
    if copied {
        console.note(format_args!("copied the tests to {backup}"));
    } else {
        console.note(format_args!("{backup} exists already, and stays as it is"));
    }
    Ok(())
}

pub(super) fn restore(project: &Project, console: &Console) -> Result<(), Failure> {
    let tests = shown(project.tests());
    match project.restore()? {
        Restored::Nothing => console.note(format_args!(
            "there is no backup: {tests} has the project's own tests"
        )),
        Restored::BackupKeeping(kept) => console.warn(format_args!(
            "restored {tests}; the tests that were there had been edited, and are now in {}",
            shown(&kept)
        )),
        _ => console.note(format_args!("restored {tests}")),
    }
    Ok(())
}

pub(super) fn run(RunArgs { tools, suite }: RunArgs, console: &Console) -> Result<(), Failure> {
    let choices = [
        (suite.all_dev, DevTests::All),
        (suite.single_dev, DevTests::Single),
        (suite.relevant_dev, DevTests::Relevant),
    ];
    let dev = choices
        .into_iter()
        .find_map(|(chosen, dev)| chosen.then_some(dev));
    if dev.is_none() && suite.testsuite.is_empty() && !suite.skip_setup {
        console.warn(
            "the suite is empty, so no mutant will be killed; --all-dev takes the project's tests",
        );
    }
    let tests = Suite::Tests {
        dev,
        added: suite.testsuite,
    };
    tools.run((!suite.skip_setup).then_some(tests), console)
}

pub(super) fn mutants(args: MutantsArgs, console: &Console) -> Result<(), Failure> {
    args.tools.run(Some(Suite::Dummy), console)
}

impl ToolArgs {
    fn run(&self, suite: Option<Suite>, console: &Console) -> Result<(), Failure> {
        let project = self.project.open()?;
        let options = self.options(&project, console)?;
        let _interrupts = testsift_process::defer_interrupts();
        let runs = suite
            .map_or(Ok(()), |suite| project.install(&suite, &options))
            .and_then(|()| {
                project.run(&options, console, &|event| self.show_event(event, console))
            });
        console.clear_progress();
        match project.backup() {
            Some(_) if self.restore && !matches!(runs, Err(RunError::TestsChanged { .. })) => {
                restore(&project, console)?
            }
            Some(backup) => console.note(format_args!(
                "the project's own tests are in {}; `testsift mutation restore` puts them back",
                shown(backup)
            )),
            None => {}
        }
        self.show_runs(runs?, console)
    }

    fn options(&self, project: &Project, console: &Console) -> Result<Options, Failure> {
        let mut options = Options::new(self.tools.iter().copied());
        options.classes = self.classes.clone();
        options.full_matrix = self.full_matrix;
        options.time_limit = self.timeout;
        options.jobs = self.jobs;
        options.java_home = self.java_home.clone();
        options.pit_version = self.pit_version.clone();
        options.major = self.major.clone();
        options.jumble = self.jumble.clone();
        options.judy = self.judy.clone();
        let is_found = |tool: &Tool| project.locate(*tool, &options).is_ok();
        match self.tools.as_slice() {
            [] => {
                let named = [
                    (Tool::Major, &self.major),
                    (Tool::Jumble, &self.jumble),
                    (Tool::Judy, &self.judy),
                ];
                let is_named = |tool: &Tool| {
                    named
                        .iter()
                        .any(|(named, path)| named == tool && path.is_some())
                };
                let (tools, absent): (Vec<Tool>, Vec<Tool>) = Options::TOOLS
                    .iter()
                    .partition(|tool| is_found(tool) || is_named(tool));
                if !absent.is_empty() {
                    let absent = Vec::from_iter(absent.iter().map(|tool| tool.name()));
                    console.note(format_args!(
                        "not installed, so left out: {}",
                        absent.join(", ")
                    ));
                }
                options.tools = tools;
            }
            // With nothing to run, there is no reason to touch the tests.
            [first, ..] if !self.tools.iter().any(is_found) => project.locate(*first, &options)?,
            _ => {}
        }
        Ok(options)
    }

    fn show_event(&self, event: Event<'_>, console: &Console) {
        // A tool runs on when nobody is reading.
        let _ = match event {
            Event::Command(command) if self.project.verbose => return console.note(command),
            Event::Stdout(line) if self.stdout => {
                console.clear_progress();
                writeln!(io::stdout(), "{}", terminal_text(line))
            }
            Event::Stderr(text) if self.stderr => {
                console.clear_progress();
                write!(io::stderr(), "{}", terminal_text(text))
            }
            _ => Ok(()),
        };
    }

    fn show_runs(&self, runs: Vec<ToolRun>, console: &Console) -> Result<(), Failure> {
        let mut table = Table::new(["tool", "total", "killed", "live", "score", "report"]);
        let (mut results, mut errors) = (Vec::new(), Vec::new());
        for ToolRun { tool, report, .. } in runs {
            match report {
                Ok(report) => {
                    let tally = report.tally();
                    let [total, killed, live] =
                        [tally.total(), tally.killed, tally.live].map(|count| count.to_string());
                    table.push([
                        tool.to_string(),
                        total,
                        killed,
                        live,
                        share(tally.score(), self.output.format),
                        shown(report.path()),
                    ]);
                    let mut json = tally_json(&tally);
                    json["tool"] = json!(tool.name());
                    json["path"] = json!(path_text(report.path()));
                    results.push(json);
                }
                Err(error) => errors.push(error),
            }
        }
        let shown = if results.is_empty() {
            Ok(())
        } else {
            self.output.show(console, &table, &results)
        };
        let Some(last) = errors.pop() else {
            return shown;
        };
        errors.iter().for_each(|error| console.error(error));
        Err(last.into())
    }
}

/// A path from the current folder, if it is under it.
fn shown(path: &Path) -> String {
    let here = std::env::current_dir().unwrap_or_default();
    path_text(path.strip_prefix(here).unwrap_or(path))
}

impl From<RunError> for Failure {
    fn from(error: RunError) -> Self {
        let exit = match error {
            RunError::WorkFolder(error) => return error.into(),
            RunError::Process(error) => return testsift_collect::Error::from(error).into(),
            RunError::Io { .. } => Exit::Io,
            RunError::Unsupported(_) => Exit::Usage,
            RunError::TestsChanged { .. } => Exit::BadInput,
            RunError::Build(_) => Exit::BuildFailed,
            RunError::ToolMissing { .. }
            | RunError::Java(JvmError::NoJdk { .. } | JvmError::NoProject { .. }) => {
                Exit::ToolMissing
            }
            _ => Exit::ToolFailed,
        };
        Self::new(exit, error)
    }
}
