//! JUnit tests on a plain class path.

use std::path::{Path, PathBuf};

use testsift_core::Progress;
use testsift_project::java::listing::files_under;
use testsift_project::java::{JavaModule, JavaProject, Jdk, Maven, join_classpath};

use super::agent::{Agent, LIBRARIES};
use super::sources;
use crate::framework::Framework;
use crate::session::Session;
use crate::{Collection, Error, Options};

/// Compiled JUnit 3, 4 or 5 tests that no build tool runs, such as a generated suite.
///
/// Tests are named `package.Class#method`. Relative paths start at the root of the [`Options`].
///
/// ```no_run
/// use testsift_collect::Options;
/// use testsift_collect::jvm::ClasspathTests;
/// use testsift_project::java::{JavaProject, Jdk};
///
/// let (options, jdk) = (Options::new("my-project"), Jdk::find(None)?);
/// let mut tests = ClasspathTests::of(&JavaProject::build(&options.root, &jdk)?, &jdk);
/// tests.classpath.push("generated/classes".into());
/// tests.test_classes = vec!["shop.Cart_ESTest".to_owned()];
/// let spectrum = tests.collect(&options, &testsift_core::Silent)?.spectrum;
/// # Ok::<(), testsift_collect::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ClasspathTests {
    /// All that the tests need, JUnit included.
    pub classpath: Vec<PathBuf>,
    /// The folders and jars whose classes are measured.
    pub classes: Vec<PathBuf>,
    /// The roots of those classes' sources. Without any, a file's path is what its package implies.
    pub sources: Vec<PathBuf>,
    /// The roots of the tests' sources.
    pub test_sources: Vec<PathBuf>,
    /// The classes to run, by their full names.
    pub test_classes: Vec<String>,
    /// Options for `java`.
    pub jvm_arguments: Vec<String>,
    /// The tests' working folder.
    pub folder: PathBuf,
    test_folders: Vec<PathBuf>,
    environment: Vec<(String, String)>,
    jdk: Jdk,
}

impl ClasspathTests {
    /// No tests yet, to be run on this JDK.
    pub fn new(jdk: &Jdk) -> Self {
        Self {
            classpath: Vec::new(),
            classes: Vec::new(),
            sources: Vec::new(),
            test_sources: Vec::new(),
            test_classes: Vec::new(),
            jvm_arguments: Vec::new(),
            folder: PathBuf::new(),
            test_folders: Vec::new(),
            environment: Vec::new(),
            jdk: jdk.clone(),
        }
    }

    /// A project's own tests: the classes named `Test*`, `*Test`, `*Tests` or `*TestCase`.
    pub fn of(project: &JavaProject, jdk: &Jdk) -> Self {
        let test_folders = project.gather(|module| &module.test_classes);
        Self {
            classpath: project.test_classpath(),
            classes: project.classes(),
            sources: project.sources(),
            test_sources: project.gather(|module| &module.test_sources),
            test_classes: test_folders
                .iter()
                .flat_map(|folder| test_classes_in(folder))
                .collect(),
            folder: project.root.clone(),
            test_folders,
            environment: project.environment.clone(),
            ..Self::new(jdk)
        }
    }

    /// Runs the tests, as [`collect`](crate::collect) does. The options' framework and command are
    /// not used.
    pub fn collect(&self, options: &Options, progress: &dyn Progress) -> Result<Collection, Error> {
        crate::Runner::prepare_with(self, sources::is_test_code, options, progress)?
            .collect(progress)
    }

    /// Build tools add the JUnit Platform's launcher, and Jupiter's engine, by themselves.
    fn complete_classpath(classpath: &mut Vec<PathBuf>, maven: &Maven) -> Result<(), Error> {
        for (present, group, needed) in [
            (
                "junit-jupiter-api",
                "org.junit.jupiter",
                "junit-jupiter-engine",
            ),
            (
                "junit-platform-engine",
                "org.junit.platform",
                "junit-platform-launcher",
            ),
        ] {
            if let (Some(version), None) = (
                version_of(present, classpath),
                version_of(needed, classpath),
            ) {
                classpath.extend(
                    maven.fetch_with_dependencies(&[&format!("{group}:{needed}:{version}")])?,
                );
            }
        }
        Ok(())
    }
}

impl Framework for ClasspathTests {
    fn name(&self) -> &'static str {
        "junit"
    }

    fn detects(&self, _: &Path) -> bool {
        false
    }

    fn owns_command(&self, _: &[String]) -> bool {
        false
    }

    fn prepare(&self, _: &Session<'_>) -> Result<Box<dyn crate::framework::Prepared + '_>, Error> {
        Ok(Box::new(crate::framework::Unsplit(self)))
    }

    fn run(&self, session: &Session<'_>) -> Result<(), Error> {
        let absolute = |paths: &[PathBuf]| {
            paths
                .iter()
                .map(|path| session.root().join(path))
                .collect::<Vec<_>>()
        };
        let maven = Maven::new(session.root());
        let agent = Agent::new(session, &self.jdk, maven.fetch(&LIBRARIES)?)?;
        let mut module = JavaModule::default();
        module.folder = session.root().join(&self.folder);
        module.sources = absolute(&self.sources);
        module.test_sources = absolute(&self.test_sources);
        module.classes = absolute(&self.classes);
        module.test_classes = absolute(&self.test_folders);
        module.test_classpath = absolute(&self.classpath);
        Self::complete_classpath(&mut module.test_classpath, &maven)?;
        module.write(&agent.modules, &self.test_classes)?;
        let java = self
            .jdk
            .command("java")
            .current_dir(&module.folder)
            .envs(
                self.environment
                    .iter()
                    .chain(&session.options().environment)
                    .cloned(),
            )
            .arg("-ea")
            .args(&self.jvm_arguments)
            .args(agent.jvm_arguments())
            .arg("-cp")
            .arg(join_classpath(&module.test_classpath))
            .arg("testsift.boot.Runner");
        let jobs = session
            .requested_jobs()
            .unwrap_or(1)
            .min(self.test_classes.len());
        let mut commands = Vec::new();
        for job in 0..jobs {
            let share = self.test_classes.iter().skip(job).step_by(jobs);
            let names: String = share.map(|name| format!("{name}\n")).collect();
            commands.push(
                java.clone()
                    .arg(session.write(&format!("classes-{job}.txt"), names)?),
            );
        }
        match agent.run(&commands)?.failure {
            Some(run) => Err(Error::runner_failed("JUnit", &run)),
            None => Ok(()),
        }
    }
}

fn version_of(artifact: &str, classpath: &[PathBuf]) -> Option<String> {
    let version = |jar: &PathBuf| {
        Some(
            jar.file_stem()?
                .to_str()?
                .strip_prefix(artifact)?
                .strip_prefix('-')?
                .to_owned(),
        )
    };
    classpath.iter().find_map(version)
}

fn test_classes_in(folder: &Path) -> Vec<String> {
    let test_class = |file: PathBuf| {
        let name = file.file_stem()?.to_str()?;
        let ends_as_test = ["Test", "Tests", "TestCase"]
            .iter()
            .any(|end| name.ends_with(end));
        let is_test = !name.contains('$') && (name.starts_with("Test") || ends_as_test);
        let package = file.strip_prefix(folder).ok()?.parent()?.iter();
        let parts: Option<Vec<_>> = package
            .map(|part| part.to_str())
            .chain([Some(name)])
            .collect();
        is_test.then_some(parts?.join("."))
    };
    files_under(folder, "class")
        .into_iter()
        .filter_map(test_class)
        .collect()
}
