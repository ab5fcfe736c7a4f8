//! Runs the tests in an order, and remembers the results for the next one.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use testsift_collect::WorkFolder;
use testsift_core::{Outcome, Spectrum, SpectrumBuilder, Test};
use testsift_coverage::sift;
use testsift_prioritize::{Placed, Strategy, Suite};

use super::evidence::Known;
use super::names::Roster;
use super::verdict::Truth;
use crate::console::Console;
use crate::exit::Failure;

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
    options.order = Some(names(order));
    // Naming the tests to leave out lets the new ones run, which nobody has listed.
    options.skip = names(left_out);
    let tests = crate::collect::run_tests(&options, console)?
        .spectrum
        .tests()
        .to_vec();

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
