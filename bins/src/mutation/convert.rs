//! `testsift mutation export` and `matrix`.

use std::path::PathBuf;

use testsift_coverage::{Format, write_spectrum};
use testsift_project::SourceTree;

use super::reports::ReadArgs;
use crate::console::Console;
use crate::exit::Failure;
use crate::input::warn;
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
    let root = &args.source_root;
    root.read_dir().map_err(|cause| Failure::io(root, cause))?;
    let report = args.read.read_one(args.report, console)?;
    let sources = SourceTree::new(root);
    let mut missing = Vec::new();
    emit(args.output.as_deref(), console, |out| {
        missing = report.write_stryker(|file| sources.text(file), &mut *out)?;
        writeln!(out)
    })?;
    if let Some(first) = missing.first() {
        console.warn(format_args!(
            "{} source file(s), such as {}, are not under {}: the viewer will show only their line \
             numbers, unless you pass --source-root",
            missing.len(),
            first,
            root.display()
        ));
    }
    Ok(())
}

pub(super) fn matrix(args: MatrixArgs, console: &Console) -> Result<(), Failure> {
    let matrix = args.read.read_one(args.report, console)?.kill_matrix()?;
    if matrix.unattributed > 0 {
        let count = matrix.unattributed;
        console.warn(format_args!(
            "{count} killed mutant(s) name no test, as after a timeout, and are left out"
        ));
    }
    let format = Format::from_extension(&args.output).unwrap_or(Format::Sift);
    warn(
        &write_spectrum(&matrix.spectrum, &args.output, format)?,
        console,
    );
    let (tests, mutants) = (
        matrix.spectrum.test_count(),
        matrix.spectrum.element_count(),
    );
    console.note(format_args!(
        "wrote {tests} tests by {mutants} killed mutants to {}",
        args.output.display()
    ));
    Ok(())
}
