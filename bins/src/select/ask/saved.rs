//! The file that keeps a person's answers between sittings.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use testsift_core::TestId;
use testsift_project::WorkFolder;
use testsift_select::Session;

use super::Answer;
use crate::exit::{Exit, Failure};
use crate::lock::Lock;
use crate::output::{write_file, write_json};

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
    ) -> Result<Self, Failure> {
        let fingerprint = fingerprint(session);
        let path = match given {
            Some(path) => path.to_owned(),
            None => WorkFolder::create(root)?.join(format!("select/{fingerprint}.json")),
        };
        let _lock = Lock::beside(&path)?;
        Ok(Self {
            path,
            fingerprint,
            _lock,
        })
    }

    pub(super) fn path(&self) -> &Path {
        &self.path
    }

    /// Gives the session the saved answers. False if there are none.
    pub(super) fn restore(&self, session: &mut Session<'_>) -> Result<bool, Failure> {
        let bytes = match fs::read(&self.path) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(false),
            read => read.map_err(|cause| Failure::io(&self.path, cause))?,
        };
        let refuse = |problem: &dyn std::fmt::Display| {
            let advice = "name another file with --session, or overwrite it with --restart";
            Failure::new(
                Exit::BadInput,
                format_args!("{}: {problem}; {advice}", self.path.display()),
            )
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
        Ok(!saved.answers.is_empty())
    }

    pub(super) fn save(&self, session: &Session<'_>) -> Result<(), Failure> {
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
        write_file(&self.path, |output| write_json(output, &saved))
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
