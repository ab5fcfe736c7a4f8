//! Picks tests with a metric of its own: `cargo run -p testsift-benches --example custom_metric`.

use std::error::Error;
use std::io::{Write, stdout};

use testsift_core::{Element, Outcome, Spectrum, SpectrumBuilder, Test};
use testsift_localize::{Formula, Level};
use testsift_select::{Evidence, Metric, Oracle, Rater, Scoreboard, Session};

/// Prefers the test that runs half of the most suspicious lines, as a binary search would.
struct Bisect;

impl Metric for Bisect {
    fn rater<'a>(&'a self, evidence: &'a Evidence<'a>) -> Rater<'a> {
        // This part runs once per pick, and the closure once per candidate.
        let weights = evidence.weights();
        let highest = weights.iter().copied().fold(0.0, f64::max);
        let is_leading: Vec<bool> = weights.iter().map(|&weight| weight == highest).collect();
        let groups = evidence.groups().iter().zip(&is_leading);
        let leading: u32 = groups
            .filter(|(_, leads)| **leads)
            .map(|(group, _)| group.lines)
            .sum();

        Box::new(move |candidate| {
            let overlaps = candidate
                .overlaps()
                .filter(|overlap| is_leading[overlap.group]);
            let covered: u32 = overlaps.map(|overlap| overlap.lines).sum();
            covered.min(leading - covered).into()
        })
    }
}

/// Sixteen lines with a fault on line 11, and a test for each stretch of them.
fn subject() -> Spectrum {
    let mut builder = SpectrumBuilder::new();
    for line in 1..=16 {
        builder.element(Element::at("src/lib.rs", line));
    }
    for start in 0..16 {
        for end in (start + 1..=16).rev() {
            let outcome = if (start..end).contains(&10) {
                Outcome::Failed
            } else {
                Outcome::Passed
            };
            let test = Test::new(format!("lines {} to {end}", start + 1), outcome);
            builder.add_test_runs(test, std::iter::once(start..end));
        }
    }
    builder.build()
}

fn main() -> Result<(), Box<dyn Error>> {
    let spectrum = subject();
    let oracle = Oracle::new(spectrum.tests().iter().map(|test| test.outcome));
    let scoreboard = Scoreboard::new(&spectrum, Level::Line)?;
    let mut session = Session::new(&spectrum, spectrum.failing().take(1))?;

    while let Some(question) = oracle.answer_next(&mut session, &Bisect) {
        let standings = scoreboard.standings(&session.scores(Formula::OCHIAI));
        let best = standings.order().next().ok_or("there are no lines")?;
        let (name, tied) = (&spectrum.test(question.test).name, standings.rank(best));
        writeln!(
            stdout(),
            "{name}: {:?}, {tied} in the lead",
            question.response
        )?;
        if tied == 1 {
            writeln!(stdout(), "The fault is at {}", scoreboard.name(best))?;
            break;
        }
    }
    Ok(())
}
