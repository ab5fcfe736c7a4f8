//! `testsift campaign run`.

use std::env;
use std::num::{NonZeroU32, NonZeroUsize};
use std::path::{Path, PathBuf};

use testsift_core::Shard;
use testsift_engine::Cancel;
use testsift_engine::campaign::{self, Event, Executor, RunOptions};
use testsift_report::campaign::{Line, lines, outlook, trials};

use crate::console::Console;
use crate::exit::{Exit, Failure};
use crate::output::OutputArgs;

pub(super) const HELP: &str = r#"Examples:
  testsift campaign run --dry-run -c -p Time,Lang
  testsift campaign run campaign.toml --jobs 4
  testsift campaign run campaign.toml --executor slurm

A campaign's file:
  times = [10, 60]
  trials = 5

  [[subject]]
  name = "Shop"
  path = "shop"

  [[condition]]
  name = "Random"
  generator = "pynguin"
  arguments = ["--algorithm=RANDOM"]"#;

const GRID: &str = "The grid, instead of the file's";
const WHERE: &str = "Where trials run";

#[derive(Debug, clap::Args)]
#[command(mut_arg("output", |output| output.short(None)))]
pub(super) struct Args {
    /// The campaign's TOML file [default: campaign.toml; without one, --dry-run shows the presets]
    file: Option<PathBuf>,

    /// Print the grid and its total time, and run no trial
    #[arg(long)]
    dry_run: bool,

    /// First run the file's `setup` commands
    #[arg(short, long)]
    init: bool,

    /// First run the file's `build` commands, and compile the subjects again
    #[arg(short, long)]
    build: bool,

    /// First remove the results of these subjects and conditions
    #[arg(short, long, conflicts_with = "shard")]
    overwrite: bool,

    /// Give the trials that failed before more attempts
    #[arg(long)]
    retry_failed: bool,

    #[command(flatten)]
    output: OutputArgs,

    /// Run the complete experiment, whose time limits are per class
    #[arg(short, long, help_heading = GRID)]
    complete: bool,

    /// Time limits, such as 10,60
    #[arg(short, long, value_name = "SECONDS", value_delimiter = ',', value_parser = parse_limit, help_heading = GRID)]
    time: Vec<NonZeroU32>,

    /// Conditions: the file's, or Randoop, Orienteering, ConstantMining and DigDog
    #[arg(short, long, value_name = "NAMES", value_delimiter = ',', help_heading = GRID)]
    #[arg(visible_alias = "conditions", alias = "exp")]
    experiments: Vec<String>,

    /// Subjects
    #[arg(short, long, value_name = "NAMES", value_delimiter = ',', help_heading = GRID)]
    #[arg(visible_alias = "subjects", alias = "proj")]
    projects: Vec<String>,

    /// Trials per subject, condition and time limit
    #[arg(long, value_name = "N", help_heading = GRID)]
    trials: Option<NonZeroU32>,

    /// The seed from which each trial's own is derived
    #[arg(long, value_name = "N", help_heading = GRID)]
    seed: Option<u64>,

    /// On this machine, or as a Slurm job array
    #[arg(long, value_enum, default_value_t, ignore_case = true, help_heading = WHERE)]
    executor: ExecutorName,

    /// How many trials run at once [default: 1 locally, as many as Slurm grants]
    #[arg(short, long, value_name = "N", help_heading = WHERE)]
    jobs: Option<NonZeroUsize>,

    /// Run only the K-th of N shares of the trials; copying the folders together joins them
    #[arg(long, value_name = "K/N", help_heading = WHERE)]
    shard: Option<Shard>,
}

#[derive(Clone, Copy, Debug, Default, clap::ValueEnum)]
enum ExecutorName {
    #[default]
    Local,
    Slurm,
}

pub(super) fn run(args: Args, console: &Console) -> Result<(), Failure> {
    let observer = |event: Event<'_>| show(event, console);
    let mut options = RunOptions::default();
    (options.file, options.dry_run, options.observer) = (args.file, args.dry_run, &observer);
    (options.init, options.build) = (args.init, args.build);
    (options.overwrite, options.retry_failed) = (args.overwrite, args.retry_failed);
    (options.jobs, options.shard) = (args.jobs, args.shard);
    if let ExecutorName::Slurm = args.executor {
        options.executor = Executor::slurm(slurm_worker()?);
    }
    let grid = &mut options.overrides;
    (grid.complete, grid.times) = (args.complete, args.time);
    (grid.conditions, grid.subjects) = (args.experiments, args.projects);
    (grid.trials, grid.seed) = (args.trials, args.seed);
    let status = campaign::run(&options, console, &Cancel::current())?;

    args.output.render(console, &status)?;
    if args.dry_run {
        console.note(outlook(&status, args.jobs));
        return Ok(());
    }
    if status.pending > 0 {
        console.note(format_args!(
            "another run has {} under way",
            trials(status.pending)
        ));
    }
    console.warn_all(&status.warnings);
    if let Some((subject, condition)) = status.hopeless() {
        let message = format!("every trial of {condition} on {subject} failed");
        return Err(Failure::new(Exit::ToolFailed, message));
    }
    console.note(format_args!(
        "the results are in {}; `testsift campaign plot` on that folder compares them",
        status.folder
    ));
    Ok(())
}

pub(super) fn task(batch: &Path, task: usize, console: &Console) -> Result<(), Failure> {
    let observer = |event: Event<'_>| show(event, console);
    Ok(campaign::run_task(
        batch,
        task,
        &observer,
        console,
        &Cancel::current(),
    )?)
}

fn show(event: Event<'_>, console: &Console) {
    for line in lines(event) {
        match line {
            Line::Note(text) => console.note(text),
            Line::Warning(text) => console.warn(text),
        }
    }
}

fn parse_limit(text: &str) -> Result<NonZeroU32, &'static str> {
    text.trim()
        .parse()
        .map_err(|_| "give whole seconds above zero, such as 10,60")
}

/// This program's `slurm-task`, whether it was started as `testsift` or as `testsift-campaign`.
fn slurm_worker() -> Result<Vec<String>, Failure> {
    let program = env::current_exe().map_err(|cause| Failure::io("testsift".as_ref(), cause))?;
    let first_word = env::args_os()
        .skip(1)
        .find(|word| !word.as_encoded_bytes().starts_with(b"-"));
    let task = first_word.filter(|word| word == "campaign");
    let words = [program.into()]
        .into_iter()
        .chain(task)
        .chain(["slurm-task".into()]);
    Ok(words
        .map(|word| word.to_string_lossy().into_owned())
        .collect())
}
