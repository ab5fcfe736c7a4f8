//! Runs Major: through Defects4J on a checkout, or else with its own compiler and Ant.

use std::fs;
use std::path::{Path, PathBuf};

use quick_xml::escape::escape;
use testsift_files::write_if_changed;
use testsift_process::Command;
use testsift_project::WorkFolder;
use testsift_project::java::{Defects4j, join_classpath};

use super::backup::remove_folder;
use super::error::RunError;
use super::job::{Job, existing};
use super::options::Options;
use super::project::Project;
use crate::mutant::java_file;
use crate::tool::Tool;

const OUTPUTS: [&str; 4] = ["mutants.log", "kill.csv", "summary.csv", "testMap.csv"];

pub(super) fn locate(project: &Project, options: &Options) -> Result<(), RunError> {
    if project.checkout.is_some() && options.major.is_none() {
        return Ok(());
    }
    program(options, "javac")
        .and(program(options, "ant"))
        .map(drop)
}

fn program(options: &Options, name: &str) -> Result<PathBuf, RunError> {
    let home = options
        .major
        .clone()
        .or_else(|| Some(options.defects4j.as_ref()?.major()).filter(|home| home.is_dir()));
    existing(Tool::Major, home.map(|home| home.join("bin").join(name)))
}

pub(super) fn run(job: &Job<'_>) -> Result<(), RunError> {
    match Defects4j::read(&job.built.root)? {
        Some(checkout) if job.options.major.is_none() => run_defects4j(job, &checkout),
        _ => mutate(job).and_then(|mutated| analyse(job, mutated)),
    }
}

fn run_defects4j(job: &Job<'_>, checkout: &Defects4j) -> Result<(), RunError> {
    let root = &job.built.root;
    let mutated = root.join(".classes_mutated");
    remove_folder(&mutated).map_err(RunError::io(&mutated))?;
    // An earlier run's files must not pass for this one's.
    move_outputs(root, &job.work)?;
    // Some forks default to the bug's relevant tests, which would leave added tests out unnoticed.
    let mut java_options = std::env::var_os("JAVA_TOOL_OPTIONS").unwrap_or_default();
    java_options.push(" -Dd4j.relevant.tests.only=false");
    let mut command = checkout
        .command(job.jdk)
        .env("JAVA_TOOL_OPTIONS", java_options)
        .arg("mutation");
    if !job.options.classes.is_empty() {
        let list = job.work.join("classes.txt");
        fs::write(&list, job.options.classes.join("\n") + "\n").map_err(RunError::io(&list))?;
        command = command.arg("-i").arg(list);
    }
    job.execute(command)?;
    // With these left behind, Defects4J would later look for the log that we take.
    remove_folder(&mutated).map_err(RunError::io(&mutated))?;
    move_outputs(root, &job.output)
}

fn move_outputs(from: &Path, to: &Path) -> Result<(), RunError> {
    for name in OUTPUTS {
        let file = from.join(name);
        if file.exists() {
            fs::rename(&file, to.join(name)).map_err(RunError::io(&file))?;
        }
    }
    Ok(())
}

/// Compiles the classes with their mutants, and returns the folder that they are in.
fn mutate(job: &Job<'_>) -> Result<PathBuf, RunError> {
    let mutated = job.work.join("classes");
    fs::create_dir(&mutated).map_err(RunError::io(&mutated))?;
    let roots = job.built.sources();
    let source = |class: &String| {
        roots
            .iter()
            .map(|root| root.join(java_file(class)))
            .find(|file| file.is_file())
    };
    let mut sources: Vec<PathBuf> = job.classes()?.iter().filter_map(source).collect();
    sources.dedup();
    let command = Command::new(program(job.options, "javac")?)
        .args([
            "-XMutator:ALL",
            "-g",
            "-nowarn",
            "-implicit:none",
            "-encoding",
            "UTF-8",
            "-cp",
        ])
        .arg(join_classpath(&job.classpath()))
        .arg("-d")
        .arg(&mutated)
        .args(sources);
    // The compiler writes `mutants.log` where it runs.
    job.execute_in(&job.output, command)?;
    Ok(mutated)
}

fn analyse(job: &Job<'_>, mutated: PathBuf) -> Result<(), RunError> {
    // Ant would expand `${...}` in a path or in a name.
    let text = |text: &str| escape(text.replace('$', "$$")).into_owned();
    let path = |path: &Path| text(&path.to_string_lossy());
    let file = |name: &str| path(&job.output.join(name));
    let classpath = std::iter::once(mutated).chain(job.classpath());
    let classpath: String = classpath
        .map(|entry| format!("<pathelement location='{}'/>\n", path(&entry)))
        .collect();
    let tests: String = job
        .test_classes()
        .iter()
        .map(|test| format!("<test name='{}'/>\n", text(test)))
        .collect();
    let (matrix, sort) = if job.options.full_matrix {
        (true, "sort_methods")
    } else {
        (false, "sort_classes")
    };
    let script = format!(
        "<project default='analyse'><target name='analyse'>\n\
         <junit mutationAnalysis='true' haltonfailure='true' timeoutFactor='16' sort='{sort}'\n\
         exportKillMap='{matrix}' mutantsLogFile='{}' killDetailsFile='{}' summaryFile='{}'\n\
         testMapFile='{}' killMapFile='{}' resultFile='{}'>\n\
         <classpath>\n{classpath}</classpath>\n{tests}</junit></target></project>\n",
        file("mutants.log"),
        file("kill.csv"),
        file("summary.csv"),
        file("testMap.csv"),
        file("killMap.csv"),
        path(&job.work.join("results.csv")),
    );
    // Major's launcher splits its arguments at spaces, which a relative path need not have.
    let build = Path::new(WorkFolder::NAME).join("major.xml");
    let file = job.built.root.join(&build);
    write_if_changed(&file, script.as_bytes()).map_err(RunError::io(&file))?;
    job.execute(
        Command::new(program(job.options, "ant")?)
            .arg("-f")
            .arg(build),
    )
    .map(drop)
}
