//! What our code inside a Go or JavaScript test process writes as it goes: one JSON record a line,
//! which says whose turn it is, or which [probes](crate::probes) have been reached.
//!
//! Hits are normally written when the turn changes, so a crash loses the last test's. That test is
//! then run again in *careful* mode, which writes each hit at once.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;
use serde::Deserialize;
use testsift_process::{Command, Ending, Finished};

use crate::Error;
use crate::javascript::FileResults;
use crate::session::Session;

const POLL: Duration = Duration::from_millis(100);
/// How long a test that is known to hang runs the second time, just to show its lines.
const SECOND_WAIT: Duration = Duration::from_secs(3);

/// Who is credited with a hit.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Turn {
    /// The process is starting, or is between tests.
    #[default]
    Nobody,
    /// A test file or a group in it, whose tests all share the hits.
    Suite(String),
    Test(String),
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Record {
    /// A test file begins, or ends.
    File(Option<String>),
    Suite(String),
    Enter(String),
    /// The key of a table, and probes in it.
    Hits(String, Vec<u32>),
    /// A test, and nanoseconds.
    Took(String, u64),
    Results(FileResults),
}

/// The probes reached in each turn, by the key of their table.
#[derive(Default)]
pub(crate) struct Hits(FxHashMap<Turn, FxHashMap<String, Vec<u32>>>);

impl Hits {
    pub(crate) fn of(&self, turn: &Turn) -> impl Iterator<Item = (&str, &[u32])> + use<'_> {
        let tables = self.0.get(turn).into_iter().flatten();
        tables.map(|(key, probes)| (key.as_str(), probes.as_slice()))
    }

    /// Whether this is the first that is heard of the turn.
    fn introduce(&mut self, turn: Turn) -> bool {
        let known = self.0.len();
        self.0.entry(turn).or_default();
        self.0.len() > known
    }

    fn add(&mut self, turn: &Turn, key: String, probes: Vec<u32>) {
        let tables = self.0.entry(turn.clone()).or_default();
        tables.entry(key).or_default().extend(probes);
    }
}

/// One journal, as far as it has been read.
pub(crate) struct Journal {
    /// The test file that it is about.
    pub(crate) file: Option<String>,
    pub(crate) turn: Turn,
    /// Whether its writer got to the end.
    pub(crate) closed: bool,
    /// Whether the current turn took too long.
    pub(crate) stalled: bool,
    pub(crate) durations: FxHashMap<String, Duration>,
    pub(crate) results: Option<FileResults>,
    turn_began: Instant,
    read: u64,
}

impl Journal {
    fn new() -> Self {
        Self {
            file: None,
            turn: Turn::Nobody,
            closed: false,
            stalled: false,
            durations: FxHashMap::default(),
            results: None,
            turn_began: Instant::now(),
            read: 0,
        }
    }

    /// Reads the complete lines that are new, and returns how many tests began in them.
    fn catch_up(&mut self, path: &Path, hits: &mut Hits) -> std::io::Result<u64> {
        let mut file = File::open(path)?;
        file.seek(SeekFrom::Start(self.read))?;
        let mut text = Vec::new();
        file.read_to_end(&mut text)?;
        let mut begun = 0;
        let lines = text.split_inclusive(|&byte| byte == b'\n');
        for line in lines.filter(|line| line.ends_with(b"\n")) {
            self.read += line.len() as u64;
            // A process that is killed in the middle of a line leaves a broken one.
            if let Ok(record) = serde_json::from_slice(line) {
                if let Record::Enter(name) = &record {
                    begun +=
                        u64::from(!name.is_empty() && hits.introduce(Turn::Test(name.clone())));
                }
                self.apply(record, hits);
            }
        }
        Ok(begun)
    }

    fn apply(&mut self, record: Record, hits: &mut Hits) {
        match record {
            Record::File(Some(name)) => {
                self.file = Some(name.clone());
                self.begin(Turn::Suite(name));
            }
            Record::File(None) => self.closed = true,
            Record::Suite(name) => self.begin(Turn::Suite(name)),
            Record::Enter(name) if name.is_empty() => self.begin(Turn::Nobody),
            Record::Enter(name) => self.begin(Turn::Test(name)),
            Record::Hits(key, probes) => hits.add(&self.turn, key, probes),
            Record::Took(name, nanoseconds) => {
                self.durations
                    .insert(name, Duration::from_nanos(nanoseconds));
            }
            Record::Results(results) => (self.results, self.closed) = (Some(results), true),
        }
    }

    fn begin(&mut self, turn: Turn) {
        (self.turn, self.turn_began) = (turn, Instant::now());
    }

    pub(crate) fn length_of_turn(&self) -> Duration {
        self.turn_began.elapsed()
    }

    /// Why the current turn never ended.
    pub(crate) fn cause_of_loss(&self, session: &Session<'_>) -> String {
        match &self.turn {
            _ if !self.stalled => "the test did not finish: its process ended".to_owned(),
            Turn::Test(name) => session.explain_crash(name, Ending::TimedOut),
            turn => format!("setting up timed out after {:?}", time_limit(session, turn)),
        }
    }
}

/// Loading and setting up may take long, however quick the tests are meant to be.
fn time_limit(session: &Session<'_>, turn: &Turn) -> Duration {
    match turn {
        Turn::Test(name) => session.time_limit(name),
        _ => session.setup_limit(),
    }
}

/// Runs a command that writes journals into `folder`, and stops it when a turn takes too long.
pub(crate) fn follow(
    session: &Session<'_>,
    command: &Command,
    folder: &Path,
    known_to_hang: &[Turn],
    hits: &mut Hits,
) -> Result<(Finished, Vec<Journal>), Error> {
    let mut child = command.spawn()?;
    let mut journals = BTreeMap::<PathBuf, Journal>::new();
    let mut catch_up = |journals: &mut BTreeMap<PathBuf, Journal>| -> std::io::Result<()> {
        for entry in fs::read_dir(folder)? {
            let path = entry?.path();
            let journal = journals.entry(path.clone()).or_insert_with(Journal::new);
            if !journal.closed {
                session.progress().advance(journal.catch_up(&path, hits)?);
                journal
                    .results
                    .iter()
                    .for_each(|results| results.announce_failures(session));
            }
        }
        Ok(())
    };
    let finished = loop {
        if child.wait_for(POLL)?.is_some() {
            break child.wait()?;
        }
        catch_up(&mut journals).map_err(Error::io(folder))?;
        let overdue = journals.values_mut().find(|journal| {
            let mut limit = time_limit(session, &journal.turn);
            if known_to_hang.contains(&journal.turn) {
                limit = limit.min(SECOND_WAIT);
            }
            !journal.closed && journal.turn_began.elapsed() > limit
        });
        if let Some(journal) = overdue {
            journal.stalled = true;
            break child.stop()?;
        }
    };
    catch_up(&mut journals).map_err(Error::io(folder))?;
    Ok((finished, journals.into_values().collect()))
}
