//! `testsift campaign run`.

use std::env;
use std::num::{NonZeroU32, NonZeroUsize};
use std::path::{Path, PathBuf};

use testsift_campaign::{Campaign, Event, Executor, Overrides, Plan, RunOptions};
use testsift_collect::Shard;

use super::progress;
use super::status::Status;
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

const USUAL_FILE: &str = "campaign.toml";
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

pub(super) fn run(args: &Args, console: &Console) -> Result<(), Failure> {
    let observer = |event: Event<'_>| progress::show(event, console);
    let campaign = args.campaign()?;
    if !args.dry_run {
        campaign.set_up(args.init, args.build, &observer)?;
    }
    let (plan, store) = (
        Plan::new(&campaign, args.shard, &observer)?,
        campaign.store(),
    );
    if args.dry_run {
        let records = if args.overwrite {
            Vec::new()
        } else {
            store.records()?
        };
        let status = Status::new(&plan, &store, &records);
        args.output.show(console, &status.table(), &status)?;
        console.note(status.outlook(args.jobs));
        return Ok(());
    }

    let outcome = plan.run(&args.options()?, &observer);
    // Also after Ctrl-C, the data files should hold every finished trial.
    let records = store.export();
    outcome?;
    let records = records?;
    let status = Status::new(&plan, &store, &records);
    args.output.show(console, &status.table(), &status)?;
    status.conclude(console)
}

impl Args {
    fn campaign(&self) -> Result<Campaign, Failure> {
        let mut overrides = Overrides::default();
        overrides.complete = self.complete;
        overrides.times.clone_from(&self.time);
        overrides.conditions.clone_from(&self.experiments);
        overrides.subjects.clone_from(&self.projects);
        overrides.trials = self.trials;
        overrides.seed = self.seed;
        Ok(match &self.file {
            Some(folder) if folder.is_dir() => Campaign::read(&folder.join(USUAL_FILE), &overrides),
            Some(file) => Campaign::read(file, &overrides),
            None if Path::new(USUAL_FILE).exists() => {
                Campaign::read(USUAL_FILE.as_ref(), &overrides)
            }
            None if self.dry_run => Campaign::presets(Path::new("."), &overrides),
            None => {
                let message = format!(
                    "there is no {USUAL_FILE} here: name the campaign's file; --help shows one"
                );
                return Err(Failure::new(Exit::Usage, message));
            }
        }?)
    }

    fn options(&self) -> Result<RunOptions, Failure> {
        let mut options = RunOptions::default();
        options.executor = match self.executor {
            ExecutorName::Local => Executor::Local,
            ExecutorName::Slurm => Executor::slurm(slurm_worker()?),
        };
        options.jobs = self.jobs;
        options.overwrite = self.overwrite;
        options.retry_failed = self.retry_failed;
        Ok(options)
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
