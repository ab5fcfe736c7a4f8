//! The file that keeps a person's answers between sittings.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use testsift_core::TestId;
use testsift_files::{Lock, write_atomically};
use testsift_project::{Cache, WorkFolder};
use testsift_select::Session;

use super::turn::Answer;
use crate::select::error::Error;

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Saved {
    version: u32,
    fingerprint: String,
    answers: Vec<SavedAnswer>,
}

#[derive(Serialize, Deserialize)]
struct SavedAnswer {
    row: usize,
    test: String,
    answer: Answer,
}

pub(super) struct SessionFile {
    path: PathBuf,
    fingerprint: String,
    _lock: Lock,
}

impl SessionFile {
    /// By default the file is named after the coverage, so new tests begin a new session.
    pub(super) fn lock(
        given: Option<&Path>,
        root: &Path,
        session: &Session<'_>,
    ) -> Result<Self, Error> {
        let fingerprint = fingerprint(session);
        let path = match given {
            Some(path) => path.to_owned(),
            None => usual_folder(root)?.join(format!("select/{fingerprint}.json")),
        };
        let lock = Lock::try_beside(&path).map_err(Error::io(&path))?;
        let _lock = lock.ok_or_else(|| Error::Busy { path: path.clone() })?;
        Ok(Self {
            path,
            fingerprint,
            _lock,
        })
    }

    pub(super) fn path(&self) -> &Path {
        &self.path
    }

    /// Gives the session the saved answers, if there are any.
    pub(super) fn restore(&self, session: &mut Session<'_>) -> Result<(), Error> {
        let bytes = match fs::read(&self.path) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(()),
            read => read.map_err(Error::io(&self.path))?,
        };
        let refuse = |problem: &dyn std::fmt::Display| Error::UnusableAnswers {
            path: self.path.clone(),
            problem: problem.to_string(),
        };
        let saved: Saved = serde_json::from_slice(&bytes).map_err(|cause| refuse(&cause))?;
        if saved.version != VERSION {
            return Err(refuse(&"it was written by a newer testsift"));
        }
        if saved.fingerprint != self.fingerprint {
            return Err(refuse(
                &"its answers are about other coverage or other initial tests",
            ));
        }
        for answer in &saved.answers {
            session
                .answer(TestId::new(answer.row), answer.answer.outcome())
                .map_err(|cause| refuse(&cause))?;
        }
        Ok(())
    }

    pub(super) fn save(&self, session: &Session<'_>) -> Result<(), Error> {
        let answers = session
            .answers()
            .iter()
            .map(|&(test, verdict)| SavedAnswer {
                row: test.index(),
                test: session.spectrum().test(test).name.clone(),
                answer: Answer::of(verdict),
            });
        let saved = Saved {
            version: VERSION,
            fingerprint: self.fingerprint.clone(),
            answers: answers.collect(),
        };
        let written = write_atomically(&self.path, |output| {
            serde_json::to_writer_pretty(&mut *output, &saved)?;
            writeln!(output)
        });
        written.map_err(Error::io(&self.path))
    }
}

/// The project's own or, if that cannot be written to, one in the cache that cleaning spares.
fn usual_folder(root: &Path) -> Result<PathBuf, Error> {
    let own = WorkFolder::create(root).ok();
    match own.filter(|folder| Lock::shared(&folder.join("select/.lock")).is_ok()) {
        Some(folder) => Ok(folder),
        None => Ok(Cache::find()?.folder().to_owned()),
    }
}

/// Of the tests' names, what they cover, and which are initial.
fn fingerprint(session: &Session<'_>) -> String {
    let spectrum = session.spectrum();
    let mut hasher = crc32fast::Hasher::new();
    let number = |value: usize| (value as u32).to_le_bytes();
    for test in spectrum.test_ids() {
        hasher.update(spectrum.test(test).name.as_bytes());
        let ends = spectrum
            .row(test)
            .runs()
            .flat_map(|run| [run.start, run.end]);
        hasher.update(ends.map(number).collect::<Vec<_>>().as_flattened());
    }
    session
        .initial()
        .iter()
        .for_each(|test| hasher.update(&number(test.index())));
    format!("{:08x}", hasher.finalize())
}
