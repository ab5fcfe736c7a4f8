//! `testsift prioritize order`.

mod evidence;
mod listing;
mod names;
mod running;
mod verdict;

use std::path::PathBuf;
use std::time::Duration;

use testsift_prioritize::{Placed, Strategy, Suite, within_budget};
use testsift_report::plot::ImageFormat;

use self::evidence::{EvidenceArgs, Known};
use self::listing::Listing;
use self::verdict::{Truth, Verdict};
use crate::collect::{CollectArgs, parse_time};
use crate::console::Console;
use crate::exit::{Exit, Failure};
use crate::output::{OutputArgs, limit_threads, write_plot};

const JUDGING: &str = "Judging the order";

#[derive(Debug, clap::Args)]
#[command(group = clap::ArgGroup::new("truth").args(["run", "outcomes", "faults"]))]
pub(super) struct Args {
    /// How to order; with each, new tests come first
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    technique: Technique,

    /// Keep the tests that fit in this time: seconds, or 500ms, 2m
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    budget: Option<Duration>,

    /// Run the tests in this order; the exit code is 9 if one fails
    #[arg(long)]
    run: bool,

    /// Start no further test once one has failed
    #[arg(short = 'x', long, requires = "run", conflicts_with = "plot")]
    fail_fast: bool,

    /// Breaks ties; the same seed gives the same order
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,

    /// Write only the tests' names, one a line
    #[arg(long, conflicts_with = "format")]
    names: bool,

    /// How many tests the table shows, 0 for all [default: all; with --run, those that fail]
    #[arg(long, value_name = "N")]
    top: Option<usize>,

    #[command(flatten)]
    output: OutputArgs,

    #[command(flatten)]
    evidence: EvidenceArgs,

    /// Judge by this run of the changed project: JUnit XML or a folder of it, or a list of failing tests
    #[arg(long, value_name = "PATH", help_heading = JUDGING)]
    outcomes: Option<PathBuf>,

    /// Judge by the faults that each test reveals: a spectrum, such as `mutation matrix` writes
    #[arg(long, value_name = "PATH", help_heading = JUDGING)]
    faults: Option<PathBuf>,

    /// Draw the faults found over time, as .png or .svg
    #[arg(long, value_name = "FILE", requires = "truth", help_heading = JUDGING)]
    plot: Option<PathBuf>,

    #[command(flatten)]
    collect: CollectArgs,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
enum Technique {
    /// By chance of failure per second, from the change and past failures; the rest as `additional`
    #[default]
    Risk,
    /// Again and again, the test that adds the most coverage per second
    Additional,
    /// The test that covers most first
    Total,
    /// The quickest first
    #[value(alias = "qtf")]
    Quickest,
    /// A shuffle
    #[value(alias = "randomized")]
    Random,
    /// As in the recorded run, which is usually the runner's own order
    Recorded,
}

impl Technique {
    fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    fn strategy(self) -> Strategy {
        match self {
            Self::Risk => Strategy::Risk,
            Self::Additional => Strategy::Additional,
            Self::Total => Strategy::Total,
            Self::Quickest => Strategy::Quickest,
            Self::Random => Strategy::Random,
            Self::Recorded => Strategy::Recorded,
        }
    }
}

pub(super) fn run(args: &Args, console: &Console) -> Result<(), Failure> {
    limit_threads(args.collect.jobs);
    if let Some(plot) = &args.plot {
        ImageFormat::from_path(plot).map_err(|error| Failure::new(Exit::Usage, error))?;
    }
    let known = Known::gather(&args.evidence, &args.collect, console)?;
    let mut roster = known.roster(console)?;
    let mut truth = match (&args.outcomes, &args.faults) {
        (Some(path), _) => Some(Truth::of_report(path, &mut roster, console)?),
        (_, Some(path)) => Some(Truth::of_faults(path, &roster.suite, console)?),
        (None, None) => None,
    };

    // The run that has just collected the coverage is the one that was asked for.
    let has_run = args.run && known.is_fresh;
    let technique = if has_run {
        Technique::Recorded
    } else {
        args.technique
    };
    let order = roster.order(technique.strategy(), args.seed);
    let budget = args.budget.filter(|_| !has_run);
    let (mut order, left_out) = fit(order, budget, &roster.suite, console)?;
    if args.run {
        let tests = if has_run {
            known.spectrum.tests().to_vec()
        } else {
            running::run_tests(&known, &roster.suite, &order, &left_out, args, console)?
        };
        let (as_run, outcomes) = running::as_run(&tests, &mut roster, &order, console);
        (order, truth) = (as_run, Some(outcomes));
    }

    let verdict = truth.as_ref().and_then(|truth| {
        let others = [Technique::Recorded, Technique::Quickest].into_iter();
        let others = others.filter(|&other| other != technique && !has_run && !args.fail_fast);
        let others = others.map(|other| (other.name(), roster.order(other.strategy(), args.seed)));
        let orders = [(technique.name(), order.clone())]
            .into_iter()
            .chain(others);
        Verdict::new(truth, &roster.suite, orders, args.fail_fast)
    });
    let listing = Listing {
        technique: technique.name(),
        suite: &roster.suite,
        order: &order,
        left_out: &left_out,
        truth: truth.as_ref(),
        verdict: verdict.as_ref(),
    };
    match (&args.plot, &verdict) {
        (Some(file), Some(verdict)) => write_plot(file, &verdict.figure())?,
        (Some(_), None) => console.note("nothing fails, so there is no curve to plot"),
        (None, _) => {}
    }
    let shown = listing.show(args, console);
    match verdict.filter(|_| args.run) {
        // A reader that leaves early must not turn failing tests into a success.
        Some(verdict) => Err(Failure::new(
            Exit::CheckFailed,
            format_args!("{} of {} tests failed", verdict.faults, order.len()),
        )),
        None => shown,
    }
}

/// The tests that fit the budget, and the others.
fn fit(
    order: Vec<Placed>,
    budget: Option<Duration>,
    suite: &Suite<'_>,
    console: &Console,
) -> Result<(Vec<Placed>, Vec<Placed>), Failure> {
    let Some(budget) = budget else {
        return Ok((order, Vec::new()));
    };
    if !suite.is_timed() {
        let problem = "--budget needs the tests' durations: give JUnit XML with --history";
        return Err(Failure::new(Exit::Usage, problem));
    }
    let (kept, left_out) = within_budget(&order, budget);
    if kept.is_empty() {
        let problem = format_args!("no test fits in {budget:?}: raise --budget");
        return Err(Failure::new(Exit::NoTests, problem));
    }
    console.note(format_args!(
        "{} of {} tests fit in {budget:?}",
        kept.len(),
        order.len()
    ));
    Ok((kept, left_out))
}
