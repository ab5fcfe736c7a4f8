//! Which files belong to a project's tests.

use rustc_hash::FxHashSet;
use testsift_core::Spectrum;

use crate::choice;
use crate::framework::Framework;
use crate::{Error, Options};

/// The files of a project's tests, by its framework's rules and by where the tests were found.
pub struct TestCode {
    framework: &'static dyn Framework,
    files: FxHashSet<String>,
}

impl TestCode {
    /// `spectrum` is that of a run with these options.
    pub fn of(options: &Options, spectrum: &Spectrum) -> Result<Self, Error> {
        let tests = spectrum.tests().iter();
        let mut files = FxHashSet::from_iter(tests.filter_map(|test| test.file.clone()));
        // A source file with tests inside it is still source.
        for file in spectrum.files() {
            files.remove(file);
        }
        Ok(Self {
            framework: choice::choose(options, &mut Vec::new())?,
            files,
        })
    }

    /// Whether the whole file at this path from the project's folder belongs to the tests.
    pub fn contains(&self, path: &str) -> bool {
        self.files.contains(path) || self.framework.is_test_code(path)
    }
}
