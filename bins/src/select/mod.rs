//! `testsift select`.

mod ask;
mod simulate;
mod subject;
mod summarize;

use testsift_engine::select::Error;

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
        const GENERATE: &str = "`testsift generate tests` writes candidates";
        let (exit, advice) = match error {
            Error::Coverage(cause) => return cause.into(),
            Error::Project(cause) => return cause.into(),
            Error::Suite(cause) => return cause.into(),
            Error::Faults(cause) => return cause.into(),
            Error::Io { path, source } => return Self::io(&path, source),
            Error::Judge(cause) => return Self::io("standard input or output".as_ref(), cause),
            Error::Session(testsift_select::Error::NoFailingTest) => (Exit::NoFailingTest, ""),
            Error::NoCoverage { .. } | Error::NoCandidates => (Exit::NoTests, GENERATE),
            Error::NoOutcomes => (Exit::BadInput, "add --outcomes"),
            Error::UnknownTest { .. } | Error::AmbiguousTest { .. } => (Exit::Usage, ""),
            Error::Busy { .. } => (Exit::Busy, ""),
            Error::UnusableAnswers { .. } => (
                Exit::BadInput,
                "name another file with --session, or overwrite it with --restart",
            ),
            Error::NoOracle => (
                Exit::Usage,
                "generate it with --fixed, give --oracle, or judge its tests with `select ask`",
            ),
            Error::NoTables { .. } => (
                Exit::BadInput,
                "`select simulate --faults FILE --results DIR` writes them",
            ),
            Error::Interrupted => (Exit::Interrupted, ""),
            _ => (Exit::BadInput, ""),
        };
        match advice {
            "" => Self::new(exit, error),
            _ => Self::new(exit, format_args!("{error}; {advice}")),
        }
    }
}
