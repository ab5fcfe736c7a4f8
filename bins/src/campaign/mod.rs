//! `testsift campaign`.

mod failure;
mod plot;
mod run;
mod table;

use std::path::PathBuf;

use crate::console::Console;
use crate::exit::Failure;

#[derive(Debug, clap::Args)]
#[command(
    after_help = "Example:\n  testsift campaign run campaign.toml && testsift campaign plot --html report.html"
)]
pub(crate) struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(Debug, clap::Subcommand)]
enum Action {
    /// Run the trials of a campaign that have no result yet
    #[command(after_help = run::HELP)]
    Run(run::Args),
    /// Plot coverage by time limit, and say which condition wins
    #[command(after_help = plot::HELP)]
    Plot(plot::Args),
    /// Average the coverage of several projects into csv/Average.csv
    #[command(after_help = table::HELP)]
    Table(table::Args),
    /// Run one task of a job array, as the scripts that `run --executor slurm` submits do
    #[command(
        hide = true,
        after_help = "Example:\n  testsift campaign slurm-task batch.json 0"
    )]
    SlurmTask { batch: PathBuf, task: usize },
}

pub(crate) fn run(args: Args, console: &Console) -> Result<(), Failure> {
    match args.action {
        Action::Run(args) => run::run(args, console),
        Action::Plot(args) => plot::run(args, console),
        Action::Table(args) => table::run(args, console),
        Action::SlurmTask { batch, task } => run::task(&batch, task, console),
    }
}
