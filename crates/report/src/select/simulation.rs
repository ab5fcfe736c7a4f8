//! Simulated runs as text, CSV and JSON.

use std::io::{self, Write};

use serde_json::{Map, Value, json};
use testsift_engine::Warning;
use testsift_engine::select::simulate::{Run, Simulation, Verdict};

use crate::{Table, one_line};

/// Writes the subject's size, and a table for each run.
pub fn write_simulation(simulation: &Simulation, output: &mut dyn Write) -> io::Result<()> {
    let mut summary = Table::new(["Subject", &simulation.subject]);
    for &(measure, value) in &simulation.summary {
        summary.push([measure, &value.to_string()]);
    }
    write!(output, "{summary}")?;
    let rounded = |fitness: f64| match fitness.abs() < 1e-3 && fitness != 0.0 {
        true => format!("{fitness:.3e}"),
        false => format!("{fitness:.6}"),
    };
    for run in &simulation.runs {
        let mut table = Table::new(["Iter", "Test", "Fitness", "Oracle", "Response", "Ranks"]);
        rows(run, rounded).for_each(|row| table.push(row));
        write!(output, "\n{}", run.record.metric)?;
        if run.record.noise > 0.0 {
            write!(output, ", noise {}", run.record.noise)?;
        }
        write!(output, "\n{table}")?;
    }
    if !simulation.faults.is_empty() {
        let ranks = spaced(&simulation.full_ranks);
        writeln!(
            output,
            "\nRanks with every test judged: {ranks}\nRanks are of"
        )?;
    }
    (simulation.faults.iter()).try_for_each(|name| writeln!(output, "  {}", one_line(name)))
}

/// A row for each iteration of each run.
pub fn simulation_table(simulation: &Simulation) -> Table {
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
    for run in &simulation.runs {
        for row in rows(run, |fitness| fitness.to_string()) {
            let setting = [run.record.metric.clone(), run.record.noise.to_string()];
            table.push(setting.into_iter().chain(row));
        }
    }
    table
}

/// The JSON of `select simulate`. `iterations` repeats those of the first run, often the only one.
pub fn simulation_json(simulation: &Simulation) -> Value {
    let iterations = |run: &Run| {
        Vec::from_iter(run.iterations.iter().enumerate().map(|(number, it)| {
            json!({
                "iteration": number, "test": it.test, "fitness": it.fitness,
                "oracle": it.oracle, "response": it.response, "ranks": it.ranks,
            })
        }))
    };
    let runs = simulation.runs.iter().map(|run| {
        json!({
            "selection": run.record.metric, "noise": run.record.noise, "seed": run.seed,
            "initial": run.initial, "iterations": iterations(run),
        })
    });
    let summary = simulation
        .summary
        .iter()
        .map(|&(measure, value)| (measure.into(), value.into()));
    json!({
        "subject": simulation.subject,
        "summary": Map::from_iter(summary),
        "faults": simulation.faults,
        "full_ranks": simulation.full_ranks,
        "iterations": simulation.runs.first().map(iterations),
        "runs": Vec::from_iter(runs),
        "warnings": Vec::from_iter(simulation.warnings.iter().map(Warning::to_caveat)),
    })
}

fn rows(run: &Run, spell: fn(f64) -> String) -> impl Iterator<Item = [String; 6]> {
    let word = |verdict: Option<Verdict>| match verdict {
        Some(Verdict::Pass) => "pass",
        Some(Verdict::Fail) => "fail",
        Some(Verdict::Unknown) => "unknown",
        None => "",
    };
    run.iterations.iter().enumerate().map(move |(number, it)| {
        let test = match (number, run.initial.len().saturating_sub(1)) {
            (0, others @ 1..) => format!("{} and {others} more", it.test),
            _ => it.test.clone(),
        };
        let fitness = it.fitness.map(spell).unwrap_or_default();
        [
            number.to_string(),
            test,
            fitness,
            word(it.oracle).into(),
            word(it.response).into(),
            spaced(&it.ranks),
        ]
    })
}

fn spaced(ranks: &[Option<usize>]) -> String {
    let ranks = ranks
        .iter()
        .map(|rank| rank.map_or("-".to_owned(), |rank| rank.to_string()));
    Vec::from_iter(ranks).join(" ")
}
