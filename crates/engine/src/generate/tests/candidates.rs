//! Which generated tests are worth keeping, and what the fixed version says of them.

use std::collections::HashMap;
use std::path::Path;

use testsift_collect::Options as CollectOptions;
use testsift_core::{Outcome, Spectrum, SpectrumBuilder, Test, TestId};
use testsift_files::{to_csv, write_atomically};

use super::options::Options;
use super::toolchain::Prepared;
use crate::generate::error::Error;
use crate::generate::suite::{self, Dropped};

pub(super) struct Candidates {
    /// With the outcomes on the faulty version.
    kept: Spectrum,
    pub(super) dropped: Dropped,
    /// One per test, or none. A broken test is skipped.
    verdicts: Vec<Outcome>,
}

impl Candidates {
    /// A test records what the faulty version does. So if it ever fails there, it is flaky.
    pub(super) fn measure(
        prepared: &Prepared<'_>,
        options: &CollectOptions,
        repeats: u32,
    ) -> Result<Self, Error> {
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
            return Err(Error::NoneUseful {
                count: measured.test_count(),
                failure: (measured.tests().iter()).find_map(|test| test.failure.clone()),
            });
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
        mut options: CollectOptions,
    ) -> Result<(), Error> {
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
    pub(super) fn write(
        &self,
        own: &Spectrum,
        options: &Options,
        folder: &Path,
    ) -> Result<(), Error> {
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
            .chain(own.passing().filter(|_| !options.failing_only))
        {
            add(own, id, own.test(id).clone());
        }
        let tests_folder = format!("{}/{}", suite::relative_folder(&options.id), suite::TESTS);
        for (id, test) in self.kept.test_ids().zip(self.kept.tests()) {
            let mut open = Test::new(&test.name, Outcome::Unknown);
            open.file = test
                .file
                .as_ref()
                .map(|file| format!("{tests_folder}/{file}"));
            (open.line, open.duration) = (test.line, test.duration);
            add(&self.kept, id, open);
        }
        let mut spectrum = builder.build_sorted();
        *spectrum.provenance_mut() = own.provenance().clone();
        let sources = &self.kept.provenance().sources;
        for (file, lines) in sources {
            let known = &mut spectrum.provenance_mut().sources;
            known.entry(file.clone()).or_insert_with(|| lines.clone());
        }
        testsift_coverage::sift::write(&spectrum, &folder.join(suite::SPECTRUM))?;
        if self.verdicts.is_empty() {
            return Ok(());
        }

        let mut oracle = vec![["test", "outcome"]];
        for (test, verdict) in self.kept.tests().iter().zip(&self.verdicts) {
            let word = match verdict {
                Outcome::Passed => "pass",
                Outcome::Failed => "fail",
                _ => "skip",
            };
            oracle.push([&test.name, word]);
        }
        let file = folder.join(suite::ORACLE);
        write_atomically(&file, |output| output.write_all(to_csv(oracle).as_bytes()))
            .map_err(Error::io(&file))
    }
}

fn outcomes(run: &Spectrum) -> HashMap<&str, Outcome> {
    run.tests()
        .iter()
        .map(|test| (test.name.as_str(), test.outcome))
        .collect()
}
