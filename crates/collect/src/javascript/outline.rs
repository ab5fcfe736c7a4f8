//! The steps that a command comes to, through all the scripts that it calls. The scripts are run,
//! never imitated: this only tells which runner a project has, whether it needs a copy to write in,
//! and what may be left out of a rerun.

use std::path::PathBuf;

use super::calls::{Call, call};
use super::manifest::Manifest;
use super::programs::{self, NODE_TEST};
use super::{node_test, shell, workspace};
use crate::framework::program_name;

/// How many scripts deep one may call another.
const DEEPEST_CALL: usize = 6;
/// Past this many steps, scripts are taken to call each other in a circle.
const MOST_STEPS: usize = 10_000;

#[derive(Clone, Debug, PartialEq)]
enum Step {
    Runner(RunnerStep),
    /// A linter or the like, by its npm package.
    Check(&'static str),
    /// A runner that cannot be followed.
    Foreign(&'static str),
    Other,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct RunnerStep {
    pub(super) name: &'static str,
    /// The folder of the workspace's package whose script has it, from where the command runs.
    pub(super) package: Option<PathBuf>,
    /// A line for a shell in that package, which starts it without the steps before and after it.
    pub(super) line: String,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Outline {
    steps: Vec<Step>,
    /// Whether it may write into the project.
    pub(super) writes: bool,
    /// Whether something on the way, such as a server, may last only as long as the command.
    may_linger: bool,
    /// Whether the project's files decide what the runner is started with.
    reads_files: bool,
}

/// Where a line stands.
#[derive(Clone)]
struct Context<'a> {
    manifest: &'a Manifest,
    /// What a shell must read before a step of it, to run that alone.
    opening: String,
    package: Option<PathBuf>,
    depth: usize,
}

impl Outline {
    pub(super) fn of(manifest: &Manifest, line: &str) -> Self {
        let mut outline = Self::default();
        let context = Context {
            manifest,
            opening: String::new(),
            package: None,
            depth: 0,
        };
        outline.add_line(context, line);
        outline
    }

    pub(super) fn runner_steps(&self) -> impl Iterator<Item = &RunnerStep> {
        self.steps.iter().filter_map(|step| match step {
            Step::Runner(runner) => Some(runner),
            _ => None,
        })
    }

    pub(super) fn runners(&self) -> impl Iterator<Item = &'static str> {
        self.runner_steps().map(|runner| runner.name)
    }

    /// A line for a shell, which starts the first runner without the steps before and after it.
    pub(super) fn runner_alone(&self) -> Option<&str> {
        let first = self.runner_steps().next()?;
        first.package.is_none().then_some(&first.line)
    }

    pub(super) fn checks(&self) -> impl Iterator<Item = &'static str> {
        self.steps.iter().filter_map(|step| match step {
            Step::Check(package) => Some(*package),
            _ => None,
        })
    }

    pub(super) fn foreign(&self) -> Option<&'static str> {
        self.steps.iter().find_map(|step| match step {
            Step::Foreign(name) => Some(*name),
            _ => None,
        })
    }

    /// Whether the runners, once the command has started them, can be started again without it.
    /// After a green run, its later steps may have cleared away what its earlier ones set up.
    pub(super) fn allows_shortcut(&self, was_green: bool) -> bool {
        let mut later = self.steps.iter().skip_while(|step| !step.is_runner());
        !(self.may_linger || was_green && later.any(Step::may_build))
    }

    /// Whether the runners are started alike whatever the code, and need nothing built from it.
    pub(super) fn suits_any_version(&self) -> bool {
        !(self.reads_files || self.prepares())
    }

    /// Whether a runner may need what another step has built or started.
    pub(super) fn prepares(&self) -> bool {
        let mut earlier = self.steps.iter().rev().skip_while(|step| !step.is_runner());
        self.may_linger || earlier.any(Step::may_build)
    }

    fn add_other(&mut self) {
        self.steps.push(Step::Other);
        self.writes = true;
    }

    fn add_line(&mut self, mut context: Context<'_>, line: &str) {
        if context.depth > DEEPEST_CALL || self.steps.len() > MOST_STEPS {
            return self.add_other();
        }
        self.may_linger |= !shell::is_sequence(line);
        self.reads_files |= line.contains("$(") || line.contains('`');
        let mut elsewhere: Option<Manifest> = None;
        for step in shell::steps(line) {
            let manifest = elsewhere.as_ref().unwrap_or(context.manifest);
            let Some(words) = shlex::split(step).filter(|_| !shell::redirects(step)) else {
                self.add_other();
                let words = shlex::split(step).unwrap_or_default();
                self.add_step(&context.within(manifest), step, &words);
                continue;
            };
            match words.first().map_or("true", String::as_str) {
                "date" | "echo" | "exit" | "printf" | "pwd" | "true" => continue,
                "cd" => {
                    let folder = manifest.folder.as_ref().zip(words.get(1));
                    elsewhere = folder.map(|(here, there)| Manifest::read(&here.join(there)));
                }
                "source" | "." => self.reads_files = true,
                "export" => {}
                _ => {
                    self.add_step(&context.within(manifest), step, &words);
                    continue;
                }
            }
            context.opening.extend([step, " && "]);
        }
    }

    /// The first word that is known for something, behind wrappers, says what the step is.
    fn add_step(&mut self, context: &Context<'_>, step: &str, words: &[String]) {
        let mut is_plain = true;
        for (at, word) in words.iter().enumerate() {
            let follows = |opening: &str| at > 0 && words[at - 1].starts_with(opening);
            let is_reached = is_plain || words[..at].iter().any(|word| word == "--");
            let known = self.steps.len();
            if is_reached && self.add_known(context, step, words, at) {
                if !is_plain {
                    self.steps.insert(known, Step::Other);
                    (self.writes, self.may_linger) = (true, true);
                }
                return;
            }
            match program_name(word) {
                "c8" | "nyc" if is_plain => {
                    let only_reports =
                        |next: &String| ["report", "check-coverage"].contains(&next.as_str());
                    self.writes = true;
                    self.reads_files |= program_name(word) == "nyc";
                    if words.get(at + 1).is_some_and(only_reports) {
                        return;
                    }
                }
                "dotenv" | "dotenvx" | "env-cmd" => self.reads_files = true,
                name => {
                    let is_setting = word.starts_with('-') || word.contains('=');
                    let is_value = follows("-") && words[at - 1] != "--";
                    is_plain &= is_setting || is_value || programs::is_wrapper(name);
                }
            }
        }
        self.add_other();
    }

    fn add_known(
        &mut self,
        context: &Context<'_>,
        step: &str,
        words: &[String],
        at: usize,
    ) -> bool {
        let rest = &words[at..];
        if let Some(call) = call(context.manifest, rest) {
            let before = step.split(rest[0].as_str()).next().unwrap_or_default();
            let known = self.steps.len();
            if self.add_call(context, before, call) {
                // Scripts that run side by side have ended before the next step begins.
                self.may_linger |= rest.iter().any(|word| ["run-p", "-p"].contains(&&**word))
                    && self.steps[known..].iter().any(Step::is_runner);
                return true;
            }
        }
        let is_test_file = || {
            (context.manifest.folder.as_deref()).is_some_and(|it| node_test::is_run_by(it, rest))
        };
        if let Some(name) = programs::runner(rest).or_else(|| is_test_file().then_some(NODE_TEST)) {
            // It compiles first, and starts each file by itself.
            if program_name(&rest[0]) == "borp" {
                self.add_other();
                self.may_linger = true;
            }
            // AVA keeps caches in the project, and may compile it.
            self.writes |= name == "ava" || (name == NODE_TEST && programs::has_writing_flag(rest));
            self.steps.push(Step::Runner(RunnerStep {
                name,
                package: context.package.clone(),
                line: context.opening.clone() + step,
            }));
        } else if let Some((package, writes)) = programs::check(rest) {
            self.writes |= writes;
            self.steps.push(Step::Check(package));
        } else if let Some(name) = programs::foreign(rest) {
            self.writes = true;
            self.steps.push(Step::Foreign(name));
        } else {
            return false;
        }
        true
    }

    /// `before` is the text of the step up to the call.
    fn add_call(&mut self, context: &Context<'_>, before: &str, call: Call<'_>) -> bool {
        match call {
            Call::Here(names, extra) => {
                let mut context = context.clone();
                context.opening += before;
                let extra = Vec::from_iter(extra.iter().filter(|word| *word != "--").cloned());
                (names.iter()).for_each(|name| self.add_script(&context, name, &extra));
                !names.is_empty()
            }
            Call::Everywhere { words, may_build } => {
                let members = workspace::chosen_members(context.manifest, words);
                let is_script = |word: &&String| members.iter().any(|it| it.script(word).is_some());
                let Some(name) = words.iter().find(is_script) else {
                    return false;
                };
                if may_build {
                    self.add_other();
                }
                let top = context.manifest.folder.as_deref();
                for manifest in &members {
                    let mut context = context.within(manifest);
                    let folders = manifest.folder.as_deref().zip(top);
                    let inside = folders.and_then(|(folder, top)| folder.strip_prefix(top).ok());
                    context.package = inside.map(PathBuf::from);
                    context.opening += before;
                    self.add_script(&context, name, &[]);
                }
                true
            }
        }
    }

    fn add_script(&mut self, context: &Context<'_>, name: &str, extra: &[String]) {
        let mut context = context.clone();
        context.depth += 1;
        for (stage, extra) in [("pre", &[][..]), ("", extra), ("post", &[])] {
            if let Some(script) = context.manifest.script(&format!("{stage}{name}")) {
                let line = format!("{script} {}", shell::line_of(extra));
                self.add_line(context.clone(), &line);
            }
        }
    }
}

impl Step {
    fn is_runner(&self) -> bool {
        matches!(self, Self::Runner(..))
    }

    fn may_build(&self) -> bool {
        matches!(self, Self::Other | Self::Foreign(_))
    }
}

impl Context<'_> {
    fn within<'b>(&self, manifest: &'b Manifest) -> Context<'b> {
        Context {
            manifest,
            opening: self.opening.clone(),
            package: self.package.clone(),
            depth: self.depth,
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn outline(line: &str) -> Outline {
        let fields = json!({"scripts": {
            "test": "pnpm lint&&cross-env TZ=UTC npm run unit -- --ci",
            "unit": "tsc && node --experimental-vm-modules node_modules/jest/bin/jest.js -c 'a;b.js'",
            "served": "serve & dotenv -e test.env -- jest",
            "lint": "eslint jest",
            "loop": "npm run loop",
            "prebuilt": "babel src -d lib",
            "built": "mocha",
            "all": "run-s lint env:*",
            "env:node": "jest --env node",
            "env:web": "react-scripts test",
        }});
        let folder = None;
        Outline::of(&Manifest { folder, fields }, line)
    }

    #[test]
    fn finds_the_step_that_starts_the_runner() {
        assert_eq!(
            outline("npm test -- parser").runner_alone().unwrap(),
            "cross-env TZ=UTC node --experimental-vm-modules node_modules/jest/bin/jest.js -c 'a;b.js' --ci parser"
        );
        for (line, runners) in [
            ("npm run all", "jest jest"),
            ("nyc --reporter lcov _mocha > log", "mocha"),
            ("node --import tsx --test test/ava.js", "node-test"),
            ("xo && c8 ava && tsd", "ava"),
            ("pnpm run '/^env:/'", "jest jest"),
            ("npm run loop", ""),
            ("npm run lint", ""),
        ] {
            assert_eq!(Vec::from_iter(outline(line).runners()).join(" "), runners);
        }
        assert_eq!(outline("standard && nyc tap").foreign(), Some("tap"));
    }

    #[test]
    fn knows_what_writes_and_what_a_rerun_may_leave_out() {
        for (line, writes, has_shortcut, suits_any_version) in [
            ("A=1 npx jest", false, true, true),
            ("npm run all", false, true, true),
            ("eslint --fix . && c8 mocha && rm -r tmp", true, true, true),
            ("dotenv -e test.env -- jest", false, true, false),
            ("npm run built", true, true, false),
            ("npm test", true, true, false),
            ("run-p prebuilt lint && mocha", true, true, false),
            ("run-p prebuilt env:node", true, false, false),
            ("yarn served", true, false, false),
            ("node with-database.js -- jest", true, false, false),
        ] {
            let outline = outline(line);
            assert_eq!(outline.writes, writes, "{line}");
            assert_eq!(outline.allows_shortcut(false), has_shortcut, "{line}");
            assert_eq!(outline.suits_any_version(), suits_any_version, "{line}");
        }
        assert!(!outline("up && mocha && down").allows_shortcut(true));
    }
}
