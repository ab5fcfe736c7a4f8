//! Java subjects, whose generated tests run under JUnit 4 and JaCoCo.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use testsift_files::Lock;
use testsift_generate::{JavaSetup, compile_suite};
use testsift_project::java::{Jdk, Maven, join_classpath};
use walkdir::WalkDir;

use super::definition::{Subject, dotted_name};
use super::java_build::Build;
use crate::error::Error;
use crate::record::Measurement;
use crate::site::Site;
use crate::tracker::Observer;
use crate::workspace::{Stop, Workspace, read_totals};

const JACOCO: &str = "0.8.14";
const JUNIT: &str = "4.13.2";

pub(crate) struct JavaSubject {
    pub(crate) jdk: Jdk,
    /// The top-level classes to test.
    pub(crate) targets: Vec<String>,
    /// Their class files, nested classes included.
    measured: Vec<PathBuf>,
    build: Build,
    tools: Tools,
}

struct Tools {
    agent: PathBuf,
    reporter: PathBuf,
    junit: [PathBuf; 2],
}

impl JavaSubject {
    pub(super) fn prepare(
        subject: &Subject,
        site: &Site,
        observer: Observer<'_>,
    ) -> Result<Self, Error> {
        let home = subject.java_home.as_ref().or(site.java_home.as_ref());
        let jdk = Jdk::find(home.map(|home| site.path(home)).as_deref())?;
        let folder = subject.folder(site);
        let in_subject = |paths: &[PathBuf]| -> Vec<PathBuf> {
            paths.iter().map(|path| folder.join(path)).collect()
        };
        let mut build = match &subject.classes[..] {
            [] => Build::stored_or_new(subject, site, &jdk, observer)?,
            classes => Build::of(&folder, &jdk, in_subject(classes)),
        };
        build.dependencies.extend(in_subject(&subject.classpath));

        let mut classes = class_files(&build.classes);
        subject.keep_targets(&mut classes)?;
        if classes.is_empty() {
            return Err(subject.invalid("it has no compiled classes"));
        }
        let (targets, files): (Vec<String>, Vec<Vec<PathBuf>>) = classes.into_iter().unzip();
        let [agent, reporter, junit, hamcrest] = Self::fetch(
            site,
            [
                &format!("org.jacoco:org.jacoco.agent:{JACOCO}:runtime"),
                &format!("org.jacoco:org.jacoco.cli:{JACOCO}:nodeps"),
                &format!("junit:junit:{JUNIT}"),
                "org.hamcrest:hamcrest-core:1.3",
            ],
        )?;
        let tools = Tools {
            agent,
            reporter,
            junit: [junit, hamcrest],
        };
        Ok(Self {
            jdk,
            targets,
            measured: files.concat(),
            build,
            tools,
        })
    }

    /// Jars from the user's Maven repositories.
    pub(crate) fn fetch<const N: usize>(
        site: &Site,
        artifacts: [&str; N],
    ) -> Result<[PathBuf; N], Error> {
        let store = site.store();
        let _turn = store.lock("maven", Lock::exclusive)?;
        let jars = Maven::new(store.folder()).fetch(&artifacts)?;
        jars.try_into()
            .map_err(|_| Error::Tool(format!("Maven did not deliver {}", artifacts.join(", "))))
    }

    /// What a generator sees: the subject and its dependencies, but not its own tests.
    pub(crate) fn setup(&self) -> JavaSetup {
        JavaSetup::new(
            &self.jdk,
            self.build.classes.iter().chain(&self.build.dependencies),
        )
    }

    pub(super) fn versions(&self) -> Vec<String> {
        let java = format!("Java {}", self.jdk.version());
        vec![java, format!("JaCoCo {JACOCO}"), format!("JUnit {JUNIT}")]
    }

    pub(super) fn placeholders(&self) -> Vec<(&'static str, String)> {
        let text = |path: &Path| path.to_string_lossy().into_owned();
        vec![
            ("subject", text(&self.build.folder)),
            ("java", text(&self.jdk.home().join("bin").join("java"))),
            (
                "classpath",
                text(join_classpath(&self.setup().classpath).as_ref()),
            ),
        ]
    }

    pub(super) fn measure(
        &self,
        tests: &[PathBuf],
        runtime: &[PathBuf],
        workspace: &mut Workspace<'_>,
    ) -> Result<Measurement, Stop> {
        // Our JUnit comes before any older one among the dependencies.
        let Build {
            classes,
            dependencies,
            environment,
            ..
        } = &self.build;
        let classpath = classes
            .iter()
            .chain(&self.tools.junit)
            .chain(dependencies)
            .chain(runtime);
        let mut java = JavaSetup::new(&self.jdk, classpath);
        let build = workspace.scratch.join("build");
        let compiled = compile_suite(&java, tests, &build);
        // Without Java files the compiler never ran, and there is no log to keep.
        let _ = fs::copy(build.join("javac.log"), workspace.folder.join("javac.log"));
        let compiled = compiled?;
        if compiled.tests.is_empty() {
            let dropped = compiled.dropped.len();
            return Err(Stop::failed(format!(
                "of {dropped} JUnit 4 tests, none compiles; see javac.log"
            )));
        }

        java.classpath.insert(0, compiled.classes.clone());
        let junit = (java.command("java").envs(environment.iter().cloned()))
            .arg(self.agent_option())
            .args(["-ea", "-Djava.awt.headless=true", "-classpath"])
            .arg(java.joined_classpath(&[])?)
            .arg("org.junit.runner.JUnitCore")
            .args(compiled.test_classes());
        let finished = workspace.run("JUnit", junit, &[0, 1])?;
        let (tests, failing) = (finished.stdout_text().lines().rev().find_map(junit_summary))
            .ok_or_else(|| Stop::failed(format!("JUnit did not finish:\n{}", finished.tail(15))))?;

        // JaCoCo takes a folder, and a list of the files could outgrow a command line.
        let measured = workspace.scratch.join("measured");
        fs::create_dir_all(&measured).map_err(Error::io(&measured))?;
        for (number, file) in self.measured.iter().enumerate() {
            fs::copy(file, measured.join(format!("{number}.class"))).map_err(Error::io(file))?;
        }
        let report = workspace.folder.join("coverage.xml");
        let reporter = (java
            .command("java")
            .args(["-XX:TieredStopAtLevel=1", "-jar"]))
        .arg(&self.tools.reporter)
        .args(["report", "jacoco.exec", "--classfiles", "measured", "--xml"])
        .arg(&report);
        workspace.run("JaCoCo", reporter, &[0])?;
        let (lines, branches) = read_totals(&report)?;
        Ok(Measurement {
            lines,
            branches,
            tests,
            failing,
            dropped: compiled.dropped.len(),
        })
    }

    /// Instruments only the targets' packages, which leaves the tools and the tests at full speed.
    fn agent_option(&self) -> OsString {
        let package =
            |class: &String| format!("{}*", class.rsplit_once('.').map_or(&class[..], |(p, _)| p));
        let packages: BTreeSet<String> = self.targets.iter().map(package).collect();
        let mut option = OsString::from("-javaagent:");
        option.push(&self.tools.agent);
        option.push(format!(
            "=destfile=jacoco.exec,includes={}",
            Vec::from_iter(packages).join(":")
        ));
        option
    }
}

/// Each top-level class, with its own file and those of its nested classes.
fn class_files(roots: &[PathBuf]) -> Vec<(String, Vec<PathBuf>)> {
    let mut classes: BTreeMap<String, Vec<PathBuf>> = BTreeMap::new();
    let mut seen = BTreeSet::new();
    for root in roots {
        for file in WalkDir::new(root).sort_by_file_name().into_iter().flatten() {
            if file
                .path()
                .extension()
                .is_some_and(|extension| extension == "class")
                && let Some(name) = dotted_name(root, file.path())
                && seen.insert(name.clone())
            {
                let outermost = name.split('$').next().unwrap_or(&name);
                classes
                    .entry(outermost.to_owned())
                    .or_default()
                    .push(file.into_path());
            }
        }
    }
    classes
        .into_iter()
        .filter(|(outermost, _)| seen.contains(outermost))
        .collect()
}

/// The tests and the failures in `OK (8 tests)` or `Tests run: 8,  Failures: 1`.
fn junit_summary(line: &str) -> Option<(usize, usize)> {
    if let Some(passed) = line.strip_prefix("OK (") {
        return Some((passed.split(' ').next()?.parse().ok()?, 0));
    }
    let (tests, failing) = line
        .strip_prefix("Tests run: ")?
        .split_once(",  Failures: ")?;
    Some((tests.parse().ok()?, failing.trim().parse().ok()?))
}
