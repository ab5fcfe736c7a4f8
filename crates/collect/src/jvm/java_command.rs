//! The user's own `java` command, which starts any of JUnit's runners.

use std::env;
use std::path::{Path, PathBuf};

use testsift_process::{Command, Finished};
use testsift_project::java::{JavaModule, Maven};

use super::agent::{Agent, LIBRARIES, find_jdk};
use super::invocation::Invocation;
use super::sources;
use super::suite::Suite;
use super::tool::{Start, Tool};
use super::workspace::Workspace;
use crate::Error;
use crate::framework::{Framework, Prepared, program_name};
use crate::session::Session;

/// Those of `java` and of JUnit's console launcher.
const CLASSPATH_OPTIONS: [&str; 4] = ["-cp", "-classpath", "--class-path", "--classpath"];

pub(crate) struct JavaCommand;

impl Framework for JavaCommand {
    fn name(&self) -> &'static str {
        "junit"
    }

    fn detects(&self, _: &Path) -> bool {
        false
    }

    fn owns_command(&self, words: &[String]) -> bool {
        let first = words.iter().find(|word| !word.contains('='));
        first.is_some_and(|word| program_name(word) == "java")
    }

    fn is_test_code(&self, path: &str) -> bool {
        sources::is_test_code(path)
    }

    fn prepare(&self, session: &Session<'_>) -> Result<Box<dyn Prepared + '_>, Error> {
        let invocation = Invocation::parse(&session.options().command, &["java"]);
        if invocation.program.is_none() {
            return Err(Error::Usage(
                "give the command that runs the tests, such as \
                 `-- java -cp classes:junit.jar org.junit.runner.JUnitCore shop.CartTest`"
                    .to_owned(),
            ));
        }
        let root = session.root();
        let jdk = find_jdk(invocation.variable("JAVA_HOME", session))?;
        let agent = Agent::new(session, &jdk, Maven::new(root).fetch(&LIBRARIES)?)?;
        let mut classpath = named_classpath(&invocation.arguments);
        if classpath.is_empty() {
            let variable = invocation.variable("CLASSPATH", session);
            classpath.extend(env::split_paths(&variable.unwrap_or(".".to_owned())));
        }
        let folders = classpath.iter().map(|entry| root.join(entry));
        let mut module = JavaModule::default();
        module.folder = root.to_owned();
        module.sources = vec![root.to_owned()];
        module.classes = folders.filter(|folder| folder.is_dir()).collect();
        module.write(&agent.modules, &[])?;
        Ok(Suite::prepared(
            Java(invocation),
            Workspace::in_place(session),
            agent,
        ))
    }
}

struct Java(Invocation);

impl Tool for Java {
    fn name(&self) -> &'static str {
        "java"
    }

    fn commands(&self, start: &Start<'_>) -> Result<Vec<Command>, Error> {
        // A class can be instrumented only once.
        let is_jacoco = |word: &str| word.starts_with("-javaagent:") && word.contains("jacoco");
        let arguments = self.0.arguments.iter();
        let java = (self.0.start("java", start.workspace, start.session))
            .args(start.agent.jvm_arguments())
            .args(arguments.filter(|word| start.as_it_is || !is_jacoco(word)));
        Ok(vec![java])
    }

    /// Its main class may be the user's own, and set things up.
    fn has_stand_ins(&self) -> bool {
        false
    }

    fn error(&self, finished: &Finished) -> Error {
        Error::runner_failed(self.name(), finished)
    }
}

fn named_classpath(words: &[String]) -> Vec<PathBuf> {
    let joined = words.iter().filter_map(|word| word.split_once('='));
    let apart = words
        .windows(2)
        .map(|pair| (pair[0].as_str(), pair[1].as_str()));
    let values = joined
        .chain(apart)
        .filter(|(option, _)| CLASSPATH_OPTIONS.contains(option));
    values
        .flat_map(|(_, value)| env::split_paths(value))
        .collect()
}
