//! Reports of one build, side by side.

use std::collections::HashMap;
use std::path::PathBuf;

use serde::Serialize;
use testsift_core::Progress;
use testsift_mutation::{Comparison, MutantId, Report, TableRow, Verdict};
use testsift_process::Cancel;

use super::error::Error;
use super::facts::{MutantFacts, Source};
use super::reading::Reading;
use super::warning::Warning;

/// What [`tabulate`] compares.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct TableOptions {
    /// Reports that one tool made of the same code.
    pub reports: Vec<PathBuf>,
    /// How to read them.
    pub reading: Reading,
    /// Lists killed mutants instead of live ones.
    pub killed: bool,
    /// Names one class's Judy or Jumble mutants as the Defects4J analyzer scripts do.
    pub legacy_ids: bool,
}

/// Which mutants have a verdict in which reports.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct MutantTable {
    /// The columns.
    pub reports: Vec<Source>,
    /// The mutants that have the verdict in some report.
    pub mutants: Vec<MutantRow>,
    /// Live or killed.
    pub verdict: Verdict,
    /// What bears on the table.
    pub warnings: Vec<Warning>,
}

/// One mutant across the reports.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct MutantRow {
    /// The mutant.
    #[serde(flatten)]
    pub facts: MutantFacts,
    /// For each report, whether it has the verdict there.
    #[serde(flatten)]
    presence: Presence,
    /// How the analyzer scripts describe it, if their ids were asked for.
    #[serde(skip)]
    pub legacy_text: Option<String>,
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "lowercase")]
enum Presence {
    Live(Vec<bool>),
    Killed(Vec<bool>),
}

impl MutantRow {
    /// For each report, whether the mutant has the table's verdict there.
    pub fn present(&self) -> &[bool] {
        let (Presence::Live(present) | Presence::Killed(present)) = &self.presence;
        present
    }
}

/// Shows which mutants are live, or killed, in which reports.
pub fn tabulate(
    options: &TableOptions,
    progress: &dyn Progress,
    cancel: &Cancel,
) -> Result<MutantTable, Error> {
    let (read, sources) = (options.reading).read_named(&options.reports, progress, cancel)?;
    let (verdict, presence): (_, fn(_) -> _) = match options.killed {
        true => (Verdict::Killed, Presence::Killed),
        false => (Verdict::Live, Presence::Live),
    };
    let rows = Comparison::new(&read.reports)?.table(verdict)?;
    let mut legacy = match options.legacy_ids {
        true => legacy_names(&read.reports)?,
        false => HashMap::new(),
    };
    let row = |row: TableRow<'_>| {
        let (id, legacy_text) = legacy.remove(&row.id).unzip();
        MutantRow {
            facts: MutantFacts::new(id.unwrap_or(row.id), &row.mutant),
            presence: presence(row.present),
            legacy_text,
        }
    };
    Ok(MutantTable {
        reports: sources,
        mutants: rows.into_iter().map(row).collect(),
        verdict,
        warnings: read.warnings,
    })
}

fn legacy_names(reports: &[Report]) -> Result<HashMap<MutantId, (MutantId, String)>, Error> {
    let mut legacy = HashMap::new();
    for report in reports {
        let names = report.legacy_ids().ok_or(Error::NoLegacyIds)?;
        let live = (report.ids().into_iter().zip(report.mutants()))
            .filter(|(_, mutant)| mutant.verdict() == Verdict::Live);
        for ((id, _), name) in live.zip(names) {
            legacy.entry(id).or_insert(name);
        }
    }
    Ok(legacy)
}

/// What [`effectiveness`] compares.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct EffectivenessOptions {
    /// The reports of a base suite, and of suites that extend it.
    pub reports: Vec<PathBuf>,
    /// How to read them.
    pub reading: Reading,
    /// Which is the base, from 0; past the end, the last.
    pub base: usize,
}

/// The result of [`effectiveness`].
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Effectiveness {
    /// One for each report, the base included.
    pub suites: Vec<Gain>,
    /// What bears on them.
    pub warnings: Vec<Warning>,
}

/// How much of what the base suite misses one suite catches.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Gain {
    /// The suite's report.
    #[serde(flatten)]
    pub source: Source,
    /// The mutants that it leaves live.
    pub live_count: u64,
    /// Those that the base suite leaves live.
    pub live_total_count: u64,
    /// 1 − `live_count` / `live_total_count`, unless the base leaves none.
    pub effectiveness: Option<f64>,
}

/// Shows how many of a base suite's live mutants other suites kill.
pub fn effectiveness(
    options: &EffectivenessOptions,
    progress: &dyn Progress,
    cancel: &Cancel,
) -> Result<Effectiveness, Error> {
    let (mut read, sources) = (options.reading).read_named(&options.reports, progress, cancel)?;
    if read.reports.len() < 2 {
        return Err(Error::NothingToCompare);
    }
    let results = Comparison::new(&read.reports)?.effectiveness(options.base)?;
    if results.iter().any(|result| result.value.is_none()) {
        read.warnings.push(Warning::NoneLiveInBase);
    }
    let suites = (sources.into_iter().zip(results)).map(|(source, result)| Gain {
        source,
        live_count: result.live,
        live_total_count: result.base_live,
        effectiveness: result.value,
    });
    Ok(Effectiveness {
        suites: suites.collect(),
        warnings: read.warnings,
    })
}
