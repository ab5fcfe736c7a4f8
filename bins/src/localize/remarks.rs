//! A ranking as remarks on a repository's files, which is what code review tools take.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use testsift_core::{Element, ElementId, Place};
use testsift_localize::{Level, Suspect};
use testsift_report::terminal_text;

use super::Findings;

const DEFAULT_BLOCKS: usize = 10;
/// Lines further apart get remarks of their own, so that no annotation spans a whole file.
const WIDEST_GAP: u32 = 10;
const NAMED_TESTS: usize = 3;
const NAMED_LINES: usize = 12;
const LONGEST_TEXT: usize = 160;

/// The lines of one block that are near one another, in one function.
pub(super) struct Remark<'a> {
    pub(super) suspect: Suspect,
    /// `3`, or `3-5` for a tie.
    pub(super) rank: String,
    /// From the repository's root, if the file was found.
    pub(super) path: Option<String>,
    pub(super) function: Option<&'a str>,
    /// Rising, each with its source if the file was found.
    pub(super) lines: Vec<(u32, Option<String>)>,
}

/// The remarks on the blocks that `--top` asks for, best first.
pub(super) fn remarks<'a>(findings: &Findings<'a>) -> Vec<Remark<'a>> {
    let ranking = &findings.diagnosis.ranking;
    let element = |suspect: &Suspect| ranking.spectrum().element(suspect.element);
    let prefix = repository_prefix(&findings.root());
    let mut texts: HashMap<&str, Vec<String>> = HashMap::new();
    let mut remarks = Vec::new();
    for block in findings.blocks(DEFAULT_BLOCKS) {
        for part in block.chunk_by(|one, next| are_neighbours(element(one), element(next))) {
            let Element { file, function, .. } = element(&part[0]);
            let text = file.map(|file| {
                &*texts.entry(file).or_insert_with(|| {
                    let text = findings.sources.text(file).unwrap_or_default();
                    text.lines().map(String::from).collect()
                })
            });
            let source = |line: u32| text?.get(line as usize - 1).cloned();
            let numbers = part.iter().filter_map(|suspect| element(suspect).line);
            let mut lines: Vec<_> = numbers.map(|line| (line, source(line))).collect();
            lines.sort_unstable();
            lines.dedup();
            remarks.push(Remark {
                suspect: part[0],
                rank: rank(findings, part[0].place),
                path: file.map(|file| match findings.sources.locate(file) {
                    Some(path) => format!("{prefix}{path}"),
                    None => file.to_owned(),
                }),
                function: function.filter(|_| ranking.level() != Level::File),
                lines,
            });
        }
    }
    remarks
}

impl Remark<'_> {
    /// The first and the last line.
    pub(super) fn span(&self) -> Option<(u32, u32)> {
        Some((self.lines.first()?.0, self.lines.last()?.0))
    }

    /// `path:line`, or the name of an element that is no line.
    pub(super) fn location(&self, findings: &Findings<'_>) -> String {
        match (&self.path, self.span()) {
            (Some(path), Some((line, _))) => format!("{path}:{line}"),
            _ => findings.diagnosis.ranking.name(self.suspect),
        }
    }

    /// A few lines of plain text: which lines, why, and the failing tests that ran them.
    pub(super) fn explanation(&self, findings: &Findings<'_>) -> String {
        let numbers = self.lines.iter().map(|(line, _)| line.to_string());
        let subject = match (&self.path, self.lines.len()) {
            (None, _) | (_, 0) => brief(&self.location(findings)),
            (_, 1) => format!("Line {}", some_of(numbers, 1)),
            _ => format!("Lines {}", some_of(numbers, NAMED_LINES)),
        };
        let function = self.function.map(|name| format!(" in {}", brief(name)));
        let mut text = format!(
            "{subject}{}: rank {}, score {:.3}; {}.",
            function.unwrap_or_default(),
            self.rank,
            self.suspect.score,
            terminal_text(&findings.why(self.suspect.element)).replace('\n', " ")
        );
        let tests = failing_tests(findings, self.suspect.element);
        if !tests.is_empty() {
            text += &format!(
                "\nFailing: {}",
                some_of(tests.into_iter().map(brief), NAMED_TESTS)
            );
        }
        text
    }
}

/// `text` on one short line, with no control characters.
pub(super) fn brief(text: &str) -> String {
    let (shown, rest) = text.split_at(text.floor_char_boundary(LONGEST_TEXT));
    let ellipsis = if rest.is_empty() { "" } else { "..." };
    terminal_text(shown).replace('\n', " ") + ellipsis
}

fn some_of(names: impl ExactSizeIterator<Item = String>, most: usize) -> String {
    let rest = names.len().saturating_sub(most);
    let shown = names.take(most).collect::<Vec<_>>().join(", ");
    if rest == 0 {
        shown
    } else {
        format!("{shown} and {rest} more")
    }
}

fn failing_tests<'a>(findings: &Findings<'a>, element: ElementId) -> Vec<&'a str> {
    let spectrum = findings.diagnosis.ranking.spectrum();
    let failing = spectrum
        .failing()
        .filter(|&id| spectrum.row(id).contains(element));
    failing.map(|id| spectrum.test(id).name.as_str()).collect()
}

fn are_neighbours(one: Element<'_>, other: Element<'_>) -> bool {
    let gap = one.line.unwrap_or(0).abs_diff(other.line.unwrap_or(0));
    one.file.is_some()
        && (one.file, one.function) == (other.file, other.function)
        && gap <= WIDEST_GAP
}

fn rank(findings: &Findings<'_>, place: Place) -> String {
    match findings.ties {
        None if place.tied > 1 => format!("{}-{}", place.above + 1, place.above + place.tied),
        ties => place.rank(ties.unwrap_or_default()).to_string(),
    }
}

/// The root of the git checkout around a project or, outside one, the project itself.
pub(super) fn repository_root(project: &Path) -> PathBuf {
    let checkout = project
        .ancestors()
        .find(|folder| folder.join(".git").exists());
    checkout.unwrap_or(project).to_owned()
}

fn repository_prefix(project: &Path) -> String {
    let inside = project.strip_prefix(repository_root(project));
    let folders = inside.into_iter().flatten();
    folders
        .map(|folder| format!("{}/", folder.display()))
        .collect()
}
