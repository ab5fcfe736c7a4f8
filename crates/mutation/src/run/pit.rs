//! Runs PIT from its command line, so that the project's build files stay as they are.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use testsift_project::java::{Jdk, Maven, join_classpath};

use super::error::RunError;
use super::installation::jars_in;
use super::java_source::JavaSource;
use super::job::Job;
use crate::report::MUTATORS_FILE;

/// The version of published Defects4J studies. It also runs on Java 8.
const CLASSIC_VERSION: &str = "1.6.7";
const CURRENT_VERSION: &str = "1.22.1";

pub(super) fn run(job: &Job<'_>) -> Result<(), RunError> {
    // PIT would add these to ours, and the note beside the report would be wrong.
    if (job.options.pit_arguments.iter()).any(|argument| argument.starts_with("--mutators")) {
        let problem = "PIT's mutators have a setting of their own, and are no argument to pass on";
        return Err(RunError::Unsupported(problem.to_owned()));
    }
    let mut classpath = job.classpath();
    let jars = jars(job, &classpath)?;
    // PIT's libraries come last, so that the tests see the project's versions of them.
    classpath.extend(jars.iter().cloned());
    let classpath_file = job.work.join("classpath.txt");
    fs::write(&classpath_file, joined(&classpath, "\n")).map_err(RunError::io(&classpath_file))?;

    let classes = match job.project.classes(job.options) {
        all if all.is_empty() => package_globs(job.classes()?),
        classes => {
            Vec::from_iter(classes.iter().map(|class| format!("{class},{class}$*"))).join(",")
        }
    };
    let tests = package_globs(job.suite.iter().map(JavaSource::class));
    // PIT splits these lists at commas, which are less likely in a relative path.
    let relative = |folders: Vec<PathBuf>| {
        let inside = folders
            .iter()
            .map(|folder| folder.strip_prefix(&job.built.root).unwrap_or(folder));
        joined(&inside.collect::<Vec<_>>(), ",")
    };
    let mutators = job.options.mutators.join(",").to_uppercase();
    let command = job
        .jdk
        .command("java")
        .arg("-cp")
        .arg(join_classpath(&jars))
        .arg("org.pitest.mutationtest.commandline.MutationCoverageReport")
        .arg("--includeLaunchClasspath=false")
        .arg("--classPathFile")
        .arg(&classpath_file)
        .arg("--reportDir")
        .arg(&job.output)
        .args(["--sourceDirs", &relative(job.built.sources())])
        .args(["--mutableCodePaths", &joined(&job.built.classes(), ",")])
        .args(["--targetClasses", &classes])
        .args([
            "--targetTests",
            if tests.is_empty() { "none" } else { &tests },
        ])
        .args(["--mutators", &mutators, "--timestampedReports=false"])
        .args([
            "--outputFormats",
            if job.options.full_matrix {
                "XML"
            } else {
                "XML,HTML,CSV"
            },
        ])
        .arg(format!("--fullMutationMatrix={}", job.options.full_matrix))
        .arg(format!(
            "--threads={}",
            job.options.jobs.map_or(1, usize::from)
        ))
        .args(&job.options.pit_arguments);
    job.execute(command)?;
    let note = job.output.join(MUTATORS_FILE);
    fs::write(&note, mutators + "\n").map_err(RunError::io(&note))
}

/// PIT as Defects4J installed it, or else from Maven, with the plugin that JUnit 5 needs.
fn jars(job: &Job<'_>, classpath: &[PathBuf]) -> Result<Vec<PathBuf>, RunError> {
    let is_checkout = job.project.checkout.is_some();
    let installed = job
        .options
        .defects4j
        .as_ref()
        .and_then(|defects4j| defects4j.tool("", "pitest"));
    let version = match (&job.options.pit_version, installed) {
        (Some(version), _) => version,
        (None, Some(folder)) if is_checkout => return Ok(jars_in(&folder)),
        _ if is_checkout || job.jdk.version() < 11 => CLASSIC_VERSION,
        _ => CURRENT_VERSION,
    };
    // The old JDK that a project needs may not trust today's certificates, and any can fetch.
    let maven = Maven::new(&job.built.root).with_jdk(Jdk::find(None).as_ref().unwrap_or(job.jdk));
    let mut jars =
        maven.fetch_with_dependencies(&[&format!("org.pitest:pitest-command-line:{version}")])?;
    if let Some(platform) = classpath
        .iter()
        .find_map(|jar| version_of(jar, "junit-platform-engine"))
    {
        let plugin = format!("org.pitest:pitest-junit5-plugin:{}", junit5_plugin(version));
        let launcher = format!("org.junit.platform:junit-platform-launcher:{platform}");
        jars.extend(maven.fetch(&[&plugin])?);
        jars.extend(maven.fetch_with_dependencies(&[&launcher])?);
    }
    Ok(jars)
}

fn version_of<'a>(jar: &'a Path, artifact: &str) -> Option<&'a str> {
    jar.file_name()?
        .to_str()?
        .strip_prefix(artifact)?
        .strip_prefix('-')?
        .strip_suffix(".jar")
}

/// Each release of the plugin needs PIT from some version on.
fn junit5_plugin(pit: &str) -> &'static str {
    let pit: Vec<u32> = pit
        .split('.')
        .filter_map(|number| number.parse().ok())
        .collect();
    let releases = [
        ([1, 19, 4], "1.2.3"),
        ([1, 15, 2], "1.2.1"),
        ([1, 9, 0], "1.1.2"),
    ];
    releases
        .iter()
        .find(|(oldest, _)| pit[..] >= oldest[..])
        .map_or("0.14", |(_, plugin)| plugin)
}

/// Globs for the classes' packages: a list of every class could outgrow the command line.
fn package_globs(classes: impl IntoIterator<Item = String>) -> String {
    let glob = |class: String| match class.rsplit_once('.') {
        Some((package, _)) => format!("{package}.*"),
        None => format!("{class},{class}$*"),
    };
    Vec::from_iter(classes.into_iter().map(glob).collect::<BTreeSet<_>>()).join(",")
}

fn joined(paths: &[impl AsRef<Path>], separator: &str) -> String {
    Vec::from_iter(paths.iter().map(|path| path.as_ref().to_string_lossy())).join(separator)
}
