//! Runs Judy 3.

use std::fs;
use std::path::PathBuf;

use testsift_process::Command;

use super::error::RunError;
use super::job::{Job, existing};
use super::options::Options;
use crate::tool::Tool;

pub(super) fn program(options: &Options) -> Result<PathBuf, RunError> {
    let home = options
        .judy
        .clone()
        .or_else(|| options.defects4j.as_ref()?.tool("", "judy"));
    let script = if cfg!(windows) {
        "bin/judy.bat"
    } else {
        "bin/judy"
    };
    existing(
        Tool::Judy,
        home.map(|home| {
            if home.is_file() {
                home
            } else {
                home.join(script)
            }
        }),
    )
}

pub(super) fn run(job: &Job<'_>) -> Result<(), RunError> {
    let folders = job.built.classes();
    // Judy takes one class file or a whole folder.
    let target = match job.classes()?.as_slice() {
        [class] => folders
            .iter()
            .map(|folder| folder.join(class.replace('.', "/") + ".class"))
            .find(|file| file.is_file()),
        _ => None,
    };
    let tests = job
        .built
        .modules
        .iter()
        .flat_map(|module| &module.test_classes)
        .take(1);
    let command = Command::new(program(job.options)?)
        .arg("-p")
        .args(target.as_ref().or(folders.first()))
        .arg("-t")
        .args(tests)
        .arg("--result-path")
        .arg(job.output.join("result.json"));
    job.execute(command)?;
    fs::copy(job.log(), job.output.join("judy.log")).map_err(RunError::io(&job.log()))?;
    Ok(())
}
