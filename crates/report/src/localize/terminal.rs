//! A ranking for people: the failures, then blocks of lines with their source.

use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use testsift_engine::localize::verdict::Verdict;
use testsift_engine::localize::{Block, Findings, Line};

use super::gist::gist;
use super::wording::{brief, dedented, headline, location, notices, rank, score, why};
use super::{evaluation, verdicts};
use crate::one_line;

const NAMED_TESTS: usize = 5;
const NAMED_CAUSES: usize = 8;

/// How text for a terminal is written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct TerminalStyle {
    /// Whether it has colours.
    pub is_coloured: bool,
    /// Leaves out the warnings, for a reader who gets them in another way.
    pub omits_warnings: bool,
}

#[derive(Default)]
struct Palette {
    failure: Style,
    strong: Style,
    place: Style,
    faint: Style,
    removed: Style,
    added: Style,
}

const COLOURS: Palette = Palette {
    failure: AnsiColor::Red.on_default().bold(),
    strong: Style::new().bold(),
    place: AnsiColor::Cyan.on_default(),
    faint: Style::new().dimmed(),
    removed: AnsiColor::Red.on_default(),
    added: AnsiColor::Green.on_default(),
};

/// Writes what `testsift localize` prints.
pub fn write_terminal(
    findings: &Findings,
    style: TerminalStyle,
    output: &mut dyn Write,
) -> io::Result<()> {
    for notice in notices(findings).filter(|_| !style.omits_warnings) {
        writeln!(output, "warning: {}", one_line(&notice))?;
    }
    let mut screen = Screen {
        findings,
        palette: if style.is_coloured {
            COLOURS
        } else {
            Palette::default()
        },
        output,
    };
    if !findings.failures.is_empty() {
        screen.failures()?;
    }
    for verdict in &findings.verdicts {
        screen.verdict(verdict)?;
    }
    for block in &findings.blocks {
        screen.block(block)?;
    }
    evaluation::text(findings).map_or(Ok(()), |text| writeln!(output, "\n{text}"))
}

struct Screen<'a> {
    findings: &'a Findings,
    palette: Palette,
    output: &'a mut dyn Write,
}

impl Screen<'_> {
    fn failures(&mut self) -> io::Result<()> {
        let Palette { failure, place, .. } = self.palette;
        let Findings {
            causes, failures, ..
        } = self.findings;
        write!(
            self.output,
            "{failure}{}{failure:#}",
            headline(self.findings)
        )?;
        // What was shown replaces what was guessed.
        if causes.len() < 2 || !self.findings.verdicts.is_empty() {
            writeln!(self.output, ":")?;
            return self.tests(&Vec::from_iter(0..failures.len()), "  ");
        }
        writeln!(
            self.output,
            ", perhaps for {} separate causes:",
            causes.len()
        )?;
        let mut is_explained = vec![false; failures.len()];
        for (number, cause) in causes.iter().enumerate() {
            cause
                .failures
                .iter()
                .for_each(|&index| is_explained[index] = true);
            if let Some(line) = cause.through.as_ref().filter(|_| number < NAMED_CAUSES) {
                writeln!(
                    self.output,
                    "  through {place}{}{place:#}",
                    self.location(line)
                )?;
                self.tests(&cause.failures, "    ")?;
            }
        }
        self.more("  ", causes.len(), NAMED_CAUSES)?;
        let others = Vec::from_iter((0..failures.len()).filter(|&index| !is_explained[index]));
        if !others.is_empty() {
            writeln!(self.output, "  through no measured line")?;
        }
        self.tests(&others, "    ")
    }

    fn tests(&mut self, failures: &[usize], indent: &str) -> io::Result<()> {
        let faint = self.palette.faint;
        for &index in failures.iter().take(NAMED_TESTS) {
            let failure = &self.findings.failures[index];
            writeln!(self.output, "{indent}{}", one_line(&brief(&failure.test)))?;
            for line in gist(&failure.message) {
                writeln!(self.output, "{indent}  {faint}{}{faint:#}", one_line(&line))?;
            }
        }
        self.more(indent, failures.len(), NAMED_TESTS)
    }

    fn more(&mut self, indent: &str, total: usize, shown: usize) -> io::Result<()> {
        let faint = self.palette.faint;
        match total.saturating_sub(shown) {
            0 => Ok(()),
            rest => writeln!(self.output, "{indent}{faint}and {rest} more{faint:#}"),
        }
    }

    fn verdict(&mut self, verdict: &Verdict) -> io::Result<()> {
        let Palette {
            strong,
            place,
            removed,
            added,
            ..
        } = self.palette;
        let (sentence, places) = (one_line(&verdicts::sentence(verdict)), verdict.places());
        let end = if places.is_empty() { '.' } else { ':' };
        writeln!(self.output, "\n{strong}{sentence}{end}{strong:#}")?;
        for shown in places.iter().take(verdicts::SHOWN_PLACES) {
            let location = verdicts::location(shown, &self.findings.folders.from_here);
            writeln!(self.output, "  {place}{}{place:#}", one_line(&location))?;
            for line in verdicts::diff(shown) {
                let style = if line.starts_with('-') {
                    removed
                } else {
                    added
                };
                writeln!(self.output, "    {style}{}{style:#}", one_line(&line))?;
            }
        }
        self.more("  ", places.len(), verdicts::SHOWN_PLACES)
    }

    fn block(&mut self, block: &Block) -> io::Result<()> {
        let Palette { strong, faint, .. } = self.palette;
        let first = &block.lines[0].entry;
        writeln!(
            self.output,
            "\n{strong}#{}{strong:#}  {faint}score {}: {}{faint:#}",
            rank(self.findings, first.place),
            score(first),
            one_line(&brief(&why(self.findings, first)))
        )?;
        let belong_together = |Line { entry: a, .. }: &Line, Line { entry: b, .. }: &Line| {
            let are_lines = a.file.is_some() && a.line.is_some() && b.line.is_some();
            are_lines && (&a.file, &a.function) == (&b.file, &b.function)
        };
        for lines in block.lines.chunk_by(belong_together) {
            self.excerpt(lines)?;
        }
        self.more("  ", block.size, block.lines.len())
    }

    /// Lines of one function, under the location of the first.
    fn excerpt(&mut self, lines: &[Line]) -> io::Result<()> {
        let Palette { place, faint, .. } = self.palette;
        let first = &lines[0].entry;
        write!(
            self.output,
            "  {place}{}{place:#}",
            self.location(&lines[0])
        )?;
        if let (Some(_), Some(function)) = (&first.file, &first.function) {
            write!(self.output, " in {}", one_line(&brief(function)))?;
        }
        let numbers = lines.iter().filter_map(|line| line.entry.line);
        let texts: Option<Vec<&str>> = lines.iter().map(|line| line.text.as_deref()).collect();
        let Some(texts) = texts else {
            let others = Vec::from_iter(numbers.skip(1).map(|number| number.to_string()));
            let also = if others.is_empty() { "" } else { ", also " };
            return writeln!(self.output, "{also}{}", others.join(", "));
        };
        writeln!(self.output)?;
        for (number, text) in numbers.zip(dedented(texts.into_iter())) {
            writeln!(self.output, "  {faint}{number:>5} |{faint:#} {text}")?;
        }
        Ok(())
    }

    /// From the current folder, which is what an editor follows.
    fn location(&self, line: &Line) -> String {
        one_line(&location(line, &self.findings.folders.from_here))
    }
}
