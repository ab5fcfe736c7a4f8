//! `testsift prioritize report`.

mod files;
mod tables;

use std::num::NonZeroUsize;
use std::path::PathBuf;

use testsift_prioritize::study::{Choice, Group, Metric, Results, Technique};

use crate::console::Console;
use crate::exit::Failure;
use crate::output::{emit, write_json};

#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// Logs, per-run tables such as APMDc-perrun.tsv, or folders of either [default: --logdir]
    #[arg(value_name = "RESULTS")]
    paths: Vec<PathBuf>,

    /// The folder of a study's logs
    #[arg(
        long,
        value_name = "DIR",
        default_value = "logs",
        conflicts_with = "paths"
    )]
    logdir: PathBuf,

    /// The projects, separated by commas [default: all]
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    project: Vec<String>,

    /// Techniques or groups, as for `study` [default: those that every project has]
    #[arg(long, value_name = "NAMES")]
    tcps: Option<Group>,

    /// Use only the first N runs [default: all]
    #[arg(long, value_name = "N")]
    nrun: Option<NonZeroUsize>,

    /// APMDc, APMD or both [default: those in the results]
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    metric: Vec<Metric>,

    /// Where to write prioData/, hsdTable/ and figures/
    #[arg(long, value_name = "DIR", default_value = "prioResult")]
    outdir: PathBuf,

    /// The figures' file type
    #[arg(long, value_name = "TYPE", default_value = "png", value_parser = ["png", "svg", "none"], ignore_case = true)]
    figures: String,

    /// How to write the summary
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    format: Format,

    /// Write the summary to this file instead of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

#[derive(Clone, Copy, Debug, Default, clap::ValueEnum)]
enum Format {
    /// The paper's tables, aligned
    #[default]
    Table,
    /// The paper's tables as its artifact prints them, with tabs and LaTeX macros
    Paper,
    /// Each technique's means, and its letters among all those chosen
    Json,
    /// The same, as rows
    Csv,
}

pub(super) fn run(args: &Args, console: &Console) -> Result<(), Failure> {
    let results = Results::read(match args.paths.as_slice() {
        [] => std::slice::from_ref(&args.logdir),
        paths => paths,
    })?;
    let mut choice = Choice::default();
    choice.projects.clone_from(&args.project);
    choice
        .techniques
        .extend(args.tcps.iter().flat_map(Group::techniques));
    choice.metrics.clone_from(&args.metric);
    choice.runs = args.nrun.map(NonZeroUsize::get);
    let comparison = results.compare(&choice)?;
    if !comparison.left_out().is_empty() {
        let names: Vec<String> = comparison
            .left_out()
            .iter()
            .map(Technique::to_string)
            .collect();
        console.warn(format_args!(
            "left out, because not every project has them (see --project): {}",
            names.join(", ")
        ));
    }

    let summaries = comparison.summaries();
    files::write_tables(&comparison, args.tcps.as_ref(), &args.outdir)?;
    if !args.figures.eq_ignore_ascii_case("none") {
        files::write_figures(&summaries, &args.outdir, &args.figures.to_lowercase())?;
    }
    console.note(format_args!(
        "wrote the report's files in {}",
        args.outdir.display()
    ));

    emit(args.output.as_deref(), console, |output| {
        match args.format {
            Format::Table => write!(output, "{}", tables::joined(&summaries, tables::aligned)),
            Format::Paper => writeln!(
                output,
                "{}",
                tables::joined(&summaries, tables::as_in_paper)
            ),
            Format::Json => write_json(output, &tables::json(&comparison)),
            Format::Csv => tables::rows(&comparison).write_csv(output),
        }
    })
}
