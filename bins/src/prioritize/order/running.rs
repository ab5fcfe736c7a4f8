//! Runs the tests in an order, and remembers the results for the next one.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::time::Duration;

use testsift_core::{Outcome, Progress, Spectrum, SpectrumBuilder, Test};
use testsift_coverage::sift;
use testsift_prioritize::{Placed, Strategy, Suite};
use testsift_project::WorkFolder;

use super::Args;
use super::evidence::Known;
use super::names::Roster;
use super::verdict::Truth;
use crate::collect::with_warnings;
use crate::console::Console;
use crate::exit::Failure;

/// The runner's output is hidden, so the start of the first few messages is shown.
const EXPLAINED_FAILURES: usize = 5;
const EXPLAINED_LINES: usize = 6;
/// The default time limit, over the longest recorded duration.
const SLACK: u32 = 10;
const LONGEST_LIMIT: Duration = Duration::from_hours(24);

/// Names each failure as it happens, which is what an order is for.
struct Announcer<'a>(&'a Console);

impl Progress for Announcer<'_> {
    fn begin(&self, stage: &str, total: Option<u64>) {
        self.0.begin(stage, total);
    }

    fn advance(&self, steps: u64) {
        self.0.advance(steps);
    }

    fn failed(&self, test: &str) {
        self.0.note(format_args!("{test} failed"));
    }
}

fn last_run_file(root: &Path) -> PathBuf {
    root.join(WorkFolder::NAME).join("last-run.sift")
}

/// The saved results of `--run`, unless the project's `coverage` is more recent.
pub(super) fn last_run(root: &Path, coverage: &Path, console: &Console) -> Option<Spectrum> {
    let file = last_run_file(root);
    let written = |path: &Path| path.metadata().and_then(|file| file.modified()).ok();
    if written(&file) <= written(coverage) {
        return None;
    }
    let ignore = |error| console.warn(format_args!("the last run is ignored: {error}"));
    sift::read(&file).map_err(ignore).ok()
}

/// The tests' results, in the order in which they really ran.
pub(super) fn run_tests(
    known: &Known,
    suite: &Suite<'_>,
    order: &[Placed],
    left_out: &[Placed],
    args: &Args,
    console: &Console,
) -> Result<Vec<Test>, Failure> {
    let names = |tests: &[Placed]| {
        tests
            .iter()
            .map(|p| suite.name(p.test).to_owned())
            .collect()
    };
    let mut options = known.options.clone();
    options.coverage = false;
    options.fail_fast = args.fail_fast;
    if args.collect.timeout.is_none() {
        // A test that is known to be slow must not be taken for one that hangs.
        let slowest = order.iter().map(|placed| placed.duration).max();
        let ample = slowest.unwrap_or_default().saturating_mul(SLACK);
        options.time_limit = Some(ample.clamp(Duration::from_secs(60), LONGEST_LIMIT));
    }
    options.order = Some(names(order));
    // Naming the tests to leave out lets the new ones run, which nobody has listed.
    options.skip = names(left_out);
    let collected = testsift_collect::collect(&options, &Announcer(console));
    let tests = with_warnings(collected, console)?.spectrum.tests().to_vec();
    for test in tests
        .iter()
        .filter(|test| test.failed())
        .take(EXPLAINED_FAILURES)
    {
        let lines = test
            .failure
            .iter()
            .flat_map(|failure| failure.trim().lines());
        let message: Vec<&str> = lines.take(EXPLAINED_LINES).collect();
        console.note(format_args!("{}: {}", test.name, message.join("\n  ")));
    }

    let ran: HashSet<&str> = tests.iter().map(|test| &*test.name).collect();
    let earlier = known.last_run.iter().flat_map(Spectrum::tests);
    let mut builder = SpectrumBuilder::new();
    for test in tests
        .iter()
        .chain(earlier.filter(|test| !ran.contains(&*test.name)))
    {
        builder.add_test(test.clone(), []);
    }
    if let Err(error) = sift::write(&builder.build(), &last_run_file(&options.root)) {
        console.warn(format_args!("the results were not saved: {error}"));
    }
    Ok(tests)
}

/// The order in which `tests` ran, with their results. Warns if it is not the one `asked` for.
pub(super) fn as_run(
    tests: &[Test],
    roster: &mut Roster<'_>,
    asked: &[Placed],
    console: &Console,
) -> (Vec<Placed>, Truth) {
    let tests: Vec<&Test> = tests
        .iter()
        .filter(|t| t.outcome != Outcome::Skipped)
        .collect();
    // Names may repeat, and then each place serves one run.
    let mut places: HashMap<&str, Vec<usize>> = HashMap::new();
    for (place, placed) in asked.iter().enumerate().rev() {
        places
            .entry(roster.suite.name(placed.test))
            .or_default()
            .push(place);
    }
    let place = |test: &&Test| places.get_mut(&*test.name)?.pop();
    let places: Vec<Option<usize>> = tests.iter().map(place).collect();

    let known: Vec<usize> = places.iter().flatten().copied().collect();
    if known.is_empty() {
        console.warn("the runner names its tests in another way, so it kept its own order; `testsift coverage collect` records its names");
    } else if !known.is_sorted() {
        console.note("this runner keeps the tests of a class or file together, so it followed the order only as far as that allows");
    }

    let index = |(test, place): (&&Test, &Option<usize>)| match place {
        Some(place) => asked[*place].test,
        None => roster.suite.add(&test.name),
    };
    let indices: Vec<usize> = tests.iter().zip(&places).map(index).collect();
    let everyone = roster.order(Strategy::Recorded, 0);
    let placed: HashMap<usize, Placed> =
        everyone.iter().chain(asked).map(|p| (p.test, *p)).collect();

    let mut truth = Truth::default();
    for (&index, test) in indices.iter().zip(tests) {
        truth.add_run(index, test.outcome, test.duration);
    }
    (indices.iter().map(|index| placed[index]).collect(), truth)
}
