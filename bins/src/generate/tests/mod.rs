//! `testsift generate tests`: candidates for `select`, aimed at what the failing tests run.

mod candidates;
mod draft;
mod java;
mod python;

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde_json::json;
use testsift_collect::Options;
use testsift_core::{Element, Progress, Spectrum};
use testsift_generate::{GeneratorError, Request, Suite};
use testsift_localize::{Formula, Level, Ranking};
use testsift_report::Table;

use self::candidates::Candidates;
use self::draft::Draft;
use crate::collect::CollectArgs;
use crate::console::Console;
use crate::exit::{Exit, Failure};
use crate::output::OutputArgs;
use testsift_engine::generate::suite::{self, Manifest};

#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  testsift generate tests --java-home ~/jdk8 --budget 180
  testsift generate tests --danger-aware --id second --seed 2 --fixed ../repaired")]
pub(super) struct Args {
    /// A Maven project, a Defects4J checkout or a pytest project, with a failing test
    #[arg(default_value = ".")]
    path: PathBuf,

    /// How long to search, shared among the targets; start-up and minimising come on top
    #[arg(short, long, value_name = "SECONDS", default_value_t = 60, value_parser = clap::value_parser!(u32).range(1..))]
    budget: u32,

    /// The generator's seed
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,

    /// The suite's name; an earlier suite of that name is replaced
    #[arg(short, long, default_value = "1", value_parser = suite::parse_id)]
    id: String,

    /// The project with its fault fixed: a test that fails there has recorded wrong behaviour
    #[arg(long, value_name = "PATH")]
    fixed: Option<PathBuf>,

    /// Aim only at the N most suspicious files [default: all that the failing tests run]
    #[arg(long, value_name = "N")]
    top: Option<NonZeroUsize>,

    /// How many more times to run the new tests, to find the flaky ones
    #[arg(long, value_name = "N", default_value_t = 2)]
    repeat: u32,

    /// Leave the project's passing tests out of the suite's coverage
    #[arg(long)]
    failing_only: bool,

    /// Pass an option on to EvoSuite or Pynguin; repeat for more
    #[arg(long, value_name = "OPTION", allow_hyphen_values = true)]
    generator_arg: Vec<String>,

    #[command(flatten)]
    output: OutputArgs,

    #[command(flatten)]
    java: java::Args,

    #[command(flatten)]
    python: python::Args,

    #[command(flatten)]
    collect: CollectArgs,
}

/// A generator, and the way to run tests in its language.
trait Toolchain {
    /// Runs the project's own tests, with coverage.
    fn run_own_tests(&self, options: Options) -> Result<Spectrum, Failure>;

    /// Gives the names of the classes or modules that it aimed at, and their tests.
    fn generate(
        &mut self,
        targets: &[Target<'_>],
        request: &Request,
    ) -> Result<(Vec<String>, Suite), Failure>;

    /// Makes the tests ready to run on one version of the project, with working files in `folder`.
    fn prepare(&self, suite: &Suite, root: &Path, folder: &Path) -> Result<Prepared<'_>, Failure>;
}

struct Prepared<'a> {
    not_compiling: Vec<String>,
    run: Box<Runner<'a>>,
}

/// Runs generated tests. Their files are given from the folder of tests.
type Runner<'a> = dyn Fn(Options) -> Result<Spectrum, Failure> + 'a;

/// A source file, and the lines of it that the failing tests run.
struct Target<'a> {
    file: &'a str,
    lines: Vec<Element<'a>>,
}

pub(super) fn run(args: &Args, console: &Console) -> Result<(), Failure> {
    for folder in [Some(&args.path), args.fixed.as_ref()]
        .into_iter()
        .flatten()
    {
        folder
            .read_dir()
            .map_err(|cause| Failure::io(folder, cause))?;
    }
    let draft = Draft::begin(&args.path, &args.id)?;
    let options = args.collect.options(&args.path);
    let mut toolchain: Box<dyn Toolchain> = match options.framework.as_deref() {
        None | Some("maven" | "defects4j") if java::is_project(&args.path) => {
            Box::new(java::Java::new(args, console)?)
        }
        None | Some("pytest") if python::is_project(&options) => {
            Box::new(python::Python::new(args, console)?)
        }
        _ => {
            let problem = "is not a Maven project, a Defects4J checkout or a pytest project, for which tests can be generated";
            return Err(Failure::new(
                Exit::ToolMissing,
                format_args!("{} {problem}", args.path.display()),
            ));
        }
    };

    let own = toolchain.run_own_tests(options.clone())?;
    let targets = targets(&own, args.top)?;
    console.begin(
        &format!(
            "Generating tests for {} files in about {} s",
            targets.len(),
            args.budget
        ),
        None,
    );
    let mut request = Request::new(
        Duration::from_secs(args.budget.into()),
        args.seed,
        draft.path().join(suite::TESTS),
    );
    request.log = Some(draft.path().join("generator.log"));
    let (targets, generated) = toolchain.generate(&targets, &request)?;
    generated
        .failures
        .iter()
        .for_each(|failure| console.warn(failure));

    let options_for = |root: &Path| {
        let mut plain = Options::new(root);
        (plain.time_limit, plain.jobs) = (options.time_limit, options.jobs);
        (plain.include, plain.exclude) = (options.include.clone(), options.exclude.clone());
        plain
    };
    let prepared = toolchain.prepare(&generated, &args.path, &draft.scratch("faulty")?)?;
    let mut candidates = Candidates::measure(&prepared, &options_for(&args.path), args.repeat)?;
    if let Some(fixed) = &args.fixed {
        let prepared = toolchain.prepare(&generated, fixed, &draft.scratch("fixed")?)?;
        candidates.judge(&prepared, options_for(fixed))?;
    }

    candidates.write(&own, args, draft.path())?;
    let manifest = Manifest {
        version: suite::VERSION,
        id: args.id.clone(),
        subject: java::bug_name(&args.path).unwrap_or_else(|| folder_name(&args.path)),
        generator: generated.version.unwrap_or_default(),
        budget: args.budget.into(),
        seed: args.seed,
        targets,
        commands: generated.commands,
        kept: candidates.count(),
        revealing: args.fixed.is_some().then(|| candidates.revealing()),
        broken: candidates.broken(),
        dropped: candidates.dropped,
    };
    let folder = draft.publish(&manifest)?;
    report(&manifest, &folder, args, console)
}

/// The files in whose functions the failing tests run something, the most suspicious first.
fn targets(own: &Spectrum, top: Option<NonZeroUsize>) -> Result<Vec<Target<'_>>, Failure> {
    let counts = own.counts();
    if counts.failing() == 0 {
        return Err(Failure::new(
            Exit::NoFailingTest,
            "no test fails, so there is nothing to aim new tests at",
        ));
    }
    let mut targets: Vec<Target<'_>> = Vec::new();
    let mut positions = std::collections::HashMap::new();
    let ranking = Ranking::new(own, Formula::OCHIAI.scores_of(&counts), Level::Line)?;
    for suspect in ranking.suspects().take_while(|suspect| suspect.score > 0.0) {
        let line = own.element(suspect.element);
        if let (Some(file), Some(_)) = (line.file, line.function) {
            let position = *positions.entry(file).or_insert_with(|| {
                targets.push(Target {
                    file,
                    lines: Vec::new(),
                });
                targets.len() - 1
            });
            targets[position].lines.push(line);
        }
    }
    if targets.is_empty() {
        return Err(Failure::new(
            Exit::BadInput,
            "the failing tests run no function of the project, so there is nothing to aim at",
        ));
    }
    targets.truncate(top.map_or(usize::MAX, NonZeroUsize::get));
    Ok(targets)
}

fn folder_name(path: &Path) -> String {
    let path = path.canonicalize().unwrap_or_default();
    path.file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()
}

fn report(
    manifest: &Manifest,
    folder: &Path,
    args: &Args,
    console: &Console,
) -> Result<(), Failure> {
    let mut table = Table::new(["Suite", &manifest.id]);
    table.push(["Folder", &folder.display().to_string()]);
    table.push(["Generator", &manifest.generator]);
    let dropped = &manifest.dropped;
    let counts = [
        ("Targets", Some(manifest.targets.len())),
        ("Tests kept", Some(manifest.kept)),
        ("Dropped: do not compile", Some(dropped.not_compiling.len())),
        ("Dropped: flaky", Some(dropped.flaky.len())),
        (
            "Dropped: cover nothing",
            Some(dropped.covering_nothing.len()),
        ),
        (
            "Fail on the fixed version",
            manifest.revealing.as_ref().map(Vec::len),
        ),
        (
            "Broken on the fixed version",
            args.fixed.as_ref().map(|_| manifest.broken.len()),
        ),
    ];
    for (title, count) in counts {
        count
            .into_iter()
            .for_each(|count| table.push([title.to_owned(), count.to_string()]));
    }
    let mut json = json!(manifest);
    json["folder"] = folder.display().to_string().into();
    args.output.show(console, &table, &json)?;
    console.note(format_args!(
        "to judge the tests that tell the most: testsift select ask {}",
        folder.display()
    ));
    Ok(())
}

fn failure_of(error: GeneratorError) -> Failure {
    match error {
        GeneratorError::Process(error) => testsift_collect::Error::from(error).into(),
        GeneratorError::Io { path, source } => Failure::io(&path, source),
        _ => Failure::new(Exit::ToolFailed, error),
    }
}
