//! `testsift mutation summary`.

use std::path::PathBuf;

use testsift_engine::Cancel;
use testsift_engine::mutation::{Detail, SummaryOptions, summarize};

use super::reading::ReadArgs;
use crate::console::Console;
use crate::exit::Failure;
use crate::output::OutputArgs;

#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  testsift mutation summary target/pit-reports/mutations.xml
  testsift mutation summary mutants.out --by file")]
pub(super) struct Args {
    /// Report files or folders
    #[arg(required = true, value_name = "REPORT")]
    reports: Vec<PathBuf>,

    /// Also list the mutants, killed ones first
    #[arg(long, conflicts_with = "by")]
    full: bool,

    /// Also score each file or operator
    #[arg(long, value_enum, ignore_case = true)]
    by: Option<Group>,

    #[command(flatten)]
    output: OutputArgs,

    #[command(flatten)]
    read: ReadArgs,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Group {
    File,
    Operator,
}

pub(super) fn run(args: Args, console: &Console) -> Result<(), Failure> {
    let mut options = SummaryOptions::new(args.reports);
    options.reading = args.read.into();
    options.detail = match args.by {
        Some(Group::File) => Some(Detail::Files),
        Some(Group::Operator) => Some(Detail::Operators),
        None => args.full.then_some(Detail::Mutants),
    };
    let summary = summarize(&options, console, &Cancel::current())?;
    console.warn_all(&summary.warnings);
    args.output.render(console, &summary)
}
