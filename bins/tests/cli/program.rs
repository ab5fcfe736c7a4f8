//! The program under test, and the files to try it on.

use std::fs;
use std::path::{Path, PathBuf};

use assert_cmd::Command;
use assert_cmd::assert::Assert;
use tempfile::TempDir;

pub(crate) fn testsift() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_testsift"));
    command.env("NO_COLOR", "1");
    command
}

/// A path in this repository.
pub(crate) fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .parent()
        .unwrap()
        .join(path)
}

/// A path in the conformance data.
pub(crate) fn data(path: &str) -> PathBuf {
    Path::new(&std::env::var_os("TESTSIFT_DATA").expect("TESTSIFT_DATA is not set")).join(path)
}

/// A scratch copy of a folder of this repository, without what earlier runs left in it.
pub(crate) fn copy_of(folder: &str) -> TempDir {
    let (original, copy) = (repository(folder), TempDir::new().unwrap());
    let is_source = |entry: &walkdir::DirEntry| {
        !matches!(
            entry.file_name().to_str(),
            Some(".testsift" | "target" | "node_modules" | "__pycache__")
        )
    };
    for entry in walkdir::WalkDir::new(&original)
        .into_iter()
        .filter_entry(is_source)
    {
        let entry = entry.unwrap();
        let destination = copy
            .path()
            .join(entry.path().strip_prefix(&original).unwrap());
        if entry.file_type().is_dir() {
            fs::create_dir_all(destination).unwrap();
        } else {
            fs::copy(entry.path(), destination).unwrap();
        }
    }
    copy
}

pub(crate) trait Printed {
    fn out(&self) -> String;
    fn err(&self) -> String;
    fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.out()).expect("standard output is JSON")
    }
}

impl Printed for Assert {
    fn out(&self) -> String {
        String::from_utf8_lossy(&self.get_output().stdout).into_owned()
    }

    fn err(&self) -> String {
        String::from_utf8_lossy(&self.get_output().stderr).into_owned()
    }
}
