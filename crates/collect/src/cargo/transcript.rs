//! What one run of a test program says of its tests, a line at a time.

use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;
use testsift_core::Outcome;
use testsift_process::Ending;

use super::attempt::Attempt;
use super::libtest;

/// Of a longer output, the first half is dropped.
const OUTPUT_LIMIT: usize = 64 << 20;

pub(super) struct Transcript {
    pub(super) text: String,
    /// Each verdict, with the time since the line before it.
    pub(super) verdicts: FxHashMap<String, (Outcome, Duration)>,
    /// When the harness last showed a sign of life.
    pub(super) latest: Instant,
    pub(super) ending: Ending,
    is_in_report: bool,
}

impl Transcript {
    pub(super) fn new() -> Self {
        Self {
            text: String::new(),
            verdicts: FxHashMap::default(),
            latest: Instant::now(),
            ending: Ending::Exited(0),
            is_in_report: false,
        }
    }

    /// Returns the test whose verdict the line gives.
    pub(super) fn read<'a>(&mut self, line: &'a str) -> Option<&'a str> {
        if self.text.len() > OUTPUT_LIMIT {
            self.text
                .drain(..self.text.floor_char_boundary(OUTPUT_LIMIT / 2));
        }
        self.text.extend([line, "\n"]);
        // A failure's report may quote another harness.
        self.is_in_report =
            line == "failures:" || (self.is_in_report && !line.starts_with("test result: "));
        if line.starts_with("running ") || line.starts_with("test result: ") {
            self.latest = Instant::now();
        }
        let (test, outcome) = libtest::reported(line).filter(|_| !self.is_in_report)?;
        let took = std::mem::replace(&mut self.latest, Instant::now()).elapsed();
        self.verdicts
            .entry(test.to_owned())
            .or_insert((outcome, took));
        Some(test)
    }

    pub(super) fn succeeded(&self) -> bool {
        self.ending == Ending::Exited(0)
    }

    /// Whether the harness reached its end.
    pub(super) fn has_totals(&self) -> bool {
        libtest::totals(&self.text).is_some()
    }

    /// The test that had been announced when the output ended, if tests ran one at a time.
    pub(super) fn last_announced<'a>(&self, tests: &[&'a str]) -> Option<&'a str> {
        let name = self.text.lines().rev().find_map(|line| {
            let end = line.find(" ... ")? + " ... ".len();
            libtest::announced(&line[..end])
        })?;
        let unsettled = tests
            .iter()
            .filter(|test| !self.verdicts.contains_key(**test));
        unsettled.copied().find(|test| *test == name)
    }

    /// The failed tests with what each printed. The final list has them even if a program that a
    /// test started has written into the line of its verdict.
    pub(super) fn failures(&self) -> FxHashMap<&str, Attempt> {
        let printed = |test| libtest::captured(&self.text, test).unwrap_or_default();
        let failed = libtest::failed(&self.text);
        failed
            .map(|test| (test, Attempt::failed(printed(test))))
            .collect()
    }
}
