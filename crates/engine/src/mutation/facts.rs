//! What the results share: counts, mutants and reports as plain values.

use serde::Serialize;
use testsift_mutation::{Mutant, MutantId, Tally};

/// Mutants by what became of them.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Counts {
    /// The killed and the live ones.
    pub total: u64,
    /// Those that the tests noticed.
    pub killed: u64,
    /// Those that they did not.
    pub live: u64,
    /// The share killed, if there are any.
    pub score: Option<f64>,
    /// The live ones that no test reaches.
    pub uncovered: u64,
    /// The share killed among those that a test reaches.
    pub covered_score: Option<f64>,
    /// Those that are left out of the score.
    pub unscored: u64,
}

impl From<Tally> for Counts {
    fn from(tally: Tally) -> Self {
        Self {
            total: tally.total(),
            killed: tally.killed,
            live: tally.live,
            score: tally.score(),
            uncovered: tally.uncovered,
            covered_score: tally.covered_score(),
            unscored: tally.unscored,
        }
    }
}

/// Where a mutant is, and what it changes.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct MutantFacts {
    /// The same in every report of the same code.
    pub id: String,
    /// The source file.
    pub file: String,
    /// The line, from 1.
    pub line: Option<u32>,
    /// The column, from 1.
    pub column: Option<u32>,
    /// The Java class.
    pub class: Option<String>,
    /// The function or method.
    pub function: Option<String>,
    /// The mutation operator.
    pub operator: String,
    /// The change in a few words.
    pub change: String,
    /// `file:line`, with the column where it is known.
    #[serde(skip)]
    pub location: String,
}

impl MutantFacts {
    pub(super) fn new(id: MutantId, mutant: &Mutant<'_>) -> Self {
        let known = |text: &str| (!text.is_empty()).then(|| text.to_owned());
        Self {
            id: id.to_string(),
            file: mutant.file.to_owned(),
            line: mutant.line,
            column: mutant.span.map(|span| span.start.1),
            class: known(mutant.class),
            function: known(mutant.function),
            operator: mutant.short_operator().to_owned(),
            change: mutant.change(),
            location: mutant.location(),
        }
    }
}

/// A report that was read.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Source {
    /// Its file or folder.
    pub path: String,
    /// The MD5 of its text. A pipe has none.
    pub hash: Option<String>,
    /// The start of its hash, or else its path.
    #[serde(skip)]
    pub label: String,
}
