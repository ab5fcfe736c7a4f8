//! `testsift generate`.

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
enum Command {}

pub(crate) fn run(args: Args, _console: &Console) -> Result<(), Failure> {
    match args.command {}
}
