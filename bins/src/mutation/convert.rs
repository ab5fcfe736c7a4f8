//! `testsift mutation export` and `matrix`.

use std::path::PathBuf;

use testsift_engine::Cancel;
use testsift_engine::mutation::{self, ExportOptions, MatrixOptions};

use super::reading::ReadArgs;
use crate::console::Console;
use crate::exit::Failure;
use crate::output::emit;

#[derive(Debug, clap::Args)]
#[command(
    after_help = "Example:\n  testsift mutation export target/pit-reports/mutations.xml -o stryker.json"
)]
pub(super) struct ExportArgs {
    /// A report file or folder
    report: PathBuf,

    /// The project, whose sources are embedded
    #[arg(long, value_name = "FOLDER", default_value = ".")]
    source_root: PathBuf,

    /// Write to this file instead of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    #[command(flatten)]
    read: ReadArgs,
}

#[derive(Debug, clap::Args)]
#[command(
    after_help = "Example:\n  testsift mutation matrix mutations.xml -o kills.sift\n  testsift prioritize order kills.sift"
)]
pub(super) struct MatrixArgs {
    /// A report with a full kill matrix
    report: PathBuf,

    /// The spectrum to write; .csv gives a table
    #[arg(short, long, value_name = "FILE", default_value = "kills.sift")]
    output: PathBuf,

    #[command(flatten)]
    read: ReadArgs,
}

pub(super) fn export(args: ExportArgs, console: &Console) -> Result<(), Failure> {
    let mut options = ExportOptions::default();
    (options.report, options.reading) = (args.report, args.read.into());
    options.source_root = Some(args.source_root);
    let export = mutation::export(&options, console, &Cancel::current())?;
    console.warn_all(&export.warnings);
    emit(args.output.as_deref(), console, |out| {
        writeln!(out, "{}", export.json)
    })
}

pub(super) fn matrix(args: MatrixArgs, console: &Console) -> Result<(), Failure> {
    let mut options = MatrixOptions::default();
    (options.report, options.reading, options.output) =
        (args.report, args.read.into(), args.output);
    let matrix = mutation::kill_matrix(&options, console, &Cancel::current())?;
    console.warn_all(&matrix.warnings);
    let (tests, mutants, file) = (matrix.tests, matrix.mutants, options.output.display());
    console.note(format_args!(
        "wrote {tests} tests by {mutants} killed mutants to {file}"
    ));
    Ok(())
}
