//! What `ask` and `simulate` start from: a spectrum, its initial tests and a way to rank.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use testsift_engine::generate::suite;
use testsift_engine::select::{Formula, Scoring, SubjectOptions};

use crate::input::InputArgs;
use crate::localize::LevelArg;
use crate::output::limit_threads;

const SIFT: &str = "sift";

#[derive(Debug, clap::Args)]
pub(super) struct SubjectArgs {
    /// Coverage of any format, a generated suite's folder, or the project that it was generated for
    #[arg(default_value = ".")]
    path: PathBuf,

    /// Which of a project's generated suites
    #[arg(short, long, default_value = "1", value_parser = suite::parse_id)]
    id: String,

    /// Start from this test; repeat for more [default: every failing test, and beside generated tests the passing ones too]
    #[arg(long, value_name = "TEST")]
    initial: Vec<String>,

    /// What ranks: a formula such as ochiai, tarantula, dstar, op2 or wong2, or sift, which also weighs
    #[arg(short, long, value_name = "NAME", default_value = "ochiai", value_parser = parse_scoring)]
    formula: Scoring,

    /// The chance that a test judged as wrong was misjudged; that share of it counts as passing
    #[arg(long, value_name = "P", default_value = "0", value_parser = parse_chance)]
    doubt: f64,

    /// The formula by which FDG, Split and Cover weigh lines
    #[arg(short, long, value_name = "NAME", default_value = "ochiai", value_parser = parse_formula)]
    weight: Formula,

    /// What to rank [default: line for ask; function for simulate, if the coverage names any]
    #[arg(short, long, value_enum, ignore_case = true)]
    level: Option<LevelArg>,

    /// How many threads to use
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,

    #[command(flatten)]
    input: InputArgs,
}

impl SubjectArgs {
    /// It applies `--jobs` too.
    pub(super) fn options(&self) -> SubjectOptions {
        limit_threads(self.jobs);
        let mut options = SubjectOptions::new(&self.path);
        options.input = self.input.input(&self.path);
        options.suite.clone_from(&self.id);
        options.initial.clone_from(&self.initial);
        options.scoring = self.formula;
        options.doubt = self.doubt;
        options.weight = self.weight;
        options.level = self.level.map(Into::into);
        options
    }
}

fn parse_formula(name: &str) -> Result<Formula, String> {
    Formula::named(name).ok_or_else(|| {
        let names: Vec<&str> = Formula::all()
            .iter()
            .map(|formula| formula.name())
            .collect();
        format!("choose from {}", names.join(", "))
    })
}

fn parse_scoring(name: &str) -> Result<Scoring, String> {
    if name.eq_ignore_ascii_case(SIFT) {
        return Ok(Scoring::Sift);
    }
    parse_formula(name)
        .map(Scoring::Formula)
        .map_err(|choices| format!("{choices}, {SIFT}"))
}

pub(super) fn parse_chance(text: &str) -> Result<f64, &'static str> {
    let chance = text
        .trim()
        .parse()
        .ok()
        .filter(|chance| (0.0..=1.0).contains(chance));
    chance.ok_or("give a probability from 0 to 1, such as 0.3")
}
