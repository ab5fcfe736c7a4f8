//! `--format markdown`: a comment for a pull request, or a job's summary.
//!
//! Users' text appears only as code, where it cannot become a link, a mention or HTML.

use std::io::{self, Write};
use std::path::Path;

use anstream::adapter::strip_str;

use super::Findings;
use super::remarks::{Remark, brief, remarks};

/// With these bounds the text fits the 65,536 characters of a GitHub comment.
const DEFAULT_ROWS: usize = 15;
const EXCERPT_LINES: usize = 12;
const SHOWN_FAILURES: usize = 5;
const FAILURE_LINES: usize = 20;
/// The source of this many rows is in view; that of the others is folded.
const OPEN_EXCERPTS: usize = 3;

pub(super) fn write(findings: &Findings<'_>, output: &mut dyn Write) -> io::Result<()> {
    let counts = &findings.diagnosis.counts;
    let (failing, total) = (counts.failing(), counts.failing() + counts.passing());
    let verb = if failing == 1 { "fails" } else { "fail" };
    writeln!(output, "### testsift: {failing} of {total} tests {verb}\n")?;

    let mut remarks = remarks(findings);
    remarks.truncate(findings.top.map_or(DEFAULT_ROWS, |_| usize::MAX));
    if remarks.is_empty() {
        writeln!(output, "The failing tests ran no measured line.")?;
    } else {
        table(&remarks, findings, output)?;
    }
    remarks.retain(|remark| remark.lines.iter().any(|(_, text)| text.is_some()));
    let (open, others) = remarks.split_at(OPEN_EXCERPTS.min(remarks.len()));
    excerpts(open, findings, output)?;
    if !others.is_empty() {
        folded("More source", output, |output| {
            excerpts(others, findings, output)
        })?;
    }
    folded("Failing tests", output, |output| failures(findings, output))?;
    if let Some(judgement) = &findings.judgement {
        let mut text = Vec::new();
        judgement.write(findings.ties.unwrap_or_default(), &mut text)?;
        fenced(
            "text",
            String::from_utf8_lossy(&text).trim_matches('\n'),
            output,
        )?;
    }
    Ok(())
}

fn table(
    remarks: &[Remark<'_>],
    findings: &Findings<'_>,
    output: &mut dyn Write,
) -> io::Result<()> {
    let (diagnosis, counts) = (&findings.diagnosis, &findings.diagnosis.counts);
    let reasons = |remark: &Remark<'_>| diagnosis.reasons(remark.suspect.element);
    let has_reasons = remarks.iter().any(|remark| !reasons(remark).is_empty());
    let (title, rule) = if has_reasons {
        (" Why |", ":--|")
    } else {
        ("", "")
    };
    writeln!(
        output,
        "| Rank | Where | Score | Failing | Passing |{title}\n|--:|:--|--:|--:|--:|{rule}"
    )?;
    for remark in remarks {
        let element = remark.suspect.element;
        let mut cells = vec![
            remark.rank.clone(),
            place(remark, findings),
            format!("{:.3}", remark.suspect.score),
            format!("{}/{}", counts.failed_at(element), counts.failing()),
            format!("{}/{}", counts.passed_at(element), counts.passing()),
        ];
        if has_reasons {
            let reasons = reasons(remark)
                .into_iter()
                .map(|reason| prose(&reason.to_string()));
            cells.push(reasons.collect::<Vec<_>>().join("; "));
        }
        let cells: Vec<String> = cells.iter().map(|cell| cell.replace('|', "\\|")).collect();
        writeln!(output, "| {} |", cells.join(" | "))?;
    }
    Ok(())
}

fn place(remark: &Remark<'_>, findings: &Findings<'_>) -> String {
    let mut place = code(&remark.location(findings));
    if remark.lines.len() > 1 {
        place += &format!(" and {} more", remark.lines.len() - 1);
    }
    if let Some(function) = remark.function {
        place += &format!(" in {}", code(function));
    }
    place
}

fn excerpts(
    remarks: &[Remark<'_>],
    findings: &Findings<'_>,
    output: &mut dyn Write,
) -> io::Result<()> {
    for remark in remarks {
        writeln!(output, "\n**{}.** {}", remark.rank, place(remark, findings))?;
        let lines: Vec<(u32, String)> = (remark.lines.iter().take(EXCERPT_LINES))
            .filter_map(|(line, text)| Some((*line, text.as_ref()?.replace('\t', "    "))))
            .collect();
        let indents = lines
            .iter()
            .map(|(_, text)| text.len() - text.trim_start_matches(' ').len());
        let margin = indents.min().unwrap_or(0);
        let numbered = lines
            .iter()
            .map(|(line, text)| format!("{line:>4}  {}", brief(&text[margin..])));
        let language = Path::new(remark.path.as_deref().unwrap_or_default())
            .extension()
            .and_then(|extension| extension.to_str())
            .filter(|extension| extension.chars().all(char::is_alphanumeric));
        fenced(
            language.unwrap_or("text"),
            &numbered.collect::<Vec<_>>().join("\n"),
            output,
        )?;
    }
    Ok(())
}

fn failures(findings: &Findings<'_>, output: &mut dyn Write) -> io::Result<()> {
    let spectrum = findings.diagnosis.ranking.spectrum();
    for test in spectrum
        .failing()
        .take(SHOWN_FAILURES)
        .map(|id| spectrum.test(id))
    {
        writeln!(output, "\n{}", code(&test.name))?;
        if let Some(failure) = &test.failure {
            let failure = strip_str(failure).to_string();
            let lines = failure.trim_matches('\n').lines();
            let mut shown: Vec<String> = lines.clone().take(FAILURE_LINES).map(brief).collect();
            shown.extend(lines.skip(FAILURE_LINES).take(1).map(|_| "...".into()));
            fenced("text", &shown.join("\n"), output)?;
        }
    }
    match spectrum.failing().skip(SHOWN_FAILURES).count() {
        0 => Ok(()),
        rest => writeln!(output, "\nand {rest} more"),
    }
}

fn folded(
    title: &str,
    output: &mut dyn Write,
    content: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    writeln!(output, "\n<details><summary>{title}</summary>")?;
    content(output)?;
    writeln!(output, "\n</details>")
}

fn fenced(language: &str, text: &str, output: &mut dyn Write) -> io::Result<()> {
    let fence = "`".repeat(3.max(most_backticks(text) + 1));
    writeln!(output, "\n{fence}{language}\n{text}\n{fence}")
}

/// Our own words as they are, unless a name among them might be markup.
fn prose(text: &str) -> String {
    if text
        .chars()
        .all(|character| character.is_alphanumeric() || " ,'\"_".contains(character))
    {
        text.replace('_', "\\_")
    } else {
        code(text)
    }
}

fn code(text: &str) -> String {
    let text = brief(text);
    match most_backticks(&text) {
        0 if !text.is_empty() => format!("`{text}`"),
        most => format!("{0} {text} {0}", "`".repeat(most + 1)),
    }
}

fn most_backticks(text: &str) -> usize {
    let runs = text.split(|character| character != '`');
    runs.map(str::len).max().unwrap_or(0)
}
