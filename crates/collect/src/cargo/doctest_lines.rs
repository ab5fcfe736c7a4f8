//! The lines of doctests. rustdoc does not tell its runner which test it runs, so the shim's records
//! are matched with the verdicts.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use rustc_hash::FxHashMap;
use testsift_core::{ElementId, Outcome};

use super::attempt::Attempt;
use super::coverage_map::CoverageMap;
use super::messages::Artifact;
use super::profile::{Profiles, Reader};
use super::sources::Sources;
use crate::session::Session;
use crate::stops::Symbolizer;

/// After it, the shim names the copy of a failing doctest's program, in the folder of its records.
const KEPT: &str = "\ntestsift kept: ";
/// Only the program of merged doctests reads this variable.
const OF_MERGED: &[u8] = b"RUSTDOC_DOCTEST_BIN_PATH";

pub(super) struct DoctestLines<'a> {
    session: &'a Session<'a>,
    artifacts: &'a [Artifact],
    target: &'a Path,
    /// The note of the doctest whose verdict comes next: what started it, whether it succeeded, and
    /// its program.
    turn: PathBuf,
    sources: Option<Sources>,
    symbolizer: Symbolizer,
    /// That of the latest program, by its size and time. Merged doctests share one.
    map: Option<((u64, SystemTime), CoverageMap, Vec<ElementId>)>,
    passed: FxHashMap<String, Vec<ElementId>>,
}

impl<'a> DoctestLines<'a> {
    /// `target` is the measured build's folder, and `records` that of the doctests.
    pub(super) fn new(
        session: &'a Session<'a>,
        artifacts: &'a [Artifact],
        target: &'a Path,
        records: &Path,
    ) -> Self {
        Self {
            session,
            artifacts,
            target,
            turn: records.join("turn"),
            sources: None,
            symbolizer: Symbolizer::default(),
            map: None,
            passed: FxHashMap::default(),
        }
    }

    /// Takes a line of rustdoc's output, and the test whose verdict it gives.
    pub(super) fn hear(&mut self, line: &str, ended: Option<&str>) {
        let note = fs::read_to_string(&self.turn).unwrap_or_default();
        let [starter, succeeded, program] = Vec::from_iter(note.splitn(3, ' '))[..] else {
            return;
        };
        // A doctest that is only compiled, or does not compile, has taken no turn.
        let has_run = |name: &&str| !line.contains(&format!("{name} - compile"));
        let ended = ended.filter(has_run);
        let passed = ended.filter(|_| line.ends_with(" ok"));
        let has_failed = ended.is_some() && line.ends_with(" FAILED") && succeeded == "false";
        // The harness of merged doctests takes a turn too. But if this line is read late, the turn
        // is that of the first test.
        let is_harness = line.starts_with("running ") && starter == "rustdoc" && is_merged(program);
        if passed.is_some() || has_failed || is_harness {
            let _ = fs::remove_file(&self.turn);
        }
        if let Some(name) = passed {
            let mut attempt = Attempt::new(Outcome::Passed);
            let lines = self.read(program.as_ref(), &mut attempt);
            self.passed.insert(name.to_owned(), lines);
        }
    }

    /// It also gives a failing attempt its stacks, and takes the shim's words out of its message.
    pub(super) fn of(&mut self, name: &str, attempt: &mut Attempt) -> Vec<ElementId> {
        let Some((before, rest)) = attempt.printed.split_once(KEPT) else {
            return self.passed.remove(name).unwrap_or_default();
        };
        let (program, after) = rest.split_once('\n').unwrap_or((rest, ""));
        let program = PathBuf::from(program);
        attempt.printed = format!("{before}{after}");
        self.read(&program, attempt)
    }

    /// Generic functions are compiled into the doctest, so its own map is needed.
    fn read(&mut self, program: &Path, attempt: &mut Attempt) -> Vec<ElementId> {
        let session = self.session;
        let folder = program
            .parent()
            .filter(|it| it.starts_with(session.folder()));
        let written = fs::metadata(program)
            .and_then(|it| Ok((it.len(), it.modified()?)))
            .ok();
        let Some((folder, written)) = folder.zip(written) else {
            return Vec::new();
        };
        self.map.take_if(|known| known.0 != written);
        let (_, map, elements) = self.map.get_or_insert_with(|| {
            let sources =
                (self.sources).get_or_insert_with(|| Sources::of(session, self.artifacts));
            let map = CoverageMap::read(session, [program], sources);
            let elements = map.elements(session);
            (written, map, elements)
        });
        let reader = Reader {
            map,
            symbolizer: &self.symbolizer,
            target: self.target,
        };
        attempt.trace = Profiles::new(folder.to_owned(), reader)
            .take()
            .unwrap_or_default();
        // Hundreds of programs would fill the disk.
        let _ = fs::remove_dir_all(folder);
        attempt
            .lines()
            .map(|line| elements[line as usize])
            .collect()
    }
}

fn is_merged(program: &str) -> bool {
    fs::read(program).is_ok_and(|bytes| memchr::memmem::find(&bytes, OF_MERGED).is_some())
}
