//! What `package.json` says of the way from a command to the runner. The scripts are run, never
//! imitated: this only tells which runner a project has, and what may be left out of a rerun.

use std::path::Path;

use serde_json::Value;

use crate::framework::program_name;

const PACKAGE_MANAGERS: [&str; 4] = ["bun", "npm", "pnpm", "yarn"];
/// Programs that leave nothing running beside the command that they start.
const SIMPLE_WRAPPERS: [&str; 11] = [
    "bunx",
    "c8",
    "cross-env",
    "dotenv",
    "dotenvx",
    "env",
    "env-cmd",
    "node",
    "npx",
    "nyc",
    "pnpx",
];
/// How many scripts deep one may call another.
const DEEPEST_CALL: usize = 5;

/// A `package.json`. One that cannot be read is empty, and the runner will say what is wrong with it.
#[derive(Default)]
pub(super) struct Manifest(Value);

/// How a command gets to the runner.
#[derive(Debug, PartialEq)]
pub(super) struct Route {
    /// A line for a shell, which starts the runner without the steps before and after it.
    pub(super) step: String,
    /// Whether nothing on the way, such as a server, lasts only as long as the command.
    pub(super) is_simple: bool,
}

impl Manifest {
    pub(super) fn read(root: &Path) -> Self {
        let text = testsift_files::read_text(&root.join("package.json")).unwrap_or_default();
        Self(serde_json::from_str(&text).unwrap_or_default())
    }

    pub(super) fn tests_with(&self, runner: &str) -> bool {
        self.route(runner, "npm test").is_some()
    }

    pub(super) fn mentions(&self, runner: &str) -> bool {
        [&self.0, &self.0["devDependencies"], &self.0["dependencies"]]
            .iter()
            .any(|section| section.get(runner).is_some())
    }

    /// Whether there is a `test` script, other than the one that `npm init` writes.
    pub(super) fn has_test_script(&self) -> bool {
        self.script("test")
            .is_some_and(|script| !script.contains("no test specified"))
    }

    pub(super) fn package_manager(&self) -> Option<&str> {
        self.0["packageManager"]
            .as_str()?
            .split('@')
            .next()
            .filter(|name| is_package_manager(name))
    }

    fn script(&self, name: &str) -> Option<&str> {
        self.0["scripts"][name].as_str()
    }

    pub(super) fn route(&self, runner: &str, line: &str) -> Option<Route> {
        self.route_within(runner, line, DEEPEST_CALL)
    }

    fn route_within(&self, runner: &str, line: &str, depth: usize) -> Option<Route> {
        let mut setting = String::new();
        for step in steps(line) {
            if let Some(route) = self.route_of_step(runner, step, depth) {
                return Some(Route {
                    step: setting + &route.step,
                    is_simple: route.is_simple && is_sequence(line),
                });
            } else if ["cd ", "export ", "source ", ". "]
                .iter()
                .any(|verb| step.starts_with(verb))
            {
                setting.extend([step, " && "]);
            }
        }
        None
    }

    fn route_of_step(&self, runner: &str, step: &str, depth: usize) -> Option<Route> {
        let words = shlex::split(step)?;
        let program = program_name(words.iter().find(|word| !word.contains('='))?);
        let is_simple =
            program == runner || SIMPLE_WRAPPERS.contains(&program) || is_package_manager(program);
        let manager = words
            .iter()
            .position(|word| is_package_manager(program_name(word)));
        let scripted = manager.and_then(|manager| {
            let (name, extra) = script_of(&words[manager..])?;
            let inner = self.route_within(runner, self.script(name)?, depth.checked_sub(1)?)?;
            let extra = shlex::try_join(
                extra
                    .iter()
                    .map(String::as_str)
                    .filter(|word| *word != "--"),
            )
            .ok()?;
            let before = step
                .split(words[manager].as_str())
                .next()
                .unwrap_or_default();
            let is_prepared_simply = self.script(&format!("pre{name}")).is_none_or(is_sequence);
            Some(Route {
                step: format!("{before}{} {extra}", inner.step)
                    .trim_end()
                    .to_owned(),
                is_simple: is_simple && inner.is_simple && is_prepared_simply,
            })
        });
        let is_runner = |word: &String| {
            program_name(word)
                .trim_end_matches(".js")
                .trim_end_matches(".mjs")
                == runner
        };
        let is_started =
            |position: &usize| is_simple || words[..*position].iter().any(|word| word == "--");
        let direct = || words.iter().position(is_runner).filter(is_started);
        scripted.or_else(|| {
            direct().map(|_| Route {
                step: step.to_owned(),
                is_simple,
            })
        })
    }
}

pub(super) fn is_package_manager(program: &str) -> bool {
    PACKAGE_MANAGERS.contains(&program)
}

/// Whether each step of a line ends, and must succeed, before the next begins.
fn is_sequence(line: &str) -> bool {
    !line
        .replace("&&", "")
        .replace(">&", "")
        .contains(['&', ';', '|'])
}

/// The commands in a line for a shell.
fn steps(line: &str) -> Vec<&str> {
    let (mut steps, mut start, mut quote, mut previous) = (Vec::new(), 0, None, ' ');
    for (at, character) in line.char_indices() {
        match (quote, character) {
            _ if previous == '\\' => {}
            (None, '\'' | '"') => quote = Some(character),
            (Some(opening), _) if opening == character => quote = None,
            (None, '&' | ';' | '|') if previous != '>' => {
                steps.push(line[start..at].trim());
                start = at + 1;
            }
            _ => {}
        }
        previous = character;
    }
    steps.push(line[start..].trim());
    steps
}

/// `npm run unit -- -t x` gives `unit` and the rest.
fn script_of(words: &[String]) -> Option<(&str, &[String])> {
    let is_filler =
        |word: &String| ["run", "run-script", "-s", "--silent"].contains(&word.as_str());
    let script = 1 + words.get(1..)?.iter().position(|word| !is_filler(word))?;
    let name = words[script].as_str();
    Some((
        if name == "t" { "test" } else { name },
        &words[script + 1..],
    ))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn finds_the_step_that_starts_the_runner() {
        let manifest = Manifest(json!({"scripts": {
            "test": "pnpm lint&&cross-env TZ=UTC npm run unit -- --ci",
            "unit": "tsc && node --experimental-vm-modules node_modules/jest/bin/jest.js -c 'a;b.js'",
            "served": "serve & dotenv -e test.env -- jest",
            "lint": "eslint jest",
            "loop": "npm run loop",
        }}));
        let route = |line| manifest.route("jest", line);
        assert_eq!(
            route("npm test -- parser").unwrap().step,
            "cross-env TZ=UTC node --experimental-vm-modules node_modules/jest/bin/jest.js -c 'a;b.js' --ci parser"
        );
        assert!(route("A=1 npx jest").unwrap().is_simple);
        assert!(!route("yarn served").unwrap().is_simple);
        assert!(!route("with-database -- jest").unwrap().is_simple);
        assert_eq!(route("npm run loop"), None);
        assert_eq!(route("npm run lint"), None);
        assert!(!manifest.tests_with("vitest"));
    }
}
