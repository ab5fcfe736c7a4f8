//! `testsift mutation`.

mod compare;
mod convert;
mod diff;
mod failure;
mod reading;
mod run;
mod summary;

use crate::console::Console;
use crate::exit::Failure;

#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  testsift mutation summary target/pit-reports/mutations.xml")]
pub(crate) struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(Debug, clap::Subcommand)]
enum Command {
    /// Run mutation tools on a Defects4J checkout or a Maven project
    Run(run::RunArgs),
    /// Run them with one empty test, to list all mutants
    Mutants(run::MutantsArgs),
    /// Copy a project's tests to dev_backup, unless that exists
    #[command(after_help = "Example:\n  testsift mutation backup my-project")]
    Backup(run::ProjectArgs),
    /// Move dev_backup into the place of a project's tests
    #[command(after_help = "Example:\n  testsift mutation restore my-project")]
    Restore(run::ProjectArgs),
    /// Show the score of each report
    Summary(summary::Args),
    /// Show which mutants are live in which reports
    Table(compare::TableArgs),
    /// Show how many of a base suite's live mutants other suites kill
    Effectiveness(compare::EffectivenessArgs),
    /// Show what changed between two runs, and fail if it got worse
    Diff(diff::Args),
    /// Write a report in Stryker's JSON schema, for its viewer
    Export(convert::ExportArgs),
    /// Write a kill matrix as a spectrum of tests by mutants
    Matrix(convert::MatrixArgs),
}

pub(crate) fn run(args: Args, console: &Console) -> Result<(), Failure> {
    match args.command {
        Command::Run(args) => run::run(args, console),
        Command::Mutants(args) => run::mutants(args, console),
        Command::Backup(args) => run::backup(&args, console),
        Command::Restore(args) => run::restore(&args, console),
        Command::Summary(args) => summary::run(args, console),
        Command::Table(args) => compare::table(args, console),
        Command::Effectiveness(args) => compare::effectiveness(args, console),
        Command::Diff(args) => diff::run(args, console),
        Command::Export(args) => convert::export(args, console),
        Command::Matrix(args) => convert::matrix(args, console),
    }
}
