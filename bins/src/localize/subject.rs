//! What is to be ranked: a project whose tests are run, or coverage that is read.

use std::path::{Path, PathBuf};

use testsift_collect::narrow;
use testsift_core::{Change, Outcome, Spectrum};
use testsift_coverage::{Format, Warning};
use testsift_project::{SourceTree, WorkFolder, changed_lines};

use crate::collect::{CollectArgs, collect};
use crate::console::Console;
use crate::exit::{Exit, Failure};
use crate::input::{InputArgs, warn};
use crate::output::limit_threads;

#[derive(Debug, clap::Args)]
pub(super) struct SubjectArgs {
    /// A project, whose tests are run, or coverage that is already collected
    #[arg(default_value = ".")]
    pub(super) path: PathBuf,

    /// Suspect more the lines changed since this git revision [default: uncommitted changes]
    #[arg(long, value_name = "REV")]
    since: Option<String>,

    /// Do not look at what has changed
    #[arg(long, conflicts_with = "since")]
    no_changes: bool,

    #[command(flatten)]
    collect: CollectArgs,

    #[command(flatten)]
    input: InputArgs,
}

pub(super) struct Subject {
    pub(super) spectrum: Spectrum,
    pub(super) sources: SourceTree,
    pub(super) root_prefix: String,
    pub(super) change: Option<Change>,
}

impl SubjectArgs {
    /// A subject with at least one failing test.
    pub(super) fn load(&self, uses_changes: bool, console: &Console) -> Result<Subject, Failure> {
        limit_threads(self.collect.jobs);
        let is_coverage = self.input.is_coverage(&self.path);
        let project = if is_coverage {
            self.project_of_coverage()
        } else {
            Some(self.path.clone())
        };
        let root = project.as_deref().unwrap_or(Path::new("."));

        let change = match &self.since {
            Some(_) if !uses_changes => {
                return Err(Failure::new(Exit::Usage, "--since needs --method sift"));
            }
            Some(revision) => Some(changed_lines(root, revision)?),
            // A project need not be under git.
            None if uses_changes && !self.no_changes && project.is_some() => {
                changed_lines(root, "HEAD").ok()
            }
            None => None,
        };
        let spectrum = if is_coverage {
            self.read(root, console)?
        } else {
            self.run_tests(console)?
        };
        check(&spectrum, console)?;
        Ok(Subject {
            spectrum,
            sources: SourceTree::new(root),
            root_prefix: prefix_of(root),
            change,
        })
    }

    fn project_of_coverage(&self) -> Option<PathBuf> {
        let beside_work_folder = || {
            let path = self.path.canonicalize().ok()?;
            let folder = path
                .parent()
                .filter(|folder| folder.ends_with(WorkFolder::NAME))?;
            folder.parent().map(Path::to_owned)
        };
        self.input.source_root.clone().or_else(beside_work_folder)
    }

    fn read(&self, root: &Path, console: &Console) -> Result<Spectrum, Failure> {
        let options = self.collect.options(root);
        if !options.command.is_empty() {
            let path = self.path.display();
            return Err(Failure::new(
                Exit::Usage,
                format_args!("{path} is not a project, so there is no use for a test command"),
            ));
        }
        let mut reading = testsift_coverage::read_spectrum(&self.path, &self.input.options())?;
        // Missing outcomes are an error here, which `check` reports.
        reading
            .warnings
            .retain(|warning| !matches!(warning, Warning::NoOutcomes));
        warn(&reading.warnings, console);
        // Whoever made a matrix chose its columns; other reports list whatever ran.
        let lists_tests = !matches!(
            reading.format,
            Format::Sift | Format::Gzoltar | Format::Tcm | Format::Csv
        );
        Ok(narrow(reading.spectrum, &options, lists_tests)?)
    }

    /// Keeps the spectrum too, so that other rankings of it need no second run.
    fn run_tests(&self, console: &Console) -> Result<Spectrum, Failure> {
        let spectrum = collect(&self.path, &self.collect, console)?;
        let kept = self.path.join(WorkFolder::NAME).join("spectrum.sift");
        let options = self.collect.options(&self.path);
        if (!options.command.is_empty() || options.shard.is_some())
            && let Ok(earlier) = testsift_coverage::sift::read(&kept)
            && earlier.test_count() > spectrum.test_count()
        {
            console.warn(format_args!(
                "the saved coverage, which `prioritize order` also uses, now has {} tests instead of {}",
                spectrum.test_count(),
                earlier.test_count()
            ));
        }
        if let Err(error) = testsift_coverage::sift::write(&spectrum, &kept) {
            console.warn(format_args!("the coverage was not saved: {error}"));
        }
        Ok(spectrum)
    }
}

fn check(spectrum: &Spectrum, console: &Console) -> Result<(), Failure> {
    let (failing, passing) = (spectrum.failing().count(), spectrum.passing().count());
    let has_unknown = spectrum
        .tests()
        .iter()
        .any(|test| test.outcome == Outcome::Unknown);
    let (exit, problem) = match (failing, passing) {
        (0, 0) if has_unknown => (
            Exit::BadInput,
            "the coverage does not say which tests failed; add --outcomes".into(),
        ),
        (0, 0) => (
            Exit::NoTests,
            "no test ran, so there is nothing to localise".into(),
        ),
        (0, _) => (
            Exit::NoFailingTest,
            format!("no test fails ({passing} pass), so there is nothing to localise"),
        ),
        _ => {
            if passing == 0 {
                console.warn("no test passes, so coverage can clear no line");
            }
            if spectrum.failing().all(|id| spectrum.row(id).is_empty()) {
                console.warn("the failing tests ran no measured line; the fault may be in the tests, or in files that --include can add");
            }
            return Ok(());
        }
    };
    Err(Failure::new(exit, problem))
}

fn prefix_of(root: &Path) -> String {
    let here = Path::new(".").canonicalize().unwrap_or_default();
    let absolute = root.canonicalize().unwrap_or_default();
    match absolute
        .strip_prefix(here)
        .unwrap_or(root)
        .to_string_lossy()
        .replace('\\', "/")
        .trim_end_matches('/')
    {
        "" => String::new(),
        path => format!("{path}/"),
    }
}
