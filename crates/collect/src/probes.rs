//! From probes, which instrumenters put before statements, to the lines that they stand for.

use std::cmp::Reverse;
use std::fs;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use testsift_core::ElementId;

use crate::Error;
use crate::session::Session;

/// An instrumenter's account of its probes, which are numbered by their place in it.
#[derive(Deserialize)]
pub(crate) struct Table {
    pub(crate) files: Vec<PathBuf>,
    /// `None` for code that a compiler added.
    probes: Vec<Option<Probe>>,
    pub(crate) functions: Vec<Function>,
}

#[derive(Clone, Copy, Deserialize)]
struct Probe {
    file: usize,
    first: usize,
    last: usize,
    /// 1 if its first line may run without it, as with a callback or the right side of `&&`.
    partial: u8,
}

#[derive(Deserialize)]
pub(crate) struct Function {
    pub(crate) file: usize,
    pub(crate) first: usize,
    last: usize,
    pub(crate) name: String,
}

/// The lines of each probe of a table.
pub(crate) struct ProbeLines(Vec<Vec<ElementId>>);

impl ProbeLines {
    pub(crate) fn of<'a>(&'a self, probes: &'a [u32]) -> impl Iterator<Item = ElementId> + 'a {
        let known = probes
            .iter()
            .filter_map(|&probe| self.0.get(probe as usize));
        known.flatten().copied()
    }
}

impl Table {
    pub(crate) fn read(path: &Path) -> Result<Self, Error> {
        let read = || Ok(serde_json::from_slice(&fs::read(path)?)?);
        read().map_err(Error::io(path))
    }

    /// Adds the lines of the measured files to the session.
    pub(crate) fn register(&self, session: &Session<'_>) -> Result<ProbeLines, Error> {
        let mut probes = vec![Vec::new(); self.files.len()];
        for (number, probe) in self.probes.iter().enumerate() {
            if let Some((probe, list)) =
                probe.and_then(|probe| Some((probe, probes.get_mut(probe.file)?)))
            {
                list.push((number, probe));
            }
        }
        let mut functions = vec![Vec::new(); self.files.len()];
        for function in &self.functions {
            if let Some(list) = functions.get_mut(function.file) {
                list.push(function);
            }
        }

        let mut lines = vec![Vec::new(); self.probes.len()];
        for ((path, probes), functions) in self.files.iter().zip(&probes).zip(&functions) {
            let Some(file) = session.measured(path) else {
                continue;
            };
            let bytes = fs::read(path).map_err(Error::io(path))?;
            let text = String::from_utf8_lossy(&bytes);
            let spans = functions
                .iter()
                .map(|function| (function.first, function.last, function.name.as_str()));
            let owners = owners(&text, probes);
            let names = innermost(spans, owners.len());
            for (line, owners) in owners
                .iter()
                .enumerate()
                .filter(|(_, owners)| !owners.is_empty())
            {
                let element = session.line(&file, line as u32, names[line]);
                owners.iter().for_each(|&owner| lines[owner].push(element));
            }
        }
        Ok(ProbeLines(lines))
    }
}

/// For each line, the value of the shortest span around it.
fn innermost<T: Copy>(
    spans: impl Iterator<Item = (usize, usize, T)>,
    lines: usize,
) -> Vec<Option<T>> {
    let mut spans: Vec<_> = spans.collect();
    spans.sort_by_key(|&(first, last, _)| Reverse(last.saturating_sub(first)));
    let mut values = vec![None; lines];
    for (first, last, value) in spans {
        if let Some(inside) = values.get_mut(first..lines.min(last + 1)) {
            inside.fill(Some(value));
        }
    }
    values
}

/// For each line, from 0, the probes that show that it ran: those that begin on it, and the
/// statement that it continues.
fn owners(text: &str, probes: &[(usize, Probe)]) -> Vec<Vec<usize>> {
    let lines: Vec<&str> = [""]
        .into_iter()
        .chain(text.lines().map(str::trim))
        .collect();
    let mut owners = vec![Vec::new(); lines.len()];
    let mut continues = holds_code(&lines);
    for &(number, probe) in probes.iter().filter(|(_, probe)| probe.first < lines.len()) {
        owners[probe.first].push(number);
        let is_an_arm = ["? ", ": ", "&&", "||", "??"]
            .iter()
            .any(|operator| lines[probe.first].starts_with(operator));
        continues[probe.first] &= probe.partial == 1 && !is_an_arm;
    }
    let rests = probes
        .iter()
        .map(|&(number, probe)| (probe.first + 1, probe.last, number));
    for (line, around) in innermost(rests, lines.len()).into_iter().enumerate() {
        owners[line].extend(around.filter(|_| continues[line]));
    }
    owners
}

/// Whether each line has more than brackets, punctuation and comments.
pub(crate) fn holds_code(lines: &[&str]) -> Vec<bool> {
    let mut in_comment = false;
    let judge = |line: &&str| {
        let is_comment = in_comment || line.starts_with("/*");
        in_comment = is_comment && !line.contains("*/");
        let before_comment = line.split("//").next().unwrap_or_default();
        !is_comment && before_comment.contains(char::is_alphanumeric)
    };
    lines.iter().map(judge).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_belongs_to_its_own_probes_or_to_the_statement_that_it_continues() {
        let text = "function f(a) {\n  // why\n  return g(\n    a.map((x) => x),\n    a\n      ? 1\n      : 2,\n  ); // done\n}\n";
        let spans = [(1, 9, 1), (3, 8, 0), (4, 4, 1), (6, 6, 1), (7, 7, 1)];
        let probes = spans.map(|(first, last, partial)| Probe {
            file: 0,
            first,
            last,
            partial,
        });
        let probes: Vec<_> = probes.into_iter().enumerate().collect();
        let expected: [&[usize]; 10] = [&[], &[0], &[], &[1], &[2, 1], &[1], &[3], &[4], &[], &[]];
        assert_eq!(owners(text, &probes), expected);
    }

    #[test]
    fn spans_beyond_the_file_are_ignored() {
        let probe = Probe {
            file: 0,
            first: 7,
            last: 9,
            partial: 0,
        };
        assert!(owners("one line", &[(0, probe)]).iter().all(Vec::is_empty));
    }
}
