//! Simulated runs as text, CSV and JSON.

use std::io::{self, Write};

use serde_json::{Map, Value, json};
use testsift_core::Outcome;
use testsift_report::{Table, terminal_text};
use testsift_select::Standings;

use super::{Experiment, Run};

const TITLES: [&str; 6] = ["Iter", "Test", "Fitness", "Oracle", "Response", "Ranks"];

impl Experiment<'_> {
    pub(super) fn write_text(&self, runs: &[Run], output: &mut dyn Write) -> io::Result<()> {
        let mut summary = Table::new(["Subject", &self.subject.name]);
        for (measure, value) in self.summary() {
            summary.push([measure.to_owned(), value.to_string()]);
        }
        write!(output, "{summary}")?;
        for run in runs {
            let mut table = Table::new(TITLES);
            let rounded = |fitness: f64| {
                if fitness.abs() < 1e-3 && fitness != 0.0 {
                    format!("{fitness:.3e}")
                } else {
                    format!("{fitness:.6}")
                }
            };
            self.rows(run, rounded).for_each(|row| table.push(row));
            let noise = if run.noise > 0.0 {
                format!(", noise {}", run.noise)
            } else {
                String::new()
            };
            write!(output, "\n{}{noise}\n{table}", run.selection)?;
        }
        if !self.faults.is_empty() {
            let names: Vec<&str> = self.faults.iter().map(|(name, _)| name.as_str()).collect();
            let names = names.join("\n  ");
            writeln!(
                output,
                "\nRanks with every test judged: {}",
                self.spaced_ranks(&self.full)
            )?;
            writeln!(output, "Ranks are of\n  {}", terminal_text(&names))?;
        }
        Ok(())
    }

    pub(super) fn write_csv(&self, runs: &[Run], output: &mut dyn Write) -> io::Result<()> {
        let mut table = Table::new([
            "metric",
            "noise",
            "iteration",
            "test",
            "fitness",
            "oracle",
            "response",
            "ranks",
        ]);
        for run in runs {
            for row in self.rows(run, |fitness| fitness.to_string()) {
                table.push(
                    [run.selection.to_string(), run.noise.to_string()]
                        .into_iter()
                        .chain(row),
                );
            }
        }
        table.write_csv(output)
    }

    /// `iterations` repeats those of the first run, which is often the only one.
    pub(super) fn json(&self, runs: &[Run]) -> Value {
        let summary: Map<String, Value> = self
            .summary()
            .into_iter()
            .map(|(measure, value)| (measure.to_owned(), value.into()))
            .collect();
        let describe = |run: &Run| {
            json!({
                "selection": run.selection.to_string(),
                "noise": run.noise,
                "seed": self.args.seed,
                "initial": run.initial.iter().map(|&test| self.test_name(test)).collect::<Vec<_>>(),
                "iterations": self.iterations(run),
            })
        };
        json!({
            "subject": self.subject.name,
            "summary": summary,
            "faults": self.faults.iter().map(|(name, _)| name).collect::<Vec<_>>(),
            "full_ranks": self.ranks(&self.full),
            "iterations": runs.first().map(|run| self.iterations(run)),
            "runs": runs.iter().map(describe).collect::<Vec<_>>(),
        })
    }

    fn iterations(&self, run: &Run) -> Vec<Value> {
        let questions = std::iter::once(None).chain(run.questions.iter().map(Some));
        let iteration = |(iteration, (question, standings)): (
            usize,
            (Option<&super::Question>, _),
        )| {
            json!({
                "iteration": iteration,
                "test": question.map_or(self.start_name(run), |question| self.test_name(question.test)),
                "fitness": question.map(|question| question.fitness),
                "oracle": question.map(|question| word(question.oracle)),
                "response": question.map(|question| word(question.response)),
                "ranks": self.ranks(standings),
            })
        };
        questions
            .zip(&run.standings)
            .enumerate()
            .map(iteration)
            .collect()
    }

    fn rows(&self, run: &Run, spell: fn(f64) -> String) -> impl Iterator<Item = [String; 6]> {
        let start = match run.initial.len() - 1 {
            0 => self.start_name(run).to_owned(),
            others => format!("{} and {others} more", self.start_name(run)),
        };
        let questions = run.questions.iter().map(move |question| {
            let (oracle, response) = (word(question.oracle), word(question.response));
            [
                self.test_name(question.test),
                &spell(question.fitness),
                oracle,
                response,
            ]
            .map(str::to_owned)
        });
        let turns =
            std::iter::once([start.as_str(), "", "", ""].map(str::to_owned)).chain(questions);
        (turns.zip(&run.standings).enumerate()).map(
            |(iteration, ([test, fitness, oracle, response], standings))| {
                [
                    iteration.to_string(),
                    test,
                    fitness,
                    oracle,
                    response,
                    self.spaced_ranks(standings),
                ]
            },
        )
    }

    fn spaced_ranks(&self, standings: &Standings) -> String {
        let ranks = self
            .ranks(standings)
            .into_iter()
            .map(|rank| rank.map_or("-".to_owned(), |rank| rank.to_string()));
        ranks.collect::<Vec<_>>().join(" ")
    }
}

fn word(verdict: Outcome) -> &'static str {
    match verdict {
        Outcome::Passed => "pass",
        Outcome::Failed => "fail",
        _ => "unknown",
    }
}
