//! `testsift campaign`.

use crate::console::Console;
use crate::exit::{Exit, Failure};

#[derive(Debug, clap::Args)]
pub(crate) struct Args {}

pub(crate) fn run(_args: Args, _console: &Console) -> Result<(), Failure> {
    Err(Failure::new(
        Exit::Usage,
        "this command is not available yet",
    ))
}
