//! `testsift prioritize study`.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Instant;

use serde_json::{Map, Value, json};
use testsift_core::Progress;
use testsift_prioritize::Error;
use testsift_prioritize::study::{Dataset, Fidelity, Group, Metric, Technique};
use testsift_report::Table;

use crate::console::Console;
use crate::exit::{Exit, Failure};
use crate::output::{OutputArgs, limit_threads, write_file};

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
    let dataset = Dataset::open(&args.data)?;
    let fidelity = if args.as_published {
        Fidelity::AsPublished
    } else {
        Fidelity::Corrected
    };
    let titles = args.metric.iter().map(Metric::to_string);
    let mut table = Table::new(
        ["Project".into(), "Technique".into()]
            .into_iter()
            .chain(titles),
    );
    let mut entries = Vec::new();

    for (project, techniques) in plan(args, &dataset, console)? {
        let start = Instant::now();
        console.begin(&format!("Reading {project}"), None);
        let study = dataset.study(project, &techniques, fidelity)?;
        for note in study.notes() {
            console.warn(note);
        }
        let log = study.run(args.nrun, args.seed, console);
        let file = args.logdir.join(format!("{project}.log"));
        write_file(&file, |output| {
            log.write(
                output,
                &args.metric,
                args.tcps.name(),
                &args.logdir,
                start.elapsed(),
            )
        })?;
        console.note(format_args!("wrote {}", file.display()));

        for technique in techniques {
            let mut row = vec![project.clone(), technique.to_string()];
            let mut means = Map::new();
            for &metric in &args.metric {
                let mean = log.mean(technique, metric);
                row.extend(mean.map(|mean| format!("{mean:.4}")));
                means.insert(metric.to_string(), Value::from(mean));
            }
            entries.push(json!({"project": row[0], "technique": row[1], "means": means}));
            table.push(row);
        }
    }
    args.output.show(console, &table, &entries)
}

/// Each project's techniques, after a check of all the files that they need.
fn plan<'a>(
    args: &'a Args,
    dataset: &'a Dataset,
    console: &Console,
) -> Result<Vec<(&'a String, Vec<Technique>)>, Failure> {
    let projects = match args.project.as_slice() {
        [] => dataset.projects(),
        named => named,
    };
    let (mut plan, mut missing) = (Vec::new(), Vec::new());
    for project in projects {
        let mut techniques = args.tcps.techniques().to_vec();
        for input in dataset.missing(project, &techniques)? {
            techniques.retain(|technique| !input.techniques.contains(technique));
            missing.push(input);
        }
        if !techniques.is_empty() {
            plan.push((project, techniques));
        }
    }
    let lack = (!missing.is_empty()).then_some(Error::MissingInputs(missing));
    match (lack, plan.is_empty()) {
        (None, true) => return Err(Failure::new(Exit::BadInput, "the dataset has no project")),
        (None, false) => {}
        (Some(lack), true) => return Err(lack.into()),
        (Some(lack), false) if args.skip_missing => console.warn(lack),
        (Some(lack), false) => {
            let advice = format_args!("{lack}\nAdd --skip-missing to run the others.");
            return Err(Failure::new(Exit::BadInput, advice));
        }
    }
    Ok(plan)
}
