//! Which generated tests are worth keeping, and what the fixed version says of them.

use std::collections::HashMap;
use std::path::Path;

use testsift_collect::Options;
use testsift_core::{Outcome, Spectrum, SpectrumBuilder, Test, TestId};
use testsift_report::Table;

use super::{Args, Prepared};
use crate::exit::{Exit, Failure};
use crate::output::write_file;
use testsift_engine::generate::suite::{self, Dropped};

pub(super) struct Candidates {
    /// With the outcomes on the faulty version, where a test that expects a crash counts as skipped.
    kept: Spectrum,
    pub(super) dropped: Dropped,
    /// One per test, or none. A broken test is skipped.
    verdicts: Vec<Outcome>,
}

impl Candidates {
    /// A test records what the faulty version does. So if it ever fails there, it is flaky.
    pub(super) fn measure(
        prepared: &Prepared<'_>,
        options: &Options,
        repeats: u32,
    ) -> Result<Self, Failure> {
        let measured = (prepared.run)(options.clone())?;
        let mut is_flaky: Vec<bool> = measured.tests().iter().map(Test::failed).collect();
        let mut order: Vec<String> = measured
            .tests()
            .iter()
            .map(|test| test.name.clone())
            .collect();
        for _ in 0..repeats {
            // Another order shows the tests that lean on what an earlier one left behind.
            order.reverse();
            let mut again = options.clone();
            (again.coverage, again.order) = (false, Some(order.clone()));
            let rerun = (prepared.run)(again)?;
            let outcomes = outcomes(&rerun);
            for (test, is_flaky) in measured.tests().iter().zip(&mut is_flaky) {
                *is_flaky |= outcomes.get(test.name.as_str()) != Some(&test.outcome);
            }
        }

        let mut dropped = Dropped {
            not_compiling: prepared.not_compiling.clone(),
            ..Dropped::default()
        };
        let mut kept = Vec::new();
        for (id, test) in measured.test_ids().zip(measured.tests()) {
            if is_flaky[id.index()] {
                dropped.flaky.push(test.name.clone());
            } else if measured.row(id).is_empty() {
                dropped.covering_nothing.push(test.name.clone());
            } else {
                kept.push(id);
            }
        }
        if kept.is_empty() {
            let reason = measured
                .tests()
                .iter()
                .find_map(|test| test.failure.as_deref());
            let reason = reason.map_or(String::new(), |reason| {
                format!("; the first failed with:\n{reason}")
            });
            let problem = format!(
                "none of the {} generated tests is stable and runs the project's code{reason}",
                measured.test_count()
            );
            return Err(Failure::new(Exit::NoTests, problem));
        }
        kept.sort_by_key(|&id| &measured.test(id).name);
        Ok(Self {
            kept: measured.with_tests(kept),
            dropped,
            verdicts: Vec::new(),
        })
    }

    /// Runs the tests on the fixed version.
    pub(super) fn judge(
        &mut self,
        prepared: &Prepared<'_>,
        mut options: Options,
    ) -> Result<(), Failure> {
        options.coverage = false;
        let run = (prepared.run)(options)?;
        let outcomes = outcomes(&run);
        let verdict = |test: &Test| match outcomes.get(test.name.as_str()) {
            None => Outcome::Skipped,
            Some(&outcome) if outcome == test.outcome => Outcome::Passed,
            Some(_) => Outcome::Failed,
        };
        self.verdicts = self.kept.tests().iter().map(verdict).collect();
        Ok(())
    }

    pub(super) fn count(&self) -> usize {
        self.kept.test_count()
    }

    pub(super) fn revealing(&self) -> Vec<String> {
        self.with_verdict(Outcome::Failed)
    }

    pub(super) fn broken(&self) -> Vec<String> {
        self.with_verdict(Outcome::Skipped)
    }

    fn with_verdict(&self, wanted: Outcome) -> Vec<String> {
        let judged = self.kept.tests().iter().zip(&self.verdicts);
        judged
            .filter(|(_, verdict)| **verdict == wanted)
            .map(|(test, _)| test.name.clone())
            .collect()
    }

    /// Writes the spectrum, in which the new tests have no outcome, and the oracle if there is one.
    pub(super) fn write(&self, own: &Spectrum, args: &Args, folder: &Path) -> Result<(), Failure> {
        let mut builder = SpectrumBuilder::new();
        let mut add = |spectrum: &Spectrum, id: TestId, test: Test| {
            let lines: Vec<_> = spectrum
                .row(id)
                .iter()
                .map(|line| builder.element(spectrum.element(line)))
                .collect();
            builder.add_test(test, lines);
        };
        for id in own
            .failing()
            .chain(own.passing().filter(|_| !args.failing_only))
        {
            add(own, id, own.test(id).clone());
        }
        let tests_folder = format!("{}/{}", suite::relative_folder(&args.id), suite::TESTS);
        for (id, test) in self.kept.test_ids().zip(self.kept.tests()) {
            let mut open = Test::new(&test.name, Outcome::Unknown);
            open.file = test
                .file
                .as_ref()
                .map(|file| format!("{tests_folder}/{file}"));
            (open.line, open.duration) = (test.line, test.duration);
            add(&self.kept, id, open);
        }
        testsift_coverage::sift::write(&builder.build_sorted(), &folder.join(suite::SPECTRUM))?;
        if self.verdicts.is_empty() {
            return Ok(());
        }

        let mut oracle = Table::new(["test", "outcome"]);
        for (test, verdict) in self.kept.tests().iter().zip(&self.verdicts) {
            let word = match verdict {
                Outcome::Passed => "pass",
                Outcome::Failed => "fail",
                _ => "skip",
            };
            oracle.push([&test.name, word]);
        }
        write_file(&folder.join(suite::ORACLE), |output| {
            oracle.write_csv(output)
        })
    }
}

fn outcomes(run: &Spectrum) -> HashMap<&str, Outcome> {
    run.tests()
        .iter()
        .map(|test| (test.name.as_str(), test.outcome))
        .collect()
}
