//! `testsift select`.

mod ask;
mod conformance;
mod simulate;
mod summarize;

use assert_cmd::Command;
use tempfile::TempDir;

use crate::program::{copy_of, testsift};

/// A copy of `testdata/select`.
struct Subject(TempDir);

impl Subject {
    fn new() -> Self {
        Self(copy_of("testdata/select"))
    }

    /// `testsift select` in the copy, with arguments that have spaces between them.
    fn select(&self, arguments: &str) -> Command {
        let mut command = testsift();
        command
            .current_dir(&self.0)
            .arg("select")
            .args(arguments.split(' '));
        command
    }

    fn read(&self, file: &str) -> String {
        std::fs::read_to_string(self.0.path().join(file)).unwrap()
    }

    fn write(&self, file: &str, text: &str) {
        std::fs::write(self.0.path().join(file), text).unwrap();
    }
}
