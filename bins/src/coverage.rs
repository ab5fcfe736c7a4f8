//! `testsift coverage`.

use std::path::PathBuf;

use serde_json::{Value, json};
use testsift_core::Spectrum;
use testsift_coverage::{Format, Summary, Tally};
use testsift_project::WorkFolder;
use testsift_report::Table;

use crate::cases::CaseArgs;
use crate::collect::CollectArgs;
use crate::console::Console;
use crate::exit::{Exit, Failure};
use crate::input::{self, InputArgs};
use crate::output::OutputArgs;

#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  testsift coverage show lcov.info")]
pub(crate) struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(Debug, clap::Subcommand)]
enum Action {
    /// Run a project's tests and save what each one covers
    #[command(
        after_help = "Examples:\n  testsift coverage collect\n  testsift coverage collect --shard 1/4 -o shard-1.sift -- pytest -m 'not slow'\n  testsift coverage collect tree_sort.py sort --src tc_sorting"
    )]
    Collect(CollectCommand),
    /// Count the tests, files and lines in any coverage file or test report
    #[command(after_help = "Example:\n  testsift coverage show .coverage --outcomes junit.xml")]
    Show(ShowArgs),
    /// Write per-test coverage in another format
    #[command(
        after_help = "Examples:\n  testsift coverage convert sfl/txt -o run.sift\n  testsift coverage convert run.sift --to gzoltar -o spectrum"
    )]
    Convert(ConvertArgs),
    /// Join the coverage of several shards into that of one run
    #[command(
        after_help = "Example:\n  testsift coverage merge shard-1.sift shard-2.sift -o run.sift"
    )]
    Merge(MergeArgs),
}

#[derive(Debug, clap::Args)]
struct CollectCommand {
    /// The project's folder
    #[arg(default_value = ".")]
    project: PathBuf,

    #[command(flatten)]
    cases: CaseArgs,

    /// The file to write; a folder for gzoltar and cobertura [default: PROJECT/.testsift/spectrum.sift]
    #[arg(short, long, value_name = "PATH")]
    output: Option<PathBuf>,

    /// The format to write [default: by the extension: .sift, .tcm, .csv, .info or .lcov]
    #[arg(long, value_name = "FORMAT", value_parser = input::format_parser(Format::WRITABLE), ignore_case = true, requires = "output")]
    to: Option<Format>,

    #[command(flatten)]
    collect: CollectArgs,
}

#[derive(Debug, clap::Args)]
struct ShowArgs {
    /// A coverage file, a folder of them, or a test report
    path: PathBuf,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    input: InputArgs,
}

#[derive(Debug, clap::Args)]
struct ConvertArgs {
    /// Per-test coverage: a file or a folder
    path: PathBuf,
    #[command(flatten)]
    destination: Destination,
    #[command(flatten)]
    input: InputArgs,
}

#[derive(Debug, clap::Args)]
struct MergeArgs {
    /// The per-test coverage of each shard, in any formats
    #[arg(required = true)]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    destination: Destination,
    #[command(flatten)]
    input: InputArgs,
}

#[derive(Debug, clap::Args)]
struct Destination {
    /// The file to write; a folder for gzoltar and cobertura
    #[arg(short, long, value_name = "PATH")]
    output: PathBuf,

    /// The format to write [default: by the extension: .sift, .tcm, .csv, .info or .lcov]
    #[arg(long, value_name = "FORMAT", value_parser = input::format_parser(Format::WRITABLE), ignore_case = true)]
    to: Option<Format>,
}

pub(crate) fn run(args: Args, console: &Console) -> Result<(), Failure> {
    match args.action {
        Action::Collect(args) => collect(args, console),
        Action::Show(args) => show(&args, console),
        Action::Convert(args) => convert(&args, console),
        Action::Merge(args) => merge(&args, console),
    }
}

fn collect(args: CollectCommand, console: &Console) -> Result<(), Failure> {
    if let Some(subject) = args.cases.subject(&args.project)? {
        let output = args.output.map_or_else(|| subject.reports(), Ok)?;
        let format = args.to.or(Format::from_extension(&output));
        let spectrum = subject.collect(&args.collect, console)?;
        let destination = Destination { output, to: format };
        return destination.write(&spectrum, format.unwrap_or(Format::Cobertura), console);
    }
    let default = || args.project.join(WorkFolder::NAME).join("spectrum.sift");
    let destination = Destination {
        output: args.output.unwrap_or_else(default),
        to: args.to,
    };
    let format = destination.format()?;
    let spectrum = crate::collect::collect(&args.project, &args.collect, console)?;
    destination.write(&spectrum, format, console)
}

fn show(args: &ShowArgs, console: &Console) -> Result<(), Failure> {
    let summary = testsift_coverage::summarize(&args.path, &args.input.options())?;
    input::warn(&summary.warnings, console);
    let fields = fields_of(&summary);
    let is_for_people = args.output.format == crate::output::Format::Table;
    let shown = fields
        .iter()
        .filter(|(_, value)| !(is_for_people && value.is_null()));
    let mut table = Table::new(shown.clone().map(|(key, _)| key));
    table.push(shown.map(|(_, value)| match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        number => number.to_string(),
    }));
    args.output.show(console, &table, &Value::from_iter(fields))
}

fn fields_of(summary: &Summary) -> [(&'static str, Value); 13] {
    let total = |tally: Option<Tally>| json!(tally.map(|tally| tally.total));
    let covered = |tally: Option<Tally>| json!(tally.map(|tally| tally.covered));
    [
        ("format", json!(summary.format.name())),
        ("tests", json!(summary.tests)),
        ("failing", json!(summary.failing)),
        ("skipped", json!(summary.skipped)),
        ("broken", json!(summary.broken)),
        ("files", json!(summary.files)),
        ("elements", total(summary.elements)),
        ("covered", covered(summary.elements)),
        ("hits", json!(summary.hits)),
        ("branches", total(summary.branches)),
        ("covered_branches", covered(summary.branches)),
        ("blocks", total(summary.blocks)),
        ("covered_blocks", covered(summary.blocks)),
    ]
}

fn convert(args: &ConvertArgs, console: &Console) -> Result<(), Failure> {
    let format = args.destination.format()?;
    let spectrum = input::read_spectrum(&args.path, &args.input, console)?;
    args.destination.write(&spectrum, format, console)
}

fn merge(args: &MergeArgs, console: &Console) -> Result<(), Failure> {
    let format = args.destination.format()?;
    let reading = testsift_coverage::read_shards(&args.paths, &args.input.options())?;
    input::warn(&reading.warnings, console);
    args.destination.write(&reading.spectrum, format, console)
}

impl Destination {
    fn format(&self) -> Result<Format, Failure> {
        self.to
            .or_else(|| Format::from_extension(&self.output))
            .ok_or_else(|| {
                let message = format!(
                    "the name {} does not say which format to write; add --to",
                    self.output.display()
                );
                Failure::new(Exit::Usage, message)
            })
    }

    fn write(&self, spectrum: &Spectrum, format: Format, console: &Console) -> Result<(), Failure> {
        input::warn(
            &testsift_coverage::write_spectrum(spectrum, &self.output, format)?,
            console,
        );
        console.note(format_args!(
            "wrote {} (tests: {}, failing: {}, elements: {})",
            self.output.display(),
            spectrum.test_count(),
            spectrum.failing().count(),
            spectrum.element_count()
        ));
        Ok(())
    }
}
