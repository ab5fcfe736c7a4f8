//! `testsift select ask`.

use std::io;
use std::path::PathBuf;

use anstream::AutoStream;
use testsift_engine::select::ask::{self, Judge, Options, Question, Reply, Suspect};
use testsift_engine::select::{Error, Selection};
use testsift_engine::{Cancel, Warning};
use testsift_report::select::{Audience, Dialogue};

use super::subject::SubjectArgs;
use crate::console::Console;
use crate::exit::Failure;

#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  testsift select ask                            After `testsift generate tests`
  testsift select ask spectrum.sift --format json    One JSON object per line, in and out")]
pub(super) struct Args {
    #[command(flatten)]
    subject: SubjectArgs,

    /// The metric: FDG:alpha, Split, Cover, DDU, EntBug, Total, Add, RAPTER, TfD, FLINT, Prox, S3, Random
    #[arg(short, long, value_name = "METRIC", default_value = "FDG:0.5")]
    selection: Selection,

    /// Stop once this many tests are judged, earlier sittings included [default: when you quit]
    #[arg(short, long, value_name = "N")]
    budget: Option<usize>,

    /// How many suspects to show, 0 for all
    #[arg(short = 'n', long, value_name = "N", default_value_t = 5)]
    top: usize,

    /// The seed of Random
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,

    /// Where the answers are kept [default: under the project's .testsift/select]
    #[arg(long, value_name = "FILE")]
    session: Option<PathBuf>,

    /// Forget the earlier answers
    #[arg(long)]
    restart: bool,

    /// Whom to talk to: a person, or a script by JSON lines
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    format: Format,
}

#[derive(Clone, Copy, Debug, Default, clap::ValueEnum)]
enum Format {
    #[default]
    Table,
    #[value(alias = "jsonl")]
    Json,
}

/// A judge on standard input and output, whose notes and warnings go to standard error.
struct Interview<'a, J>(J, &'a Console);

impl<J: Judge> Judge for Interview<'_, J> {
    fn begin(&mut self, answered: usize, warnings: &[Warning]) {
        self.1.warn_all(warnings);
        if answered > 0 {
            let next = answered + 1;
            (self.1).note(format_args!(
                "resuming at question {next}; --restart forgets the answers"
            ));
        }
    }

    fn reply(&mut self, question: &Question, suspects: &[Suspect]) -> io::Result<Reply> {
        self.0.reply(question, suspects)
    }
}

pub(super) fn run(args: &Args, console: &Console) -> Result<(), Failure> {
    let mut options = Options::new(args.subject.options());
    options.selection = args.selection.seeded(args.seed);
    options.budget = args.budget;
    options.suspects = if args.top == 0 { usize::MAX } else { args.top };
    options.session.clone_from(&args.session);
    options.restart = args.restart;
    let audience = match args.format {
        Format::Table => Audience::Person,
        Format::Json => Audience::Script,
    };
    let (input, output) = (io::stdin().lock(), AutoStream::auto(io::stdout().lock()));
    let mut judge = Interview(Dialogue::new(audience, input, output), console);
    let sitting = ask::run(&options, &mut judge, &Cancel::current())?;
    judge.0.end(&sitting).map_err(Error::Judge)?;
    if sitting.answers > 0 {
        let file = sitting.file.display();
        console.note(format_args!(
            "the answers are kept in {file}; the same command resumes"
        ));
    }
    Ok(())
}
