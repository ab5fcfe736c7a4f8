//! The score of each report.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Serialize, Serializer};
use testsift_core::Progress;
use testsift_mutation::{Mutant, Report, Tally, Tool, Verdict};
use testsift_process::Cancel;

use super::error::Error;
use super::facts::{Counts, MutantFacts, Source};
use super::reading::{Read, Reading};
use super::warning::Warning;

/// What [`summarize`] reads.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct SummaryOptions {
    /// Files, folders of one report, or folders of runs.
    pub reports: Vec<PathBuf>,
    /// How to read them.
    pub reading: Reading,
    /// What to give beyond the totals.
    pub detail: Option<Detail>,
}

impl SummaryOptions {
    /// The totals of these reports.
    pub fn new(reports: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        Self {
            reports: reports.into_iter().map(Into::into).collect(),
            ..Self::default()
        }
    }
}

/// What a summary gives beyond the totals.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Detail {
    /// The counts of each file.
    Files,
    /// The counts of each operator.
    Operators,
    /// Every mutant, killed ones first.
    Mutants,
}

/// The result of [`summarize`].
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// In the order given.
    pub reports: Vec<ReportSummary>,
    /// What bears on them.
    pub warnings: Vec<Warning>,
}

/// The counts of one report.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ReportSummary {
    /// Its totals.
    #[serde(flatten)]
    pub counts: Counts,
    /// The tool that wrote it.
    pub tool: Tool,
    /// Where it is.
    #[serde(flatten)]
    pub source: Source,
    /// The set of operators, if the report is of PIT as [`run`](super::run()) ran it.
    pub mutators: Option<String>,
    /// The classes or files that have mutants.
    pub units: Vec<String>,
    /// Whether the units are classes.
    #[serde(skip)]
    pub is_java: bool,
    /// Killed ones first.
    #[serde(serialize_with = "by_name")]
    pub statuses: Vec<StatusCount>,
    /// Whether the tool describes killed mutants, rather than only counts them.
    pub lists_killed: bool,
    /// Whether it was written before every mutant had a result.
    pub unfinished: bool,
    /// For [`Detail::Files`].
    #[serde(skip_serializing_if = "Option::is_none")]
    pub by_file: Option<BTreeMap<String, Counts>>,
    /// For [`Detail::Operators`].
    #[serde(skip_serializing_if = "Option::is_none")]
    pub by_operator: Option<BTreeMap<String, Counts>>,
    /// For [`Detail::Mutants`].
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mutants: Option<Vec<ListedMutant>>,
}

/// How many mutants have one status.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct StatusCount {
    /// The status, as the tool spells it.
    pub name: String,
    /// How it counts in the score.
    pub verdict: Verdict,
    /// The number of mutants.
    pub count: u64,
}

/// A mutant, and what became of it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ListedMutant {
    /// The mutant.
    #[serde(flatten)]
    pub facts: MutantFacts,
    /// How it counts in the score.
    pub verdict: Verdict,
    /// Its status, as the tool spells it.
    pub status: String,
}

/// Counts the mutants of each report.
pub fn summarize(
    options: &SummaryOptions,
    progress: &dyn Progress,
    cancel: &Cancel,
) -> Result<Summary, Error> {
    let (read, sources) = (options.reading).read_named(&options.reports, progress, cancel)?;
    let Read {
        reports,
        mut warnings,
    } = read;
    let mut summaries = Vec::new();
    for (report, source) in reports.iter().zip(sources) {
        let mut summary = totals(report, source);
        match options.detail {
            None => {}
            Some(Detail::Files) => summary.by_file = Some(counts(report.by_file())),
            Some(Detail::Operators) => summary.by_operator = Some(counts(report.by_operator()?)),
            Some(Detail::Mutants) => {
                let tool = report.tool();
                warnings.extend((!tool.lists_killed()).then_some(Warning::OnlyLive { tool }));
                summary.mutants = Some(listed(report));
            }
        }
        summaries.push(summary);
    }
    Ok(Summary {
        reports: summaries,
        warnings,
    })
}

fn totals(report: &Report, source: Source) -> ReportSummary {
    let statuses = report.statuses().into_iter();
    ReportSummary {
        counts: report.tally().into(),
        tool: report.tool(),
        source,
        mutators: report.mutators().map(str::to_owned),
        units: report.units().into_iter().map(str::to_owned).collect(),
        is_java: report.mutants().all(|mutant| !mutant.class.is_empty()),
        statuses: Vec::from_iter(statuses.map(|((status, name), count)| StatusCount {
            name: name.to_owned(),
            verdict: status.verdict(),
            count,
        })),
        lists_killed: report.tool().lists_killed(),
        unfinished: report.is_unfinished(),
        by_file: None,
        by_operator: None,
        mutants: None,
    }
}

fn counts(tallies: BTreeMap<String, Tally>) -> BTreeMap<String, Counts> {
    (tallies.into_iter())
        .map(|(name, tally)| (name, tally.into()))
        .collect()
}

fn listed(report: &Report) -> Vec<ListedMutant> {
    let list = |(id, mutant): (_, Mutant<'_>)| ListedMutant {
        facts: MutantFacts::new(id, &mutant),
        verdict: mutant.verdict(),
        status: mutant.status_name.to_owned(),
    };
    let mut mutants = Vec::from_iter(report.ids().into_iter().zip(report.mutants()).map(list));
    mutants.sort_by_key(|mutant| mutant.verdict);
    mutants
}

fn by_name<S: Serializer>(statuses: &[StatusCount], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(statuses.iter().map(|status| (&status.name, status.count)))
}
