//! Follows one start of a runner through the journals of its JVMs.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry::Vacant;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use rustc_hash::FxHashSet;
use testsift_process::{Child, Finished};
use testsift_project::java::JavaModule;
use testsift_project::java::listing::files_in;

use super::journal::{Entry, Journal};
use super::results::{Context, JvmResults, Key};
use super::sources::SourceFiles;
use crate::Error;
use crate::session::Session;

const POLL: Duration = Duration::from_millis(20);
/// How long past the time limit we leave the agent to end a hanging test by itself.
const PATIENCE: Duration = Duration::from_secs(30);

struct Jvm {
    /// Dropped once it is closed: some projects start a JVM per class.
    journal: Option<Journal>,
    results: JvmResults,
    last_heard: Instant,
}

/// Reads the journals as they grow, until the children have ended. Also returns the first child
/// that failed.
pub(super) fn watch(
    session: &Session<'_>,
    mut children: Vec<Child>,
    journals: &Path,
    modules: &Path,
    done: &FxHashSet<Key>,
) -> Result<(Vec<JvmResults>, Option<Finished>), Error> {
    let limit = session.longest_limit().saturating_add(PATIENCE);
    let mut context = Context {
        session,
        sources: SourceFiles::default(),
        done,
    };
    let mut jvms = BTreeMap::<PathBuf, Jvm>::new();
    let mut failure = None;
    while !children.is_empty() {
        let mut stop = session.has_seen_enough();
        for jvm in jvms.values_mut() {
            if jvm.results.is_busy() && jvm.last_heard.elapsed() > limit {
                (jvm.results.timed_out, stop) = (true, true);
            }
        }
        for mut child in std::mem::take(&mut children) {
            if stop || child.wait_for(POLL)?.is_some() {
                let finished = if stop { child.stop() } else { child.wait() }?;
                failure = failure.or((!finished.success()).then_some(finished));
            } else {
                children.push(child);
            }
        }
        let mut has_new_jvm = false;
        for path in files_in(journals, "journal")? {
            if let Vacant(slot) = jvms.entry(path) {
                let jvm = Jvm::open(slot.key())?;
                slot.insert(jvm);
                has_new_jvm = true;
            }
        }
        if has_new_jvm {
            for module in JavaModule::read_all(modules)? {
                context.sources.add(&module);
            }
        }
        for (path, jvm) in &mut jvms {
            jvm.listen(&context).map_err(Error::io(path))?;
        }
    }
    let mut results: Vec<_> = jvms.into_values().map(|jvm| jvm.results).collect();
    results.iter_mut().for_each(|jvm| jvm.end(&context));
    fs::remove_dir_all(journals).map_err(Error::io(journals))?;
    Ok((results, failure))
}

impl Jvm {
    fn open(journal: &Path) -> Result<Self, Error> {
        Ok(Self {
            journal: Some(Journal::open(journal).map_err(Error::io(journal))?),
            results: JvmResults::default(),
            last_heard: Instant::now(),
        })
    }

    fn listen(&mut self, context: &Context<'_>) -> std::io::Result<()> {
        if let Some(journal) = &mut self.journal {
            journal.read(|entry: Entry<'_>| {
                self.results.hear(entry, context);
                self.last_heard = Instant::now();
            })?;
        }
        self.journal.take_if(|_| self.results.closed);
        Ok(())
    }
}
