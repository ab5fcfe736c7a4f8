//! Any report, written in Stryker's schema.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io::{self, Write};

use serde::Serialize;
use serde_json::json;

use crate::mutant::{Mutant, Span, Status, java_file};
use crate::report::Report;

/// No stand-in for a missing source has more lines than this.
const LONGEST_STAND_IN: u32 = 100_000;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Document<'a> {
    schema_version: &'static str,
    thresholds: serde_json::Value,
    framework: serde_json::Value,
    config: serde_json::Value,
    files: BTreeMap<&'a str, File<'a>>,
    test_files: BTreeMap<&'a str, TestFile<'a>>,
}

#[derive(Serialize)]
struct File<'a> {
    language: &'a str,
    source: Cow<'a, str>,
    mutants: Vec<Entry<'a>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Entry<'a> {
    id: String,
    mutator_name: &'a str,
    location: Location,
    status: &'static str,
    status_reason: &'a str,
    #[serde(skip_serializing_if = "str::is_empty")]
    description: &'a str,
    #[serde(skip_serializing_if = "str::is_empty")]
    replacement: &'a str,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    killed_by: Vec<String>,
}

#[derive(Serialize)]
struct Location {
    start: Position,
    end: Position,
}

#[derive(Serialize)]
struct Position {
    line: u32,
    column: u32,
}

#[derive(Default, Serialize)]
struct TestFile<'a> {
    tests: Vec<TestEntry<'a>>,
}

#[derive(Serialize)]
struct TestEntry<'a> {
    id: String,
    name: &'a str,
}

impl Report {
    /// Writes the report in version 2 of Stryker's schema, with the same score.
    ///
    /// The schema embeds source text, which `source_of` gives for the files that the report lacks.
    /// Returns the files that were not found; each gets a stand-in with numbered lines.
    pub fn write_stryker(
        &self,
        source_of: impl Fn(&str) -> Option<String>,
        out: impl Write,
    ) -> io::Result<Vec<String>> {
        let unlisted_files: Vec<String> =
            self.unlisted.iter().map(|u| java_file(&u.class)).collect();
        let mut by_file = BTreeMap::<&str, Vec<(String, Mutant<'_>)>>::new();
        for (id, mutant) in self.ids().into_iter().zip(self.mutants()) {
            by_file
                .entry(mutant.file)
                .or_default()
                .push((id.to_string(), mutant));
        }
        for (unlisted, file) in self.unlisted.iter().zip(&unlisted_files) {
            let mutant = Mutant {
                operator: "Unlisted",
                description: "the tool counts this mutant without saying where it is",
                status: unlisted.status,
                status_name: unlisted.status_name,
                ..Mutant::default()
            };
            let ids = (0..unlisted.count)
                .map(|n| format!("{}-{}-{n}", unlisted.class, unlisted.status_name));
            by_file
                .entry(file)
                .or_default()
                .extend(ids.map(|id| (id, mutant)));
        }

        let mut missing = Vec::new();
        let mut files = BTreeMap::new();
        for (path, mutants) in by_file {
            let embedded = self
                .sources
                .get(path)
                .map(|source| Cow::Borrowed(source.as_str()));
            let source = embedded
                .or_else(|| source_of(path).map(Cow::Owned))
                .unwrap_or_else(|| {
                    missing.push(path.to_owned());
                    Cow::Owned(stand_in(mutants.iter().map(|(_, mutant)| mutant)))
                });
            let lines: Vec<&str> = source.lines().collect();
            let mutants = mutants
                .into_iter()
                .map(|(id, mutant)| entry(id, &mutant, &lines))
                .collect();
            files.insert(
                path,
                File {
                    language: language(path),
                    source,
                    mutants,
                },
            );
        }

        let mut test_files = BTreeMap::<&str, TestFile<'_>>::new();
        for (index, test) in self.tests.iter().enumerate() {
            let entry = TestEntry {
                id: index.to_string(),
                name: &test.name,
            };
            test_files.entry(&test.file).or_default().tests.push(entry);
        }
        let document = Document {
            schema_version: "2",
            thresholds: json!({"high": 80, "low": 60}),
            framework: json!({"name": self.tool.name()}),
            config: json!({"disableBail": self.full_matrix}),
            files,
            test_files,
        };
        serde_json::to_writer(out, &document)?;
        Ok(missing)
    }
}

fn entry<'a>(id: String, mutant: &Mutant<'a>, lines: &[&str]) -> Entry<'a> {
    let Span { start, end } = mutant
        .span
        .unwrap_or_else(|| whole_line(mutant.line.unwrap_or(1), lines));
    let position = |(line, column): (u32, u32)| Position {
        line: line.max(1),
        column: column.max(1),
    };
    Entry {
        id,
        mutator_name: mutant.short_operator(),
        location: Location {
            start: position(start),
            end: position(end),
        },
        status: match mutant.status {
            Status::Killed | Status::Crashed => "Killed",
            Status::Timeout => "Timeout",
            Status::Survived | Status::NotRun => "Survived",
            Status::Uncovered => "NoCoverage",
            Status::Unviable => "CompileError",
            Status::Errored => "RuntimeError",
            Status::Pending => "Pending",
            Status::Ignored => "Ignored",
        },
        status_reason: mutant.status_name,
        description: mutant.description,
        replacement: mutant.replacement,
        killed_by: mutant.killed_by.iter().map(u32::to_string).collect(),
    }
}

/// The line without its indentation, in the UTF-16 columns that the viewer counts.
fn whole_line(line: u32, lines: &[&str]) -> Span {
    let text = lines
        .get(line.saturating_sub(1) as usize)
        .map_or("", |text| text.trim_end());
    let width = |text: &str| text.encode_utf16().count() as u32;
    Span {
        start: (line, width(text) - width(text.trim_start()) + 1),
        end: (line, width(text) + 1),
    }
}

fn stand_in<'a>(mutants: impl Iterator<Item = &'a Mutant<'a>>) -> String {
    let last_lines =
        mutants.filter_map(|mutant| mutant.span.map(|span| span.end.0).or(mutant.line));
    let last = last_lines.max().unwrap_or(1).clamp(1, LONGEST_STAND_IN);
    (1..=last).map(|line| format!("// line {line}\n")).collect()
}

fn language(path: &str) -> &str {
    match path
        .rsplit_once('.')
        .map_or("text", |(_, extension)| extension)
    {
        "js" | "jsx" | "cjs" | "mjs" => "javascript",
        "ts" | "tsx" | "cts" | "mts" => "typescript",
        "kt" => "kotlin",
        "py" => "python",
        "rs" => "rust",
        extension => extension,
    }
}
