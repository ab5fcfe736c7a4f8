//! What generating tests needs of a language.

use std::cell::RefCell;
use std::path::Path;

use testsift_collect::{Collection, Options as CollectOptions};
use testsift_core::{Element, Progress, Spectrum};
use testsift_generate::{Request, Suite};

use super::draft::Draft;
use super::options::Options;
use crate::generate::error::Error;
use crate::generate::warning::Warning;

/// A generator, and the way to run tests in its language.
pub(super) trait Toolchain {
    /// Runs the project's own tests, with coverage.
    fn run_own_tests(&self, options: CollectOptions) -> Result<Spectrum, Error>;

    /// Gives the names of the classes or modules that it aimed at, and their tests.
    fn generate(
        &mut self,
        targets: &[Target<'_>],
        request: &Request,
    ) -> Result<(Vec<String>, Suite), Error>;

    /// Makes the tests ready to run on one version of the project, with working files in `folder`.
    fn prepare(&self, suite: &Suite, root: &Path, folder: &Path) -> Result<Prepared<'_>, Error>;
}

pub(super) struct Prepared<'a> {
    pub(super) not_compiling: Vec<String>,
    pub(super) run: Box<Runner<'a>>,
}

/// Runs generated tests. Their files are given from the folder of tests.
type Runner<'a> = dyn Fn(CollectOptions) -> Result<Spectrum, Error> + 'a;

/// A source file, and the lines of it that the failing tests run.
pub(super) struct Target<'a> {
    pub(super) file: &'a str,
    pub(super) lines: Vec<Element<'a>>,
}

/// What the steps of one run share.
pub(super) struct Job<'a> {
    pub(super) options: &'a Options,
    pub(super) progress: &'a dyn Progress,
    pub(super) draft: &'a Draft,
    pub(super) warnings: RefCell<Vec<Warning>>,
}

impl Job<'_> {
    pub(super) fn root(&self) -> &Path {
        &self.options.collect.root
    }

    /// The same tests run several times, and would repeat their warnings.
    pub(super) fn warn(&self, warning: Warning) {
        let mut warnings = self.warnings.borrow_mut();
        if !warnings.contains(&warning) {
            warnings.push(warning);
        }
    }

    /// A part of a run is of no use: the tests that it lacks would pass for flaky or broken.
    pub(super) fn whole(&self, collection: Collection) -> Result<Spectrum, Error> {
        if collection.is_partial {
            return Err(Error::INTERRUPTED);
        }
        for warning in collection.warnings {
            self.warn(warning.into());
        }
        Ok(collection.spectrum)
    }

    pub(super) fn collect(&self, options: &CollectOptions) -> Result<Spectrum, Error> {
        self.whole(testsift_collect::collect(options, self.progress)?)
    }
}
