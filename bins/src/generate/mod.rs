//! `testsift generate`.

mod failure;
mod inputs;

mod tests;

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
    /// Have EvoSuite or Pynguin write tests for the code that the failing tests run
    Tests(Box<tests::Args>),
}

pub(crate) fn run(args: Args, console: &Console) -> Result<(), Failure> {
    match args.command {
        Command::Sorting(args) => inputs::sorting(&args, console),
        Command::Symbols(args) => inputs::symbols(&args, console),
        Command::Tests(args) => tests::run(*args, console),
    }
}
