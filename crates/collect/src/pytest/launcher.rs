//! The command that starts the tests: the user's own, or the project's interpreter.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use testsift_process::Command;
use testsift_project::python::Python;

use super::layout::{django_arguments, unittest_arguments};
use super::words::{is_python, may_hide_environment, names_pytest, names_unittest};
use crate::Error;
use crate::framework::program_name;
use crate::session::Session;

/// Bare, these mean the project's own, whether or not its virtualenv is active.
const ENVIRONMENT_TOOLS: [&str; 4] = ["pytest", "py.test", "coverage", "django-admin"];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Runner {
    Pytest,
    Unittest,
}

pub(super) struct Launcher {
    program: PathBuf,
    arguments: Vec<String>,
    variables: Vec<(&'static str, OsString)>,
    /// Whether the interpreter is merely one on the `PATH`.
    is_guess: bool,
}

impl Launcher {
    pub(super) fn find(session: &Session<'_>, runner: Runner) -> Result<Self, Error> {
        let words = Vec::from_iter(
            session
                .options()
                .command
                .iter()
                .map(|it| moved(session, it)),
        );
        let finder = Finder {
            session,
            project: session
                .options()
                .origin
                .as_deref()
                .unwrap_or(session.root()),
        };
        match &words[..] {
            [python] if is_python(python) => {
                let arguments = default_arguments(session.root(), runner);
                Ok(finder.given(python, arguments))
            }
            [program, arguments @ ..] if finder.is_whole_command(program, &words) => {
                Ok(finder.given(program, arguments.to_vec()))
            }
            _ => finder.by_default(runner, words),
        }
    }

    fn new(program: PathBuf, arguments: Vec<String>) -> Self {
        Self {
            program,
            arguments,
            variables: Vec::new(),
            is_guess: false,
        }
    }

    pub(super) fn command(&self, session: &Session<'_>) -> Command {
        let command = match self.rewriter(session) {
            Some(python) => (session.command(python.interpreter()).arg("-BES"))
                .arg(session.folder().join("plugin/testsift_commands.py"))
                .arg(&self.program),
            None => session.command(&self.program),
        };
        (command.args(&self.arguments)).envs(self.variables.iter().cloned())
    }

    /// A Python to start the command through, if that could hide the recorder.
    fn rewriter(&self, session: &Session<'_>) -> Option<Python> {
        let words = self.words();
        let project = session.options().origin.as_deref();
        let exists = || which::which_in(&self.program, session.variable("PATH"), session.root());
        let is_needed = cfg!(unix) && may_hide_environment(&words) && exists().is_ok();
        let pythons = || {
            Python::all(
                project.unwrap_or(session.root()),
                &session.options().environment,
            )
        };
        is_needed.then(|| pythons().next())?
    }

    fn words(&self) -> Vec<String> {
        let program = [self.program.to_string_lossy().into_owned()];
        [&program[..], &self.arguments].concat()
    }

    pub(super) fn shown(&self) -> String {
        Command::new(&self.program)
            .args(&self.arguments)
            .to_string()
    }

    /// The command as a user would type it.
    pub(super) fn typed(&self, session: &Session<'_>) -> Vec<String> {
        let program = crate::rerun::program(session, &self.program);
        [&[program], &self.arguments[..]].concat()
    }

    pub(super) fn may_be_unittest(&self) -> bool {
        !names_pytest(&self.words())
    }

    pub(super) fn not_built(&self, output: &str) -> Error {
        let mut output = output.to_owned();
        if self.is_guess && output.contains("No module named") {
            output += &format!(
                "\nNo environment of the project with pytest was found, so {} ran. Install the \
                 project's dependencies and pytest, or give its command, as in `-- poetry run pytest`.",
                self.program.display()
            );
        }
        let tool = match self.may_be_unittest() {
            true => "Python".to_owned(),
            false => "pytest".to_owned(),
        };
        Error::BuildFailed { tool, output }
    }
}

struct Finder<'a> {
    session: &'a Session<'a>,
    /// The user's folder, whose environment also serves a copy.
    project: &'a Path,
}

impl Finder<'_> {
    fn pythons(&self) -> impl Iterator<Item = Python> {
        Python::all(self.project, &self.session.options().environment)
    }

    fn environments(&self) -> impl Iterator<Item = Python> {
        self.pythons().take_while(|it| it.environment().is_some())
    }

    fn on_path(&self, program: &str) -> Option<PathBuf> {
        let path = self.session.variable("PATH");
        let find = |folder| which::which_in(program, path.as_ref(), folder).ok();
        find(self.session.root()).or_else(|| find(self.project))
    }

    fn is_whole_command(&self, program: &str, words: &[String]) -> bool {
        // `test` may be a folder of tests, whatever /usr/bin has of that name.
        let is_test_path = program.ends_with(".py") || self.session.root().join(program).is_dir();
        let is_installed = || {
            self.on_path(program).is_some()
                || self.environments().any(|it| it.program(program).is_some())
        };
        is_python(program)
            || names_pytest(words)
            || names_unittest(words)
            || (!is_test_path && !program.starts_with('-') && is_installed())
    }

    fn launcher(&self, python: &Python, program: PathBuf, arguments: Vec<String>) -> Launcher {
        Launcher {
            variables: python.activation(),
            is_guess: python.environment().is_none(),
            ..Launcher::new(program, arguments)
        }
    }

    fn given(&self, program: &str, arguments: Vec<String>) -> Launcher {
        let is_tool = is_python(program) || ENVIRONMENT_TOOLS.contains(&program);
        if program_name(program) == program && (is_tool || self.on_path(program).is_none()) {
            let needs_pytest = arguments.iter().any(|word| word == "pytest");
            let own = (self.environments())
                .filter(|python| !needs_pytest || python.has_module("pytest"))
                .find_map(|python| Some((python.program(program)?, python)));
            if let Some((program, python)) = own {
                return self.launcher(&python, program, arguments);
            }
        }
        let is_copy = self.project != self.session.root();
        if !is_copy {
            return Launcher::new(program.into(), arguments);
        }
        let mut launcher =
            Launcher::new(self.on_path(program).unwrap_or(program.into()), arguments);
        // Poetry and its like would look for an environment of the copy's own.
        if !is_tool && let Some(python) = self.environments().next() {
            let names = ["VIRTUAL_ENV", "UV_PROJECT_ENVIRONMENT"].into_iter();
            let folder = python.environment().map(|folder| folder.as_os_str());
            launcher.variables = (names.filter_map(|it| Some((it, folder?.to_owned())))).collect();
        }
        launcher
    }

    fn by_default(&self, runner: Runner, words: Vec<String>) -> Result<Launcher, Error> {
        let root = self.session.root();
        let launch = |python: &Python, start: Vec<String>| {
            let arguments = [start, words.clone()].concat();
            self.launcher(python, python.interpreter().to_owned(), arguments)
        };
        let needed = match (runner, django_arguments(root).is_some()) {
            (Runner::Pytest, _) => "pytest",
            (Runner::Unittest, true) => "django",
            (Runner::Unittest, false) => "unittest",
        };
        // Without pytest, tests that only use unittest run in the environment of their dependencies.
        let by_unittest = |python: Option<&Python>| {
            let is_open = runner == Runner::Pytest && words.is_empty();
            Some(launch(
                python.filter(|_| is_open)?,
                unittest_arguments(root)?,
            ))
        };
        let mut first: Option<Python> = None;
        for python in self.pythons() {
            let own = first.as_ref().filter(|it| it.environment().is_some());
            if let Some(launcher) = by_unittest(own.filter(|_| python.environment().is_none())) {
                return Ok(launcher);
            }
            if python.has_module(needed) {
                return Ok(launch(&python, default_arguments(root, runner)));
            }
            first.get_or_insert(python);
        }
        let lone = self.on_path("pytest").filter(|_| runner == Runner::Pytest);
        let lone = lone.map(|pytest| Launcher {
            is_guess: true,
            ..Launcher::new(pytest, words.clone())
        });
        (lone.or_else(|| by_unittest(first.as_ref()))).ok_or_else(|| Error::ToolMissing {
            tool: needed.to_owned(),
            advice:
                "activate the project's virtualenv, or give the command, as in `-- uv run pytest`"
                    .to_owned(),
        })
    }
}

fn default_arguments(root: &Path, runner: Runner) -> Vec<String> {
    let words = |words: [&str; 2]| words.map(String::from).to_vec();
    match runner {
        Runner::Pytest => words(["-m", "pytest"]),
        Runner::Unittest => (django_arguments(root).or_else(|| unittest_arguments(root)))
            .unwrap_or_else(|| words(["-m", "unittest"])),
    }
}

/// In a copy, an absolute path into the project means the copy's file.
fn moved(session: &Session<'_>, word: &str) -> String {
    let moved = session.options().origin.as_ref().and_then(|origin| {
        let (option, path) = word.split_at(word.find('=').map_or(0, |at| at + 1));
        let in_copy = (session.root()).join(Path::new(path).strip_prefix(origin).ok()?);
        let file = in_copy.to_str()?.split("::").next()?;
        let is_own = fs::canonicalize(file).is_ok_and(|real| real.starts_with(session.root()));
        is_own.then(|| format!("{option}{}", in_copy.display()))
    });
    moved.unwrap_or_else(|| word.to_owned())
}
