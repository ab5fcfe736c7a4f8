//! EvoSuite, and JUnit to run what it writes.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use testsift_collect::jvm::ClasspathTests;
use testsift_collect::{Error, Options};
use testsift_core::{Progress, Spectrum};
use testsift_generate::{EvoSuite, Generator, JavaSetup, JavaTest, Request, Suite, compile_suite};
use testsift_project::java::{Defects4j, JavaProject, Jdk, Maven};

use super::{Prepared, Target, Toolchain, failure_of};
use crate::collect::run_tests;
use crate::console::Console;
use crate::exit::{Exit, Failure};

#[derive(Debug, clap::Args)]
#[group(id = "java-options")]
#[command(next_help_heading = "Java")]
pub(super) struct Args {
    /// The JDK for EvoSuite and its tests, which for EvoSuite 1.0.6 must be Java 8 [default: JAVA_HOME]
    #[arg(long, value_name = "DIR")]
    java_home: Option<PathBuf>,

    /// EvoSuite's jar [default: 1.0.6, which Maven fetches]
    #[arg(long, value_name = "JAR")]
    evosuite: Option<PathBuf>,
}

pub(super) struct Java<'a> {
    args: &'a super::Args,
    console: &'a Console,
    jdk: Jdk,
    /// Builds the project and runs its own tests.
    build_jdk: Jdk,
    jar: PathBuf,
    project: JavaProject,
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
    pub(super) fn new(args: &'a super::Args, console: &'a Console) -> Result<Self, Failure> {
        let jdk = Jdk::find(args.java.java_home.as_deref()).map_err(Error::from)?;
        let jar = match &args.java.evosuite {
            Some(jar) => jar
                .metadata()
                .and_then(|_| std::path::absolute(jar))
                .map_err(|cause| Failure::io(jar, cause))?,
            None if jdk.version() == 8 => {
                console.begin("Fetching EvoSuite", None);
                Maven::new(&args.path)
                    .fetch(&[EvoSuite::MAVEN_ARTIFACT])
                    .map_err(Error::from)?
                    .remove(0)
            }
            None => {
                let problem = format!(
                    "EvoSuite 1.0.6 needs Java 8, and this is Java {}; install it, as with `micromamba create -p ./jdk8 -c conda-forge \
                     openjdk=8`, and add `--java-home jdk8`, or name a newer jar with --evosuite",
                    jdk.version()
                );
                return Err(Failure::new(Exit::ToolMissing, problem));
            }
        };
        let checkout = Defects4j::read(&args.path).map_err(Error::from)?;
        // A Maven project builds as it does for its developers, on the JDK that its plugins need.
        let usual_jdk = Jdk::find(None).ok().filter(|_| checkout.is_none());
        let build_jdk = usual_jdk.unwrap_or_else(|| jdk.clone());
        Ok(Self {
            args,
            console,
            project: build(&args.path, &build_jdk, console)?,
            build_jdk,
            jdk,
            jar,
            checkout,
        })
    }

    fn collect(&self, tests: &ClasspathTests, options: &Options) -> Result<Spectrum, Failure> {
        let collection = tests.collect(options, self.console)?;
        collection
            .warnings
            .iter()
            .for_each(|warning| self.console.warn(warning));
        Ok(collection.spectrum)
    }

    fn check_release(&self, class: &str, file: &Path) -> Result<(), Failure> {
        let bytes = std::fs::read(file).map_err(|cause| Failure::io(file, cause))?;
        // The eighth byte of a class file is its Java release plus 44.
        let release = bytes.get(7).map_or(0, |major| major.saturating_sub(44));
        if u32::from(release) <= self.jdk.version() {
            return Ok(());
        }
        let problem = format!(
            "{class} is compiled for Java {release}, and EvoSuite runs on Java {0}; build for Java {0}, \
             or name a newer jar and JDK with --evosuite and --java-home",
            self.jdk.version()
        );
        Err(Failure::new(Exit::ToolMissing, problem))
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

fn build(root: &Path, jdk: &Jdk, console: &Console) -> Result<JavaProject, Failure> {
    console.begin("Building", None);
    Ok(JavaProject::build(root, jdk).map_err(Error::from)?)
}

impl Toolchain for Java<'_> {
    /// Of a Defects4J checkout, only the triggering tests count: others fail for other reasons.
    fn run_own_tests(&self, mut options: Options) -> Result<Spectrum, Failure> {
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
            return Ok(run_tests(&options, self.console)?.spectrum);
        }
        let classes: BTreeSet<&str> = triggers
            .iter()
            .filter_map(|test| test.split('#').next())
            .collect();
        let mut tests = ClasspathTests::of(&self.project, &self.jdk);
        tests.test_classes = classes.into_iter().map(str::to_owned).collect();
        options.only = Some(triggers);
        self.collect(&tests, &options)
    }

    fn generate(
        &mut self,
        targets: &[Target<'_>],
        request: &Request,
    ) -> Result<(Vec<String>, Suite), Failure> {
        let java = JavaSetup::new(self.jdk.home(), self.project.test_classpath());
        let mut evosuite = EvoSuite::new(java, &self.jar).arguments(&self.args.generator_arg);
        let mut names = Vec::new();
        for target in targets {
            let Some((class, files)) = self.classes_of(target.file) else {
                self.console.warn(format_args!(
                    "{} gets no tests, as no class is named after it",
                    target.file
                ));
                continue;
            };
            self.check_release(&class, &files[0])?;
            let javap = self
                .jdk
                .command("javap")
                .args(["-J-XX:TieredStopAtLevel=1", "-p", "-s", "-l"])
                .args(files);
            let lines = target.lines.iter().filter_map(|line| line.line).collect();
            evosuite = evosuite.methods(
                &class,
                methods_at(&javap.run().map_err(Error::from)?.stdout_text(), &lines),
            );
            names.push(class);
        }
        Ok((names, evosuite.generate(request).map_err(failure_of)?))
    }

    fn prepare(&self, suite: &Suite, root: &Path, folder: &Path) -> Result<Prepared<'_>, Failure> {
        let project = if root == self.args.path {
            self.project.clone()
        } else {
            build(root, &self.build_jdk, self.console)?
        };
        let mut tests = ClasspathTests::of(&project, &self.jdk);
        // EvoSuite's tests need the JUnit 4 in its jar, whatever the project has.
        tests.classpath.retain(|entry| {
            !entry
                .file_name()
                .is_some_and(|name| name.as_encoded_bytes().starts_with(b"junit"))
        });
        tests.classpath.push(self.jar.clone());
        self.console.begin("Compiling the generated tests", None);
        let compiled = compile_suite(
            &JavaSetup::new(self.jdk.home(), &tests.classpath),
            &suite.files,
            folder,
        )
        .map_err(failure_of)?;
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
            let mut spectrum = self.collect(&tests, &options)?;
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

/// The methods that hold any of `lines`, as `name(descriptor)`, from the output of `javap -p -s -l`.
fn methods_at(listing: &str, lines: &BTreeSet<u32>) -> BTreeSet<String> {
    let mut methods = BTreeSet::new();
    let (mut class, mut name, mut descriptor) = ("", "", "");
    for line in listing.lines() {
        let text = line.trim();
        if let Some(given) = text.strip_prefix("descriptor: ") {
            descriptor = given;
        } else if let Some((number, _)) = text
            .strip_prefix("line ")
            .and_then(|entry| entry.split_once(':'))
        {
            if number.parse().is_ok_and(|number| lines.contains(&number)) {
                methods.insert(format!("{name}{descriptor}"));
            }
        } else if text.ends_with('{') {
            let mut words = text
                .split([' ', '<'])
                .skip_while(|word| !["class", "interface"].contains(word));
            class = words.nth(1).unwrap_or_default();
        } else if text == "static {};" {
            name = "<clinit>";
        } else if let Some((head, _)) = text.split_once('(').filter(|_| text.ends_with(';')) {
            let last = head.rsplit(' ').next().unwrap_or(head);
            name = if last == class { "<init>" } else { last };
        }
    }
    methods
}
