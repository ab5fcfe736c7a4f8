//! A ranking for programs: JSON and CSV.

use serde::Serialize;
use serde_json::{Number, Value, json};
use testsift_localize::{Level, Suspect};
use testsift_report::Table;

use super::Findings;

#[derive(Serialize)]
struct Document<'a> {
    method: &'static str,
    tests: usize,
    failing: u32,
    passing: u32,
    elements: usize,
    ranking: Vec<Entry<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    causes: Vec<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    evaluation: Option<Value>,
}

#[derive(Serialize)]
struct Entry<'a> {
    rank: Number,
    score: f64,
    name: String,
    file: Option<&'a str>,
    line: Option<u32>,
    function: Option<&'a str>,
    tied: usize,
    failing: u32,
    passing: u32,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    reasons: Vec<String>,
}

pub(super) fn json<'a>(findings: &'a Findings<'_>) -> impl Serialize + 'a {
    let spectrum = findings.diagnosis.ranking.spectrum();
    let causes = findings.causes.iter().map(|cause| {
        json!({
            "tests": cause.tests.iter().map(|&id| &spectrum.test(id).name).collect::<Vec<_>>(),
            "elements": cause.elements.iter().map(|&id| spectrum.element(id).to_string()).collect::<Vec<_>>(),
        })
    });
    Document {
        method: findings.method,
        tests: spectrum.test_count(),
        failing: findings.diagnosis.counts.failing(),
        passing: findings.diagnosis.counts.passing(),
        elements: spectrum.element_count(),
        ranking: entries(findings).collect(),
        causes: causes.collect(),
        evaluation: findings
            .judgement
            .as_ref()
            .map(|judgement| judgement.json(findings.ties.unwrap_or_default())),
    }
}

pub(super) fn table(findings: &Findings<'_>) -> Table {
    let mut table = Table::new([
        "rank", "score", "name", "file", "line", "function", "tied", "failing", "passing",
        "reasons",
    ]);
    for entry in entries(findings) {
        table.push([
            entry.rank.to_string(),
            format!("{:?}", entry.score),
            entry.name,
            entry.file.unwrap_or_default().to_owned(),
            entry.line.map(|line| line.to_string()).unwrap_or_default(),
            entry.function.unwrap_or_default().to_owned(),
            entry.tied.to_string(),
            entry.failing.to_string(),
            entry.passing.to_string(),
            entry.reasons.join("; "),
        ]);
    }
    table
}

/// A rank as JSON, without a fraction where it is whole.
pub(super) fn rank_number(rank: f64) -> Number {
    Number::from_f64(rank)
        .filter(|_| rank.fract() != 0.0)
        .unwrap_or_else(|| (rank as u64).into())
}

fn entries<'a>(findings: &'a Findings<'_>) -> impl Iterator<Item = Entry<'a>> {
    let (diagnosis, ranking) = (&findings.diagnosis, &findings.diagnosis.ranking);
    ranking
        .suspects()
        .take(findings.count(usize::MAX))
        .map(move |suspect: Suspect| {
            let element = ranking.spectrum().element(suspect.element);
            Entry {
                rank: rank_number(suspect.place.rank(findings.ties.unwrap_or_default())),
                // JSON has no infinity.
                score: suspect.score.clamp(f64::MIN, f64::MAX),
                name: ranking.name(suspect),
                file: element.file,
                line: element.line,
                function: element.function.filter(|_| ranking.level() != Level::File),
                tied: suspect.place.tied,
                failing: diagnosis.counts.failed_at(suspect.element),
                passing: diagnosis.counts.passed_at(suspect.element),
                reasons: diagnosis
                    .reasons(suspect.element)
                    .iter()
                    .map(ToString::to_string)
                    .collect(),
            }
        })
}
