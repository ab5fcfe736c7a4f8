//! Runs a test runner with our agent in its JVMs, and starts it again when a test ends a JVM.

use std::fmt::{Display, Write as _};
use std::fs;
use std::io::{self, Write as _};
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;
use testsift_process::{Command, Finished};
use testsift_project::java::listing::files_in;
use testsift_project::java::{Jdk, Toolkit};
use testsift_project::java_toolkit;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::results::{JvmResults, Key};
use super::watch::watch;
use crate::Error;
use crate::session::Session;

const AGENT: Toolkit = java_toolkit!("agent":
    "testsift/agent/Dispatcher.java",
    "testsift/agent/Failure.java",
    "testsift/agent/Hook.java",
    "testsift/agent/JUnit3.java",
    "testsift/agent/JUnit4.java",
    "testsift/agent/JaCoCo.java",
    "testsift/agent/Journal.java",
    "testsift/agent/MarkedClass.java",
    "testsift/agent/Names.java",
    "testsift/agent/Platform.java",
    "testsift/agent/ProbeMap.java",
    "testsift/agent/Probes.java",
    "testsift/agent/ProjectClasses.java",
    "testsift/agent/Recorder.java",
    "testsift/agent/Reflection.java",
    "testsift/agent/RunnerPatcher.java",
    "testsift/agent/Selection.java",
    "testsift/agent/Settings.java",
    "testsift/agent/Startup.java",
    "testsift/agent/Watchdog.java",
    "testsift/boot/Agent.java",
    "testsift/boot/Hooks.java",
    "testsift/boot/Runner.java",
);

/// JaCoCo's agent comes first.
pub(super) const LIBRARIES: [&str; 3] = [
    "org.jacoco:org.jacoco.agent:0.8.16:runtime",
    "org.ow2.asm:asm:9.11.1",
    "org.ow2.asm:asm-tree:9.11.1",
];
const MANIFEST: &str =
    "Manifest-Version: 1.0\nPremain-Class: testsift.boot.Agent\nCan-Retransform-Classes: true\n";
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

impl Ending {
    const AFTER_TESTS: Self = Self {
        failure: None,
        ran_tests: true,
    };
}

impl<'a> Agent<'a> {
    /// `libraries` are the jars of [`LIBRARIES`].
    pub(super) fn new(
        session: &'a Session<'a>,
        jdk: &Jdk,
        libraries: Vec<PathBuf>,
    ) -> Result<Self, Error> {
        let classes = AGENT.compiled(jdk, || Ok(libraries.clone()))?;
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
            let (jvms, failure) = watch(self.session, children, &journals, &self.modules, &done)?;
            self.warn_if_out_of_order(&jvms);
            if self.session.has_seen_enough() {
                return Ok(Ending::AFTER_TESTS);
            }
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
        Ok(Ending::AFTER_TESTS)
    }

    fn warn_if_out_of_order(&self, jvms: &[JvmResults]) {
        let keys = jvms.iter().flat_map(|jvm| &jvm.finished);
        let selection = self.session.selection();
        let places = keys
            .filter_map(|key| key.rsplit('\t').next())
            .filter(|name| selection.contains(name))
            .map(|name| selection.place(name));
        if !places.filter(|&place| place > 0).is_sorted() {
            self.session.warn(
                "JUnit runs each class in one piece, so the order was followed as far as that allows",
            );
        }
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
            &self
                .session
                .longest_limit()
                .as_millis()
                .min(u32::MAX.into()),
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
