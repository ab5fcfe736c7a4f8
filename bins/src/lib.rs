//! The command line of testsift, shared by the `testsift` and `testsift-TASK` programs.
//!
//! To embed testsift, use the `testsift-*` library crates instead.

mod advice;
mod campaign;
mod cases;
mod collect;
mod console;
mod coverage;
mod exit;
mod generate;
mod input;
mod localize;
mod lock;
mod manual;
mod mutation;
mod output;
mod prioritize;
mod select;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use crate::console::Console;
use crate::exit::Failure;

/// Tests fail, and testsift shows which lines are to blame.
#[derive(Debug, Parser)]
#[command(
    name = "testsift",
    bin_name = "testsift",
    version,
    propagate_version = true,
    max_term_width = 100
)]
#[command(
    after_help = "Example:\n  testsift localize    Run this project's tests and rank its lines"
)]
struct Cli {
    #[command(subcommand)]
    task: Task,

    /// Show no progress and no notes; warnings and errors still appear
    #[arg(short, long, global = true, help_heading = "Global options")]
    quiet: bool,
}

#[derive(Debug, clap::Subcommand)]
#[allow(clippy::large_enum_variant, reason = "there is one value per process")]
enum Task {
    /// Rank the lines most likely to blame for the failing tests
    Localize(localize::Args),
    /// Collect, describe, convert and merge per-test coverage
    Coverage(coverage::Args),
    /// Write test cases, or drive a test generator
    Generate(generate::Args),
    /// Pick the test most worth judging next
    Select(select::Args),
    /// Order tests so that failures come first
    Prioritize(prioritize::Args),
    /// Run mutation tools and compare their reports
    Mutation(mutation::Args),
    /// Compare test generators by the coverage that they reach
    Campaign(campaign::Args),
    /// Print a script that completes testsift's commands in a shell
    Completions(manual::CompletionsArgs),
    /// Write the man pages
    Man(manual::ManArgs),
}

impl Task {
    fn run(self, console: &Console) -> Result<(), Failure> {
        match self {
            Self::Localize(args) => localize::run(args, console),
            Self::Coverage(args) => coverage::run(args, console),
            Self::Generate(args) => generate::run(args, console),
            Self::Select(args) => select::run(args, console),
            Self::Prioritize(args) => prioritize::run(args, console),
            Self::Mutation(args) => mutation::run(args, console),
            Self::Campaign(args) => campaign::run(args, console),
            Self::Completions(args) => manual::completions(&args, Cli::command(), console),
            Self::Man(args) => manual::man(&args, Cli::command()),
        }
    }
}

/// Runs `testsift` on the arguments of this process.
pub fn run() -> ExitCode {
    run_with(std::env::args_os())
}

/// Runs `testsift TASK` on the arguments of this process.
pub fn run_task(task: &str) -> ExitCode {
    run_with(
        ["testsift", task]
            .into_iter()
            .map(OsString::from)
            .chain(std::env::args_os().skip(1)),
    )
}

fn run_with(arguments: impl IntoIterator<Item = OsString>) -> ExitCode {
    let cli = Cli::parse_from(arguments);
    testsift_process::handle_interrupts();
    let console = Console::new(cli.quiet);
    let result = cli.task.run(&console);
    console.clear_progress();
    result.map_or_else(|failure| failure.report(&console), |()| ExitCode::SUCCESS)
}
