//! How the project starts its runner: from the user's command, or from a script in `package.json`.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::Error;
use crate::framework::program_name;
use crate::scope::canonical;
use crate::session::Session;

const PACKAGE_MANAGERS: [&str; 4] = ["bun", "npm", "pnpm", "yarn"];
/// Flags that we set ourselves, or that would keep the runner waiting.
const DROPPED_SWITCHES: [&str; 9] = [
    "collectCoverage",
    "coverage",
    "forceExit",
    "no-coverage",
    "run",
    "typecheck",
    "ui",
    "watch",
    "watchAll",
];
const DROPPED_VALUES: [&str; 9] = [
    "collectCoverageFrom",
    "coverageDirectory",
    "coverageProvider",
    "coverageReporters",
    "coverageThreshold",
    "outputFile",
    "reporter",
    "reporters",
    "testRunner",
];
/// How many scripts deep one may call another.
const DEEPEST_CALL: usize = 5;

/// A `package.json`. One that cannot be read is empty, and the runner will say what is wrong with it.
pub(super) struct Manifest(Value);

impl Manifest {
    pub(super) fn read(root: &Path) -> Self {
        let text = fs::read_to_string(root.join("package.json")).unwrap_or_default();
        Self(serde_json::from_str(text.trim_start_matches('\u{feff}')).unwrap_or_default())
    }

    pub(super) fn tests_with(&self, runner: &str) -> bool {
        self.script_call(runner, "test", DEEPEST_CALL).is_some()
    }

    pub(super) fn mentions(&self, runner: &str) -> bool {
        [&self.0, &self.0["devDependencies"], &self.0["dependencies"]]
            .iter()
            .any(|section| section.get(runner).is_some())
    }

    fn script_call(&self, runner: &str, script: &str, depth: usize) -> Option<Call> {
        let words = shlex::split(self.0["scripts"][script].as_str()?)?;
        let mut commands = words.split(|word| ["&&", "||", ";", "|"].contains(&word.as_str()));
        commands.find_map(|command| self.call(runner, command, depth.checked_sub(1)?))
    }

    /// The call of the runner in a command, or in the script that the command runs.
    fn call(&self, runner: &str, words: &[String], depth: usize) -> Option<Call> {
        let is_prefix =
            |word: &&String| word.contains('=') || ["cross-env", "env"].contains(&word.as_str());
        let (prefix, words) = words.split_at(words.iter().take_while(is_prefix).count());
        let scripted = script_of(words).and_then(|(script, extra)| {
            let mut call = self.script_call(runner, script, depth)?;
            call.arguments
                .extend(extra.iter().filter(|word| *word != "--").cloned());
            Some(call)
        });
        let mut call = scripted.or_else(|| direct_call(runner, words))?;
        for (name, value) in prefix.iter().filter_map(|word| word.split_once('=')) {
            call.environment
                .entry(name.to_owned())
                .or_insert_with(|| value.to_owned());
        }
        Some(call)
    }
}

#[derive(Debug, Default, PartialEq)]
pub(super) struct Call {
    pub(super) environment: BTreeMap<String, String>,
    pub(super) node_flags: Vec<String>,
    pub(super) arguments: Vec<String>,
}

/// `npm run unit -- -t x` gives `unit` and the rest.
fn script_of(words: &[String]) -> Option<(&str, &[String])> {
    let (manager, rest) = words.split_first()?;
    let rest = &rest[rest
        .iter()
        .take_while(|word| ["run", "run-script", "-s", "--silent"].contains(&word.as_str()))
        .count()..];
    let (script, extra) = rest
        .split_first()
        .filter(|_| PACKAGE_MANAGERS.contains(&program_name(manager)))?;
    Some((if script == "t" { "test" } else { script }, extra))
}

fn direct_call(runner: &str, words: &[String]) -> Option<Call> {
    let is_runner = |word: &String| {
        program_name(word)
            .trim_end_matches(".js")
            .trim_end_matches(".mjs")
            == runner
    };
    let position = words.iter().position(is_runner)?;
    let launcher = program_name(&words[0]);
    let node_flags = match launcher {
        "node" => words[1..position].to_vec(),
        "npx" | "bunx" => Vec::new(),
        _ if position == 0 || PACKAGE_MANAGERS.contains(&launcher) => Vec::new(),
        _ => return None,
    };
    Some(Call {
        node_flags,
        arguments: words[position + 1..].to_vec(),
        ..Call::default()
    })
}

/// Whether the words are a whole command that may start this runner.
pub(super) fn starts(runner: &str, words: &[String]) -> bool {
    let names_a_runner = |name| Manifest(Value::Null).call(name, words, 0).is_some();
    names_a_runner(runner)
        || (script_of(words).is_some() && !names_a_runner("jest") && !names_a_runner("vitest"))
}

pub(super) struct Invocation {
    pub(super) call: Call,
    /// The folder of the runner's package.
    pub(super) package: PathBuf,
}

impl Invocation {
    pub(super) fn find(session: &Session<'_>, runner: &str) -> Result<Self, Error> {
        let (root, words) = (session.root(), &session.options().command);
        let manifest = Manifest::read(root);
        let mut call = if starts(runner, words) {
            manifest.call(runner, words, DEEPEST_CALL).ok_or_else(|| {
                Error::Usage(format!(
                    "`{}` does not start {runner}: give the runner's own command after `--`",
                    words.join(" ")
                ))
            })?
        } else {
            let mut call = manifest
                .script_call(runner, "test", DEEPEST_CALL)
                .unwrap_or_default();
            call.arguments.extend(words.iter().cloned());
            call
        };
        call.arguments = kept_arguments(runner, &call.arguments);
        let mut candidates = root
            .ancestors()
            .map(|folder| folder.join("node_modules").join(runner));
        let package = candidates
            .find_map(|folder| canonical(&folder).ok())
            .ok_or_else(|| Error::ToolMissing {
                tool: format!("node_modules/{runner}"),
                advice: "install the project's dependencies, for example with `npm install`"
                    .to_owned(),
            })?;
        Ok(Self { call, package })
    }
}

fn kept_arguments(runner: &str, arguments: &[String]) -> Vec<String> {
    let mut words = arguments.iter().peekable();
    words.next_if(|word| runner == "vitest" && ["run", "watch", "dev"].contains(&word.as_str()));
    let mut kept = Vec::new();
    while let Some(word) = words.next() {
        let flag = word.strip_prefix("--").unwrap_or_default();
        let name = flag.split(['=', '.']).next().unwrap_or_default();
        if DROPPED_VALUES.contains(&name) {
            words.next_if(|_| !flag.contains('='));
        } else if DROPPED_SWITCHES.contains(&name) {
            words.next_if(|next| ["true", "false"].contains(&next.as_str()));
        } else {
            kept.push(word.clone());
        }
    }
    kept
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn words(line: &str) -> Vec<String> {
        shlex::split(line).unwrap()
    }

    #[test]
    fn follows_scripts_to_the_runner() {
        let manifest = Manifest(json!({"scripts": {
            "test": "pnpm lint && cross-env TZ=UTC npm run unit -- --ci",
            "unit": "node --experimental-vm-modules node_modules/jest/bin/jest.js -c 'my config.js'",
            "lint": "eslint jest",
            "loop": "npm run loop",
        }}));
        let call = manifest
            .call("jest", &words("npm test -- parser"), DEEPEST_CALL)
            .unwrap();
        assert_eq!(call.environment["TZ"], "UTC");
        assert_eq!(call.node_flags, ["--experimental-vm-modules"]);
        assert_eq!(call.arguments, ["-c", "my config.js", "--ci", "parser"]);
        assert_eq!(
            manifest.call("jest", &words("npm run loop"), DEEPEST_CALL),
            None
        );
        assert!(!manifest.tests_with("vitest"));
    }

    #[test]
    fn a_command_that_names_one_runner_is_not_the_others() {
        assert!(
            starts("vitest", &words("pnpm vitest run"))
                && !starts("jest", &words("pnpm vitest run"))
        );
        assert!(starts("jest", &words("npm test")) && !starts("jest", &words("-t jest")));
    }

    #[test]
    fn drops_flags_about_coverage_reports_and_watching() {
        let given = words("run --coverage.enabled --reporter junit --watch=false -t x src");
        assert_eq!(kept_arguments("vitest", &given), ["-t", "x", "src"]);
    }
}
