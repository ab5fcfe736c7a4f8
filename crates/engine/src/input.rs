//! Coverage as the input of a task.

use std::path::{Path, PathBuf};

use testsift_core::Spectrum;
use testsift_coverage::{Error, Format, ReadOptions, Reading};
use testsift_project::{Secrets, SourceTree, WorkFolder, align_with_sources};

use crate::warning::Warning;

/// Coverage to read or, for the tasks that can run tests, a project.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Input {
    /// A file or a folder.
    pub path: PathBuf,
    /// The coverage's format, if it is not to be recognised from the content.
    pub format: Option<Format>,
    /// Test reports, or folders of them, that say which tests failed.
    pub outcomes: Vec<PathBuf>,
    /// The project that the coverage is of.
    pub source_root: Option<PathBuf>,
}

/// Coverage that has been read.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Loaded {
    /// What each test covered.
    pub spectrum: Spectrum,
    /// The format that it had.
    pub format: Format,
    /// Those of reading it, and of the run that made it.
    pub warnings: Vec<Warning>,
}

impl Input {
    /// Whatever is at `path`.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self {
            path: path.into(),
            format: None,
            outcomes: Vec::new(),
            source_root: None,
        }
    }

    /// Whether it is coverage, and not a project whose tests are yet to be run.
    pub fn is_coverage(&self) -> bool {
        self.format.is_some()
            || !self.outcomes.is_empty()
            || !self.path.is_dir()
            || testsift_coverage::holds_coverage(&self.path)
    }

    /// The project, if it is known: the path itself, the source root, or the folder in whose
    /// `.testsift/` the coverage lies.
    pub fn project(&self) -> Option<PathBuf> {
        match self.is_coverage() {
            true => self.project_of_coverage(),
            false => Some(self.path.clone()),
        }
    }

    /// The folder that the spectrum's paths start from: the project, or else the current folder.
    pub fn root(&self) -> PathBuf {
        self.project().unwrap_or_else(|| ".".into())
    }

    /// The same settings, for the readers of `testsift-coverage`.
    pub fn read_options(&self) -> ReadOptions {
        let mut options = ReadOptions::in_project(self.root_of_coverage());
        options.format = self.format;
        options.outcomes.clone_from(&self.outcomes);
        options
    }

    /// Reads per-test coverage in any format, with its secrets masked.
    pub fn read(&self) -> Result<Loaded, Error> {
        let reading = testsift_coverage::read_spectrum(&self.path, &self.read_options())?;
        Ok(self.load(reading))
    }

    pub(crate) fn load(&self, reading: Reading) -> Loaded {
        let mut spectrum = reading.spectrum;
        Secrets::of_project(&self.root_of_coverage()).conceal(&mut spectrum);
        let recorded = spectrum.provenance().caveats.iter().cloned();
        let of_reading = reading.warnings.into_iter().map(Warning::Coverage);
        Loaded {
            warnings: recorded.map(Warning::Recorded).chain(of_reading).collect(),
            format: reading.format,
            spectrum,
        }
    }

    /// Like [`read`](Self::read), with each line numbered as in today's sources. One that has
    /// changed since it was measured has no number.
    pub fn read_aligned(&self) -> Result<Loaded, Error> {
        let mut loaded = self.read()?;
        let sources = SourceTree::new(&self.root_of_coverage());
        loaded
            .warnings
            .extend(align(&mut loaded.spectrum, &sources));
        Ok(loaded)
    }

    fn project_of_coverage(&self) -> Option<PathBuf> {
        let beside_work_folder = || {
            let path = self.path.canonicalize().ok()?;
            let folder = path.parent().filter(|it| it.ends_with(WorkFolder::NAME))?;
            folder.parent().map(Path::to_owned)
        };
        self.source_root.clone().or_else(beside_work_folder)
    }

    fn root_of_coverage(&self) -> PathBuf {
        self.project_of_coverage().unwrap_or_else(|| ".".into())
    }
}

/// Numbers the lines of `spectrum` as in today's sources, and warns if those have changed.
pub(crate) fn align(spectrum: &mut Spectrum, sources: &SourceTree) -> Option<Warning> {
    let files = align_with_sources(spectrum, sources);
    (!files.is_empty()).then_some(Warning::StaleSources { files })
}
