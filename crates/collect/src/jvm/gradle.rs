//! Gradle's tests. An init script adds the agent to every test task.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use testsift_process::Command;
use testsift_project::java::Maven;
use testsift_project::java::listing::listed_jars;

use super::agent::{self, Agent, LIBRARIES};
use super::sources;
use crate::Error;
use crate::framework::{Framework, program_name};
use crate::session::Session;

const TESTS_SCRIPT: &str = include_str!("../../java/gradle/tests.gradle");
const JARS_SCRIPT: &str = include_str!("../../java/gradle/jars.gradle");

pub(crate) struct GradleTests;

impl Framework for GradleTests {
    fn name(&self) -> &'static str {
        "gradle"
    }

    fn detects(&self, root: &Path) -> bool {
        let files = [
            "build.gradle",
            "build.gradle.kts",
            "settings.gradle",
            "settings.gradle.kts",
        ];
        files.iter().any(|file| root.join(file).is_file())
    }

    fn owns_command(&self, words: &[String]) -> bool {
        words
            .first()
            .is_some_and(|word| matches!(program_name(word), "gradle" | "gradlew"))
    }

    fn is_test_code(&self, path: &str) -> bool {
        sources::is_test_code(path)
    }

    fn prepare(&self, _: &Session<'_>) -> Result<Box<dyn crate::framework::Prepared + '_>, Error> {
        Ok(Box::new(crate::framework::Unsplit(self)))
    }

    fn run(&self, session: &Session<'_>) -> Result<(), Error> {
        let words = &session.options().command;
        let (program, arguments) = words.split_at(usize::from(self.owns_command(words)));
        let program = program
            .first()
            .map_or_else(|| default_program(session.root()), OsString::from);
        // A daemon would outlive us, and a cached configuration would pass our script by.
        let gradle = session.command(program).args([
            "--no-daemon",
            "--console=plain",
            "-Dorg.gradle.configuration-cache=false",
        ]);
        let jdk = agent::jdk_of(session)?;
        session.progress().begin("Preparing JaCoCo", None);
        let agent = Agent::new(session, &jdk, libraries(session, gradle.clone())?)?;
        let command = gradle
            .env("TESTSIFT_MODULES", &agent.modules)
            .env("TESTSIFT_JVM_ARGUMENTS", agent.jvm_arguments().join("\n"))
            .env(
                "TESTSIFT_FORKS",
                session.requested_jobs().unwrap_or(0).to_string(),
            )
            .arg("--init-script")
            .arg(session.write("tests.gradle", TESTS_SCRIPT)?)
            .args((!names_a_task(arguments)).then_some("test"))
            .args(arguments);
        agent.run_build("Gradle", command)
    }
}

fn default_program(root: &Path) -> OsString {
    let wrapper = root.join(if cfg!(windows) {
        "gradlew.bat"
    } else {
        "gradlew"
    });
    which::which(wrapper).map_or_else(|_| "gradle".into(), OsString::from)
}

fn names_a_task(arguments: &[String]) -> bool {
    let take_a_value = [
        "--tests",
        "-x",
        "--exclude-task",
        "-p",
        "--project-dir",
        "-I",
        "--init-script",
        "-g",
        "--max-workers",
    ];
    let mut previous = "";
    arguments.iter().any(|word| {
        !take_a_value.contains(&std::mem::replace(&mut previous, word)) && !word.starts_with('-')
    })
}

/// From the project's own repositories; from Maven's if they lack our jars.
fn libraries(session: &Session<'_>, gradle: Command) -> Result<Vec<PathBuf>, Error> {
    let list = session.folder().join(format!(
        "jars-{}.txt",
        crc32fast::hash(LIBRARIES.concat().as_bytes())
    ));
    if let Some(jars) = listed_jars(&list)
        .ok()
        .or_else(|| Maven::downloaded(&LIBRARIES))
    {
        return Ok(jars);
    }
    let command = gradle
        .env("TESTSIFT_ARTIFACTS", LIBRARIES.join(" "))
        .env("TESTSIFT_JARS", &list)
        .args(["--quiet", "help", "--init-script"])
        .arg(session.write("jars.gradle", JARS_SCRIPT)?);
    let finished = command.merge_output().run()?;
    let jars = listed_jars(&list).or_else(|_| Maven::new(session.root()).fetch(&LIBRARIES));
    jars.map_err(|_| Error::build_failed("Asked to fetch JaCoCo, Gradle", &finished))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_option_or_its_value_is_no_task() {
        let names = |line: &str| {
            names_a_task(
                &line
                    .split_whitespace()
                    .map(String::from)
                    .collect::<Vec<_>>(),
            )
        };
        assert!(!names("") && !names("--offline --tests CartTest"));
        assert!(names(":core:test --tests CartTest") && names("--offline check"));
    }
}
