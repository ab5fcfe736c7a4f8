//! Which files make up a report, judged by their content.

use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::text::open;
use super::{jumble, major, major_table};
use crate::error::Error;
use crate::tool::Tool;

/// What a file is, to judge by its top.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Xml,
    Json,
    Jumble,
    MajorLog,
    MajorStatuses,
    MajorSummary,
    MajorTestMap,
    MajorPairs,
    Other,
}

pub(super) enum Layout {
    File(PathBuf),
    Major(major::Files),
    JudyWithLog { result: PathBuf, log: PathBuf },
}

/// Reads as much of a file as it takes to recognise it.
pub(super) fn top(path: &Path, input: &mut impl Read) -> Result<Vec<u8>, Error> {
    let mut top = Vec::new();
    input
        .take(1 << 18)
        .read_to_end(&mut top)
        .map_err(Error::io(path))?;
    Ok(top)
}

impl Kind {
    pub(super) fn of(top: &[u8]) -> Kind {
        match top.trim_ascii_start().first() {
            Some(b'<') => return Kind::Xml,
            Some(b'{') => return Kind::Json,
            _ => {}
        }
        String::from_utf8_lossy(top)
            .split(['\n', '\r'])
            .find_map(Kind::of_line)
            .unwrap_or(Kind::Other)
    }

    fn of_line(line: &str) -> Option<Kind> {
        let header = major_table::squashed(line);
        let has = |title| header.contains(title);
        let signs = [
            (jumble::mutated_class(line).is_some(), Kind::Jumble),
            (major::is_log_line(line), Kind::MajorLog),
            (has("testno") && has("mutantno"), Kind::MajorPairs),
            (has("testno") && has("testname"), Kind::MajorTestMap),
            (
                has("mutantno") && (has("fail") || has("status")),
                Kind::MajorStatuses,
            ),
            (has("mutantsgenerated"), Kind::MajorSummary),
        ];
        signs
            .into_iter()
            .find_map(|(shown, kind)| shown.then_some(kind))
    }
}

struct Entry {
    path: PathBuf,
    /// The file's name in lower case, without `.gz`.
    name: String,
    kind: Kind,
}

struct Folder<'a> {
    path: &'a Path,
    entries: Vec<Entry>,
}

impl Layout {
    /// The report that `path` is, or is a part of.
    pub(super) fn of(path: &Path, tool: Option<Tool>) -> Result<Layout, Error> {
        if path.is_dir() {
            return Folder::list(path)?.layout(tool);
        }
        // A pipe can be read only once.
        if !path.is_file() {
            return Ok(Layout::File(path.to_owned()));
        }
        let parent = path
            .parent()
            .filter(|parent| *parent != Path::new(""))
            .unwrap_or(Path::new("."));
        match Kind::of(&top(path, &mut open(path)?)?) {
            Kind::Json if tool == Some(Tool::JudyLog) => Folder::list(parent)?.judy_with_log(path),
            Kind::Xml | Kind::Json | Kind::Jumble | Kind::Other => {
                Ok(Layout::File(path.to_owned()))
            }
            kind => {
                let mut folder = Folder::list(parent)?;
                if matches!(kind, Kind::MajorLog | Kind::MajorStatuses) {
                    folder.entries.retain(|entry| {
                        entry.kind != kind || entry.path.file_name() == path.file_name()
                    });
                }
                folder.major()
            }
        }
    }
}

impl<'a> Folder<'a> {
    fn list(path: &'a Path) -> Result<Self, Error> {
        let mut entries = Vec::new();
        for entry in fs::read_dir(path).map_err(Error::io(path))? {
            let entry = entry.map_err(Error::io(path))?;
            let name = entry.file_name().to_string_lossy().to_lowercase();
            let name = name.trim_end_matches(".gz").to_owned();
            let path = entry.path();
            let is_candidate = [".xml", ".json", ".log", ".csv", ".txt"]
                .iter()
                .any(|end| name.ends_with(end));
            if is_candidate && !name.starts_with('.') && path.is_file() {
                let top = top(&path, &mut open(&path)?)?;
                let has = |text: &&str| memchr::memmem::find(&top, text.as_bytes()).is_some();
                let json_keys = [
                    "\"outcomes\"",
                    "\"schemaVersion\"",
                    "\"mutatorName\"",
                    "\"allMutantsCount\"",
                    "\"mutantsCount\"",
                ];
                let kind = match Kind::of(&top) {
                    Kind::Xml if !has(&"<mutations") => Kind::Other,
                    Kind::Json if !json_keys.iter().any(has) => Kind::Other,
                    Kind::Other if name == "mutants.log" => Kind::MajorLog,
                    Kind::Other if name == "kill.csv" || name == "killed.csv" => {
                        Kind::MajorStatuses
                    }
                    kind => kind,
                };
                entries.push(Entry { path, name, kind });
            }
        }
        entries.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(Folder { path, entries })
    }

    fn layout(&self, tool: Option<Tool>) -> Result<Layout, Error> {
        let kinds: &[Kind] = match tool {
            None => &[Kind::Xml, Kind::Json, Kind::Jumble, Kind::MajorLog],
            Some(Tool::Major) => return self.major(),
            Some(Tool::Pit) => &[Kind::Xml],
            Some(Tool::Jumble) => &[Kind::Jumble],
            Some(_) => &[Kind::Json],
        };
        let Some(main) = self.one(|entry| kinds.contains(&entry.kind))? else {
            if self
                .entries
                .iter()
                .any(|entry| entry.kind == Kind::MajorStatuses)
                && tool.is_none()
            {
                return self.major();
            }
            let tool = tool.map_or("mutation", Tool::name);
            return Err(Error::not_a_report(
                self.path,
                format!("no {tool} report is directly in this folder"),
            ));
        };
        let has_judy_log = || {
            self.entries
                .iter()
                .any(|entry| entry.name.starts_with("judy") && entry.name.ends_with(".log"))
        };
        match main.kind {
            Kind::MajorLog => self.major(),
            Kind::Json if tool == Some(Tool::JudyLog) || (tool.is_none() && has_judy_log()) => {
                self.judy_with_log(&main.path)
            }
            _ => Ok(Layout::File(main.path.clone())),
        }
    }

    fn judy_with_log(&self, result: &Path) -> Result<Layout, Error> {
        let log = self.one(|entry| entry.name.ends_with(".log") && entry.kind != Kind::MajorLog)?;
        let log =
            log.ok_or_else(|| Error::not_a_report(self.path, "Judy's `.log` file is missing"))?;
        Ok(Layout::JudyWithLog {
            result: result.to_owned(),
            log: log.path.clone(),
        })
    }

    fn major(&self) -> Result<Layout, Error> {
        let path_of = |entry: Option<&Entry>| entry.map(|entry| entry.path.clone());
        let optional = |kind| self.one(|entry| entry.kind == kind).map(path_of);
        let required = |kind, name: &str| {
            let problem =
                format!("a Major report needs `mutants.log` and `kill.csv`, and {name} is missing");
            optional(kind)?.ok_or_else(|| Error::not_a_report(self.path, problem))
        };
        Ok(Layout::Major(major::Files {
            log: required(Kind::MajorLog, "the log")?,
            statuses: required(Kind::MajorStatuses, "the table")?,
            summary: optional(Kind::MajorSummary)?,
            test_map: optional(Kind::MajorTestMap)?,
            // Only its name tells the kill map from the coverage map.
            kill_map: path_of(
                self.one(|entry| entry.kind == Kind::MajorPairs && entry.name.contains("kill"))?,
            ),
        }))
    }

    fn one(&self, wanted: impl Fn(&Entry) -> bool) -> Result<Option<&Entry>, Error> {
        let mut found = self.entries.iter().filter(|entry| wanted(entry));
        match (found.next(), found.next()) {
            (Some(first), Some(second)) => Err(Error::not_a_report(
                self.path,
                format!(
                    "{} and {} are of different runs: name one file, or give each run its own folder",
                    first.path.display(),
                    second.path.display()
                ),
            )),
            (only, _) => Ok(only),
        }
    }
}
