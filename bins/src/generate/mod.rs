//! `testsift generate`.

mod inputs;

use crate::console::Console;
use crate::exit::Failure;

#[derive(Debug, clap::Args)]
#[command(
    after_help = "Example:\n  testsift generate tests --budget 60    Write tests for what the failing tests run"
)]
pub(crate) struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(Debug, clap::Subcommand)]
enum Command {
    /// Write random lists of integers, for a sorting function
    Sorting(inputs::SortingArgs),
    /// Write random texts with their counts, for a symbol counter
    Symbols(inputs::SymbolsArgs),
}

pub(crate) fn run(args: Args, console: &Console) -> Result<(), Failure> {
    match args.command {
        Command::Sorting(args) => inputs::sorting(&args, console),
        Command::Symbols(args) => inputs::symbols(&args, console),
    }
}
