//! `testsift select`.

mod ask;
mod plots;
mod simulate;
mod subject;
mod summarize;

use testsift_select::Error;

use crate::console::Console;
use crate::exit::{Exit, Failure};

#[derive(Debug, clap::Args)]
#[command(after_help = "\
Example:
  testsift generate tests    Write candidates for this project
  testsift select ask        Judge the few that tell the most")]
pub(crate) struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(Debug, clap::Subcommand)]
enum Command {
    /// Judge tests one at a time, and watch the suspects move
    Ask(ask::Args),
    /// Run the same loop with known verdicts, and rank known faults after each
    Simulate(simulate::Args),
    /// Give mAP and acc@n per iteration over many simulations
    Summarize(summarize::Args),
}

pub(crate) fn run(args: Args, console: &Console) -> Result<(), Failure> {
    match args.command {
        Command::Ask(args) => ask::run(&args, console),
        Command::Simulate(args) => simulate::run(&args, console),
        Command::Summarize(args) => summarize::run(&args, console),
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let exit = match error {
            Error::NoFailingTest => Exit::NoFailingTest,
            _ => Exit::BadInput,
        };
        Self::new(exit, error)
    }
}
