//! `testsift select summarize`.

use std::path::{Path, PathBuf};

use serde_json::{Map, Value};
use testsift_report::Table;
use testsift_select::Selection;
use testsift_select::study::{Accuracy, Run, accuracy, full_accuracy};
use walkdir::WalkDir;

use super::plots::PlotArgs;
use crate::console::Console;
use crate::exit::{Exit, Failure};
use crate::input::read_text;
use crate::output::{Format, OutputArgs};

/// What the name of each file of runs holds.
pub(super) const RUNS_MARK: &str = "-runs-";
const CUTOFFS: [usize; 4] = [1, 3, 5, 10];

#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  testsift select summarize runs
  testsift select summarize runs --at 0,1,3,5,10 --plot accuracy.png --plot-noise noise.png")]
pub(super) struct Args {
    /// Folders that `simulate --results` wrote, or tables of runs
    #[arg(required = true)]
    paths: Vec<PathBuf>,

    /// Take only these metrics
    #[arg(
        short,
        long,
        visible_alias = "metric",
        value_name = "METRIC,...",
        value_delimiter = ','
    )]
    selection: Vec<String>,

    /// Take only runs with one of these chances of a wrong answer
    #[arg(short, long, value_name = "P,...", value_delimiter = ',')]
    noise: Vec<f64>,

    /// Take only suites that were generated in this many seconds
    #[arg(long, value_name = "SECONDS")]
    time_budget: Option<u64>,

    /// Show only these iterations [default: all]
    #[arg(long, value_name = "N,...", value_delimiter = ',')]
    at: Vec<usize>,

    /// Go on to this iteration and no further; a shorter run keeps its last ranks
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16))]
    max_query_budget: Option<u16>,

    /// Give each project its own rows too
    #[arg(long)]
    by_project: bool,

    /// List the rank of each fault at each iteration, instead of the measures
    #[arg(long, conflicts_with = "by_project")]
    per_fault: bool,

    #[command(flatten)]
    output: OutputArgs,

    #[command(flatten)]
    plots: PlotArgs,
}

/// The runs that differ only in their bug, their suite or their start.
pub(super) struct Setting<'a> {
    runs: Vec<&'a Run>,
    pub(super) curve: Vec<Accuracy>,
}

impl Setting<'_> {
    /// A run that has the setting's metric, formula, time budget and noise.
    pub(super) fn sample(&self) -> &Run {
        self.runs[0]
    }
}

pub(super) fn run(args: &Args, console: &Console) -> Result<(), Failure> {
    let mut runs = Vec::new();
    for path in &args.paths {
        for file in files_of(path)? {
            let malformed =
                |error| Failure::new(Exit::BadInput, format_args!("{}: {error}", file.display()));
            runs.extend(Run::parse_table(&read_text(&file)?).map_err(malformed)?);
        }
    }
    let read = runs.len();
    runs.retain(|run| args.takes(run));
    if runs.is_empty() {
        return Err(Failure::new(
            Exit::BadInput,
            format_args!("read {read} runs, and none is left to summarize"),
        ));
    }

    let settings = args.settings(&runs);
    args.plots.draw(&settings, &args.at)?;
    let rows = if args.per_fault {
        args.fault_rows(&settings)
    } else {
        args.measure_rows(&settings)
    };
    let json: Vec<Map<String, Value>> = rows
        .into_iter()
        .map(|row| {
            row.into_iter()
                .map(|(title, cell)| (title.to_owned(), cell))
                .collect()
        })
        .collect();
    args.output
        .show(console, &table(&json, args.output.format), &json)
}

fn files_of(path: &Path) -> Result<Vec<PathBuf>, Failure> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let mut files = Vec::new();
    for entry in WalkDir::new(path).sort_by_file_name() {
        let entry = entry.map_err(|cause| Failure::io(path, cause.into()))?;
        let name = entry.file_name().to_string_lossy();
        if name.contains(RUNS_MARK)
            && !name.starts_with('.')
            && (name.ends_with(".csv") || name.ends_with(".csv.gz"))
        {
            files.push(entry.into_path());
        }
    }
    if files.is_empty() {
        let problem = format!(
            "{} holds no *{RUNS_MARK}*.csv; `select simulate --faults FILE --results DIR` writes them",
            path.display()
        );
        return Err(Failure::new(Exit::BadInput, problem));
    }
    Ok(files)
}

type Row = Vec<(&'static str, Value)>;

impl Args {
    fn takes(&self, run: &Run) -> bool {
        let is_metric =
            |name: &String| match (name.parse::<Selection>(), run.metric.parse::<Selection>()) {
                (Ok(wanted), Ok(metric)) => wanted == metric,
                _ => name.eq_ignore_ascii_case(&run.metric),
            };
        (self.selection.is_empty() || self.selection.iter().any(is_metric))
            && (self.noise.is_empty() || self.noise.contains(&run.noise))
            && self
                .time_budget
                .is_none_or(|seconds| run.time_budget == Some(seconds))
    }

    fn settings<'a>(&self, runs: &'a [Run]) -> Vec<Setting<'a>> {
        // The bits of numbers that are not negative sort as the numbers do.
        let key = |run: &&'a Run| {
            (
                &run.metric,
                &run.formula,
                run.time_budget,
                run.noise.to_bits(),
            )
        };
        let mut runs: Vec<&Run> = runs.iter().collect();
        runs.sort_by_key(key);
        let setting = |runs: &[&'a Run]| Setting {
            runs: runs.to_vec(),
            curve: self.curve(runs),
        };
        runs.chunk_by(|one, next| key(one) == key(next))
            .map(setting)
            .collect()
    }

    fn curve(&self, runs: &[&Run]) -> Vec<Accuracy> {
        let mut curve = accuracy(runs.iter().copied());
        if let (Some(most), Some(last)) = (self.max_query_budget, curve.last().cloned()) {
            curve.resize(usize::from(most) + 1, last);
        }
        curve
    }

    fn iterations(&self, setting: &Setting<'_>) -> Vec<usize> {
        if self.at.is_empty() {
            (0..setting.curve.len()).collect()
        } else {
            self.at.clone()
        }
    }

    fn measure_rows(&self, settings: &[Setting<'_>]) -> Vec<Row> {
        let mut rows = Vec::new();
        for setting in settings {
            let mut by_project = setting.runs.clone();
            by_project.sort_by_key(|run| &run.project);
            let projects = by_project
                .chunk_by(|one, next| one.project == next.project)
                .filter(|_| self.by_project);
            let parts = projects.map(|runs| (runs[0].project.as_str(), runs));
            for (project, runs) in std::iter::once(("all", &setting.runs[..])).chain(parts) {
                let curve = self.curve(runs);
                let row = |iteration: Value, accuracy: &Accuracy| {
                    let mut row = labels(setting.sample());
                    row.extend([
                        ("project", project.into()),
                        ("iteration", iteration),
                        ("runs", runs.len().into()),
                    ]);
                    row.extend([
                        ("bugs", ((accuracy.bugs * 1e6).round() / 1e6).into()),
                        ("map", accuracy.map.into()),
                    ]);
                    let within =
                        CUTOFFS.map(|n| Value::from((accuracy.within(n) * 1e6).round() / 1e6));
                    row.extend(["acc1", "acc3", "acc5", "acc10"].into_iter().zip(within));
                    row
                };
                let at = |iteration: usize| {
                    row(iteration.into(), &curve[iteration.min(curve.len() - 1)])
                };
                rows.extend(self.iterations(setting).into_iter().map(at));
                rows.extend(
                    full_accuracy(runs.iter().copied())
                        .map(|accuracy| row("full".into(), &accuracy)),
                );
            }
        }
        rows
    }

    fn fault_rows(&self, settings: &[Setting<'_>]) -> Vec<Row> {
        let mut rows = Vec::new();
        for setting in settings {
            for run in &setting.runs {
                for iteration in self.iterations(setting) {
                    rows.extend(run.ranks_at(iteration).iter().map(|&rank| {
                        vec![
                            ("Test Suite", run.suite.as_str().into()),
                            ("Project", run.project.as_str().into()),
                            ("Version", run.bug.as_str().into()),
                            ("Time Budget", run.time_budget.into()),
                            ("Query Budget", iteration.into()),
                            ("Noise Probability", run.noise.into()),
                            ("Rank", rank.into()),
                            ("Metric", run.metric.as_str().into()),
                        ]
                    }));
                }
            }
        }
        rows
    }
}

fn labels(run: &Run) -> Row {
    let formula = if run.formula.is_empty() {
        "ochiai"
    } else {
        &run.formula
    };
    vec![
        ("metric", run.metric.as_str().into()),
        ("formula", formula.into()),
        ("time_budget", run.time_budget.into()),
        ("noise", run.noise.into()),
    ]
}

/// For people, the measures are rounded, and labels that all rows share are left out.
fn table(rows: &[Map<String, Value>], format: Format) -> Table {
    let is_text = format == Format::Table;
    let is_shown = |title: &&String| {
        let is_label = ["formula", "time_budget", "noise", "project"].contains(&title.as_str());
        !is_text || !is_label || rows.iter().any(|row| row[*title] != rows[0][*title])
    };
    let titles: Vec<&String> = rows
        .iter()
        .take(1)
        .flat_map(Map::keys)
        .filter(is_shown)
        .collect();
    let spell = |title: &str, cell: &Value| match (cell, cell.as_f64()) {
        (Value::String(text), _) => text.clone(),
        (_, Some(map)) if is_text && title == "map" => format!("{map:.3}"),
        (_, Some(bugs)) if is_text && title.starts_with("acc") => format!("{bugs:.1}"),
        (_, number) => number.map(|number| number.to_string()).unwrap_or_default(),
    };
    let mut table = Table::new(&titles);
    for row in rows {
        table.push(titles.iter().map(|&title| spell(title, &row[title])));
    }
    table
}
