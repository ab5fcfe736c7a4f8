//! Runs the tests in an order, and remembers the results for the next one.

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use testsift_collect::{Collection, Options, collect};
use testsift_core::{Outcome, Progress, Spectrum, SpectrumBuilder, Test};
use testsift_coverage::sift;
use testsift_prioritize::{Placed, Strategy};
use testsift_project::WorkFolder;

use super::evidence::{Evidence, LAST_RUN};
use super::roster::Roster;
use super::truth::Truth;
use crate::prioritize::error::Error;
use crate::prioritize::warning::Warning;

pub(super) struct Results {
    /// In the order in which they really ran.
    pub(super) tests: Vec<Test>,
    pub(super) is_partial: bool,
}

pub(super) fn run_tests(
    evidence: &Evidence,
    [order, left_out]: [Vec<String>; 2],
    progress: &dyn Progress,
    warnings: &mut Vec<Warning>,
) -> Result<Results, Error> {
    let mut own_order = evidence.run.clone();
    own_order.coverage = false;
    let is_whole = left_out.is_empty() && !own_order.fail_fast;
    let mut options = own_order.clone();
    options.order = Some(order);
    // Naming the tests to leave out lets the new ones run, which nobody has listed.
    options.skip = left_out;
    let collection = collect(&options, progress)?;
    warnings.extend(
        collection
            .warnings
            .into_iter()
            .map(|it| Warning::Coverage(it.into())),
    );
    let mut results = Results {
        tests: collection.spectrum.tests().to_vec(),
        is_partial: collection.is_partial,
    };
    if options.confirm && !results.is_partial && results.tests.iter().any(Test::failed) {
        results.check_order(own_order, is_whole, progress, warnings)?;
    }
    // What was stopped has not failed, and must not come first next time.
    if !results.is_partial
        && let Err(cause) = save(&results.tests, evidence)
    {
        let cause = cause.to_string();
        warnings.push(Warning::ResultsNotSaved { cause });
    }
    Ok(results)
}

impl Results {
    /// Gives the tests the outcomes that they have in the project's own order.
    ///
    /// Whoever asks for a part of the suite is in a hurry. All of it then runs only if a failure
    /// does not come back without the other tests.
    fn check_order(
        &mut self,
        mut options: Options,
        is_whole: bool,
        progress: &dyn Progress,
        warnings: &mut Vec<Warning>,
    ) -> Result<(), Error> {
        options.fail_fast = false;
        let failing = self.tests.iter().filter(|test| test.failed());
        let failing: Vec<String> = failing.map(|test| test.name.clone()).collect();
        if !is_whole {
            let mut alone = options.clone();
            alone.only = Some(failing.clone());
            let passes = |run: Collection| run.spectrum.tests().iter().any(Test::passed);
            if failing.len() == self.tests.len() || !passes(collect(&alone, &Checking(progress))?) {
                warnings.push(Warning::OrderNotRuledOut);
                return Ok(());
            }
        }
        let own = collect(&options, &Checking(progress))?;
        if own.is_partial {
            self.is_partial = true;
            return Ok(());
        }
        let own = own.spectrum.tests();
        let failed: HashSet<&str> = own
            .iter()
            .filter(|it| it.failed())
            .map(|it| &*it.name)
            .collect();
        let passed = own
            .iter()
            .filter(|it| it.passed() && !failed.contains(&*it.name));
        let passed: HashSet<&str> = passed.map(|test| &*test.name).collect();

        let mut tests = Vec::new();
        for test in self
            .tests
            .iter_mut()
            .filter(|it| it.failed() && passed.contains(&*it.name))
        {
            (test.outcome, test.failure, test.frames) = (Outcome::Passed, None, Vec::new());
            tests.push(test.name.clone());
        }
        warnings.extend((!tests.is_empty()).then_some(Warning::OrderToBlame { tests }));

        let mut tests = Vec::new();
        let failing: HashSet<String> = failing.into_iter().collect();
        for failure in own
            .iter()
            .filter(|it| it.failed() && !failing.contains(&it.name))
        {
            match self.tests.iter_mut().find(|it| it.name == failure.name) {
                Some(test) => {
                    test.clone_from(failure);
                    tests.push(test.name.clone());
                }
                None => self.tests.push(failure.clone()),
            }
        }
        warnings.extend((!tests.is_empty()).then_some(Warning::HiddenByOrder { tests }));
        Ok(())
    }
}

/// Says what a second run is for, and does not announce its failures again.
struct Checking<'a>(&'a dyn Progress);

impl Progress for Checking<'_> {
    fn begin(&self, _stage: &str, total: Option<u64>) {
        self.0
            .begin("Checking the failures in the project's own order", total);
    }

    fn advance(&self, steps: u64) {
        self.0.advance(steps);
    }

    fn slow(&self, test: &str, so_far: Duration) {
        self.0.slow(test, so_far);
    }
}

fn save(tests: &[Test], evidence: &Evidence) -> Result<(), Error> {
    let ran: HashSet<&str> = tests.iter().map(|test| &*test.name).collect();
    let earlier = evidence.last_run.iter().flat_map(Spectrum::tests);
    let mut builder = SpectrumBuilder::new();
    for test in tests
        .iter()
        .chain(earlier.filter(|test| !ran.contains(&*test.name)))
    {
        builder.add_test(test.clone(), []);
    }
    let file = WorkFolder::create(&evidence.run.root)?.join(LAST_RUN);
    Ok(sift::write(&builder.build(), &file)?)
}

/// The order in which `tests` ran, with their results. Warns if it is not the one `asked` for.
pub(super) fn as_run(
    mut tests: Vec<Test>,
    roster: &mut Roster<'_>,
    asked: &[Placed],
    warnings: &mut Vec<Warning>,
) -> (Vec<Placed>, Truth) {
    tests.retain(|test| test.outcome != Outcome::Skipped);
    // Names may repeat, and then each place serves one run.
    let mut places: HashMap<&str, Vec<usize>> = HashMap::new();
    for (place, placed) in asked.iter().enumerate().rev() {
        places
            .entry(roster.suite.name(placed.test))
            .or_default()
            .push(place);
    }
    let place = |test: &Test| places.get_mut(&*test.name)?.pop();
    let places: Vec<Option<usize>> = tests.iter().map(place).collect();

    let known: Vec<usize> = places.iter().flatten().copied().collect();
    if known.is_empty() {
        warnings.push(Warning::OrderNotUnderstood);
    } else if !known.is_sorted() {
        warnings.push(Warning::OrderBent);
    }

    let index = |(test, place): (&Test, &Option<usize>)| match place {
        Some(place) => asked[*place].test,
        None => roster.suite.add(&test.name),
    };
    let indices: Vec<usize> = tests.iter().zip(&places).map(index).collect();
    let everyone = roster.order(Strategy::Recorded, 0);
    let placed: HashMap<usize, Placed> =
        everyone.iter().chain(asked).map(|p| (p.test, *p)).collect();

    let mut truth = Truth::default();
    for (&index, test) in indices.iter().zip(tests) {
        truth.add_run(index, test.outcome, test.duration, test.failure);
    }
    (indices.iter().map(|index| placed[index]).collect(), truth)
}
