//! EvoSuite, and JUnit to run what it writes.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use testsift_collect::Options;
use testsift_collect::jvm::ClasspathTests;
use testsift_core::Spectrum;
use testsift_generate::{EvoSuite, Generator, JavaSetup, JavaTest, Request, Suite, compile_suite};
use testsift_project::java::{Defects4j, JavaProject, Jdk, Maven};
use testsift_project::{Mirror, Secrets};

use super::javap::methods_at;
use super::toolchain::{Job, Prepared, Target, Toolchain};
use crate::generate::error::Error;
use crate::generate::warning::Warning;

pub(super) struct Java<'a> {
    job: &'a Job<'a>,
    jdk: Jdk,
    /// Builds the project and runs its own tests.
    build_jdk: Jdk,
    jar: PathBuf,
    /// A compiled copy of the project.
    project: JavaProject,
    _copy: Mirror,
    checkout: Option<Defects4j>,
}

pub(super) fn is_project(root: &Path) -> bool {
    root.join("pom.xml").is_file() || !matches!(Defects4j::read(root), Ok(None))
}

/// `Lang-1`, for a checkout of that Defects4J bug.
pub(super) fn bug_name(root: &Path) -> Option<String> {
    let checkout = Defects4j::read(root).ok()??;
    Some(format!(
        "{}-{}",
        checkout.property("d4j.project.id")?,
        checkout.property("d4j.bug.id")?
    ))
}

impl<'a> Java<'a> {
    pub(super) fn new(job: &'a Job<'a>) -> Result<Self, Error> {
        let jdk = Jdk::find(job.options.java_home.as_deref())?;
        let jar = match (&job.options.evosuite, jdk.version()) {
            (Some(jar), _) => {
                (jar.metadata().and_then(|_| std::path::absolute(jar))).map_err(Error::io(jar))?
            }
            (None, 8) => {
                job.progress.begin("Fetching EvoSuite", None);
                (Maven::new(job.root()).fetch(&[EvoSuite::MAVEN_ARTIFACT])?).remove(0)
            }
            (None, version) => return Err(Error::NeedsJava8 { version }),
        };
        let checkout = Defects4j::read(job.root())?;
        // A Maven project builds as it does for its developers, on the JDK that its plugins need.
        let usual_jdk = Jdk::find(None).ok().filter(|_| checkout.is_none());
        let build_jdk = usual_jdk.unwrap_or_else(|| jdk.clone());
        let (project, _copy) = build(job, job.root(), "faulty-copy", &build_jdk)?;
        Ok(Self {
            job,
            project,
            _copy,
            build_jdk,
            jdk,
            jar,
            checkout,
        })
    }

    /// Runs tests on a compiled copy, whose paths are those of the project.
    fn collect(
        &self,
        tests: &ClasspathTests,
        copy: &Path,
        mut options: Options,
    ) -> Result<Spectrum, Error> {
        options.root = copy.to_owned();
        let mut spectrum = self
            .job
            .whole(tests.collect(&options, self.job.progress)?)?;
        Secrets::of_project(self.job.root()).conceal(&mut spectrum);
        Ok(spectrum)
    }

    fn check_release(&self, class: &str, file: &Path) -> Result<(), Error> {
        let bytes = std::fs::read(file).map_err(Error::io(file))?;
        // The eighth byte of a class file is its Java release plus 44.
        let release = bytes.get(7).map_or(0, |major| major.saturating_sub(44));
        match (release.into(), self.jdk.version()) {
            (release, version) if release > version => Err(Error::ClassTooNew {
                class: class.to_owned(),
                release,
                version,
            }),
            _ => Ok(()),
        }
    }

    /// The class that a source file is named after, and its class files, nested classes included.
    fn classes_of(&self, file: &str) -> Option<(String, Vec<PathBuf>)> {
        let source = self
            .project
            .root
            .join(file)
            .canonicalize()
            .ok()?
            .with_extension("");
        let roots = self.project.sources();
        let stem = roots
            .iter()
            .find_map(|root| source.strip_prefix(root.canonicalize().ok()?).ok())?;
        let mut outermost = self
            .project
            .classes()
            .into_iter()
            .map(|folder| folder.join(stem).with_extension("class"));
        let outermost = outermost.find(|class| class.is_file())?;
        let nested = format!("{}$", stem.file_name()?.to_string_lossy());
        let siblings = outermost.parent()?.read_dir().ok()?.flatten();
        let nested =
            siblings.filter(|entry| entry.file_name().to_string_lossy().starts_with(&nested));
        let name: Vec<_> = stem.iter().map(|part| part.to_string_lossy()).collect();
        Some((
            name.join("."),
            nested
                .map(|entry| entry.path())
                .chain([outermost])
                .collect(),
        ))
    }
}

fn build(
    job: &Job<'_>,
    root: &Path,
    name: &str,
    jdk: &Jdk,
) -> Result<(JavaProject, Mirror), Error> {
    job.progress.begin("Building", None);
    let copy = Mirror::sync(root, &job.draft.scratch(name)?)?;
    Ok((JavaProject::build(copy.root(), jdk)?, copy))
}

impl Toolchain for Java<'_> {
    /// Of a Defects4J checkout, only the triggering tests count: others fail for other reasons.
    fn run_own_tests(&self, mut options: Options) -> Result<Spectrum, Error> {
        let triggers = self
            .checkout
            .iter()
            .flat_map(|checkout| checkout.list("d4j.tests.trigger"));
        let triggers: Vec<String> = triggers.map(|test| test.replace("::", "#")).collect();
        if triggers.is_empty() || !options.command.is_empty() {
            options.environment.push((
                "JAVA_HOME".into(),
                self.build_jdk.home().to_string_lossy().into_owned(),
            ));
            return self.job.collect(&options);
        }
        let classes: BTreeSet<&str> = triggers
            .iter()
            .filter_map(|test| test.split('#').next())
            .collect();
        let mut tests = ClasspathTests::of(&self.project, &self.jdk);
        tests.test_classes = classes.into_iter().map(str::to_owned).collect();
        options.only = Some(triggers);
        self.collect(&tests, &self.project.root, options)
    }

    fn generate(
        &mut self,
        targets: &[Target<'_>],
        request: &Request,
    ) -> Result<(Vec<String>, Suite), Error> {
        let java = JavaSetup::new(&self.jdk, self.project.test_classpath());
        let mut evosuite =
            EvoSuite::new(java, &self.jar).arguments(&self.job.options.generator_arguments);
        let mut names = Vec::new();
        for target in targets {
            let Some((class, files)) = self.classes_of(target.file) else {
                let file = target.file.to_owned();
                self.job.warn(Warning::NoClass { file });
                continue;
            };
            self.check_release(&class, &files[0])?;
            let javap = self
                .jdk
                .command("javap")
                .args(["-J-XX:TieredStopAtLevel=1", "-p", "-s", "-l"])
                .args(files);
            let lines = target.lines.iter().filter_map(|line| line.line).collect();
            evosuite = evosuite.methods(&class, methods_at(&javap.run()?.stdout_text(), &lines));
            names.push(class);
        }
        Ok((names, evosuite.generate(request)?))
    }

    fn prepare(&self, suite: &Suite, root: &Path, folder: &Path) -> Result<Prepared<'_>, Error> {
        let (project, copy) = match root == self.job.root() {
            true => (self.project.clone(), None),
            false => build(self.job, root, "fixed-copy", &self.build_jdk)
                .map(|(project, copy)| (project, Some(copy)))?,
        };
        let mut tests = ClasspathTests::of(&project, &self.jdk);
        // EvoSuite's tests need the JUnit 4 in its jar, whatever the project has.
        tests.classpath.retain(|entry| {
            !entry
                .file_name()
                .is_some_and(|name| name.as_encoded_bytes().starts_with(b"junit"))
        });
        tests.classpath.push(self.jar.clone());
        self.job
            .progress
            .begin("Compiling the generated tests", None);
        let compiled = compile_suite(
            &JavaSetup::new(&self.jdk, &tests.classpath),
            &suite.files,
            folder,
        )?;
        tests.test_classes = compiled
            .test_classes()
            .into_iter()
            .map(str::to_owned)
            .collect();
        tests.classpath.push(compiled.classes);
        tests.folder = folder.to_owned();

        let run = move |options: Options| {
            if tests.test_classes.is_empty() {
                return Ok(Spectrum::default());
            }
            let root = copy.as_ref().map_or(&*project.root, Mirror::root);
            let mut spectrum = self.collect(&tests, root, options)?;
            for test in spectrum.tests_mut() {
                test.file = test
                    .name
                    .split('#')
                    .next()
                    .map(|class| class.replace('.', "/") + ".java");
            }
            Ok(spectrum)
        };
        let name = |test: &JavaTest| format!("{}#{}", test.class, test.method);
        Ok(Prepared {
            not_compiling: compiled.dropped.iter().map(name).collect(),
            run: Box::new(run),
        })
    }
}
