//! Which command is the user's own.

use std::path::{Path, PathBuf};

use super::manifest::Manifest;
use super::outline::Outline;
use super::programs::{self, NODE_TEST};
use super::recognition::{runners_in, starts, test_outline};
use super::shell::line_of;
use crate::Error;
use crate::session::Session;

const LOCK_FILES: [(&str, &str); 6] = [
    ("package-lock.json", "npm"),
    ("pnpm-lock.yaml", "pnpm"),
    ("yarn.lock", "yarn"),
    ("bun.lock", "bun"),
    ("bun.lockb", "bun"),
    ("pnpm-workspace.yaml", "pnpm"),
];

pub(super) struct Invocation {
    pub(super) runner: &'static str,
    /// The user's command, as the name of a test.
    pub(super) name: String,
    /// Where it runs, from the project's folder.
    pub(super) folder: PathBuf,
    pub(super) words: Vec<String>,
    /// Whether the user gave the whole command.
    pub(super) is_given: bool,
    /// For the runner, beside those that the command gives it.
    pub(super) arguments: Vec<String>,
    pub(super) outline: Outline,
}

/// A command may begin with `cd FOLDER &&`.
pub(super) fn folder_and_rest(words: &[String]) -> (&str, &[String]) {
    match words {
        [cd, folder, and, rest @ ..] if cd == "cd" && and == "&&" => (folder, rest),
        _ => ("", words),
    }
}

impl Invocation {
    pub(super) fn find(session: &Session<'_>, framework: &'static str) -> Result<Self, Error> {
        let (folder, given) = folder_and_rest(&session.options().command);
        let home = session.root().join(folder);
        let manifest = Manifest::read(&home);
        let script = test_outline(&manifest);
        let is_program = |word: &str| ["make", "node", "npx", "sh", "bash", "tsx"].contains(&word);
        let is_given = starts(framework, given) || (given.len() > 1 && is_program(&given[0]));
        let is_opaque = script.runners().next().is_none() && script.foreign().is_none();
        let (mut words, mut arguments) = (given.to_vec(), Vec::new());
        if !is_given && script.runners().any(|runner| runner == framework) {
            (words, arguments) = (test_command(session, &manifest), given.to_vec());
        } else if !is_given && manifest.has_test_script() && is_opaque {
            words = test_command(session, &manifest);
            words.extend((words[0] == "npm" && !given.is_empty()).then(|| "--".to_owned()));
            words.extend_from_slice(given);
        } else if !is_given {
            words = [own_words(framework, &manifest), words].concat();
        }
        let name = line_of(&words);
        let mut outline = Outline::of(&manifest, &name);
        outline.writes |= programs::has_writing_flag(&arguments);
        let runner = outline.runners().next();
        let is_known = || session.options().framework.is_some() || !runners_in(&home).is_empty();
        match (runner, outline.foreign()) {
            (None, Some(runner)) => return Err(Error::Unsupported { runner }),
            (None, None) if !is_known() => {
                return Err(Error::Usage(format!(
                    "testsift cannot follow whatever `{name}` starts"
                )));
            }
            _ => {}
        }
        let runner = runner.unwrap_or(framework);
        require_tools(session, &home, runner)?;
        Ok(Self {
            runner,
            name,
            folder: folder.into(),
            words,
            is_given,
            arguments,
            outline,
        })
    }
}

/// What starts a runner where no script does.
pub(super) fn own_words(runner: &str, manifest: &Manifest) -> Vec<String> {
    let words: &[&str] = match runner {
        NODE_TEST => &["node", "--test"],
        "jest" if manifest.depends_on("react-scripts") => &["react-scripts", "test"],
        _ => &[runner],
    };
    words.iter().map(|word| (*word).to_owned()).collect()
}

/// The `test` script, or those of a workspace's packages, by the project's package manager if that
/// is installed.
fn test_command(session: &Session<'_>, manifest: &Manifest) -> Vec<String> {
    let above = || manifest.folder.iter().flat_map(|folder| folder.ancestors());
    let manager = above().find_map(|folder| {
        let has = |(file, _): &&(&str, &str)| folder.join(file).is_file();
        let locked = LOCK_FILES.iter().find(has).map(|&(_, manager)| manager);
        (Manifest::read(folder).package_manager().or(locked)).map(str::to_owned)
    });
    let manager = manager.filter(|manager| is_on_path(session, manager));
    let is_new_yarn = above().any(|folder| folder.join(".yarnrc.yml").is_file());
    let line = match (manager.as_deref(), manifest.has_test_script()) {
        // `bun test` is a runner of its own.
        (Some("bun"), true) => "bun run test".to_owned(),
        (manager, true) => format!("{} test", manager.unwrap_or("npm")),
        (Some("pnpm"), false) => "pnpm -r --no-bail test".to_owned(),
        (Some("yarn"), false) if is_new_yarn => "yarn workspaces foreach -A run test".to_owned(),
        // The older Yarn stops at a package that has no such script.
        (_, false) => "npm test --workspaces --if-present".to_owned(),
    };
    line.split(' ').map(str::to_owned).collect()
}

fn require_tools(session: &Session<'_>, home: &Path, runner: &str) -> Result<(), Error> {
    let has = |name: &str| home.ancestors().any(|folder| folder.join(name).exists());
    if runner != NODE_TEST && !has("node_modules") && !has(".pnp.cjs") {
        return Err(missing(runner));
    }
    match is_on_path(session, "node") {
        true => Ok(()),
        false => Err(Error::ToolMissing {
            tool: "`node`".to_owned(),
            advice: "install it, or put it on the PATH".to_owned(),
        }),
    }
}

fn is_on_path(session: &Session<'_>, program: &str) -> bool {
    which::which_in(program, session.variable("PATH"), session.root()).is_ok()
}

pub(super) fn missing(runner: &str) -> Error {
    Error::ToolMissing {
        tool: format!("node_modules/{runner}"),
        advice: "install the project's dependencies, for example with `npm install`".to_owned(),
    }
}
