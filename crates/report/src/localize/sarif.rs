//! A SARIF 2.1.0 log, for code scanning and editors.

use std::io::{self, Write};
use std::path::Path;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};
use testsift_engine::localize::Findings;
use testsift_engine::localize::verdict::Verdict;

use super::remarks::{Remark, remarks};
use super::wording::{brief, notices, rank_number, reasons};
use super::{evaluation, verdicts};

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
const RULE: &str = "suspicious-code";
const VERDICT_RULE: &str = "cause-of-failure";
const ROOT: &str = "%SRCROOT%";

/// GitHub shows this many results of a run, and refuses a log with five times as many.
const MOST_RESULTS: usize = 5000;

/// Writes a SARIF log that GitHub accepts: at most 5,000 results, each in a file.
pub fn write_sarif(findings: &Findings, output: &mut dyn Write) -> io::Result<()> {
    serde_json::to_writer_pretty(&mut *output, &log(findings))?;
    writeln!(output)
}

fn log(findings: &Findings) -> Value {
    let mut properties = json!({
        "method": findings.method,
        "failing": findings.failures.len(),
        "passing": findings.passing,
    });
    if let Some(evaluation) = evaluation::json(findings) {
        properties["evaluation"] = evaluation;
    }
    let root = file_uri(&findings.folders.checkout.display().to_string());
    let root = format!("{}/", root.trim_end_matches('/'));
    let mut remarks = remarks(findings);
    let mut results = Vec::from_iter(
        findings
            .verdicts
            .iter()
            .filter_map(|it| shown(it, findings)),
    );
    let suspects = remarks
        .by_ref()
        .take(MOST_RESULTS.saturating_sub(results.len()));
    results.extend(suspects.map(|remark| result(&remark, findings)));
    let placeless = findings.verdicts.iter().filter(|it| it.places().is_empty());
    let left_out = Some(remarks.count()).filter(|&count| count > 0);
    let left_out = left_out.map(|count| format!("{count} further places are left out"));
    let notifications = (placeless
        .map(verdicts::sentence)
        .chain(notices(findings))
        .chain(left_out))
    .map(|notice| json!({ "level": "warning", "message": { "text": plain(&notice) } }));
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
                }, {
                    "id": VERDICT_RULE,
                    "name": "CauseOfFailure",
                    "shortDescription": { "text": "Code that makes tests fail" },
                    "fullDescription": { "text": "The failing tests passed when this code was undone or edited in a copy of the project." },
                    "help": { "text": "The fault is here, or in code that this leads to." },
                    "defaultConfiguration": { "level": "error" },
                }],
            }},
            "originalUriBaseIds": { ROOT: { "uri": root } },
            "invocations": [{
                "executionSuccessful": true,
                "toolExecutionNotifications": Vec::from_iter(notifications),
            }],
            "results": results,
            "properties": properties,
        }],
    })
}

fn shown(verdict: &Verdict, findings: &Findings) -> Option<Value> {
    let (place, prefix) = (verdict.places().first()?, &findings.folders.from_checkout);
    let uri = percent_encoded(&format!("{prefix}{}", place.file));
    Some(json!({
        "ruleId": VERDICT_RULE,
        "ruleIndex": 1,
        "level": "error",
        "message": { "text": plain(&verdicts::paragraph(verdict, prefix)) },
        "locations": [{ "physicalLocation": {
            "artifactLocation": { "uri": uri, "uriBaseId": ROOT },
            "region": { "startLine": place.line, "endLine": place.end_line },
        }}],
    }))
}

fn result(remark: &Remark<'_>, findings: &Findings) -> Value {
    let entry = remark.entry;
    json!({
        "ruleId": RULE,
        "ruleIndex": 0,
        "level": if entry.place.above == 0 { "warning" } else { "note" },
        // In SARIF a rank is a priority, up to 100.
        "rank": 100.0 / (entry.place.above + 1) as f64,
        "message": { "text": plain(&remark.explanation(findings)) },
        "locations": [location(remark, findings)],
        "properties": {
            "rank": rank_number(entry.place.rank(findings.ties.unwrap_or_default())),
            "score": entry.score,
            "lines": remark.lines.iter().map(|(line, _)| line).collect::<Vec<_>>(),
            "failing": entry.failing,
            "passing": entry.passing,
            "reasons": reasons(entry),
        },
    })
}

fn location(remark: &Remark<'_>, findings: &Findings) -> Value {
    let path = &remark
        .path
        .clone()
        .unwrap_or_else(|| coverage_path(findings));
    let artifact = if Path::new(path).has_root() || has_drive(path) {
        json!({ "uri": file_uri(path) })
    } else {
        json!({ "uri": percent_encoded(path), "uriBaseId": ROOT })
    };
    // GitHub wants a region even of a remark on a whole file.
    let (first, last) = remark
        .span()
        .filter(|_| remark.path.is_some())
        .unwrap_or((1, 1));
    let region = json!({ "startLine": first, "endLine": last });
    let mut location =
        json!({ "physicalLocation": { "artifactLocation": artifact, "region": region } });
    if remark.path.is_none() {
        location["logicalLocations"] = json!([{ "name": brief(&remark.location()) }]);
    } else if let Some(function) = &remark.entry.function {
        location["logicalLocations"] = json!([{ "name": function, "kind": "function" }]);
    }
    location
}

/// The place of an element that is in no source file: the coverage that lists it.
fn coverage_path(findings: &Findings) -> String {
    let file = findings
        .coverage
        .as_ref()
        .unwrap_or(&findings.folders.project);
    let inside = file.strip_prefix(&findings.folders.checkout).ok();
    let inside = inside.filter(|path| !path.as_os_str().is_empty());
    let name = Path::new(file.file_name().unwrap_or_default());
    inside.unwrap_or(name).to_string_lossy().replace('\\', "/")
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
