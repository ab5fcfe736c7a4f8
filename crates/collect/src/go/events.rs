//! What `go test -json` says of each package.

use std::collections::BTreeMap;

use serde::Deserialize;
use testsift_core::Outcome;

use super::log::Log;
use crate::session::Session;
use crate::turns::{Turn, Turns};

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
struct Event {
    action: String,
    package: String,
    test: Option<String>,
    output: String,
    elapsed: Option<f64>,
    import_path: String,
    failed_build: String,
}

pub(super) struct PackageRun {
    pub(super) log: Log,
    pub(super) turns: Turns,
    /// Whether it passed, once it has ended.
    pub(super) passed: Option<bool>,
    /// Whether it failed in the compiler or in vet.
    pub(super) is_unbuilt: bool,
    /// The test that failed last, if a panic followed.
    pub(super) panicked: Option<String>,
    last_failed: Option<String>,
    failed_build: String,
}

#[derive(Default)]
pub(super) struct Events {
    pub(super) packages: BTreeMap<String, PackageRun>,
    /// By what was being built.
    build_output: BTreeMap<String, String>,
    /// All that was not JSON: before Go 1.24, that includes the compiler's messages.
    pub(super) text: String,
}

impl Events {
    pub(super) fn read(&mut self, session: &Session<'_>, line: &str) {
        let Ok(event) = serde_json::from_str::<Event>(line) else {
            if let Some(package) = unbuilt_package(line) {
                let run = self.package(package);
                (run.is_unbuilt, run.passed) = (true, Some(false));
            } else {
                self.text.extend([line, "\n"]);
            }
            return;
        };
        if event.package.is_empty() {
            let output = self.build_output.entry(event.import_path).or_default();
            return output.push_str(&event.output);
        }
        let run = self.package(&event.package);
        match event.test.clone() {
            Some(test) => run.read_of_test(session, test, &event),
            None => run.read_of_package(event),
        }
    }

    fn package(&mut self, name: &str) -> &mut PackageRun {
        let run = self.packages.entry(name.to_owned());
        run.or_insert_with(|| PackageRun {
            log: Log::default(),
            turns: Turns::new(&format!("{name}.")),
            passed: None,
            is_unbuilt: false,
            panicked: None,
            last_failed: None,
            failed_build: String::new(),
        })
    }

    /// What the compiler or vet said, if the package failed in either.
    pub(super) fn build_failure(&self, package: &str) -> Option<String> {
        let run = self.packages.get(package).filter(|run| run.is_unbuilt)?;
        let output = self
            .build_output
            .get(&run.failed_build)
            .unwrap_or(&self.text);
        let lines: Vec<_> = output
            .lines()
            .filter(|line| !line.starts_with("# "))
            .collect();
        Some(lines.join("\n"))
    }
}

impl PackageRun {
    fn read_of_test(&mut self, session: &Session<'_>, test: String, event: &Event) {
        let entry = self.log.entry(&test);
        let outcome = match event.action.as_str() {
            "pass" => Outcome::Passed,
            "fail" => Outcome::Failed,
            "skip" => Outcome::Skipped,
            "run" | "cont" => return self.turns.begin(Turn::Test(test)),
            "pause" => return self.turns.pause(Turn::Test(test)),
            _ if is_framing(&event.output) => return,
            _ => {
                entry.output.push_str(&event.output);
                return self.hear(&event.output);
            }
        };
        entry.end(outcome, event.elapsed);
        session.progress().advance(1);
        self.turns.end(&Turn::Test(test.clone()));
        // A panic fails the tests around its own as well, innermost first.
        let is_around = |last: &String| last.starts_with(&format!("{test}/"));
        if outcome == Outcome::Failed && !self.last_failed.as_ref().is_some_and(is_around) {
            self.last_failed = Some(test);
        }
        if outcome == Outcome::Failed && !self.log.last_words.is_empty() {
            self.panicked.clone_from(&self.last_failed);
        } else {
            self.log.last_words.clear();
        }
    }

    fn read_of_package(&mut self, event: Event) {
        match event.action.as_str() {
            "pass" | "skip" => (self.passed, self.log.complete) = (Some(true), true),
            "fail" => (self.passed, self.failed_build) = (Some(false), event.failed_build),
            _ if unbuilt_package(event.output.trim_end()).is_some() => self.is_unbuilt = true,
            _ if ["PASS\n", "FAIL\n"].contains(&event.output.as_str()) => self.log.complete = true,
            _ if event.output.starts_with("FAIL\t") => {}
            _ => self.log.last_words.push_str(&event.output),
        }
    }

    /// The report of a crash is given out as some test's output.
    fn hear(&mut self, output: &str) {
        if ["panic: ", "fatal error: "]
            .iter()
            .any(|start| output.starts_with(start))
        {
            self.log.last_words = output.to_owned();
        } else if self.log.last_words.starts_with("panic: ")
            || self.log.last_words.starts_with("fatal")
        {
            self.log.last_words.push_str(output);
        } else {
            self.log.last_words.clear();
        }
    }
}

fn is_framing(output: &str) -> bool {
    let line = output.trim_start();
    ["=== ", "--- PASS", "--- FAIL", "--- SKIP"]
        .iter()
        .any(|start| line.starts_with(start))
}

fn unbuilt_package(line: &str) -> Option<&str> {
    let (package, verdict) = line.strip_prefix("FAIL\t")?.split_once(' ')?;
    ["[build failed]", "[setup failed]"]
        .contains(&verdict)
        .then_some(package)
}
