//! Shows an order, and the verdict on it.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::Value;
use testsift_prioritize::{Placed, Suite};
use testsift_report::{Table, terminal_text};

use super::Args;
use super::verdict::{Truth, Verdict};
use crate::console::Console;
use crate::exit::Failure;
use crate::output::{Format, emit, write_json};

pub(super) struct Listing<'a> {
    pub(super) technique: String,
    pub(super) suite: &'a Suite<'a>,
    pub(super) order: &'a [Placed],
    pub(super) left_out: &'a [Placed],
    pub(super) truth: Option<&'a Truth>,
    pub(super) verdict: Option<&'a Verdict>,
}

#[derive(Serialize)]
struct Document<'a> {
    technique: &'a str,
    tests: usize,
    seconds: f64,
    order: Vec<Entry<'a>>,
    left_out: Vec<&'a str>,
    detection: Option<Value>,
}

#[derive(Serialize)]
struct Entry<'a> {
    rank: usize,
    name: &'a str,
    seconds: f64,
    reason: String,
    failed: Option<bool>,
}

impl Listing<'_> {
    pub(super) fn show(&self, args: &Args, console: &Console) -> Result<(), Failure> {
        emit(
            args.output.output.as_deref(),
            console,
            |output| match args.output.format {
                _ if args.names => self.entries().try_for_each(|entry| {
                    writeln!(output, "{}", terminal_text(entry.name).replace('\n', "\\n"))
                }),
                Format::Table => self.write_text(args, output),
                Format::Csv => self.table(self.entries(), 6).write_csv(output),
                Format::Json => write_json(output, &self.document()),
            },
        )
    }

    fn write_text(&self, args: &Args, output: &mut dyn Write) -> io::Result<()> {
        let shown: Vec<Entry<'_>> = match args.top {
            None if args.run => self.entries().filter(|e| e.failed == Some(true)).collect(),
            None | Some(0) => self.entries().collect(),
            Some(top) => self.entries().take(top).collect(),
        };
        if !shown.is_empty() {
            write!(output, "{}", self.table(shown.into_iter(), 4))?;
        }
        match (self.verdict, self.truth) {
            (Some(verdict), _) => write!(output, "\n{}", verdict.table()),
            (None, Some(_)) => writeln!(output, "None of the {} tests fails.", self.order.len()),
            (None, None) => Ok(()),
        }
    }

    fn entries(&self) -> impl Iterator<Item = Entry<'_>> {
        self.order.iter().zip(1..).map(|(placed, rank)| {
            let run = self.truth.and_then(|truth| truth.of(placed.test));
            let duration = run.and_then(|run| run.duration).unwrap_or(placed.duration);
            Entry {
                rank,
                name: self.suite.name(placed.test),
                seconds: duration.as_secs_f64(),
                reason: placed.reason.to_string(),
                failed: run.map(|run| !run.faults.is_empty()),
            }
        })
    }

    fn table<'e>(&self, entries: impl Iterator<Item = Entry<'e>>, decimals: usize) -> Table {
        // Names can be very long, so they come last.
        let outcome = self.truth.map(|_| "Outcome");
        let titles = ["Rank", "Seconds", "Reason"].into_iter().chain(outcome);
        let mut table = Table::new(titles.chain(["Test"]));
        for entry in entries {
            let seconds = format!("{:.decimals$}", entry.seconds);
            let mut row = vec![entry.rank.to_string(), seconds, entry.reason];
            let word = entry
                .failed
                .map_or("-", |failed| if failed { "fail" } else { "pass" });
            row.extend(outcome.map(|_| word.to_owned()));
            row.push(entry.name.to_owned());
            table.push(row);
        }
        table
    }

    fn document(&self) -> Document<'_> {
        let order: Vec<Entry<'_>> = self.entries().collect();
        Document {
            technique: &self.technique,
            tests: order.len(),
            seconds: order.iter().map(|entry| entry.seconds).sum(),
            order,
            left_out: self
                .left_out
                .iter()
                .map(|p| self.suite.name(p.test))
                .collect(),
            detection: self.verdict.map(Verdict::json),
        }
    }
}
