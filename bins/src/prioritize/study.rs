//! `testsift prioritize study`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use testsift_engine::Cancel;
use testsift_engine::prioritize::{Fidelity, Group, Metric, study};

use super::messages::tell;
use crate::console::Console;
use crate::exit::Failure;
use crate::output::{OutputArgs, limit_threads};

#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// The dataset's folder, which holds ctestData and testInfo
    #[arg(long, value_name = "DIR", default_value = ".")]
    data: PathBuf,

    /// The projects, separated by commas [default: all]
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    project: Vec<String>,

    /// Techniques such as add_ccm_div, or groups: fast, nonpeer, nonpeer_div, nonpeer_bt, peer,
    /// peer_div, peer_bt, final, alltcp
    #[arg(long, value_name = "NAMES", default_value = "alltcp")]
    tcps: Group,

    /// How many orders to draw for each technique and change
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u32).range(1..=10_000))]
    nrun: u32,

    /// The scores to log
    #[arg(
        long,
        value_name = "NAMES",
        value_delimiter = ',',
        default_value = "APMDc,APMD"
    )]
    metric: Vec<Metric>,

    /// Where to write PROJECT.log
    #[arg(long, value_name = "DIR", default_value = "logs")]
    logdir: PathBuf,

    /// Keep the two defects behind the paper's figures: peers that see the answer, and ancestors
    /// merged repeatedly
    #[arg(long)]
    as_published: bool,

    /// Leave out the techniques whose files a project lacks, instead of stopping
    #[arg(long)]
    skip_missing: bool,

    /// Breaks ties; the same seed gives the same scores
    #[arg(long, value_name = "N", default_value_t = 32)]
    seed: u64,

    /// How many threads to use [default: one per core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,

    #[command(flatten)]
    output: OutputArgs,
}

pub(super) fn run(args: &Args, console: &Console) -> Result<(), Failure> {
    limit_threads(args.jobs);
    let mut options = study::Options::new(&args.data, args.tcps.clone(), &args.logdir);
    options.projects.clone_from(&args.project);
    options.metrics.clone_from(&args.metric);
    (options.runs, options.seed, options.skip_missing) = (args.nrun, args.seed, args.skip_missing);
    if args.as_published {
        options.fidelity = Fidelity::AsPublished;
    }
    let scores = study::run(&options, console, &Cancel::current())?;
    tell(&scores.warnings, console);
    for log in &scores.logs {
        console.note(format_args!("wrote {}", log.display()));
    }
    args.output.render(console, &scores)
}
