//! EvoSuite (Fraser and Arcuri, FSE 2011), which searches for tests one class at a time.

use std::path::PathBuf;

use super::generator::{Generator, Request, Suite};
use super::session::Session;
use crate::error::GeneratorError;
use crate::java::JavaSetup;

/// Drives EvoSuite. Its tests need its jar on the class path, to compile and to run.
#[derive(Clone, Debug)]
#[must_use]
pub struct EvoSuite {
    java: JavaSetup,
    jar: PathBuf,
    targets: Vec<Target>,
    arguments: Vec<String>,
}

#[derive(Clone, Debug)]
struct Target {
    class: String,
    methods: Vec<String>,
}

impl Target {
    fn weight(&self) -> usize {
        self.methods.len().max(1)
    }
}

impl EvoSuite {
    /// The newest release on Maven Central. It runs on Java 8 only.
    pub const MAVEN_ARTIFACT: &'static str = "org.evosuite:evosuite-master:1.0.6";

    /// A driver with no targets yet.
    pub fn new(java: JavaSetup, jar: impl Into<PathBuf>) -> Self {
        Self {
            java,
            jar: jar.into(),
            targets: Vec::new(),
            arguments: Vec::new(),
        }
    }

    /// Aims at a whole class, by its binary name.
    pub fn class(self, class: impl Into<String>) -> Self {
        self.methods(class, Vec::<String>::new())
    }

    /// Aims at some methods of a class, each a name and a descriptor such as `cents(Z)I`.
    ///
    /// The budget is shared among classes by their number of methods; a whole class counts as one.
    pub fn methods(
        mut self,
        class: impl Into<String>,
        methods: impl IntoIterator<Item = impl Into<String>>,
    ) -> Self {
        self.targets.push(Target {
            class: class.into(),
            methods: methods.into_iter().map(Into::into).collect(),
        });
        self
    }

    /// Adds options such as `-Dcriterion=BRANCH`. A `-D` option overrides the driver's own.
    pub fn arguments(mut self, arguments: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.arguments.extend(arguments.into_iter().map(Into::into));
        self
    }
}

impl Generator for EvoSuite {
    fn generate(&self, request: &Request) -> Result<Suite, GeneratorError> {
        let jar = self
            .jar
            .metadata()
            .and_then(|_| std::path::absolute(&self.jar));
        let jar = jar.map_err(GeneratorError::io(&self.jar))?;
        let mut session = Session::start("EvoSuite", request)?;
        let total = self.targets.iter().map(Target::weight).sum();
        for target in &self.targets {
            let seconds = session.seconds(target.weight(), total);
            let methods = (!target.methods.is_empty())
                .then(|| format!("-Dtarget_method_list={}", target.methods.join(":")));
            let command = (self.java.command("java").arg("-jar").arg(&jar))
                .args(["-class", &target.class, "-projectCP"])
                .arg(self.java.joined_classpath(&[])?)
                .args([
                    "-seed",
                    &request.seed.cast_signed().to_string(),
                    "-mem",
                    "1500",
                ])
                .arg(format!("-Dsearch_budget={seconds}"))
                .arg(format!("-Dtest_dir={}", session.output().display()))
                .args(["-Dstopping_condition=MaxTime", "-Dshow_progress=false"])
                // Under EvoSuite's own class loader, a coverage agent would see rewritten classes.
                .arg("-Duse_separate_classloader=false")
                .args(methods)
                .args(&self.arguments);
            session.run(&target.class, command, seconds, version)?;
        }
        session.finish()
    }
}

fn version(line: &str) -> Option<String> {
    let number = line.strip_prefix("* EvoSuite ")?;
    Some(format!("EvoSuite {}", number.trim()))
}
