//! How far the first suspect can be trusted, for people and for programs.

use serde_json::{Value, json};
use testsift_engine::localize::{Certainty, Confidence, Findings, Line, Reason};

/// It quotes none of the user's text, so it is safe in any format.
pub(super) fn sentence(findings: &Findings) -> Option<String> {
    let confidence = findings.confidence.as_ref()?;
    let chance = percent(confidence.chance);
    Some(match confidence.certainty {
        Certainty::Confident => {
            format!("Confident: the chance that the first function has the fault is {chance}")
        }
        Certainty::Flat => "The evidence is flat: no function stands out, and no line".to_owned(),
        _ if leads_by_change(confidence) => format!(
            "Not confident: the first function leads because it has changed. If the change is innocent, its chance is {chance}"
        ),
        _ => format!("Not confident: the chance that the first function has the fault is {chance}"),
    })
}

/// The chance of the first function is that without the change, if this is lower.
fn leads_by_change(confidence: &Confidence) -> bool {
    let first = confidence.functions.first();
    first.is_some_and(|(line, chance)| {
        line.entry.reasons.contains(&Reason::Changed) && *chance > 2.0 * confidence.chance
    })
}

/// The model is not sure enough for finer steps, and its highest chances are too high.
pub(super) fn percent(chance: f64) -> String {
    match (chance * 20.0).round() * 5.0 {
        ..5.0 => "under 5%".to_owned(),
        85.0.. => "over 80%".to_owned(),
        percent => format!("about {percent}%"),
    }
}

pub(super) fn json(findings: &Findings) -> Option<Value> {
    let confidence = findings.confidence.as_ref()?;
    let function = |(Line { entry, .. }, chance): &(Line, f64)| json!({ "file": entry.file, "function": entry.function, "line": entry.line, "chance": chance });
    Some(json!({
        "certainty": confidence.certainty,
        "chance": confidence.chance,
        "functions": Vec::from_iter(confidence.functions.iter().map(function)),
    }))
}
