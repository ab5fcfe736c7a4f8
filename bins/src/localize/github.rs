//! `--format github`: workflow commands, which GitHub Actions shows as annotations.

use std::io::{self, Write};

use testsift_report::terminal_text;

use super::Findings;
use super::remarks::remarks;

/// GitHub shows this many warnings of one step, and drops the rest.
const SHOWN_WARNINGS: usize = 10;

pub(super) fn write(findings: &Findings<'_>, output: &mut dyn Write) -> io::Result<()> {
    let most = findings.top.map_or(SHOWN_WARNINGS, |_| usize::MAX);
    for remark in remarks(findings).iter().take(most) {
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
    Ok(())
}

/// A command ends with its line, so text that stays on the line cannot start another.
fn message(text: &str) -> String {
    terminal_text(text).replace('%', "%25").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    message(text).replace(':', "%3A").replace(',', "%2C")
}
