//! `testsift campaign`.

mod conformance;
#[cfg(unix)]
mod fixture;
mod generators;
mod grid;
mod results;
#[cfg(target_os = "linux")]
mod slurm;
#[cfg(unix)]
mod trials;

use std::path::{Path, PathBuf};

use assert_cmd::assert::Assert;
use tempfile::TempDir;

use crate::program::testsift;

/// Runs `testsift campaign` in a folder, with arguments that hold no spaces.
fn campaign(folder: &impl AsRef<Path>, arguments: &str) -> Assert {
    let mut command = testsift();
    command.current_dir(folder).arg("campaign");
    command.args(arguments.split(' ')).assert()
}

fn scratch() -> TempDir {
    TempDir::with_prefix("campagne d'été ").unwrap()
}

fn read(folder: impl AsRef<Path>, file: &str) -> String {
    let path = folder.as_ref().join(file);
    std::fs::read_to_string(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}

fn tool(variable: &str) -> PathBuf {
    let path = std::env::var_os(variable);
    path.unwrap_or_else(|| panic!("{variable} is not set: source .ci/env"))
        .into()
}
