//! `testsift localize`: from a project or its coverage to a ranking.

mod data;
pub(crate) mod evaluation;
mod github;
mod markdown;
mod network;
mod page;
mod remarks;
mod sarif;
mod subject;
mod terminal;

use std::path::{Path, PathBuf};

use testsift_core::{ElementId, Ties};
use testsift_localize::{Cause, Diagnosis, Error, Level, Method, Project, Suspect, causes};
use testsift_project::SourceTree;

use self::evaluation::Judgement;
use self::network::NetworkArgs;
use self::subject::SubjectArgs;
use crate::console::Console;
use crate::exit::{Exit, Failure};
use crate::output::{emit, write_file, write_json};

#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  testsift localize                              Run this project's tests and rank its lines
  testsift localize -- pytest tests/unit -x      The same with your own test command
  testsift localize --level function --html page.html
  testsift localize sfl/txt --method ochiai --faults faults.txt")]
pub(crate) struct Args {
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

    #[command(flatten)]
    subject: SubjectArgs,

    #[command(flatten)]
    network: NetworkArgs,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    /// Blocks of source, for a terminal
    #[default]
    Table,
    /// An entry per element
    Json,
    /// A row per element
    Csv,
    /// SARIF 2.1.0, for code scanning and editors
    Sarif,
    /// Annotations, for a GitHub Actions step
    Github,
    /// A comment, for a pull request or a job's summary
    #[value(alias = "md")]
    Markdown,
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

/// All that an output format can show.
struct Findings<'a> {
    method: &'static str,
    diagnosis: Diagnosis<'a>,
    sources: &'a SourceTree,
    /// What leads from the current folder to the root of `sources`: empty, or ending in a slash.
    root_prefix: &'a str,
    causes: Vec<Cause>,
    judgement: Option<Judgement>,
    top: Option<usize>,
    ties: Option<Ties>,
}

impl Findings<'_> {
    /// How many entries `--top` asks for, with `default` if it is absent.
    fn count(&self, default: usize) -> usize {
        self.top
            .map_or(default, |top| if top == 0 { usize::MAX } else { top })
    }

    /// The blocks worth showing to a person: all for `--top 0`, else only those with some evidence.
    fn blocks(&self, default: usize) -> Vec<Vec<Suspect>> {
        let mut blocks = self.diagnosis.ranking.blocks(self.count(default));
        blocks.retain(|block| self.top == Some(0) || self.has_evidence(block[0].element));
        blocks
    }

    fn has_evidence(&self, element: ElementId) -> bool {
        self.diagnosis.counts.failed_at(element) > 0 || !self.diagnosis.reasons(element).is_empty()
    }

    /// The root of `sources`, as an absolute path.
    fn root(&self) -> PathBuf {
        let root = Path::new(".").join(self.root_prefix);
        root.canonicalize().unwrap_or(root)
    }

    /// Why an entry is where it is, in a few words.
    fn why(&self, element: ElementId) -> String {
        let counts = &self.diagnosis.counts;
        let (failed, passed) = (counts.failed_at(element), counts.passed_at(element));
        let mut parts: Vec<String> = self
            .diagnosis
            .reasons(element)
            .iter()
            .map(ToString::to_string)
            .collect();
        if failed + passed > 0 || parts.is_empty() {
            let (failing, passing) = (counts.failing(), counts.passing());
            parts.insert(
                0,
                format!("run by {failed}/{failing} failing and {passed}/{passing} passing tests"),
            );
        }
        parts.join("; ")
    }
}

pub(crate) fn run(args: Args, console: &Console) -> Result<(), Failure> {
    let method = args.network.configure(args.method)?;
    // Read before the tests run, so that a slip in the list costs no test run.
    let faults = args
        .faults
        .as_deref()
        .map(|file| evaluation::read_faults(file, &args.subject.path))
        .transpose()?;
    let subject = args
        .subject
        .load(matches!(method, Method::Sift(_)), console)?;

    let text_of = |file: &str| subject.sources.text(file);
    let mut project = Project::default();
    project.sources = Some(&text_of);
    project.change = subject.change.as_ref();
    let diagnosis = method.diagnose(&subject.spectrum, args.level.into(), project, console)?;
    args.network.show_costs(&diagnosis.costs, console)?;

    let groups_failures = matches!(
        method,
        Method::Sift(_) | Method::Flitsr | Method::FlitsrStar
    );
    let findings = Findings {
        method: method.name(),
        sources: &subject.sources,
        root_prefix: &subject.root_prefix,
        causes: if groups_failures {
            causes(&subject.spectrum, &diagnosis.counts)
        } else {
            Vec::new()
        },
        judgement: faults.map(|faults| Judgement::new(faults, &diagnosis.ranking, console)),
        top: args.top,
        ties: args.ties.map(Ties::from),
        diagnosis,
    };
    // A page that cannot be written must not cost the ranking, nor a closed pipe the page.
    let page = args
        .html
        .as_deref()
        .map(|file| write_file(file, |output| page::write(&findings, output)).map(|()| file));
    let shown = emit(args.output.as_deref(), console, |output| {
        match args.format {
            Format::Table => terminal::write(&findings, args.output.is_none(), output),
            Format::Json => write_json(output, &data::json(&findings)),
            Format::Csv => data::table(&findings).write_csv(output),
            Format::Sarif => write_json(output, &sarif::log(&findings)),
            Format::Github => github::write(&findings, output),
            Format::Markdown => markdown::write(&findings, output),
        }
    });
    if let Some(file) = page.transpose()? {
        console.note(format_args!("wrote {}", file.display()));
    }
    shown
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
        let exit = if matches!(error, Error::BadSetting(_)) {
            Exit::Usage
        } else {
            Exit::BadInput
        };
        Self::new(exit, error)
    }
}
