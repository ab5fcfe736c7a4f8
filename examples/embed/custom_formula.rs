//! Ranks a spectrum by a formula of your own, beside Ochiai.
//!
//! `cargo run -p testsift-benches --example custom_formula`

#![allow(clippy::print_stdout, reason = "this is a program")]

use testsift_core::{Element, Outcome, SpectrumBuilder, Test};
use testsift_localize::{Error, Formula, Level, Ranking};

/// Every failing test counts twice as much as a passing one.
const TWO_TO_ONE: Formula = Formula::new("two to one", |tally| {
    2.0 * f64::from(tally.ef) - f64::from(tally.ep)
});

fn main() -> Result<(), Error> {
    let mut builder = SpectrumBuilder::new();
    let [check, round, total] =
        [10, 11, 12].map(|line| builder.element(Element::at("src/price.rs", line)));
    builder.add_test(Test::new("whole", Outcome::Passed), [check, total]);
    builder.add_test(Test::new("free", Outcome::Passed), [check]);
    builder.add_test(Test::new("half", Outcome::Failed), [check, round, total]);
    let spectrum = builder.build();

    for formula in [TWO_TO_ONE, Formula::OCHIAI] {
        println!("{}", formula.name());
        let ranking = Ranking::new(&spectrum, formula.scores(&spectrum), Level::Line)?;
        for suspect in ranking.suspects() {
            println!("  {:.2}  {}", suspect.score, ranking.name(suspect));
        }
    }
    Ok(())
}
