//! Runs a test runner with our agent in its JVMs, and starts it again when a test ends a JVM.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::fmt::{Display, Write as _};
use std::fs;
use std::io::{self, Write as _};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use rustc_hash::FxHashSet;
use testsift_process::{Child, Command, Finished};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::journal::Journal;
use super::results::{Context, JvmResults, Key};
use super::sources::SourceFiles;
use super::toolkit::{self, AGENT, files_in, work_folder};
use super::{JavaModule, Jdk};
use crate::Error;
use crate::session::Session;

/// JaCoCo's agent comes first.
pub(super) const LIBRARIES: [&str; 3] = [
    "org.jacoco:org.jacoco.agent:0.8.16:runtime",
    "org.ow2.asm:asm:9.11.1",
    "org.ow2.asm:asm-tree:9.11.1",
];
const MANIFEST: &str =
    "Manifest-Version: 1.0\nPremain-Class: testsift.boot.Agent\nCan-Retransform-Classes: true\n";
const POLL: Duration = Duration::from_millis(50);
/// How long past the time limit we leave the agent to end a hanging test by itself.
const PATIENCE: Duration = Duration::from_secs(30);
const MAX_RESTARTS: usize = 200;
const NO_TESTNG: &str = "the project has TestNG tests, and testsift records only JUnit's";

pub(super) fn jdk_of(session: &Session<'_>) -> Result<Jdk, Error> {
    let home = session
        .variable("JAVA_HOME")
        .filter(|home| !home.is_empty());
    Ok(Jdk::find(home.as_deref().map(Path::new))?)
}

pub(super) struct Agent<'a> {
    session: &'a Session<'a>,
    libraries: Vec<PathBuf>,
    classes: PathBuf,
    jar: PathBuf,
    /// Where each module is described before its tests start.
    pub(super) modules: PathBuf,
}

/// How the runner's last start ended.
pub(super) struct Ending {
    pub(super) failure: Option<Finished>,
    pub(super) ran_tests: bool,
}

struct Jvm {
    /// Dropped once it is closed: some projects start a JVM per class.
    journal: Option<Journal>,
    results: JvmResults,
    last_heard: Instant,
}

impl<'a> Agent<'a> {
    /// `libraries` are the jars of [`LIBRARIES`].
    pub(super) fn new(
        session: &'a Session<'a>,
        jdk: &Jdk,
        libraries: Vec<PathBuf>,
    ) -> Result<Self, Error> {
        let work = work_folder(session.root())?;
        let classes = toolkit::compiled(&AGENT, jdk, &work, || Ok(libraries.clone()))?;
        let boot_classes = files_in(&classes.join("testsift").join("boot"), "class")?;
        let jar = session.write(
            "agent.jar",
            boot_jar(&boot_classes).map_err(Error::io(&classes))?,
        )?;
        let modules = session.fresh_folder("modules")?;
        Ok(Self {
            session,
            libraries,
            classes,
            jar,
            modules,
        })
    }

    /// What a JVM that runs tests must be started with.
    pub(super) fn jvm_arguments(&self) -> [String; 4] {
        let plan = self.session.folder().join("plan.txt");
        [
            format!("-Xbootclasspath/a:{}", self.jar.display()),
            format!("-javaagent:{}={}", self.jar.display(), plan.display()),
            // Probes can grow a hot method past the size at which the JIT gives up.
            "-XX:-DontCompileHugeMethods".to_owned(),
            "-Djunit.vintage.execution.parallel.enabled=false".to_owned(),
        ]
    }

    /// Runs a build tool, which fails only if something other than a test does.
    pub(super) fn run_build(&self, tool: &str, command: Command) -> Result<(), Error> {
        match self.run(&[command])?.failure {
            Some(build) => Err(Error::build_failed(tool, &build)),
            None => Ok(()),
        }
    }

    /// Runs the commands side by side, and records their tests.
    pub(super) fn run(&self, commands: &[Command]) -> Result<Ending, Error> {
        let log = self.session.write("output.log", "")?;
        let mut done = FxHashSet::default();
        let mut sources = SourceFiles::default();
        self.session.progress().begin("Running tests", None);
        for _ in 0..=MAX_RESTARTS {
            let journals = self.session.fresh_folder("journals")?;
            self.session
                .write("plan.txt", self.plan(&journals, &done))?;
            let start = |command: &Command| {
                command
                    .clone()
                    .merge_output()
                    .output_limit(1 << 20)
                    .log(&log)
                    .spawn()
            };
            let children = commands.iter().map(start).collect::<Result<_, _>>()?;
            let (jvms, failure) = self.watch(children, &journals, &mut sources, &done)?;
            let known = done.len();
            for jvm in &jvms {
                // The test ended a JVM before, so its runner cannot leave out single tests.
                let repeated = jvm
                    .finished
                    .last()
                    .filter(|key| jvm.cut_short && done.contains(*key));
                if let Some((class, _)) = repeated.and_then(|key| key.split_once('#')) {
                    let name = class.rsplit('\t').next().unwrap_or(class);
                    self.session.warn(format!(
                        "the remaining tests of {name} did not run: one ends the JVM"
                    ));
                    done.insert(class.to_owned());
                }
                done.extend(jvm.finished.iter().cloned());
            }
            if jvms.iter().any(|jvm| jvm.met_testng) {
                if done.is_empty() {
                    return Err(Error::Usage(NO_TESTNG.to_owned()));
                }
                self.session.warn(NO_TESTNG);
            }
            if !jvms.iter().any(|jvm| jvm.cut_short) {
                return Ok(Ending {
                    failure,
                    ran_tests: !done.is_empty(),
                });
            }
            if done.len() == known {
                break;
            }
        }
        self.session
            .warn("some tests did not run, because others keep ending the JVM");
        Ok(Ending {
            failure: None,
            ran_tests: true,
        })
    }

    /// Reads the journals as they grow, until the children have ended.
    fn watch(
        &self,
        mut children: Vec<Child>,
        folder: &Path,
        sources: &mut SourceFiles,
        done: &FxHashSet<Key>,
    ) -> Result<(Vec<JvmResults>, Option<Finished>), Error> {
        let session = self.session;
        let limit = session.options().time_limit.saturating_add(PATIENCE);
        let is_stuck = |jvm: &Jvm| jvm.results.is_busy() && jvm.last_heard.elapsed() > limit;
        let mut jvms = BTreeMap::<_, Jvm>::new();
        let mut failure = None;
        while !children.is_empty() {
            let mut stuck = false;
            for jvm in jvms.values_mut().filter(|jvm| is_stuck(jvm)) {
                (jvm.results.timed_out, stuck) = (true, true);
            }
            for mut child in std::mem::take(&mut children) {
                if stuck || child.wait_for(POLL)?.is_some() {
                    let finished = if stuck { child.stop() } else { child.wait() }?;
                    failure = failure.or((!finished.success()).then_some(finished));
                } else {
                    children.push(child);
                }
            }
            self.open_new_journals(folder, &mut jvms, sources)?;
            let context = Context {
                session,
                sources,
                done,
            };
            for (path, jvm) in &mut jvms {
                let Some(journal) = &mut jvm.journal else {
                    continue;
                };
                let hear = |entry: super::journal::Entry<'_>| {
                    jvm.results.hear(entry, &context);
                    jvm.last_heard = Instant::now();
                };
                journal.read(hear).map_err(Error::io(path))?;
                jvm.journal.take_if(|_| jvm.results.closed);
            }
        }
        let mut results: Vec<_> = jvms.into_values().map(|jvm| jvm.results).collect();
        let context = Context {
            session,
            sources,
            done,
        };
        results.iter_mut().for_each(|jvm| jvm.end(&context));
        fs::remove_dir_all(folder).map_err(Error::io(folder))?;
        Ok((results, failure))
    }

    fn open_new_journals(
        &self,
        folder: &Path,
        jvms: &mut BTreeMap<PathBuf, Jvm>,
        sources: &mut SourceFiles,
    ) -> Result<(), Error> {
        for path in files_in(folder, "journal")? {
            if let Entry::Vacant(slot) = jvms.entry(path) {
                JavaModule::read_all(&self.modules)?
                    .iter()
                    .for_each(|module| sources.add(module));
                let journal = Journal::open(slot.key()).map_err(Error::io(slot.key()))?;
                slot.insert(Jvm {
                    journal: Some(journal),
                    results: JvmResults::default(),
                    last_heard: Instant::now(),
                });
            }
        }
        Ok(())
    }

    /// The agent's settings; `Startup.java` and `Selection.java` read them.
    fn plan(&self, journals: &Path, done: &FxHashSet<Key>) -> String {
        let (options, selection) = (self.session.options(), self.session.selection());
        let mut plan = String::new();
        let mut set = |key: &str, value: &dyn Display| {
            let _ = writeln!(
                plan,
                "{key}\t{}",
                value.to_string().replace(['\r', '\n'], "")
            );
        };
        set("journals", &journals.display());
        set("modules", &self.modules.display());
        set(
            "time-limit",
            &options.time_limit.as_millis().min(u32::MAX.into()),
        );
        for library in self.libraries.iter().skip(1).chain([&self.classes]) {
            set("library", &library.display());
        }
        if let (true, Some(jacoco)) = (options.coverage, self.libraries.first()) {
            set("jacoco", &jacoco.display());
        }
        if !options.include.is_empty() {
            set("measure-tests", &true);
        }
        if let Some(shard) = selection.shard {
            set("shard", &shard);
        }
        if let Some(only) = &selection.only {
            set("restricted", &true);
            only.iter().for_each(|name| set("only", name));
        }
        selection.skip.iter().for_each(|name| set("skip", name));
        done.iter().for_each(|key| set("done", key));
        let mut order: Vec<_> = selection.order.iter().flatten().collect();
        order.sort_by_key(|&(_, place)| place);
        order.iter().for_each(|(name, _)| set("order", name));
        plan
    }
}

/// The part of the agent that every class loader must see.
fn boot_jar(classes: &[PathBuf]) -> io::Result<Vec<u8>> {
    let mut jar = ZipWriter::new(io::Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default();
    jar.start_file("META-INF/MANIFEST.MF", options)?;
    jar.write_all(MANIFEST.as_bytes())?;
    for class in classes {
        let name = class.file_name().unwrap_or_default().display();
        jar.start_file(format!("testsift/boot/{name}"), options)?;
        jar.write_all(&fs::read(class)?)?;
    }
    Ok(jar.finish()?.into_inner())
}
