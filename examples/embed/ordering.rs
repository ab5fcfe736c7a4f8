//! Orders a suite for a change, and measures how much sooner it fails.
//!
//! Run it with `cargo run -p testsift-benches --example ordering`.

use std::io::{self, Write};
use std::time::Duration;

use testsift_core::{Change, Element, FileChange, Outcome, Spectrum, SpectrumBuilder, Test};
use testsift_prioritize::{Faults, Strategy, Suite};

/// A tool would read this with `testsift-coverage`, or get it from `testsift-collect`.
fn last_green_run() -> Spectrum {
    let mut builder = SpectrumBuilder::new();
    for (name, milliseconds, lines) in [
        ("imports_a_catalogue", 900, 1..30),
        ("adds_an_item", 20, 30..36),
        ("removes_an_item", 25, 34..40),
        ("rounds_a_discount", 40, 40..45),
    ] {
        let mut test = Test::new(name, Outcome::Passed);
        test.duration = Some(Duration::from_millis(milliseconds));
        let covered: Vec<_> = lines
            .map(|line| builder.element(Element::at("src/cart.rs", line)))
            .collect();
        builder.add_test(test, covered);
    }
    builder.build()
}

fn main() -> io::Result<()> {
    let spectrum = last_green_run();
    let mut edit = FileChange::new("src/cart.rs");
    edit.old_lines.insert(42);
    let mut change = Change::default();
    change.files.push(edit);

    let mut suite = Suite::new(&spectrum);
    suite.change_code(&change);

    // Suppose that the edit breaks one test: it reveals fault 0, and the others reveal nothing.
    let faults = Faults::new(spectrum.tests().iter().map(|test| {
        let seconds = test.duration.unwrap_or_default().as_secs_f64();
        (seconds, (test.name == "rounds_a_discount").then_some(0))
    }));

    let mut output = io::stdout().lock();
    for strategy in [Strategy::Risk, Strategy::Recorded] {
        let order = suite.order(strategy, 0);
        if let Some(detection) = faults.detection(order.iter().map(|placed| placed.test)) {
            writeln!(output, "{strategy:?}: APFDc {:.3}", detection.apfdc)?;
        }
        for placed in order {
            writeln!(output, "  {} ({})", suite.name(placed.test), placed.reason)?;
        }
    }
    Ok(())
}
