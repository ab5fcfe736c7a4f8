//! `testsift localize`: from a project or its coverage to a ranking.

mod format;
mod network;

use std::path::PathBuf;

use testsift_engine::Cancel;
use testsift_engine::localize::{
    self, Changes, Conclusion, Error, Findings, Level, Method, Options, Ties,
};
use testsift_report::localize::write_page;

use self::format::Format;
use self::network::NetworkArgs;
use crate::advice::Advised;
use crate::collect::CollectArgs;
use crate::console::Console;
use crate::exit::{Exit, Failure};
use crate::input::InputArgs;
use crate::output::{emit, limit_threads, write_file};

#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  testsift localize                              Run this project's tests and rank its lines
  testsift localize -- pytest tests/unit -x      The same with your own test command
  testsift localize --level function --html page.html
  testsift localize sfl/txt --method ochiai --faults faults.txt")]
pub(crate) struct Args {
    /// A project, whose tests are run, or coverage that is already collected
    #[arg(default_value = ".")]
    path: PathBuf,

    /// How to rank: sift, flitsr, flitsr-star, bpnn, or a formula such as ochiai, tarantula, dstar
    #[arg(short, long, value_name = "NAME", default_value = "sift", value_parser = parse_method)]
    method: Method,

    /// What to rank
    #[arg(short, long, value_enum, default_value_t, ignore_case = true)]
    level: LevelArg,

    /// How many entries to show, 0 for all [default: 10 blocks for people, all for JSON and CSV]
    #[arg(short = 'n', long, value_name = "N")]
    top: Option<usize>,

    /// Which rank tied entries get [default: average; the terminal shows the range]
    #[arg(long, value_enum, ignore_case = true)]
    ties: Option<TiesArg>,

    /// Judge the ranking by these known faults, one `path:line`, function or element per line
    #[arg(long, value_name = "FILE")]
    faults: Option<PathBuf>,

    /// How to write the result
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    format: Format,

    /// Write the result to this file instead of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Also write a page with the ranking, the coloured sources and the tests of each line
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,

    /// Exit as a test runner would: 0 if all tests pass, 9 if any fails
    #[arg(long)]
    check: bool,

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

    #[command(flatten)]
    network: NetworkArgs,
}

#[derive(Clone, Copy, Debug, Default, clap::ValueEnum)]
pub(crate) enum LevelArg {
    #[default]
    Line,
    #[value(alias = "method")]
    Function,
    File,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum TiesArg {
    Best,
    Average,
    Worst,
}

pub(crate) fn run(args: Args, console: &Console) -> Result<(), Failure> {
    limit_threads(args.collect.jobs);
    let findings = localize::run(&args.options()?, console, &Cancel::current())?;
    console.clear_progress();
    console.warn_all(&findings.warnings);
    args.network.show_costs(&findings, console)?;

    // A page that cannot be written must not cost the ranking, nor a closed pipe the page.
    let page = args.html.as_deref();
    let page =
        page.map(|file| write_file(file, |output| write_page(&findings, output)).map(|()| file));
    let file = args.output.as_deref();
    let shown = emit(file, console, |output| {
        args.format.write(&findings, args.top, file, output)
    });
    if let Some(file) = page.transpose()? {
        console.note(format_args!("wrote {}", file.display()));
    }
    match shown {
        Err(failure) if !failure.is_closed_pipe() => Err(failure),
        _ => conclude(&findings, args.check, console),
    }
}

impl Args {
    fn options(&self) -> Result<Options, Failure> {
        let mut options = Options::new(&self.path);
        options.input = self.input.input(&self.path);
        options.tests = self.collect.options(&self.path);
        options.method = self.network.configure(self.method.clone())?;
        options.level = self.level.into();
        options.ties = self.ties.map(Ties::from);
        options.changes = match &self.since {
            Some(revision) => Changes::Since(revision.clone()),
            None if self.no_changes => Changes::Ignored,
            None => Changes::Uncommitted,
        };
        options.faults.clone_from(&self.faults);
        options.extent = self.format.extent(self.top);
        options.extent.listing = self.html.is_some();
        Ok(options)
    }
}

/// The exit code, and the last word.
fn conclude(findings: &Findings, is_check: bool, console: &Console) -> Result<(), Failure> {
    let (conclusion, passing) = (findings.conclusion, findings.passing);
    let exit = match conclusion {
        _ if Cancel::current().is_requested() => Exit::Interrupted,
        _ if is_check && !findings.failures.is_empty() => Exit::CheckFailed,
        Conclusion::OnlyFlaky if is_check => Exit::CheckFailed,
        Conclusion::Ranked => return Ok(()),
        Conclusion::NothingFails | Conclusion::OnlyWhenMeasured if is_check => {
            console.note(format_args!("{conclusion} ({passing} pass)"));
            return Ok(());
        }
        Conclusion::NothingFails => Exit::NoFailingTest,
        _ => Exit::NothingToRank,
    };
    Err(match conclusion {
        Conclusion::Ranked => Failure::silent(exit),
        Conclusion::NothingFails => Failure::new(
            exit,
            format_args!("{conclusion} ({passing} pass), so there is nothing to localise"),
        ),
        _ => Failure::new(exit, conclusion.with_advice()),
    })
}

fn parse_method(name: &str) -> Result<Method, String> {
    Method::named(name).ok_or_else(|| {
        let names: Vec<&str> = Method::all().map(|method| method.name()).collect();
        format!("the methods are {}", names.join(", "))
    })
}

impl From<LevelArg> for Level {
    fn from(level: LevelArg) -> Self {
        match level {
            LevelArg::Line => Self::Line,
            LevelArg::Function => Self::Function,
            LevelArg::File => Self::File,
        }
    }
}

impl From<TiesArg> for Ties {
    fn from(ties: TiesArg) -> Self {
        match ties {
            TiesArg::Best => Self::Best,
            TiesArg::Average => Self::Average,
            TiesArg::Worst => Self::Worst,
        }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        match error {
            Error::Collect(cause) => cause.into(),
            Error::Coverage(cause) => cause.into(),
            Error::Project(cause) => cause.into(),
            Error::Ranking(cause) => cause.into(),
            Error::Faults(cause) => cause.into(),
            Error::UnusedRevision => Self::new(Exit::Usage, "--since needs --method sift"),
            Error::UnusedCommand { .. } => Self::new(Exit::Usage, error),
            Error::NoOutcomes => Self::new(Exit::BadInput, format_args!("{error}; add --outcomes")),
            Error::NoTests => Self::new(Exit::NoTests, error),
            _ => Self::new(Exit::BadInput, error),
        }
    }
}

impl From<testsift_localize::Error> for Failure {
    fn from(error: testsift_localize::Error) -> Self {
        match error {
            testsift_localize::Error::BadSetting(_) => Self::new(Exit::Usage, error),
            _ => Self::new(Exit::BadInput, error),
        }
    }
}
