//! Workflow commands, which GitHub Actions shows as annotations.

use std::io::{self, Write};

use testsift_engine::localize::Findings;

use super::gist::gist;
use super::remarks::remarks;
use super::verdicts;
use super::wording::{brief, notices};
use crate::escape::visible_text;

/// GitHub shows this many annotations of each level in one step, and drops the rest.
const SHOWN: usize = 10;

/// Writes a warning for each of the first `most` places, by default the ten that GitHub shows. If
/// nothing is ranked, it writes an error for each of the first failures.
pub fn write_github(
    findings: &Findings,
    most: Option<usize>,
    output: &mut dyn Write,
) -> io::Result<()> {
    for verdict in findings.verdicts.iter().take(SHOWN) {
        let prefix = &findings.folders.from_checkout;
        write!(output, "::error ")?;
        if let Some(place) = verdict.places().first() {
            let file = property(&format!("{prefix}{}", place.file));
            write!(
                output,
                "file={file},line={},endLine={},",
                place.line, place.end_line
            )?;
        }
        let paragraph = message(&verdicts::paragraph(verdict, prefix));
        writeln!(output, "title=testsift verdict::{paragraph}")?;
    }
    // As warnings, these would take the places of suspects.
    let notices = Vec::from_iter(notices(findings));
    if !notices.is_empty() {
        writeln!(
            output,
            "::notice title=testsift::{}",
            message(&notices.join("\n"))
        )?;
    }
    for remark in remarks(findings).take(most.unwrap_or(SHOWN)) {
        write!(output, "::warning ")?;
        if let Some(path) = &remark.path {
            write!(output, "file={},", property(path))?;
            if let Some((first, last)) = remark.span() {
                write!(output, "line={first},endLine={last},")?;
            }
        }
        let explanation = message(&remark.explanation(findings));
        writeln!(
            output,
            "title=testsift suspect #{}::{explanation}",
            remark.rank
        )?;
    }
    for failure in findings
        .failures
        .iter()
        .filter(|_| findings.blocks.is_empty())
        .take(SHOWN)
    {
        let (test, gist) = (property(&brief(&failure.test)), gist(&failure.message));
        writeln!(
            output,
            "::error title={test} fails::{}",
            message(&gist.join("\n"))
        )?;
    }
    Ok(())
}

/// A command ends with its line, so text that stays on the line cannot start another.
fn message(text: &str) -> String {
    visible_text(text).replace('%', "%25").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    message(text).replace(':', "%3A").replace(',', "%2C")
}
