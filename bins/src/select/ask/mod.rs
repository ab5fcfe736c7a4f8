//! `testsift select ask`.

mod json_lines;
mod saved;
mod source;
mod terminal;

use std::io::{self, BufRead, Write};
use std::path::{Path, PathBuf};

use anstream::AutoStream;
use serde::{Deserialize, Serialize};
use testsift_core::{Outcome, Test};
use testsift_localize::Level;
use testsift_project::SourceTree;
use testsift_select::{Pick, Scoreboard, Selection, Session, Standings};

use self::json_lines::JsonLines;
use self::saved::SessionFile;
use self::terminal::Terminal;
use super::subject::SubjectArgs;
use crate::console::Console;
use crate::exit::{Exit, Failure};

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

/// What can be said of the behaviour that a test records.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Answer {
    Right,
    Wrong,
    Skip,
}

impl Answer {
    fn outcome(self) -> Outcome {
        match self {
            Self::Right => Outcome::Passed,
            Self::Wrong => Outcome::Failed,
            Self::Skip => Outcome::Skipped,
        }
    }

    fn of(outcome: Outcome) -> Self {
        [Self::Right, Self::Wrong]
            .into_iter()
            .find(|answer| answer.outcome() == outcome)
            .unwrap_or(Self::Skip)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Reply {
    Answer(Answer),
    Undo,
    Quit,
}

impl Reply {
    fn parse(word: &str) -> Option<Self> {
        Some(
            match word
                .trim()
                .trim_start_matches('\u{feff}')
                .to_lowercase()
                .as_str()
            {
                "r" | "right" | "y" | "yes" | "pass" => Self::Answer(Answer::Right),
                "w" | "wrong" | "n" | "no" | "fail" => Self::Answer(Answer::Wrong),
                "s" | "skip" => Self::Answer(Answer::Skip),
                "u" | "undo" => Self::Undo,
                "q" | "quit" => Self::Quit,
                _ => return None,
            },
        )
    }
}

#[derive(Serialize)]
struct Suspect<'a> {
    /// The last position of its tie.
    rank: usize,
    /// The size of its tie.
    tied: usize,
    /// Its rank before the latest reply.
    previous_rank: Option<usize>,
    score: f64,
    name: String,
    file: Option<&'a str>,
    line: Option<u32>,
    #[serde(skip)]
    code: Option<String>,
}

struct Question<'a> {
    /// From 1.
    number: usize,
    test: &'a Test,
    fitness: f64,
    source: Option<String>,
}

/// How a sitting is put into words, for a person or for a script.
trait Dialogue {
    /// `question` is absent at the end.
    fn show(
        &self,
        suspects: &[Suspect<'_>],
        question: Option<&Question<'_>>,
        output: &mut dyn Write,
    ) -> io::Result<()>;
    fn parse(&self, line: &str) -> Option<Reply>;
    fn complain(&self, problem: &str, output: &mut dyn Write) -> io::Result<()>;
}

struct Sitting<'a> {
    args: &'a Args,
    session: Session<'a>,
    scoreboard: Scoreboard<'a>,
    sources: SourceTree,
    dialogue: &'a dyn Dialogue,
}

pub(super) fn run(args: &Args, console: &Console) -> Result<(), Failure> {
    let subject = args.subject.load(console)?;
    let spectrum = &subject.spectrum;
    let has_open_tests = spectrum
        .tests()
        .iter()
        .any(|test| test.outcome == Outcome::Unknown);
    let initial = args.subject.initial(spectrum, has_open_tests)?;
    let scoreboard = args.subject.scoreboard(spectrum, Level::Line)?;
    let mut session = args
        .subject
        .session(&subject, &initial, scoreboard.level())?;
    if session.candidates().next().is_none() {
        return Err(Failure::new(
            Exit::NoTests,
            "there is no test to ask about; `testsift generate tests` writes some",
        ));
    }
    let file = SessionFile::lock(args.session.as_deref(), &subject.root, &session)?;
    if args.restart {
        file.save(&session)?;
    } else if file.restore(&mut session)? {
        console.note(format_args!(
            "resuming at question {}; --restart forgets the answers",
            session.answers().len() + 1
        ));
    }

    let dialogue: &dyn Dialogue = match args.format {
        Format::Table => &Terminal,
        Format::Json => &JsonLines,
    };
    let mut sitting = Sitting {
        args,
        session,
        scoreboard,
        sources: SourceTree::new(&subject.root),
        dialogue,
    };
    sitting.hold(
        &file,
        &mut io::stdin().lock(),
        &mut AutoStream::auto(io::stdout().lock()),
    )?;
    if !sitting.session.answers().is_empty() {
        console.note(format_args!(
            "the answers are kept in {}; the same command resumes",
            file.path().display()
        ));
    }
    Ok(())
}

impl<'a> Sitting<'a> {
    fn hold(
        &mut self,
        file: &SessionFile,
        input: &mut dyn BufRead,
        output: &mut dyn Write,
    ) -> Result<(), Failure> {
        let unusable = |cause| Failure::io(Path::new("standard input or output"), cause);
        let mut previous = None;
        loop {
            let standings = self
                .scoreboard
                .standings(&self.session.scores(self.args.subject.formula()));
            let suspects = self.suspects(&standings, previous.as_ref());
            let Some(pick) = self.pick() else {
                return self
                    .dialogue
                    .show(&suspects, None, output)
                    .map_err(unusable);
            };
            self.dialogue
                .show(&suspects, Some(&self.question(pick)), output)
                .map_err(unusable)?;
            match self.hear(input, output).map_err(unusable)? {
                Reply::Answer(answer) => self.session.answer(pick.test, answer.outcome())?,
                Reply::Undo => drop(self.session.undo()),
                Reply::Quit => {
                    return self
                        .dialogue
                        .show(&self.suspects(&standings, None), None, output)
                        .map_err(unusable);
                }
            }
            file.save(&self.session)?;
            previous = Some(standings);
        }
    }

    fn pick(&self) -> Option<Pick> {
        let judged = self
            .session
            .answers()
            .iter()
            .filter(|(_, verdict)| *verdict != Outcome::Skipped)
            .count();
        let is_spent = self.args.budget.is_some_and(|budget| judged >= budget);
        if is_spent {
            None
        } else {
            self.session
                .pick(&self.args.selection.seeded(self.args.seed))
        }
    }

    fn question(&self, pick: Pick) -> Question<'a> {
        let test = self.session.spectrum().test(pick.test);
        Question {
            number: self.session.answers().len() + 1,
            test,
            fitness: pick.fitness,
            source: source::of(test, &self.sources),
        }
    }

    /// Reads until there is a reply that can be acted on. The end of the input quits.
    fn hear(&self, input: &mut dyn BufRead, output: &mut dyn Write) -> io::Result<Reply> {
        loop {
            output.flush()?;
            let mut line = Vec::new();
            if input.read_until(b'\n', &mut line)? == 0 {
                return Ok(Reply::Quit);
            }
            let problem = match self.dialogue.parse(&String::from_utf8_lossy(&line)) {
                Some(Reply::Undo) if self.session.answers().is_empty() => {
                    "there is no answer to undo"
                }
                Some(reply) => return Ok(reply),
                None => "answer right, wrong, skip, undo or quit",
            };
            self.dialogue.complain(problem, output)?;
        }
    }

    fn suspects(&self, standings: &Standings, previous: Option<&Standings>) -> Vec<Suspect<'a>> {
        let count = if self.args.top == 0 {
            usize::MAX
        } else {
            self.args.top
        };
        let suspect = |entry: usize| {
            let element = self
                .session
                .spectrum()
                .element(self.scoreboard.first_line(entry));
            let name = self.scoreboard.name(entry);
            let is_line = name == element.to_string();
            let code = || {
                Some(
                    self.sources
                        .text(element.file?)?
                        .lines()
                        .nth(element.line? as usize - 1)?
                        .trim()
                        .to_owned(),
                )
            };
            Suspect {
                rank: standings.rank(entry),
                tied: standings.place(entry).tied,
                previous_rank: previous.map(|previous| previous.rank(entry)),
                score: standings.score(entry),
                name,
                file: element.file,
                line: element.line,
                code: is_line.then(code).flatten(),
            }
        };
        standings.order().take(count).map(suspect).collect()
    }
}
