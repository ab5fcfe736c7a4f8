//! What `ask` and `simulate` start from: a spectrum, its initial tests and a way to rank.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use testsift_core::{Outcome, Spectrum, TestId};
use testsift_coverage::Warning;
use testsift_localize::{Formula, Level, Project};
use testsift_project::{SourceTree, WorkFolder};
use testsift_select::{Scoreboard, Session, sift_priors};

use crate::console::Console;
use crate::exit::{Exit, Failure};
use crate::input::{InputArgs, warn};
use crate::localize::LevelArg;
use crate::output::limit_threads;
use testsift_engine::generate::suite::{self, Manifest};

const SIFT: &str = "sift";

#[derive(Debug, clap::Args)]
pub(super) struct SubjectArgs {
    /// Coverage of any format, a generated suite's folder, or the project that it was generated for
    #[arg(default_value = ".")]
    pub(super) path: PathBuf,

    /// Which of a project's generated suites
    #[arg(short, long, default_value = "1", value_parser = suite::parse_id)]
    pub(super) id: String,

    /// Start from this test; repeat for more [default: every failing test, and beside generated tests the passing ones too]
    #[arg(long, value_name = "TEST")]
    initial: Vec<String>,

    /// What ranks: a formula such as ochiai, tarantula, dstar, op2 or wong2, or sift, which also weighs
    #[arg(short, long, value_name = "NAME", default_value = "ochiai", value_parser = parse_scoring)]
    formula: Scoring,

    /// The chance that a test judged as wrong was misjudged; that share of it counts as passing
    #[arg(long, value_name = "P", default_value = "0", value_parser = parse_chance)]
    doubt: f64,

    /// The formula by which FDG, Split and Cover weigh lines
    #[arg(short, long, value_name = "NAME", default_value = "ochiai", value_parser = parse_formula)]
    weight: Formula,

    /// What to rank [default: line for ask; function for simulate, if the coverage names any]
    #[arg(short, long, value_enum, ignore_case = true)]
    level: Option<LevelArg>,

    /// How many threads to use
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,

    #[command(flatten)]
    input: InputArgs,
}

#[derive(Clone, Copy, Debug)]
enum Scoring {
    Sift,
    Formula(Formula),
}

pub(super) struct Subject {
    pub(super) spectrum: Spectrum,
    pub(super) name: String,
    /// Where its sources are.
    pub(super) root: PathBuf,
    /// The folder and the description of a generated suite.
    pub(super) suite: Option<(PathBuf, Manifest)>,
}

impl SubjectArgs {
    pub(super) fn load(&self, console: &Console) -> Result<Subject, Failure> {
        limit_threads(self.jobs);
        let suite = match self.suite_folder()? {
            Some(folder) => Some((folder.clone(), Manifest::read(&folder)?)),
            None => None,
        };
        let file = suite.as_ref().map_or(self.path.clone(), |(folder, _)| {
            folder.join(suite::SPECTRUM)
        });
        let mut reading = testsift_coverage::read_spectrum(&file, &self.input.options())?;
        // Here, tests without an outcome are the candidates.
        reading
            .warnings
            .retain(|warning| !matches!(warning, Warning::TestsWithoutOutcome(_)));
        warn(&reading.warnings, console);

        let file = file.canonicalize().unwrap_or(file);
        let work_folder = file
            .ancestors()
            .find(|folder| folder.ends_with(WorkFolder::NAME));
        let root = self
            .input
            .source_root
            .as_deref()
            .or(work_folder.and_then(Path::parent));
        Ok(Subject {
            spectrum: reading.spectrum,
            name: suite
                .as_ref()
                .map_or_else(|| name_of(&file), |(_, manifest)| manifest.subject.clone()),
            root: root.unwrap_or(Path::new(".")).to_owned(),
            suite,
        })
    }

    fn suite_folder(&self) -> Result<Option<PathBuf>, Failure> {
        let around_spectrum = self
            .path
            .parent()
            .filter(|_| self.path.ends_with(suite::SPECTRUM));
        let places = [
            around_spectrum.unwrap_or(&self.path).to_owned(),
            suite::folder(&self.path, &self.id),
        ];
        let found = places
            .into_iter()
            .find(|folder| folder.join(suite::MANIFEST).is_file());
        if found.is_none() && !self.input.is_coverage(&self.path) {
            let (path, id) = (self.path.display(), &self.id);
            let problem = format!(
                "{path} holds no coverage and no generated suite {id}; run `testsift generate tests` first"
            );
            return Err(Failure::new(Exit::NoTests, problem));
        }
        Ok(found)
    }

    /// `with_passing` says whether the passing tests are known from the start, short of `--initial`.
    pub(super) fn initial(
        &self,
        spectrum: &Spectrum,
        with_passing: bool,
    ) -> Result<Vec<TestId>, Failure> {
        if !self.initial.is_empty() {
            return self
                .initial
                .iter()
                .map(|name| find_test(spectrum, name))
                .collect();
        }
        if spectrum.test_count() > 0
            && spectrum
                .tests()
                .iter()
                .all(|test| test.outcome == Outcome::Unknown)
        {
            return Err(Failure::new(
                Exit::BadInput,
                "the coverage does not say which tests failed; add --outcomes",
            ));
        }
        Ok(spectrum
            .failing()
            .chain(spectrum.passing().filter(|_| with_passing))
            .collect())
    }

    pub(super) fn session<'a>(
        &self,
        subject: &'a Subject,
        initial: &[TestId],
        level: Level,
    ) -> Result<Session<'a>, Failure> {
        let priors = self.priors(subject, &subject.spectrum, initial, level);
        let mut session =
            Session::with_priors(&subject.spectrum, initial.iter().copied(), &priors)?;
        session.weigh_by(self.weight);
        session.doubt(self.doubt);
        Ok(session)
    }

    /// Empty unless the formula is sift.
    pub(super) fn priors(
        &self,
        subject: &Subject,
        spectrum: &Spectrum,
        known: &[TestId],
        level: Level,
    ) -> Vec<f64> {
        let Scoring::Sift = self.formula else {
            return Vec::new();
        };
        let sources = SourceTree::new(&subject.root);
        let text = |file: &str| sources.text(file);
        let mut project = Project::default();
        project.sources = Some(&text);
        sift_priors(spectrum, known, level, project)
    }

    /// What the priors multiply.
    pub(super) fn formula(&self) -> Formula {
        match self.formula {
            Scoring::Sift => Formula::OCHIAI,
            Scoring::Formula(formula) => formula,
        }
    }

    /// How the way of ranking differs from the usual one: empty for plain Ochiai.
    pub(super) fn label(&self) -> String {
        let is_usual = |name: &str| name == Formula::OCHIAI.name();
        let name = if let Scoring::Sift = self.formula {
            SIFT
        } else {
            self.formula().name()
        };
        let mut label = name.to_owned();
        if !is_usual(self.weight.name()) {
            label += &format!(" weight {}", self.weight.name());
        }
        if self.doubt > 0.0 {
            label += &format!(" doubt {}", self.doubt);
        }
        if is_usual(&label) {
            String::new()
        } else {
            label
        }
    }

    /// Without `--level`, it ranks at the `usual` level if the coverage allows, and else by line.
    pub(super) fn scoreboard<'a>(
        &self,
        spectrum: &'a Spectrum,
        usual: Level,
    ) -> Result<Scoreboard<'a>, Failure> {
        let scoreboard = match self.level {
            Some(level) => Scoreboard::new(spectrum, level.into()),
            None => {
                Scoreboard::new(spectrum, usual).or_else(|_| Scoreboard::new(spectrum, Level::Line))
            }
        };
        scoreboard.map_err(|error| Failure::new(Exit::BadInput, error))
    }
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
    let mut names = file.ancestors().filter_map(|path| {
        if path.is_dir() {
            path.file_name()
        } else {
            path.file_prefix()
        }
    });
    let name = names.find(|name| !GENERIC.iter().any(|generic| name == generic));
    name.map_or("subject".into(), |name| name.to_string_lossy().into_owned())
}

/// The test of this name, or the only one whose name ends in it. `#` and `::` are alike.
fn find_test(spectrum: &Spectrum, name: &str) -> Result<TestId, Failure> {
    if let Some(exact) = spectrum.tests().iter().position(|test| test.name == name) {
        return Ok(TestId::new(exact));
    }
    let wanted = name.trim().replace('#', "::");
    let fits = |id: &TestId| {
        let full = spectrum.test(*id).name.replace('#', "::");
        full.strip_suffix(&wanted)
            .is_some_and(|head| head.is_empty() || head.ends_with([':', '.', '/']))
    };
    let problem = match spectrum.test_ids().filter(fits).collect::<Vec<_>>()[..] {
        [only] => return Ok(only),
        [] => format!("no test is named `{name}`"),
        [first, ..] => format!(
            "`{name}` fits several tests; give a full name, such as {}",
            spectrum.test(first).name
        ),
    };
    Err(Failure::new(Exit::Usage, problem))
}

fn parse_formula(name: &str) -> Result<Formula, String> {
    Formula::named(name).ok_or_else(|| {
        let names: Vec<&str> = Formula::all()
            .iter()
            .map(|formula| formula.name())
            .collect();
        format!("choose from {}", names.join(", "))
    })
}

fn parse_scoring(name: &str) -> Result<Scoring, String> {
    if name.eq_ignore_ascii_case(SIFT) {
        return Ok(Scoring::Sift);
    }
    parse_formula(name)
        .map(Scoring::Formula)
        .map_err(|choices| format!("{choices}, {SIFT}"))
}

pub(super) fn parse_chance(text: &str) -> Result<f64, &'static str> {
    let chance = text
        .trim()
        .parse()
        .ok()
        .filter(|chance| (0.0..=1.0).contains(chance));
    chance.ok_or("give a probability from 0 to 1, such as 0.3")
}
