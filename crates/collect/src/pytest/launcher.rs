//! The command that starts pytest: the user's own, or the project's interpreter.

use std::path::{Path, PathBuf};

use testsift_process::Command;

use crate::framework::program_name;
use crate::session::Session;

const VIRTUALENV_FOLDERS: [&str; 4] = [".venv", "venv", "env", ".env"];

pub(super) fn is_pytest_command(words: &[String]) -> bool {
    let is_pytest = |word: &String| matches!(program_name(word), "pytest" | "py.test" | "pytest-3");
    words.first().is_some_and(|first| {
        !first.starts_with('-') && (is_python(first) || words.iter().any(is_pytest))
    })
}

fn is_python(word: &str) -> bool {
    let version = program_name(word).strip_prefix("python");
    version.is_some_and(|version| {
        version
            .chars()
            .all(|character| character.is_ascii_digit() || character == '.')
    })
}

/// The commands to try in turn, until one has pytest.
pub(super) fn candidates(session: &Session<'_>) -> Vec<Command> {
    let words = &session.options().command;
    let as_module = |python: &Path| session.command(python).args(["-m", "pytest"]);
    let find =
        |program: &str| which::which_in(program, session.variable("PATH"), session.root()).ok();
    match words.as_slice() {
        [python] if is_python(python) => return vec![as_module(Path::new(python))],
        [program, arguments @ ..] => {
            // `test` may be a folder of tests, whatever /usr/bin has of that name.
            let is_test_path = program.ends_with(".py") || session.root().join(program).is_dir();
            if is_pytest_command(words) || (!is_test_path && find(program).is_some()) {
                // A bare `pytest` means the project's own, whether or not its virtualenv is active.
                let own = virtualenvs(session)
                    .filter(|_| program_name(program) == program)
                    .find_map(|folder| which::which_in(program, Some(folder), session.root()).ok());
                return vec![
                    session
                        .command(own.unwrap_or_else(|| program.into()))
                        .args(arguments),
                ];
            }
        }
        [] => {}
    }
    let in_virtualenvs = virtualenvs(session)
        .filter_map(|folder| which::which_in("python", Some(folder), session.root()).ok());
    let interpreters = in_virtualenvs.chain(["python3", "python"].into_iter().filter_map(find));
    let commands = interpreters
        .map(|python| as_module(&python))
        .chain(find("pytest").map(|pytest| session.command(pytest)));
    commands.map(|command| command.args(words)).collect()
}

/// The folders of programs of the active virtualenv, then of those in the project.
fn virtualenvs(session: &Session<'_>) -> impl Iterator<Item = PathBuf> {
    let active = session.variable("VIRTUAL_ENV").map(PathBuf::from);
    let local = VIRTUALENV_FOLDERS.map(|name| session.root().join(name));
    active
        .into_iter()
        .chain(local)
        .map(|folder| folder.join(if cfg!(windows) { "Scripts" } else { "bin" }))
}
