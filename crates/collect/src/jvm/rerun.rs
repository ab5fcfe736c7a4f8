//! The user's Maven, Gradle or Defects4J command, narrowed to some tests.

use std::path::Path;

use testsift_core::Test;

use super::invocation::Invocation;
use crate::framework::text_of;
use crate::rerun::{command, distinct};
use crate::session::Session;

/// A test that a JVM has run.
pub(super) struct Target<'a> {
    class: &'a str,
    /// `None` for a whole class, and for a name that no filter could spell.
    method: Option<&'a str>,
    has_cases: bool,
    /// The folder of its module, from the project's.
    folder: String,
}

impl<'a> Target<'a> {
    pub(super) fn new(test: &'a Test, folder: String) -> Option<Self> {
        let is_name = |text: &str| {
            !text.is_empty() && (text.chars()).all(|c| c.is_alphanumeric() || "._$".contains(c))
        };
        let (class, rest) = test.name.split_once('#').unwrap_or((&test.name, ""));
        let method = rest.split(['(', '[']).next();
        is_name(class).then(|| Self {
            class,
            // JUnit 4 gives this name to a class that it cannot run.
            method: method.filter(|it| is_name(it) && *it != "initializationError"),
            has_cases: rest.contains('[') && !rest.contains('('),
            folder,
        })
    }

    /// JUnit 4 puts a case's index into the name of its method.
    fn filter(&self, separator: char) -> String {
        match (self.method, self.has_cases) {
            (None, _) => self.class.to_owned(),
            (Some(method), false) => format!("{}{separator}{method}", self.class),
            (Some(method), true) => format!("{}{separator}{method}*", self.class),
        }
    }
}

/// `start` is the command up to its arguments, and `runs_tests` whether they name a goal that does.
pub(super) fn maven(
    session: &Session<'_>,
    start: Vec<String>,
    invocation: &Invocation,
    runs_tests: fn(&str) -> bool,
    tests: &[Target<'_>],
) -> Option<String> {
    let mut words = [start, invocation.arguments.clone()].concat();
    let goals = Vec::from_iter(invocation.arguments.iter().filter(|it| runs_tests(it)));
    words.extend(goals.is_empty().then(|| "test".to_owned()));
    if !tests.is_empty() {
        // A later phase may have tests that Surefire must not run.
        if goals.iter().any(|goal| *goal != "test") {
            return None;
        }
        words.retain(|word| !word.starts_with("-Dtest="));
        let filters = distinct(tests.iter().map(|test| test.filter('#')));
        words.push(format!("-Dtest={}", filters.join(",")));
        let has_modules = text_of(session.root(), &["pom.xml"]).contains("<module>");
        if has_modules || tests.iter().any(|test| !test.folder.is_empty()) {
            // Surefire before 3.0 asks for the second as well.
            let lenient = ["surefire.failIfNoSpecifiedTests", "failIfNoTests"];
            words.extend(lenient.map(|name| format!("-D{name}=false")));
        }
    }
    Some(command(session, words))
}

/// Gradle fails a task in which no test matches, so each module gets a command of its own.
pub(super) fn gradle(
    session: &Session<'_>,
    start: Vec<String>,
    invocation: &Invocation,
    names_a_task: fn(&[String]) -> bool,
    tests: &[Target<'_>],
) -> Option<String> {
    let mut arguments = invocation.arguments.clone();
    if tests.is_empty() {
        arguments.splice(0..0, (!names_a_task(&arguments)).then(|| "test".to_owned()));
        return Some(command(session, [start, arguments].concat()));
    }
    arguments.retain(|word| word != "test");
    let chooses = |word: &String| {
        word == "-p" || word.starts_with("--tests") || word.starts_with("--project-dir")
    };
    if names_a_task(&arguments) || arguments.iter().any(chooses) {
        return None;
    }
    let step = |folder: String| {
        let is_module = |path: &Path| {
            // The settings may name each build file after its module.
            let own = path.file_name().unwrap_or_default().to_string_lossy();
            let names = ["build", &own].map(|stem| format!("{stem}.gradle"));
            let has = |name: &str| path.join(name).is_file();
            names
                .iter()
                .any(|name| has(name) || has(&format!("{name}.kts")))
        };
        let mut words = [&start[..], &arguments].concat();
        let settings = text_of(session.root(), &["settings.gradle", "settings.gradle.kts"]);
        match folder.as_str() {
            "" if settings.contains("include") => words.push(":test".to_owned()),
            "" => words.push("test".to_owned()),
            _ if is_module(&session.root().join(&folder)) => {
                words.extend(["-p", &folder, "test"].map(String::from));
            }
            _ => return None,
        }
        let own = tests.iter().filter(|test| test.folder == folder);
        for filter in distinct(own.map(|test| test.filter('.'))) {
            words.extend(["--tests".to_owned(), filter]);
        }
        Some(command(session, words))
    };
    let folders = distinct(tests.iter().map(|test| test.folder.clone()));
    let steps: Option<Vec<_>> = folders.into_iter().map(step).collect();
    Some(steps?.join("; "))
}

/// It runs one test or all.
pub(super) fn defects4j(session: &Session<'_>, tests: &[Target<'_>]) -> Option<String> {
    let single = |test: &Target<'_>| {
        let name = format!("{}::{}", test.class, test.method?);
        Some(command(session, ["defects4j", "test", "-t", &name]))
    };
    let steps: Option<Vec<_>> = tests.iter().map(single).collect();
    Some(match tests {
        [] => command(session, ["defects4j", "test"]),
        _ => distinct(steps?).join("; "),
    })
}
