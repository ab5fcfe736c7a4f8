//! `path:line: text`, which is what editors read from a compiler.

use std::io::{self, Write};

use testsift_engine::localize::Findings;

use super::gist::gist;
use super::terminal::TerminalStyle;
use super::wording::{brief, location, notices, rank, why};
use crate::one_line;

/// Writes a line for each line of the blocks, best first or, if nothing is ranked, for each failure.
pub fn write_short(
    findings: &Findings,
    style: TerminalStyle,
    output: &mut dyn Write,
) -> io::Result<()> {
    let from_here = &findings.folders.from_here;
    let mut say = |line: String| writeln!(output, "{}", one_line(&line));
    for line in findings.blocks.iter().flat_map(|block| &block.lines) {
        let (rank, why) = (rank(findings, line.entry.place), why(findings, &line.entry));
        let source = line.text.as_ref().map(|text| brief(text.trim()) + " ");
        let source = source.unwrap_or_default();
        say(format!(
            "{}: {source}(#{rank}: {why})",
            location(line, from_here)
        ))?;
    }
    for failure in findings
        .failures
        .iter()
        .filter(|_| findings.blocks.is_empty())
    {
        let place = (failure.file.as_ref())
            .map(|file| format!("{from_here}{file}:{}: ", failure.line.unwrap_or(1)));
        let (place, gist) = (place.unwrap_or_default(), gist(&failure.message).join(" "));
        say(format!("{place}{} fails: {gist}", failure.test))?;
    }
    let mut notices = notices(findings).filter(|_| !style.omits_warnings);
    notices.try_for_each(|notice| say(format!("warning: {notice}")))
}
