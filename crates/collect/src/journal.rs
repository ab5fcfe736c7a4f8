//! What our code inside a Go or JavaScript test process writes as it goes: one JSON record a line,
//! which says whose [turn](crate::turns) it is, or which [probes](crate::probes) have been reached.
//!
//! Hits are normally written when the turn changes, so a crash loses the last test's. That test is
//! then run again in *careful* mode, which writes each hit at once.

use std::collections::BTreeMap;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use testsift_process::{Command, Finished};

use crate::Error;
use crate::session::Session;
use crate::turns::{Patience, Turn, Turns};

pub(crate) const POLL: Duration = Duration::from_millis(100);

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Record<Note> {
    Begin(Turn),
    Pause(Turn),
    End(Turn),
    /// Whose they are, the key of a table, and probes in it. A writer that cannot know whose they
    /// are, such as a child process, leaves them to the current turns.
    Hits(Option<Turn>, String, Vec<u32>),
    /// The writer got to the end.
    Close,
    /// What only one framework knows of.
    Note(Note),
}

/// The probes reached in each turn, by the key of their table.
#[derive(Default)]
pub(crate) struct Hits(FxHashMap<Turn, FxHashMap<String, Vec<u32>>>);

impl Hits {
    pub(crate) fn of(&self, turn: &Turn) -> impl Iterator<Item = (&str, &[u32])> + use<'_> {
        let tables = self.0.get(turn).into_iter().flatten();
        tables.map(|(key, probes)| (key.as_str(), probes.as_slice()))
    }

    pub(crate) fn turns(&self) -> impl Iterator<Item = &Turn> {
        self.0.keys()
    }

    /// Whether this is the first that is heard of the turn.
    fn introduce(&mut self, turn: &Turn) -> bool {
        let known = self.0.len();
        self.0.entry(turn.clone()).or_default();
        self.0.len() > known
    }

    fn add(&mut self, turn: &Turn, key: &str, probes: &[u32]) {
        let tables = self.0.entry(turn.clone()).or_default();
        tables.entry(key.to_owned()).or_default().extend(probes);
    }
}

/// One journal, as far as it has been read.
pub(crate) struct Journal<Note> {
    reader: testsift_files::Journal,
    pub(crate) turns: Turns,
    pub(crate) notes: Vec<Note>,
    /// Whether its writer got to the end.
    pub(crate) closed: bool,
    /// The turn that took too long.
    pub(crate) stalled: Option<Turn>,
}

/// Runs commands that write journals into a folder.
pub(crate) struct Follower<'a, Note> {
    pub(crate) session: &'a Session<'a>,
    pub(crate) folder: &'a Path,
    /// What makes a test's name in a journal its name in the session.
    pub(crate) prefix: &'a str,
    pub(crate) patience: Patience<'a>,
    /// Hears of each note as it comes.
    pub(crate) on_note: &'a dyn Fn(&Note, &Path),
}

impl<Note: DeserializeOwned> Follower<'_, Note> {
    /// Stops the command when a turn takes too long.
    pub(crate) fn run(
        &self,
        command: &Command,
        hits: &mut Hits,
    ) -> Result<(Finished, Vec<Journal<Note>>), Error> {
        let mut child = command.spawn()?;
        let mut journals = BTreeMap::new();
        let finished = loop {
            if child.wait_for(POLL)?.is_some() {
                break child.wait()?;
            }
            (self.catch_up(&mut journals, hits)).map_err(Error::io(self.folder))?;
            let mut open = journals.values_mut().filter(|journal| !journal.closed);
            if open.any(|journal| {
                journal.stalled = journal.turns.overdue(self.session, self.patience);
                journal.stalled.is_some()
            }) {
                break child.stop()?;
            }
        };
        (self.catch_up(&mut journals, hits)).map_err(Error::io(self.folder))?;
        (journals.values_mut()).for_each(|journal| journal.turns.hide(self.session));
        Ok((finished, journals.into_values().collect()))
    }

    fn catch_up(
        &self,
        journals: &mut BTreeMap<PathBuf, Journal<Note>>,
        hits: &mut Hits,
    ) -> io::Result<()> {
        for entry in fs::read_dir(self.folder)? {
            let journal = journals.entry(entry?.path());
            let journal = journal.or_insert_with_key(|path| Journal {
                reader: testsift_files::Journal::new(path),
                turns: Turns::new(self.prefix),
                notes: Vec::new(),
                closed: false,
                stalled: None,
            });
            if !journal.closed {
                for record in journal.reader.records()? {
                    self.apply(record, journal, hits);
                }
                journal.turns.show(self.session);
            }
        }
        Ok(())
    }

    fn apply(&self, record: Record<Note>, journal: &mut Journal<Note>, hits: &mut Hits) {
        match record {
            Record::Begin(turn) => {
                if turn.test().is_some() && hits.introduce(&turn) {
                    self.session.progress().advance(1);
                }
                journal.turns.begin(turn);
            }
            Record::Pause(turn) => journal.turns.pause(turn),
            Record::End(turn) => journal.turns.end(&turn),
            Record::Hits(Some(turn), key, probes) => hits.add(&turn, &key, &probes),
            Record::Hits(None, key, probes) => {
                for (turn, _) in journal.turns.current() {
                    hits.add(turn, &key, &probes);
                }
            }
            Record::Close => journal.closed = true,
            Record::Note(note) => {
                (self.on_note)(&note, journal.reader.path());
                journal.notes.push(note);
            }
        }
    }
}
