//! `--format sarif`: a SARIF 2.1.0 log, for code scanning and editors.

use std::path::Path;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::Findings;
use super::data::rank_number;
use super::remarks::{Remark, brief, remarks, repository_root};

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
const RULE: &str = "suspicious-code";
const ROOT: &str = "%SRCROOT%";

pub(super) fn log(findings: &Findings<'_>) -> Value {
    let counts = &findings.diagnosis.counts;
    let mut properties = json!({
        "method": findings.method,
        "failing": counts.failing(),
        "passing": counts.passing(),
    });
    if let Some(judgement) = &findings.judgement {
        properties["evaluation"] = judgement.json(findings.ties.unwrap_or_default());
    }
    let root = repository_root(&findings.root()).display().to_string();
    let root = format!("{}/", file_uri(&root).trim_end_matches('/'));
    let remarks = remarks(findings);
    json!({
        "$schema": SCHEMA,
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": {
                "name": "testsift",
                "semanticVersion": env!("CARGO_PKG_VERSION"),
                "rules": [{
                    "id": RULE,
                    "name": "SuspiciousCode",
                    "shortDescription": { "text": "Code that may be to blame for failing tests" },
                    "fullDescription": { "text": "This code ranks high by what the failing and the passing tests ran." },
                    "help": { "text": "Read the results in order of rank. One of the first few usually holds the fault, or leads to it." },
                    "defaultConfiguration": { "level": "warning" },
                }],
            }},
            "originalUriBaseIds": { ROOT: { "uri": root } },
            "results": remarks.iter().map(|remark| result(remark, findings)).collect::<Vec<_>>(),
            "properties": properties,
        }],
    })
}

fn result(remark: &Remark<'_>, findings: &Findings<'_>) -> Value {
    let (diagnosis, suspect) = (&findings.diagnosis, remark.suspect);
    let reasons = diagnosis.reasons(suspect.element);
    json!({
        "ruleId": RULE,
        "ruleIndex": 0,
        "level": if suspect.place.above == 0 { "warning" } else { "note" },
        // In SARIF a rank is a priority, up to 100.
        "rank": 100.0 / (suspect.place.above + 1) as f64,
        "message": { "text": plain(&remark.explanation(findings)) },
        "locations": [location(remark, findings)],
        "properties": {
            "rank": rank_number(suspect.place.rank(findings.ties.unwrap_or_default())),
            "score": suspect.score.clamp(f64::MIN, f64::MAX),
            "lines": remark.lines.iter().map(|(line, _)| line).collect::<Vec<_>>(),
            "failing": diagnosis.counts.failed_at(suspect.element),
            "passing": diagnosis.counts.passed_at(suspect.element),
            "reasons": reasons.iter().map(ToString::to_string).collect::<Vec<_>>(),
        },
    })
}

fn location(remark: &Remark<'_>, findings: &Findings<'_>) -> Value {
    let Some(path) = &remark.path else {
        return json!({ "logicalLocations": [{ "name": brief(&remark.location(findings)) }] });
    };
    let artifact = if Path::new(path).has_root() || has_drive(path) {
        json!({ "uri": file_uri(path) })
    } else {
        json!({ "uri": percent_encoded(path), "uriBaseId": ROOT })
    };
    let mut location = json!({ "physicalLocation": { "artifactLocation": artifact } });
    if let Some((first, last)) = remark.span() {
        location["physicalLocation"]["region"] = json!({ "startLine": first, "endLine": last });
    }
    if let Some(function) = remark.function {
        location["logicalLocations"] = json!([{ "name": function, "kind": "function" }]);
    }
    location
}

/// Even a plain message has placeholders, `{0}`, and links, `[text](target)`.
fn plain(text: &str) -> String {
    text.replace('{', "{{")
        .replace('}', "}}")
        .replace("](", "] (")
}

fn has_drive(path: &str) -> bool {
    matches!(path.as_bytes(), [letter, b':', b'/', ..] if letter.is_ascii_alphabetic())
}

fn file_uri(path: &str) -> String {
    let path = path.trim_start_matches(r"\\?\").replace('\\', "/");
    let (drive, rest) = path.split_at(if has_drive(&path) { 3 } else { 0 });
    format!(
        "file:///{drive}{}",
        percent_encoded(rest.trim_start_matches('/'))
    )
}

fn percent_encoded(path: &str) -> String {
    const ENCODED: &AsciiSet = &NON_ALPHANUMERIC
        .remove(b'/')
        .remove(b'.')
        .remove(b'-')
        .remove(b'_');
    utf8_percent_encode(path, ENCODED).to_string()
}
