//! Runs one Python function on each case of a folder, as `testsift generate` writes them.

mod folder;
mod worker;

use std::path::{Path, PathBuf};

use testsift_core::Progress;

use self::folder::Case;
use self::worker::Worker;
use crate::framework::Framework;
use crate::session::{Session, in_parallel};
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
            crate::Runner::prepare_with(&runner, |_| false, options, progress)?.collect(progress)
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

    fn prepare(&self, _: &Session<'_>) -> Result<Box<dyn crate::framework::Prepared + '_>, Error> {
        Ok(Box::new(crate::framework::Unsplit(self)))
    }

    fn run(&self, session: &Session<'_>) -> Result<(), Error> {
        let mut cases = Vec::from_iter(&self.cases);
        session.selection().arrange(&mut cases, |case| &case.name);
        session
            .progress()
            .begin("Running cases", Some(cases.len() as u64));

        let jobs = session.requested_jobs().unwrap_or(1);
        let shares = Vec::from_iter(cases.chunks(cases.len().div_ceil(jobs).max(1)));
        let worker = Worker::new(session, self.subject)?;
        let results = Vec::from_iter(shares.iter().map(|_| std::sync::OnceLock::new()));
        in_parallel(&shares, jobs, |index, share| {
            let _ = results[index].set(worker.run(share)?);
            Ok(())
        })?;
        for run in results
            .into_iter()
            .filter_map(|share| share.into_inner())
            .flatten()
        {
            session.record(run);
        }
        Ok(())
    }
}
