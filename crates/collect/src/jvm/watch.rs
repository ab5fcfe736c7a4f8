//! Follows one start of a runner through the journals of its JVMs, and keeps the time limits.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use testsift_files::Journal;
use testsift_process::{Child, Finished};
use testsift_project::java::JavaModule;
use testsift_project::java::listing::files_in;

use super::journal;
use super::launch::Launch;
use super::results::{Context, JvmResults};
use crate::Error;
use crate::session::Session;

const POLL: Duration = Duration::from_millis(20);
/// How long the agent may take to stop a test at its limit, before the whole command is ended.
const PATIENCE: Duration = Duration::from_secs(30);
/// How long JVMs that are told to stop have for tear-down methods and shutdown hooks.
const WINDING_DOWN: Duration = Duration::from_secs(8);
/// See `Watchdog.java`.
const STOP_ALL: &str = "*";

struct Jvm {
    journal: Journal,
    results: JvmResults,
    last_heard: Instant,
    /// What the agent was last asked to stop, and when, until it answers.
    request: Option<(String, Instant)>,
}

/// Reads the journals as they grow, until the children have ended.
pub(super) fn watch(
    mut context: Context<'_>,
    mut children: Vec<Child>,
    journals: &Path,
    modules: &Path,
) -> Result<(Vec<JvmResults>, Vec<Finished>), Error> {
    let session = context.session;
    let mut jvms = BTreeMap::<PathBuf, Jvm>::new();
    let (mut ended, mut stopping_since) = (Vec::new(), None);
    while !children.is_empty() {
        let mut must_end = false;
        if session.has_seen_enough() {
            let since: &Instant = stopping_since.get_or_insert_with(Instant::now);
            must_end =
                since.elapsed() > WINDING_DOWN || jvms.values().all(|jvm| jvm.results.closed);
        }
        for (path, jvm) in jvms.iter_mut().filter(|(_, jvm)| !jvm.results.closed) {
            must_end |= jvm.keep_limits(session).map_err(Error::io(path))?;
        }
        for mut child in std::mem::take(&mut children) {
            if must_end {
                ended.push(child.stop()?);
            } else if child.wait_for(POLL)?.is_some() {
                ended.push(child.wait()?);
            } else {
                children.push(child);
            }
        }
        let known = jvms.len();
        for path in files_in(journals, "journal")? {
            jvms.entry(path).or_insert_with_key(|path| Jvm::new(path));
        }
        if jvms.len() > known {
            for module in JavaModule::read_all(modules)? {
                context.sources.add(&module, context.workspace);
            }
        }
        for (path, jvm) in jvms.iter_mut().filter(|(_, jvm)| !jvm.results.closed) {
            jvm.listen(&context).map_err(Error::io(path))?;
        }
    }
    let mut results: Vec<_> = jvms.into_values().map(|jvm| jvm.results).collect();
    results.iter_mut().for_each(|jvm| jvm.end(&context));
    Ok((results, ended))
}

impl Jvm {
    fn new(journal: &Path) -> Self {
        Self {
            journal: Journal::new(journal),
            results: JvmResults::default(),
            last_heard: Instant::now(),
            request: None,
        }
    }

    fn listen(&mut self, context: &Context<'_>) -> io::Result<()> {
        let finished = self.results.finished.len();
        journal::read(&mut self.journal, |entry| {
            if entry.is_progress() {
                self.last_heard = Instant::now();
            }
            self.results.hear(entry, context);
        })?;
        if self.results.finished.len() > finished {
            self.request.take_if(|(name, _)| name != STOP_ALL);
        }
        let launch = self.journal.path().with_extension("launch");
        if let Ok(records) = fs::read_to_string(&launch) {
            self.results.launch = Some(Arc::new(Launch(records)));
            fs::remove_file(launch)?;
        }
        Ok(())
    }

    /// `true` if the JVM is past asking.
    fn keep_limits(&mut self, session: &Session<'_>) -> io::Result<bool> {
        let wanted = match session.has_seen_enough() {
            true => Some(STOP_ALL),
            false => self.results.overdue(self.last_heard.elapsed(), session),
        };
        match (wanted, &self.request) {
            (None, _) => {}
            (Some(name), Some((asked, when))) if name == asked => {
                self.results.timed_out = self.results.is_busy() && when.elapsed() > PATIENCE;
            }
            (Some(name), _) => {
                let requests = self.journal.path().with_extension("requests");
                let mut requests = File::options().create(true).append(true).open(requests)?;
                requests.write_all(format!("{name}\n").as_bytes())?;
                self.request = Some((name.to_owned(), Instant::now()));
            }
        }
        Ok(self.results.timed_out)
    }
}
