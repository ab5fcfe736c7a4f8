//! Runs a project's tests, and prints the ranking of `testsift localize`.
//!
//! `cargo run -p testsift-benches --example localize -- examples/rust-calendar`

use std::error::Error;
use std::io::{Write, stdout};

use testsift_engine::{Cancel, Silent, localize};

fn main() -> Result<(), Box<dyn Error>> {
    let project = std::env::args().nth(1).unwrap_or(".".into());
    rank(&project, &mut stdout())
}

pub(crate) fn rank(project: &str, output: &mut dyn Write) -> Result<(), Box<dyn Error>> {
    let findings = localize::run(&localize::Options::new(project), &Silent, &Cancel::new())?;
    for entry in &findings.ranking {
        writeln!(output, "{:.3} {}", entry.score, entry.name)?;
    }
    Ok(())
}
