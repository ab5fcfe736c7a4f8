//! pytest, through a plugin that the binary carries and the user's own interpreter runs.

mod events;
mod functions;
mod launcher;
mod sources;
mod worker;

use std::path::Path;
use std::sync::OnceLock;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use rustc_hash::FxHashSet;
use testsift_core::{Outcome, Test};
use testsift_process::{Command, last_lines};

use self::events::{Begin, End, Kind, Verdict};
use self::sources::{Sources, python_files};
use self::worker::{Plan, Report, Worker};
use crate::framework::Framework;
use crate::session::{Session, TestRun, in_parallel};
use crate::{Error, scope};

const PLUGIN_FILES: [(&str, &str); 4] = [
    ("sitecustomize.py", include_str!("plugin/sitecustomize.py")),
    (
        "testsift_lines.py",
        include_str!("plugin/testsift_lines.py"),
    ),
    (
        "testsift_plugin.py",
        include_str!("plugin/testsift_plugin.py"),
    ),
    (
        "testsift_probes.py",
        include_str!("plugin/testsift_probes.py"),
    ),
];
const PROJECT_FILES: [&str; 5] = [
    "pyproject.toml",
    "setup.py",
    "setup.cfg",
    "tox.ini",
    "requirements.txt",
];

pub(crate) struct Pytest;

impl Framework for Pytest {
    fn name(&self) -> &'static str {
        "pytest"
    }

    fn detects(&self, root: &Path) -> bool {
        let has = |name: &&str| root.join(name).is_file();
        let has_tests = |folder: &Path, depth| {
            python_files(folder, depth).any(|path| {
                path.file_name()
                    .is_some_and(|name| is_test_file(&name.to_string_lossy()))
            })
        };
        // Projects in other languages have a `pyproject.toml` too, for their scripts.
        let is_other_language = [
            "Cargo.toml",
            "package.json",
            "go.mod",
            "pom.xml",
            "CMakeLists.txt",
        ]
        .iter()
        .any(has);
        let is_python = PROJECT_FILES.iter().any(has);
        ["pytest.ini", "pytest.toml"].iter().any(has)
            || (is_python && (!is_other_language || has_tests(root, 4)))
            || (!is_other_language && has_tests(root, 3))
    }

    fn owns_command(&self, words: &[String]) -> bool {
        launcher::is_pytest_command(words)
    }

    fn is_test_code(&self, path: &str) -> bool {
        scope::in_test_folder(path)
            || path.starts_with("testing/")
            || path.rsplit('/').next().is_some_and(is_test_file)
    }

    fn prepare(&self, _: &Session<'_>) -> Result<Box<dyn crate::framework::Prepared + '_>, Error> {
        Ok(Box::new(crate::framework::Unsplit(self)))
    }

    fn run(&self, session: &Session<'_>) -> Result<(), Error> {
        session.progress().begin("Loading tests", None);
        let sources = Sources::find(session);
        let plan = Plan {
            session,
            commands: commands(session)?,
            parts: session.requested_jobs().unwrap_or(1),
            sources: session.write("sources.txt", sources.table())?,
            byte_count: sources.byte_count(),
            progress_begun: AtomicBool::new(false),
        };
        let reports: Vec<OnceLock<Report>> = (0..plan.parts).map(|_| OnceLock::new()).collect();
        in_parallel(&reports, plan.parts, |part, slot| {
            let report = Worker::run(&plan, part)?;
            slot.get_or_init(|| report);
            Ok(())
        })?;

        let mut whole = Report::default();
        for mut report in reports.into_iter().filter_map(OnceLock::into_inner) {
            whole.tests.append(&mut report.tests);
            whole.outside.append(&mut report.outside);
        }
        // Every process loads every file, and reports the same ones as failed.
        let mut seen = FxHashSet::default();
        whole
            .tests
            .retain(|(test, _)| test.kind != Kind::Collector || seen.insert(test.name.clone()));
        check_loading(session, &whole.tests)?;
        record(session, sources, whole);
        Ok(())
    }
}

fn is_test_file(name: &str) -> bool {
    name == "conftest.py"
        || name.ends_with("_test.py")
        || (name.starts_with("test_") && name.ends_with(".py"))
}

/// The plugin travels in the environment, so that it passes through `uv run` or `make`.
fn commands(session: &Session<'_>) -> Result<Vec<Command>, Error> {
    for (name, source) in PLUGIN_FILES {
        session.write(&format!("plugin/{name}"), source)?;
    }
    let mut search_path = session.folder().join("plugin").into_os_string();
    if let Some(inherited) = session
        .variable("PYTHONPATH")
        .filter(|path| !path.is_empty())
    {
        search_path.push(if cfg!(windows) { ";" } else { ":" });
        search_path.push(inherited);
    }
    let options = format!(
        "-p testsift_plugin {}",
        session.variable("PYTEST_ADDOPTS").unwrap_or_default()
    );
    let prepare = |command: Command| {
        command
            .env("PYTHONPATH", &search_path)
            .env("PYTEST_ADDOPTS", &options)
            .env_remove("TESTSIFT_MARKS")
            .output_limit(1 << 20)
    };
    Ok(launcher::candidates(session)
        .into_iter()
        .map(prepare)
        .collect())
}

/// A file that fails to load is a failing test, unless nothing ran and nothing can be learnt.
fn check_loading(session: &Session<'_>, tests: &[(Begin, End)]) -> Result<(), Error> {
    let is_build_error = |(test, end): &(Begin, End)| {
        test.kind == Kind::Collector && (end.unloadable || end.marked.is_empty())
    };
    let is_whole_suite = session.selection().shard.is_none() && session.selection().only.is_none();
    if let Some((_, first)) = tests.first()
        && is_whole_suite
        && tests.iter().all(is_build_error)
    {
        let output = last_lines(first.message.as_deref().unwrap_or_default(), 40).to_owned();
        return Err(Error::BuildFailed {
            tool: "pytest".to_owned(),
            output,
        });
    }
    let unloaded: Vec<&str> = tests
        .iter()
        .filter(|(test, _)| test.kind == Kind::Collector)
        .map(|(test, _)| test.name.as_str())
        .collect();
    if !unloaded.is_empty() {
        session.warn(format!(
            "pytest could not load these, and each counts as one failing test: {}",
            unloaded.join(", ")
        ));
    }
    Ok(())
}

fn record(session: &Session<'_>, mut sources: Sources<'_>, report: Report) {
    for (test, _) in report
        .tests
        .iter()
        .filter(|(test, _)| test.kind == Kind::Function)
    {
        if let (Some(file), Some(line)) = (session.relative(&test.file), test.line) {
            sources.leave_out_test(&file, line);
        }
    }
    sources.lines(&report.outside);
    for (begin, end) in report.tests {
        let outcome = match end.outcome {
            Verdict::Passed => Outcome::Passed,
            Verdict::Failed => Outcome::Failed,
            Verdict::Skipped => Outcome::Skipped,
        };
        let mut test = Test::new(begin.name, outcome);
        test.duration = Duration::try_from_secs_f64(end.seconds).ok();
        test.file = session.relative(&begin.file);
        test.line = begin.line;
        test.failure = end.message;
        if test.failed() {
            // Code made by `exec` has names like `<string>`.
            let in_files = end
                .frames
                .iter()
                .filter(|(path, _)| session.root().join(path).is_file());
            test.frames = in_files
                .filter_map(|(path, line)| session.frame(path, *line))
                .collect();
        }
        session.record(TestRun {
            test,
            covered: sources.lines(&end.marked),
        });
    }
}
