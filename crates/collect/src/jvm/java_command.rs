//! The user's own `java` command, which starts any of JUnit's runners.

use std::env;
use std::path::{Path, PathBuf};

use testsift_project::java::{JavaModule, Maven};

use super::agent::{self, Agent, Ending, LIBRARIES};
use super::sources;
use crate::Error;
use crate::framework::{Framework, program_name};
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
        words
            .first()
            .is_some_and(|word| program_name(word) == "java")
    }

    fn is_test_code(&self, path: &str) -> bool {
        sources::is_test_code(path)
    }

    fn prepare(&self, _: &Session<'_>) -> Result<Box<dyn crate::framework::Prepared + '_>, Error> {
        Ok(Box::new(crate::framework::Unsplit(self)))
    }

    fn run(&self, session: &Session<'_>) -> Result<(), Error> {
        let words = &session.options().command;
        if !self.owns_command(words) {
            return Err(Error::Usage(
                "give the command that runs the tests, such as \
                 `-- java -cp classes:junit.jar org.junit.runner.JUnitCore shop.CartTest`"
                    .to_owned(),
            ));
        }
        let root = session.root();
        let agent = Agent::new(
            session,
            &agent::jdk_of(session)?,
            Maven::new(root).fetch(&LIBRARIES)?,
        )?;
        let mut classpath = named_classpath(words);
        if classpath.is_empty() {
            classpath.extend(env::split_paths(
                &session.variable("CLASSPATH").unwrap_or_default(),
            ));
        }
        let folders = classpath.iter().map(|entry| root.join(entry));
        let mut module = JavaModule::default();
        module.folder = root.to_owned();
        module.sources = vec![root.to_owned()];
        module.classes = folders.filter(|folder| folder.is_dir()).collect();
        module.write(&agent.modules, &[])?;
        let java = session
            .command(&words[0])
            .args(agent.jvm_arguments())
            .args(&words[1..]);
        match agent.run(&[java])? {
            // JUnit's runners also fail when a test does.
            Ending {
                failure: Some(run),
                ran_tests: false,
            } => Err(Error::runner_failed("java", &run)),
            _ => Ok(()),
        }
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
