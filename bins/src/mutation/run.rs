//! `testsift mutation run`, `mutants`, `backup` and `restore`.

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use testsift_engine::Cancel;
use testsift_engine::mutation::{
    self, DevTests, Error, Event, ProjectOptions, RunOptions, Suite, Tool, ToolOptions,
};
use testsift_report::terminal_text;

use super::reading::tool_parser;
use crate::advice::Advised;
use crate::collect::parse_time;
use crate::console::Console;
use crate::exit::Failure;
use crate::output::OutputArgs;

const SUITE: &str = "The suite (with none of these, the project's own tests)";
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
  testsift mutation run my-project
  testsift mutation run Cli-32f --tools pit major --single-dev -t StudentTest.java")]
pub(super) struct RunArgs {
    #[command(flatten)]
    tools: ToolArgs,

    #[command(flatten)]
    suite: SuiteArgs,
}

#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  testsift mutation mutants my-project --tools pit")]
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

    /// Use no test at all
    #[arg(long, conflicts_with_all = ["dev", "testsuite"], help_heading = SUITE)]
    empty_suite: bool,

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
    #[arg(value_parser = tool_parser(ToolOptions::TOOLS))]
    tools: Vec<Tool>,

    /// Mutate this class [default: those that a Defects4J bug modifies, or else all]
    #[arg(long = "class", value_name = "NAME")]
    classes: Vec<String>,

    /// Afterwards move a backup of the tests into their place, if there is one
    #[arg(long)]
    restore: bool,

    /// Record every test that kills a mutant (PIT, and Major with --major)
    #[arg(long)]
    full_matrix: bool,

    /// PIT's operators, or sets of them such as DEFAULTS, which PIT itself would take
    #[arg(
        long,
        value_name = "NAMES",
        value_delimiter = ',',
        default_value = "STRONGER"
    )]
    mutators: Vec<String>,

    /// Pass an option on to PIT; repeat for more
    #[arg(long, value_name = "OPTION", allow_hyphen_values = true)]
    pit_arg: Vec<String>,

    /// Where the reports go [default: the project's tools_output]
    #[arg(long, value_name = "DIR")]
    out_dir: Option<PathBuf>,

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
    fn options(&self) -> ProjectOptions {
        let mut options = ProjectOptions::new(&self.path);
        options.tests.clone_from(&self.test_dir);
        options
    }
}

pub(super) fn backup(args: &ProjectArgs, console: &Console) -> Result<(), Failure> {
    let backup = mutation::back_up(&args.options(), console, &Cancel::current())?;
    let folder = backup.folder.display();
    console.note(match backup.copied {
        true => format!("copied the tests to {folder}"),
        false => format!("{folder} exists already, and stays as it is"),
    });
    Ok(())
}

pub(super) fn restore(args: &ProjectArgs, console: &Console) -> Result<(), Failure> {
    let restoration = mutation::restore(&args.options(), console, &Cancel::current())?;
    let tests = restoration.tests.display();
    console.note(match restoration.restored {
        true => format!("restored {tests}"),
        false => format!("there is no backup: {tests} has the project's own tests"),
    });
    console.warn_all(&restoration.warnings);
    Ok(())
}

pub(super) fn run(RunArgs { tools, suite }: RunArgs, console: &Console) -> Result<(), Failure> {
    let dev = (suite.all_dev.then_some(DevTests::All))
        .or(suite.single_dev.then_some(DevTests::Single))
        .or(suite.relevant_dev.then_some(DevTests::Relevant));
    let suite = match (dev, suite.testsuite) {
        _ if suite.skip_setup => Suite::InPlace,
        (None, added) if added.is_empty() && !suite.empty_suite => Suite::Own,
        (dev, added) => Suite::Tests { dev, added },
    };
    tools.run(suite, console)
}

pub(super) fn mutants(args: MutantsArgs, console: &Console) -> Result<(), Failure> {
    args.tools.run(Suite::Dummy, console)
}

impl ToolArgs {
    fn run(self, suite: Suite, console: &Console) -> Result<(), Failure> {
        let observer = |event: Event<'_>| {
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
        };
        let mut options = RunOptions::new(self.project.options());
        (options.suite, options.restore, options.observer) = (suite, self.restore, &observer);
        let tools = &mut options.tools;
        (tools.tools, tools.classes, tools.reports) = (self.tools, self.classes, self.out_dir);
        (tools.full_matrix, tools.time_limit) = (self.full_matrix, self.timeout);
        (tools.jobs, tools.java_home) = (self.jobs, self.java_home);
        (tools.mutators, tools.pit_arguments) = (self.mutators, self.pit_arg);
        (tools.pit_version, tools.major) = (self.pit_version, self.major);
        (tools.jumble, tools.judy) = (self.jumble, self.judy);
        let runs = mutation::run(&options, console, &Cancel::current())?;

        if !runs.absent.is_empty() {
            let absent = Vec::from_iter(runs.absent.iter().map(|tool| tool.name())).join(", ");
            console.note(format_args!("not installed, so left out: {absent}"));
        }
        console.warn_all(&runs.warnings);
        let shown = (!runs.scores.is_empty()).then(|| self.output.render(console, &runs));
        let mut errors = Vec::from_iter(runs.failures.into_iter().map(|it| Error::Run(it.error)));
        let last = errors.pop();
        errors
            .iter()
            .for_each(|error| console.error(error.with_advice()));
        last.map_or(shown.unwrap_or(Ok(())), |error| Err(error.into()))
    }
}
