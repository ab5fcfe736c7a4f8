//! `testsift select simulate`.

mod files;
mod printout;

use std::path::{Path, PathBuf};

use testsift_core::{Outcome, Progress, Spectrum, TestId};
use testsift_localize::{Fault, Level};
use testsift_select::{Oracle, Question, Scoreboard, Selection, Session, Standings};

use super::subject::{Subject, SubjectArgs, parse_chance};
use crate::console::Console;
use crate::exit::{Exit, Failure};
use crate::input::warn;
use crate::output::{Format, OutputArgs, emit, write_json};
use testsift_engine::generate::suite;
use testsift_engine::localize::read_faults;

#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  testsift select simulate spectrum.csv --faults faults.txt --budget 10
  testsift select simulate spectrum.csv --faults faults.txt -s FDG:0.5,Prox -n 0,0.3 --results runs")]
pub(super) struct Args {
    #[command(flatten)]
    subject: SubjectArgs,

    /// The known faults, one function, `path:line` or element per line
    #[arg(long, value_name = "FILE")]
    faults: Option<PathBuf>,

    /// How many tests to ask about [default: 3, or 20 with --each-failing]
    #[arg(short, long, visible_alias = "iter", value_name = "N")]
    budget: Option<usize>,

    /// The metrics: FDG:alpha, Split, Cover, DDU, EntBug, Total, Add, RAPTER, TfD, FLINT, Prox, S3, Random
    #[arg(
        short,
        long,
        short_alias = 'm',
        visible_alias = "metric",
        value_name = "METRIC,..."
    )]
    #[arg(default_value = "FDG:0.5", value_delimiter = ',')]
    selection: Vec<Selection>,

    /// The chance that an answer is wrong; several give a run each
    #[arg(short, long, value_name = "P,...", default_value = "0", value_delimiter = ',', value_parser = parse_chance)]
    noise: Vec<f64>,

    /// The seed of the noise and of Random
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,

    /// Make one run for each failing test, starting from that test alone
    #[arg(long, conflicts_with = "initial")]
    each_failing: bool,

    /// The verdicts on the tests that have none: any test report [default: a generated suite's own]
    #[arg(long, value_name = "FILE")]
    oracle: Option<PathBuf>,

    /// Get no answer on a test that is broken on the fixed version, instead of `fail`
    #[arg(long)]
    skip_broken: bool,

    /// Write the summary, oracle, covmat, tests, ranks and runs files into this folder
    #[arg(long, value_name = "DIR")]
    results: Option<PathBuf>,

    /// What those files call the subject, such as Lang-1 [default: from PATH]
    #[arg(long)]
    name: Option<String>,

    #[command(flatten)]
    output: OutputArgs,
}

/// What all runs on one subject share.
struct Experiment<'a> {
    args: &'a Args,
    subject: &'a Subject,
    scoreboard: Scoreboard<'a>,
    initial: Vec<TestId>,
    /// The true verdict on each test. A skipped one takes no part, and an unknown one is broken.
    verdicts: Vec<Outcome>,
    /// Each fault's name, and the entries in which it can be found.
    faults: Vec<(String, Vec<usize>)>,
    /// With every verdict known.
    full: Standings,
}

struct Run {
    selection: Selection,
    noise: f64,
    initial: Vec<TestId>,
    questions: Vec<Question>,
    /// At the start, and after each question.
    standings: Vec<Standings>,
}

pub(super) fn run(args: &Args, console: &Console) -> Result<(), Failure> {
    let faults = args
        .faults
        .as_ref()
        .map(|file| read_faults(file, &args.subject.path))
        .transpose()?;
    let mut subject = args.subject.load(console)?;
    subject.name = args.name.clone().unwrap_or(subject.name);
    let oracle = args.oracle_file(&subject)?;
    let initial = args.subject.initial(&subject.spectrum, oracle.is_some())?;
    let verdicts = args.settle_verdicts(&mut subject.spectrum, oracle.as_deref(), console)?;

    let spectrum = &subject.spectrum;
    let scoreboard = args.subject.scoreboard(spectrum, Level::Function)?;
    let session = args
        .subject
        .session(&subject, &initial, scoreboard.level())?;
    let locate = |fault: &Fault| (fault.name.clone(), entries_of(fault, spectrum, &scoreboard));
    let faults: Vec<_> = faults
        .iter()
        .flat_map(|faults| faults.iter())
        .map(locate)
        .collect();
    check_faults(&faults, console)?;
    let full = scoreboard.standings(&args.full_scores(&subject, &verdicts, scoreboard.level()));
    let experiment = Experiment {
        args,
        subject: &subject,
        scoreboard,
        initial,
        verdicts,
        faults,
        full,
    };

    let runs = experiment.runs(&session, console)?;
    let output = args.output.output.as_deref();
    let (output, results) = match output.filter(|path| path.is_dir()) {
        Some(folder) => (None, Some(folder)),
        None => (output, args.results.as_deref()),
    };
    if let Some(folder) = results {
        files::write(&experiment, &runs, folder)?;
        console.note(format_args!(
            "wrote the result files into {}",
            folder.display()
        ));
    }
    emit(output, console, |output| match args.output.format {
        Format::Table => experiment.write_text(&runs, output),
        Format::Csv => experiment.write_csv(&runs, output),
        Format::Json => write_json(output, &experiment.json(&runs)),
    })
}

impl Args {
    fn oracle_file(&self, subject: &Subject) -> Result<Option<PathBuf>, Failure> {
        match (&self.oracle, &subject.suite) {
            (None, Some((folder, _))) if folder.join(suite::ORACLE).is_file() => {
                Ok(Some(folder.join(suite::ORACLE)))
            }
            (None, Some(_)) => Err(Failure::new(
                Exit::Usage,
                "this suite has no oracle: generate it with --fixed, give --oracle, or judge its tests with `select ask`",
            )),
            (given, _) => Ok(given.clone()),
        }
    }

    /// The true verdicts. The tests that nothing gives one are marked as skipped.
    fn settle_verdicts(
        &self,
        spectrum: &mut Spectrum,
        oracle: Option<&Path>,
        console: &Console,
    ) -> Result<Vec<Outcome>, Failure> {
        let open: Vec<TestId> = spectrum
            .test_ids()
            .filter(|&id| spectrum.test(id).outcome == Outcome::Unknown)
            .collect();
        let mut judged = spectrum.with_tests(open.iter().copied());
        if let Some(file) = oracle {
            let misfit = || {
                Failure::new(
                    Exit::BadInput,
                    format_args!(
                        "{} names none of the tests that lack a verdict",
                        file.display()
                    ),
                )
            };
            warn(
                &testsift_coverage::read_outcomes(file)?
                    .apply_to(&mut judged)
                    .ok_or_else(misfit)?,
                console,
            );
        } else if !open.is_empty() {
            console.warn(format_args!(
                "{} tests have no verdict and are left out; --oracle can give them one",
                open.len()
            ));
        }

        let mut verdicts: Vec<Outcome> = spectrum.tests().iter().map(|test| test.outcome).collect();
        for (id, test) in open.iter().zip(judged.tests()) {
            verdicts[id.index()] = match test.outcome {
                Outcome::Skipped if self.skip_broken => Outcome::Unknown,
                Outcome::Skipped => Outcome::Failed,
                Outcome::Unknown => {
                    spectrum.tests_mut()[id.index()].outcome = Outcome::Skipped;
                    Outcome::Skipped
                }
                verdict => verdict,
            };
        }
        Ok(verdicts)
    }

    fn full_scores(&self, subject: &Subject, verdicts: &[Outcome], level: Level) -> Vec<f64> {
        let mut judged = subject.spectrum.clone();
        for (test, &verdict) in judged.tests_mut().iter_mut().zip(verdicts) {
            test.outcome = verdict;
        }
        let known: Vec<TestId> = judged.failing().chain(judged.passing()).collect();
        let mut scores = self.subject.formula().scores(&judged);
        for (score, prior) in scores
            .iter_mut()
            .zip(self.subject.priors(subject, &judged, &known, level))
        {
            *score *= prior;
        }
        scores
    }
}

fn entries_of(fault: &Fault, spectrum: &Spectrum, scoreboard: &Scoreboard<'_>) -> Vec<usize> {
    let mut lines = fault.elements(spectrum);
    // `Class.method(I)` stands for its descriptor with any return type.
    if lines.is_empty() && fault.name.ends_with(')') {
        lines.extend(
            spectrum
                .element_ids()
                .filter(|&id| spectrum.element(id).to_string().starts_with(&fault.name)),
        );
    }
    lines
        .into_iter()
        .map(|line| scoreboard.entry_of(line))
        .collect()
}

fn check_faults(faults: &[(String, Vec<usize>)], console: &Console) -> Result<(), Failure> {
    let missing: Vec<&str> = faults
        .iter()
        .filter(|(_, entries)| entries.is_empty())
        .map(|(name, _)| name.as_str())
        .collect();
    let problem = format!(
        "the coverage has no line for the fault {}",
        missing.join(", nor for ")
    );
    match missing.len() {
        0 => {}
        all if all == faults.len() => return Err(Failure::new(Exit::BadInput, problem)),
        _ => console.warn(problem),
    }
    Ok(())
}

impl Experiment<'_> {
    fn runs(&self, session: &Session<'_>, console: &Console) -> Result<Vec<Run>, Failure> {
        let (args, spectrum) = (self.args, &self.subject.spectrum);
        let starts = if args.each_failing {
            spectrum.failing().count()
        } else {
            1
        };
        console.begin(
            "Simulating",
            Some((starts * args.selection.len() * args.noise.len()) as u64),
        );
        let runs_from = |start: &Session<'_>| {
            let settings = args
                .selection
                .iter()
                .flat_map(|&metric| args.noise.iter().map(move |&noise| (metric, noise)));
            let runs = settings
                .map(|(metric, noise)| self.run(start.clone(), metric.seeded(args.seed), noise));
            runs.inspect(|_| console.advance(1)).collect::<Vec<_>>()
        };
        if !args.each_failing {
            return Ok(runs_from(session));
        }
        let mut runs = Vec::new();
        for test in spectrum.failing() {
            runs.extend(runs_from(&args.subject.session(
                self.subject,
                &[test],
                self.scoreboard.level(),
            )?));
        }
        Ok(runs)
    }

    fn run(&self, mut session: Session<'_>, selection: Selection, noise: f64) -> Run {
        let args = self.args;
        let budget = args
            .budget
            .unwrap_or(if args.each_failing { 20 } else { 3 });
        let oracle = Oracle::new(self.verdicts.iter().copied()).with_noise(noise, args.seed);
        let rank = |session: &Session<'_>| {
            self.scoreboard
                .standings(&session.scores(args.subject.formula()))
        };
        let (mut questions, mut standings) = (Vec::new(), vec![rank(&session)]);
        while questions.len() < budget
            && let Some(question) = oracle.answer_next(&mut session, &selection)
        {
            questions.push(question);
            standings.push(rank(&session));
        }
        Run {
            selection,
            noise,
            initial: session.initial().to_vec(),
            questions,
            standings,
        }
    }

    /// For each fault, the best ranked of its entries.
    fn found<'s>(&'s self, standings: &'s Standings) -> impl Iterator<Item = Option<usize>> + 's {
        self.faults.iter().map(|(_, entries)| {
            entries
                .iter()
                .copied()
                .min_by_key(|&entry| standings.rank(entry))
        })
    }

    fn ranks(&self, standings: &Standings) -> Vec<Option<usize>> {
        self.found(standings)
            .map(|entry| Some(standings.rank(entry?)))
            .collect()
    }

    fn summary(&self) -> [(&'static str, usize); 7] {
        let spectrum = &self.subject.spectrum;
        let failing = spectrum
            .test_ids()
            .filter(|id| self.verdicts[id.index()] == Outcome::Failed);
        let counts = spectrum.cover_counts(failing.clone());
        let suspicious = spectrum
            .element_ids()
            .filter(|line| counts[line.index()] > 0);
        let mut entries: Vec<usize> = suspicious
            .clone()
            .map(|line| self.scoreboard.entry_of(line))
            .collect();
        entries.sort_unstable();
        entries.dedup();
        [
            (
                "num_total_tests",
                self.verdicts
                    .iter()
                    .filter(|&&verdict| verdict != Outcome::Skipped)
                    .count(),
            ),
            ("num_failing_tests", failing.count()),
            ("num_lines", spectrum.element_count()),
            ("num_suspicious_lines", suspicious.count()),
            ("num_total_methods", self.scoreboard.entries()),
            ("num_suspicious_methods", entries.len()),
            ("num_buggy_methods", self.faults.len()),
        ]
    }

    fn test_name(&self, test: TestId) -> &str {
        &self.subject.spectrum.test(test).name
    }

    /// The first failing test of those that a run starts from.
    fn start_name(&self, run: &Run) -> &str {
        let failing = run
            .initial
            .iter()
            .find(|&&test| self.subject.spectrum.test(test).failed());
        failing.map_or("", |&test| self.test_name(test))
    }
}
