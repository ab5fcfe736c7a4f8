//! A test program, and how cargo would start it.

use std::path::{Path, PathBuf};

use testsift_core::Frame;
use testsift_process::Command;
use toml::Value;

use super::arguments::take_option;
use super::messages::{Artifact, Target};
use super::workspace::{Workspace, out_of_project};
use crate::Mode;
use crate::framework::text_of;
use crate::session::Session;

/// Each test's output is kept for its failure message alone.
const OUTPUT_LIMIT: usize = 16 << 20;
/// These were meant for cargo alone.
const OUR_VARIABLES: [&str; 4] = [
    "CARGO_TERM_PROGRESS_WHEN",
    "CARGO_TERM_QUIET",
    "RUSTC_WRAPPER",
    "RUSTDOC",
];

/// The folder, the words and the variables, as the shim prints them.
pub(super) type Launch = (Vec<u8>, Vec<Vec<u8>>, Vec<(Vec<u8>, Vec<u8>)>);

pub(super) struct Program {
    /// As nextest names it. A library's doctests are `package::doc`.
    pub(super) name: String,
    pub(super) target: Target,
    /// `None` for rustdoc.
    pub(super) executable: Option<PathBuf>,
    /// The folder in which it starts.
    folder: PathBuf,
    /// With cargo's environment, and none of the user's filters.
    pub(super) command: Command,
    /// The user's filters and options.
    pub(super) arguments: Vec<String>,
}

impl Program {
    pub(super) fn of(
        session: &Session<'_>,
        workspace: &Workspace,
        mode: Mode,
        (folder, words, variables): Launch,
        artifacts: &[Artifact],
    ) -> Option<Self> {
        let text = |bytes: Vec<u8>| String::from_utf8_lossy(&bytes).into_owned();
        let folder = PathBuf::from(text(folder));
        let mut words: Vec<String> = words.into_iter().map(text).collect();
        let variables: Vec<_> = (variables.into_iter())
            .map(|(name, value)| (text(name), text(value)))
            .collect();
        let (_, package) = variables.iter().find(|it| it.0 == "CARGO_PKG_NAME")?;

        let (name, artifact, executable, command);
        if words.first()?.starts_with('-') {
            let root = folder.join(words.iter().skip_while(|it| *it != "--test").nth(1)?);
            artifact = artifacts.iter().find(|it| it.target.src_path == root)?;
            (name, executable) = (format!("{package}::doc"), None);
            let arguments = take_option(&mut words, "--test-args");
            command = rustdoc(
                session,
                workspace,
                mode,
                std::mem::replace(&mut words, arguments),
            );
        } else {
            let path = PathBuf::from(words.remove(0));
            artifact = (artifacts.iter()).find(|it| it.executable.as_ref() == Some(&path))?;
            command = session.command(&path);
            (name, executable) = (artifact.target.program_name(package), Some(path));
        }
        let from_cargo = variables.iter().filter(|(name, value)| {
            !OUR_VARIABLES.contains(&name.as_str())
                && !name.starts_with("TESTSIFT_")
                && session.variable(name).as_ref() != Some(value)
        });
        let mut command = command.envs(from_cargo.cloned()).current_dir(&folder);
        if workspace.invocation.is_nextest() {
            command = command.env("NEXTEST", "1");
            command = command.env("NEXTEST_EXECUTION_MODE", "process-per-test");
        }
        Some(Self {
            name,
            target: artifact.target.clone(),
            executable,
            folder,
            command: out_of_project(session, command).output_limit(OUTPUT_LIMIT),
            arguments: words,
        })
    }

    pub(super) fn full_name(&self, test: &str) -> String {
        format!("{} {test}", self.name)
    }

    /// Whether its target has `harness = false`, which cargo's messages do not tell.
    pub(super) fn has_own_harness(&self) -> bool {
        let manifest = text_of(&self.folder, &["Cargo.toml"]).parse::<toml::Table>();
        let manifest = manifest.unwrap_or_default();
        let targets = manifest.get(self.target.kind()).and_then(Value::as_array);
        targets.into_iter().flatten().any(|target| {
            target.get("name").and_then(Value::as_str) == Some(&self.target.name)
                && target.get("harness").and_then(Value::as_bool) == Some(false)
        })
    }

    /// The user's options that say whether ignored tests run.
    pub(super) fn ignoring(&self) -> impl Iterator<Item = &String> {
        let typed = self.arguments.iter();
        typed.filter(|word| matches!(word.as_str(), "--ignored" | "--include-ignored"))
    }

    /// Backtraces start their paths at the package, with `./`, and panic messages at the workspace.
    pub(super) fn frame(&self, session: &Session<'_>, path: &str, line: u32) -> Option<Frame> {
        let is_workspace = |folder: &&Path| folder.join("Cargo.lock").is_file();
        let start = match path.starts_with('.') || Path::new(path).is_absolute() {
            true => None,
            false => self.folder.ancestors().find(is_workspace),
        };
        let path = start.unwrap_or(&self.folder).join(path);
        session.frame(&path, line).filter(|_| path.is_file())
    }
}

/// Cargo passes its runner on only to a rustdoc that takes one. Without it, doctests get no lines.
fn rustdoc(
    session: &Session<'_>,
    workspace: &Workspace,
    mode: Mode,
    mut words: Vec<String>,
) -> Command {
    let takes_runner = !take_option(&mut words, "--test-runtool").is_empty();
    take_option(&mut words, "--test-runtool-arg");
    let rustdoc = workspace.variable(session, "RUSTDOC");
    let rustdoc = rustdoc.as_deref().unwrap_or("rustdoc");
    if mode == Mode::Plain || !takes_runner {
        return session.command(rustdoc).args(words);
    }
    let tools = &workspace.tools;
    let command = session.command(&tools.shim).arg(rustdoc).args(words);
    (command.arg("--test-runtool").arg(&tools.shim))
        .arg("--test-runtool-arg=--doctest")
        .envs(tools.instrumenting(session.root()))
}
