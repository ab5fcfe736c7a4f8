//! Maven's tests. Surefire runs them as always; our extension adds the agent to its JVMs.

use std::path::Path;

use testsift_project::java::{Maven, Toolkit};
use testsift_project::java_toolkit;

use super::agent::{self, Agent, LIBRARIES};
use super::sources;
use crate::Error;
use crate::framework::{Framework, program_name};
use crate::session::Session;

const EXTENSION: Toolkit = java_toolkit!("maven":
    "META-INF/sisu/javax.inject.Named",
    "testsift/maven/BuildListener.java",
    "testsift/maven/Goal.java",
    "testsift/maven/Surefire.java",
);

pub(crate) struct MavenTests;

impl Framework for MavenTests {
    fn name(&self) -> &'static str {
        "maven"
    }

    fn detects(&self, root: &Path) -> bool {
        root.join("pom.xml").is_file()
    }

    fn owns_command(&self, words: &[String]) -> bool {
        words
            .first()
            .is_some_and(|word| matches!(program_name(word), "mvn" | "mvnw"))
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
        let jdk = agent::jdk_of(session)?;
        let maven = Maven::new(session.root()).following_command(program.first(), arguments);
        session.progress().begin("Preparing JaCoCo", None);
        let libraries = maven.fetch(&LIBRARIES)?;
        let agent = Agent::new(session, &jdk, libraries)?;
        let extensions = maven.extensions(&jdk, &[&EXTENSION])?;
        let command = maven
            .command()
            .arg(format!("-Dmaven.ext.class.path={}", extensions.display()))
            .env("TESTSIFT_MODULES", &agent.modules)
            .envs(session.options().environment.iter().cloned())
            .env("TESTSIFT_JVM_ARGUMENTS", agent.jvm_arguments().join("\n"))
            .env(
                "TESTSIFT_FORKS",
                session.requested_jobs().unwrap_or(0).to_string(),
            )
            .arg("--quiet")
            .args(arguments)
            .args((!arguments.iter().any(|word| runs_tests(word))).then_some("test"));
        agent.run_build("Maven", command)
    }
}

fn runs_tests(goal: &str) -> bool {
    let phases = ["test", "package", "integration-test", "verify", "install"];
    phases.contains(&goal)
        || ["surefire:", "failsafe:"]
            .iter()
            .any(|plugin| goal.starts_with(plugin))
}
