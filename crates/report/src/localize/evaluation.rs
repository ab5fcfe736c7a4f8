//! How well the ranking did, by the known faults.

use serde_json::{Map, Value, json};
use testsift_engine::localize::{Cutoff, Findings, Ties};

use super::wording::rank_number;
use crate::Table;

pub(super) fn json(findings: &Findings) -> Option<Value> {
    let (evaluation, ties) = (
        findings.evaluation.as_ref()?,
        findings.ties.unwrap_or_default(),
    );
    let faults = evaluation.faults.iter().map(|fault| {
        json!({ "name": fault.name, "rank": fault.place.map(|place| rank_number(place.rank(ties))) })
    });
    let first = evaluation.first.map(|first| {
        json!({
            "best": rank_number(first.place.rank(Ties::Best)),
            "average": rank_number(first.place.rank(Ties::Average)),
            "worst": rank_number(first.place.rank(Ties::Worst)),
            "expected": first.expected_rank,
            "tied_faults": first.faulty,
        })
    });
    let by_cutoff = |measure: fn(&Cutoff) -> Value| {
        Map::from_iter(
            evaluation
                .top
                .iter()
                .map(|top| (top.entries.to_string(), measure(top))),
        )
    };
    Some(json!({
        "faults": Vec::from_iter(faults),
        "first": first,
        "top": by_cutoff(|top| top.is_found.into()),
        "expected_top": by_cutoff(|top| top.chance.into()),
        "exam": evaluation.exam,
        "map": evaluation.average_precision,
    }))
}

pub(super) fn text(findings: &Findings) -> Option<String> {
    let (evaluation, ties) = (
        findings.evaluation.as_ref()?,
        findings.ties.unwrap_or_default(),
    );
    let mut ranks = Table::new(["Fault", "Rank", "Tied"]);
    for fault in &evaluation.faults {
        let figures =
            (fault.place).map(|place| (place.rank(ties).to_string(), place.tied.to_string()));
        let (rank, tied) = figures.unwrap_or_else(|| ("-".into(), "-".into()));
        ranks.push([&fault.name, &rank, &tied]);
    }
    let mut tops = Table::new(["Top", "Found", "Expected"]);
    for top in &evaluation.top {
        let found = if top.is_found { "yes" } else { "no" };
        tops.push([
            top.entries.to_string(),
            found.into(),
            format!("{:.3}", top.chance),
        ]);
    }
    let exam = evaluation
        .exam
        .map_or("-".into(), |exam| format!("{exam:.4}"));
    let map = evaluation.average_precision;
    Some(format!("{ranks}\n{tops}\nEXAM {exam}, MAP {map:.4}"))
}
