//! Runs Jumble, a class at a time.

use std::fs;
use std::path::PathBuf;

use testsift_project::java::join_classpath;

use super::error::RunError;
use super::job::{Job, existing};
use super::options::Options;
use crate::tool::Tool;

const EVERY_MUTATION: [&str; 7] = ["-w", "-i", "-k", "-r", "-X", "-j", "-S"];
/// The cache lives in the home folder, and makes one run depend on those before it.
const NO_CACHE: [&str; 3] = ["--no-load-cache", "--no-save-cache", "--no-use-cache"];

pub(super) fn jar(options: &Options) -> Result<PathBuf, RunError> {
    let jar = options
        .jumble
        .clone()
        .or_else(|| options.defects4j.as_ref()?.tool("jumble", "jumble"));
    existing(Tool::Jumble, jar)
}

pub(super) fn run(job: &Job<'_>) -> Result<(), RunError> {
    let tests = job.test_classes();
    if tests.is_empty() {
        return Err(RunError::Unsupported(
            "jumble needs at least one test class".to_owned(),
        ));
    }
    let command = job
        .jdk
        .command("java")
        .args(["-Dfile.encoding=UTF-8", "-jar"])
        .arg(jar(job.options)?)
        .args(EVERY_MUTATION)
        .args(NO_CACHE)
        .arg("-c")
        .arg(join_classpath(&job.classpath()));
    let mut output = Vec::new();
    for class in job.classes()? {
        let printed = job.execute(command.clone().arg(class).args(&tests))?.stdout;
        // What the tests print comes first, and need not end its line.
        let start = memchr::memmem::find(&printed, b"Mutating ").unwrap_or(0);
        output.extend(&printed[start..]);
    }
    let file = job.output.join("jumble_output.txt");
    fs::write(&file, output).map_err(RunError::io(&file))
}
