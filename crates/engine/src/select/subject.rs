//! A spectrum, its initial tests and a way to rank it.

use std::path::{Path, PathBuf};

use testsift_core::{Outcome, Spectrum, TestId, TestName};
use testsift_localize::{Level, Project};
use testsift_project::{SourceTree, WorkFolder};
use testsift_select::{Scoreboard, Session, sift_priors};

use super::error::Error;
use super::options::{Scoring, SubjectOptions};
use crate::generate::suite::{self, Manifest};
use crate::warning::Warning;

pub(super) struct Subject<'a> {
    pub(super) options: &'a SubjectOptions,
    pub(super) spectrum: Spectrum,
    pub(super) name: String,
    pub(super) sources: SourceTree,
    /// The project's folder, as it was given.
    pub(super) root: PathBuf,
    /// The folder and the description of a generated suite.
    pub(super) suite: Option<(PathBuf, Manifest)>,
    pub(super) warnings: Vec<Warning>,
}

impl<'a> Subject<'a> {
    /// Lines get today's numbers if anything is to read their source: `sift`, or the caller.
    pub(super) fn load(options: &'a SubjectOptions, shows_source: bool) -> Result<Self, Error> {
        let mut input = options.input.clone();
        let suite = match suite_folder(options)? {
            Some(folder) => Some((folder.clone(), Manifest::read(&folder)?)),
            None => None,
        };
        if let Some((folder, _)) = &suite {
            input.path = folder.join(suite::SPECTRUM);
        }
        let file = input.path.canonicalize().unwrap_or(input.path.clone());
        let work_folder = file.ancestors().find(|it| it.ends_with(WorkFolder::NAME));
        let project = work_folder.and_then(Path::parent).unwrap_or(".".as_ref());
        let root = input.source_root.get_or_insert(project.to_owned()).clone();

        let mut loaded = match shows_source || matches!(options.scoring, Scoring::Sift) {
            true => input.read_aligned()?,
            false => input.read()?,
        };
        // Here, tests without an outcome are the candidates.
        loaded.warnings.retain(|warning| {
            !matches!(
                warning,
                Warning::Coverage(testsift_coverage::Warning::TestsWithoutOutcome(_))
            )
        });
        Ok(Self {
            options,
            spectrum: loaded.spectrum,
            name: (suite.as_ref()).map_or_else(|| name_of(&file), |(_, it)| it.subject.clone()),
            sources: SourceTree::new(&root),
            root,
            suite,
            warnings: loaded.warnings,
        })
    }

    /// `with_passing` says whether the passing tests are among them, unless the options name them.
    pub(super) fn initial(&self, with_passing: bool) -> Result<Vec<TestId>, Error> {
        let (spectrum, names) = (&self.spectrum, &self.options.initial);
        if !names.is_empty() {
            return names.iter().map(|name| find_test(spectrum, name)).collect();
        }
        let tests = spectrum.tests();
        if !tests.is_empty() && tests.iter().all(|test| test.outcome == Outcome::Unknown) {
            return Err(Error::NoOutcomes);
        }
        let passing = spectrum.passing().filter(|_| with_passing);
        Ok(spectrum.failing().chain(passing).collect())
    }

    pub(super) fn session(&self, initial: &[TestId], level: Level) -> Result<Session<'_>, Error> {
        let priors = self.priors(&self.spectrum, initial, level);
        let mut session = Session::with_priors(&self.spectrum, initial.iter().copied(), &priors)?;
        session.weigh_by(self.options.weight);
        session.doubt(self.options.doubt);
        Ok(session)
    }

    /// Empty unless `sift` scores.
    pub(super) fn priors(&self, spectrum: &Spectrum, known: &[TestId], level: Level) -> Vec<f64> {
        let Scoring::Sift = self.options.scoring else {
            return Vec::new();
        };
        let text_of = |file: &str| self.sources.text(file);
        let project = Project::new(&text_of, testsift_syntax::outline);
        sift_priors(spectrum, known, level, project)
    }

    /// Unless the options name a level, it is the `usual` one if the coverage allows, else lines.
    pub(super) fn scoreboard(&self, usual: Level) -> Result<Scoreboard<'_>, Error> {
        let at = |level| Scoreboard::new(&self.spectrum, level);
        Ok(match self.options.level {
            Some(level) => at(level)?,
            None => at(usual).or_else(|_| at(Level::Line))?,
        })
    }
}

fn suite_folder(options: &SubjectOptions) -> Result<Option<PathBuf>, Error> {
    let path = &options.input.path;
    let around_spectrum = path.parent().filter(|_| path.ends_with(suite::SPECTRUM));
    let places = [
        around_spectrum.unwrap_or(path).to_owned(),
        suite::folder(path, &options.suite),
    ];
    let found = places
        .into_iter()
        .find(|folder| folder.join(suite::MANIFEST).is_file());
    if found.is_none() && !options.input.is_coverage() {
        return Err(Error::NoCoverage {
            path: path.clone(),
            suite: options.suite.clone(),
        });
    }
    Ok(found)
}

/// The name of the file, or of the nearest folder whose name says something: `Lang-1/spectrum.csv`.
fn name_of(file: &Path) -> String {
    const GENERIC: [&str; 6] = [
        "spectrum",
        "coverage",
        "matrix",
        "txt",
        "sfl",
        WorkFolder::NAME,
    ];
    let mut names = file.ancestors().filter_map(|path| match path.is_dir() {
        true => path.file_name(),
        false => path.file_prefix(),
    });
    let name = names.find(|name| !GENERIC.iter().any(|generic| name == generic));
    name.map_or("subject".into(), |name| name.to_string_lossy().into_owned())
}

/// The test of this name, or the only one whose name ends in it, however its parts are joined.
fn find_test(spectrum: &Spectrum, name: &str) -> Result<TestId, Error> {
    if let Some(exact) = spectrum.tests().iter().position(|test| test.name == name) {
        return Ok(TestId::new(exact));
    }
    let (wanted, dotted) = (name.trim(), TestName::parse(name.trim()).dotted());
    let ends_in = |full: &str, end: &str| {
        let head = full.strip_suffix(end);
        head.is_some_and(|head| head.is_empty() || head.ends_with([':', '#', '.', '/', ' ']))
    };
    let fits = |id: &TestId| {
        let full = &spectrum.test(*id).name;
        ends_in(full, wanted) || ends_in(&TestName::parse(full).dotted(), &dotted)
    };
    let name = name.to_owned();
    match Vec::from_iter(spectrum.test_ids().filter(fits))[..] {
        [only] => Ok(only),
        [] => Err(Error::UnknownTest { name }),
        [first, ..] => Err(Error::AmbiguousTest {
            name,
            example: spectrum.test(first).name.clone(),
        }),
    }
}
