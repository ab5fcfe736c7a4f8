//! Runs one Python function on each case of a folder, as `testsift generate` writes them.

mod folder;
mod worker;

use std::path::{Path, PathBuf};

use testsift_core::Progress;
use testsift_process::Command;

use self::folder::Case;
use self::worker::Worker;
use crate::framework::{Framework, Prepared};
use crate::session::Session;
use crate::{Collection, Error, Options};

/// A Python function, and a folder of sorting or symbol-count cases to call it on.
///
/// A case fails if the result is wrong, or if the call raises, crashes or runs out of time.
#[derive(Clone, Debug)]
pub struct Cases {
    module: String,
    function: String,
    folder: PathBuf,
}

impl Cases {
    /// `module` is imported from the project's folder. Each `*.txt` file in `folder` is a case.
    pub fn new(
        module: impl Into<String>,
        function: impl Into<String>,
        folder: impl Into<PathBuf>,
    ) -> Self {
        Self {
            module: module.into(),
            function: function.into(),
            folder: folder.into(),
        }
    }

    /// Runs the cases as tests named after their files. [`Options::command`] names the interpreter.
    pub fn collect(&self, options: &Options, progress: &dyn Progress) -> Result<Collection, Error> {
        let cases = folder::read(&self.folder)?;
        if cases.is_empty() {
            return Err(Error::NoCases {
                folder: self.folder.clone(),
            });
        }
        let runner = Runner {
            subject: self,
            cases,
        };
        crate::sealing::sealed(options, || {
            crate::Runner::prepare_with(&runner, |_| false, options, progress)?
                .collect_unmasked(progress)
        })
    }
}

struct Runner<'a> {
    subject: &'a Cases,
    cases: Vec<Case>,
}

impl Framework for Runner<'_> {
    fn name(&self) -> &'static str {
        "cases"
    }

    fn detects(&self, _root: &Path) -> bool {
        false
    }

    fn owns_command(&self, _words: &[String]) -> bool {
        false
    }

    fn prepare(&self, session: &Session<'_>) -> Result<Box<dyn Prepared + '_>, Error> {
        Ok(Box::new(Ready {
            runner: self,
            python: worker::command(session)?,
        }))
    }
}

struct Ready<'a> {
    runner: &'a Runner<'a>,
    python: Command,
}

impl Prepared for Ready<'_> {
    fn measure(&self, session: &Session<'_>) -> Result<(), Error> {
        let mut cases = Vec::from_iter(&self.runner.cases);
        session.selection().arrange(&mut cases, |case| &case.name);
        session
            .progress()
            .begin("Running cases", Some(cases.len() as u64));

        let jobs = session.requested_jobs().unwrap_or(1);
        let shares = Vec::from_iter(cases.chunks(cases.len().div_ceil(jobs).max(1)));
        let worker = Worker {
            session,
            subject: self.runner.subject,
            command: &self.python,
        };
        session.record_each(&shares, jobs, |_, share| worker.run(share))
    }

    /// The script traces only if the session is measuring.
    fn run_plain(&self, session: &Session<'_>) -> Result<(), Error> {
        self.measure(session)
    }
}
