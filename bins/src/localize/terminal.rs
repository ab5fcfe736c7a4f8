//! A ranking for people: blocks of lines with their source.

use std::collections::HashMap;
use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use testsift_core::{Element, ElementId, Place, Spectrum, TestId};
use testsift_localize::{Level, Suspect};
use testsift_report::terminal_text;

use super::Findings;

const DEFAULT_BLOCKS: usize = 10;
const LINES_PER_BLOCK: usize = 12;
const NAMED_TESTS: usize = 5;
const NAMED_CAUSES: usize = 8;
const LONGEST_LINE: usize = 160;

#[derive(Default)]
struct Palette {
    failure: Style,
    strong: Style,
    place: Style,
    faint: Style,
}

const COLOURS: Palette = Palette {
    failure: AnsiColor::Red.on_default().bold(),
    strong: Style::new().bold(),
    place: AnsiColor::Cyan.on_default(),
    faint: Style::new().dimmed(),
};

pub(super) fn write(
    findings: &Findings<'_>,
    coloured: bool,
    output: &mut dyn Write,
) -> io::Result<()> {
    let mut page = Page {
        findings,
        spectrum: findings.diagnosis.ranking.spectrum(),
        palette: if coloured {
            COLOURS
        } else {
            Palette::default()
        },
        sources: HashMap::new(),
        output,
    };
    page.failures()?;
    for block in findings.blocks(DEFAULT_BLOCKS) {
        page.block(&block)?;
    }
    findings
        .judgement
        .iter()
        .try_for_each(|judgement| judgement.write(findings.ties.unwrap_or_default(), output))
}

struct Page<'a> {
    findings: &'a Findings<'a>,
    spectrum: &'a Spectrum,
    palette: Palette,
    sources: HashMap<&'a str, Vec<String>>,
    output: &'a mut dyn Write,
}

impl<'a> Page<'a> {
    fn failures(&mut self) -> io::Result<()> {
        let Palette { failure, place, .. } = self.palette;
        let counts = &self.findings.diagnosis.counts;
        let verb = if counts.failing() == 1 {
            "fails"
        } else {
            "fail"
        };
        let total = counts.failing() + counts.passing();
        write!(
            self.output,
            "{failure}{} of {total} tests {verb}{failure:#}",
            counts.failing()
        )?;

        let causes = &self.findings.causes;
        if causes.len() < 2 {
            writeln!(self.output, ":")?;
            return self.tests(&self.spectrum.failing().collect::<Vec<_>>(), "  ");
        }
        writeln!(
            self.output,
            ", perhaps for {} separate causes:",
            causes.len()
        )?;
        let ranking = &self.findings.diagnosis.ranking;
        for cause in causes.iter().take(NAMED_CAUSES) {
            let score = |id: &&ElementId| ranking.scores()[id.index()];
            let best = cause
                .elements
                .iter()
                .min_by(|a, b| score(b).total_cmp(&score(a)));
            let location = best
                .map(|&id| self.location(self.spectrum.element(id)))
                .unwrap_or_default();
            writeln!(self.output, "  through {place}{location}{place:#}")?;
            self.tests(&cause.tests, "    ")?;
        }
        self.more("  ", causes.len(), NAMED_CAUSES)
    }

    fn tests(&mut self, tests: &[TestId], indent: &str) -> io::Result<()> {
        for &id in tests.iter().take(NAMED_TESTS) {
            writeln!(
                self.output,
                "{indent}{}",
                one_line(&self.spectrum.test(id).name)
            )?;
        }
        self.more(indent, tests.len(), NAMED_TESTS)
    }

    fn more(&mut self, indent: &str, total: usize, shown: usize) -> io::Result<()> {
        let faint = self.palette.faint;
        match total.saturating_sub(shown) {
            0 => Ok(()),
            rest => writeln!(self.output, "{indent}{faint}and {rest} more{faint:#}"),
        }
    }

    fn block(&mut self, block: &[Suspect]) -> io::Result<()> {
        let Palette { strong, faint, .. } = self.palette;
        let first = block[0];
        let (rank, why) = (self.rank(first.place), self.findings.why(first.element));
        writeln!(
            self.output,
            "\n{strong}#{rank}{strong:#}  {faint}score {:.3}: {}{faint:#}",
            first.score,
            one_line(&why)
        )?;

        let shown = if self.findings.top == Some(0) {
            block.len()
        } else {
            LINES_PER_BLOCK.min(block.len())
        };
        let elements: Vec<Element<'a>> = block[..shown]
            .iter()
            .map(|suspect| self.spectrum.element(suspect.element))
            .collect();
        for lines in elements
            .chunk_by(|a, b| a.file.is_some() && (a.file, a.function) == (b.file, b.function))
        {
            self.excerpt(lines)?;
        }
        self.more("  ", block.len(), shown)
    }

    /// Lines of one function, under the location of the first.
    fn excerpt(&mut self, lines: &[Element<'a>]) -> io::Result<()> {
        let Palette { place, faint, .. } = self.palette;
        write!(self.output, "  {place}{}{place:#}", self.location(lines[0]))?;
        if let Some(function) = lines[0].function.filter(|_| {
            lines[0].file.is_some() && self.findings.diagnosis.ranking.level() != Level::File
        }) {
            write!(self.output, " in {}", one_line(function))?;
        }

        let numbers: Vec<u32> = lines.iter().filter_map(|element| element.line).collect();
        let texts: Option<Vec<String>> = numbers
            .iter()
            .map(|&line| self.source_line(lines[0].file?, line))
            .collect();
        let Some(texts) = texts else {
            let others: Vec<String> = numbers.iter().skip(1).map(u32::to_string).collect();
            let also = if others.is_empty() { "" } else { ", also " };
            return writeln!(self.output, "{also}{}", others.join(", "));
        };
        writeln!(self.output)?;
        let margin = texts
            .iter()
            .map(|text| text.len() - text.trim_start_matches(' ').len())
            .min()
            .unwrap_or(0);
        for (line, text) in numbers.iter().zip(&texts) {
            writeln!(
                self.output,
                "  {faint}{line:>5} |{faint:#} {}",
                one_line(&text[margin..])
            )?;
        }
        Ok(())
    }

    fn rank(&self, place: Place) -> String {
        match self.findings.ties {
            None if place.tied > 1 => format!("{}-{}", place.above + 1, place.above + place.tied),
            ties => place.rank(ties.unwrap_or_default()).to_string(),
        }
    }

    /// `path:line` from the current folder, which is what an editor follows.
    fn location(&self, element: Element<'_>) -> String {
        let (Some(file), Some(line)) = (element.file, element.line) else {
            return one_line(&element.to_string());
        };
        let path = self
            .findings
            .sources
            .locate(file)
            .map(|path| format!("{}{path}", self.findings.root_prefix));
        one_line(&format!("{}:{line}", path.as_deref().unwrap_or(file)))
    }

    fn source_line(&mut self, file: &'a str, line: u32) -> Option<String> {
        let lines = self.sources.entry(file).or_insert_with(|| {
            let text = self.findings.sources.text(file).unwrap_or_default();
            text.lines()
                .map(|line| line.trim_end().replace('\t', "    "))
                .collect()
        });
        lines.get((line as usize).checked_sub(1)?).cloned()
    }
}

fn one_line(text: &str) -> String {
    let end = text
        .char_indices()
        .nth(LONGEST_LINE)
        .map_or(text.len(), |(index, _)| index);
    let ellipsis = if end < text.len() { "..." } else { "" };
    format!(
        "{}{ellipsis}",
        terminal_text(&text[..end]).replace('\n', " ")
    )
}
