//! `testsift coverage`.

use std::path::PathBuf;

use testsift_engine::Cancel;
use testsift_engine::coverage::{self, Destination, Error, Format, Written};
use testsift_report::coverage::receipt;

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
    destination: DestinationArgs,
    #[command(flatten)]
    input: InputArgs,
}

#[derive(Debug, clap::Args)]
struct MergeArgs {
    /// The per-test coverage of each shard, in any formats
    #[arg(required = true)]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    destination: DestinationArgs,
    #[command(flatten)]
    input: InputArgs,
}

#[derive(Debug, clap::Args)]
struct DestinationArgs {
    /// The file to write; a folder for gzoltar and cobertura
    #[arg(short, long, value_name = "PATH")]
    output: PathBuf,

    /// The format to write [default: by the extension: .sift, .tcm, .csv, .info or .lcov]
    #[arg(long, value_name = "FORMAT", value_parser = input::format_parser(Format::WRITABLE), ignore_case = true)]
    to: Option<Format>,
}

pub(crate) fn run(args: Args, console: &Console) -> Result<(), Failure> {
    let cancel = &Cancel::current();
    let written = match args.action {
        Action::Show(args) => {
            let summary = coverage::show(&args.input.input(&args.path), console, cancel)?;
            console.warn_all(&summary.warnings);
            return args.output.render(console, &summary);
        }
        Action::Collect(args) => collect(args, console, cancel)?,
        Action::Convert(args) => {
            let destination = Destination::new(args.destination.output, args.destination.to)?;
            coverage::convert(&args.input.input(&args.path), &destination, console, cancel)?
        }
        Action::Merge(args) => {
            let destination = Destination::new(args.destination.output, args.destination.to)?;
            let (first, others) = (args.input.input(&args.paths[0]), &args.paths[1..]);
            coverage::merge(&first, others, &destination, console, cancel)?
        }
    };
    console.clear_progress();
    console.warn_all(&written.warnings);
    let unsaved = || {
        Failure::new(
            Exit::Io,
            "nothing was written; name a file elsewhere with --output",
        )
    };
    console.note(receipt(&written).ok_or_else(unsaved)?);
    match cancel.is_requested() {
        true => Err(Failure::silent(Exit::Interrupted)),
        false => Ok(()),
    }
}

fn collect(args: CollectCommand, console: &Console, cancel: &Cancel) -> Result<Written, Failure> {
    if let Some(subject) = args.cases.subject(&args.project)? {
        let output = args.output.map_or_else(|| subject.reports(), Ok)?;
        let format = args.to.or(Format::from_extension(&output));
        let destination = Destination::new(output, format.or(Some(Format::Cobertura)))?;
        return Ok(destination.write(&subject.collect(&args.collect, console)?, Vec::new())?);
    }
    let destination = args
        .output
        .map(|path| Destination::new(path, args.to))
        .transpose()?;
    let options = args.collect.options(&args.project);
    Ok(coverage::collect(
        &options,
        destination.as_ref(),
        console,
        cancel,
    )?)
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        match error {
            Error::Run(cause) => cause.into(),
            Error::File(cause) => cause.into(),
            Error::UnknownFormat(_) => Self::new(Exit::Usage, format_args!("{error}; add --to")),
            Error::Interrupted => Self::new(Exit::Interrupted, error),
            _ => Self::new(Exit::BadInput, error),
        }
    }
}
