//! `testsift mutation diff`.

use std::path::PathBuf;

use testsift_engine::Cancel;
use testsift_engine::mutation::{DiffOptions, diff};

use super::reading::ReadArgs;
use crate::console::Console;
use crate::exit::{Exit, Failure};
use crate::output::OutputArgs;

#[derive(Debug, clap::Args)]
#[command(
    after_help = "Example:\n  testsift mutation diff main.xml branch.xml --fail-under 80% --fail-on-new-survivors"
)]
pub(super) struct Args {
    /// The earlier report
    before: PathBuf,

    /// The later report
    after: PathBuf,

    /// Fail if the later score is below this: 0.8, 80 or 80%
    #[arg(long, value_name = "SCORE", value_parser = parse_score)]
    fail_under: Option<f64>,

    /// Fail if a mutant is live that was killed or did not exist
    #[arg(long)]
    fail_on_new_survivors: bool,

    #[command(flatten)]
    output: OutputArgs,

    #[command(flatten)]
    read: ReadArgs,
}

fn parse_score(text: &str) -> Result<f64, &'static str> {
    let percent = text.strip_suffix('%');
    match percent.unwrap_or(text).trim().parse::<f64>() {
        Ok(share @ 0.0..=1.0) if percent.is_none() => Ok(share),
        Ok(percent @ 0.0..=100.0) => Ok(percent / 100.0),
        _ => Err("give a share up to 1, or a percentage up to 100"),
    }
}

pub(super) fn run(args: Args, console: &Console) -> Result<(), Failure> {
    let mut options = DiffOptions::default();
    (options.before, options.after, options.reading) = (args.before, args.after, args.read.into());
    (options.least_score, options.no_new_survivors) = (args.fail_under, args.fail_on_new_survivors);
    let difference = diff(&options, console, &Cancel::current())?;
    console.warn_all(&difference.warnings);
    let shown = args.output.render(console, &difference);
    // A closed pipe must not turn a failed check into a success.
    if difference.shortfalls.is_empty() || shown.as_ref().is_err_and(|it| !it.is_closed_pipe()) {
        return shown;
    }
    let shortfalls = Vec::from_iter(difference.shortfalls.iter().map(ToString::to_string));
    Err(Failure::new(Exit::CheckFailed, shortfalls.join("; ")))
}
