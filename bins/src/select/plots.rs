//! Accuracy by iteration, by noise and by FDG's alpha.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use testsift_report::plot::{Figure, LinePlot, Series};
use testsift_select::Selection;
use testsift_select::study::{Accuracy, Run};

use super::summarize::Setting;
use crate::exit::{Exit, Failure};
use crate::output::write_plot;

/// Without `--at`, the iterations that get a line each when something else is on the x axis.
const USUAL_ITERATIONS: [usize; 4] = [1, 3, 5, 10];

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Plots, as .png or .svg")]
pub(super) struct PlotArgs {
    /// Plot accuracy by iteration, a line for each metric
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,

    /// Plot accuracy by noise
    #[arg(long, value_name = "FILE")]
    plot_noise: Option<PathBuf>,

    /// Plot accuracy by FDG's alpha
    #[arg(long, value_name = "FILE")]
    plot_alpha: Option<PathBuf>,
}

/// Points by the name of their line.
type Lines<'a> = Vec<(String, Vec<(f64, &'a Accuracy)>)>;

/// What goes along the x axis.
#[derive(Clone, Copy, PartialEq)]
enum Axis {
    Iteration,
    Noise,
    Alpha,
}

impl PlotArgs {
    pub(super) fn draw(&self, settings: &[Setting<'_>], at: &[usize]) -> Result<(), Failure> {
        for (file, axis) in [
            (&self.plot, Axis::Iteration),
            (&self.plot_noise, Axis::Noise),
            (&self.plot_alpha, Axis::Alpha),
        ] {
            let Some(file) = file else { continue };
            let lines = match axis {
                Axis::Iteration => by_iteration(settings),
                _ => by_parameter(settings, axis, at),
            };
            save(&lines, axis, file)?;
        }
        Ok(())
    }
}

/// Noisy runs are left to their own plot, unless there are no others.
fn by_iteration<'a>(settings: &'a [Setting<'_>]) -> Lines<'a> {
    let least = settings
        .iter()
        .map(|setting| setting.sample().noise)
        .fold(f64::INFINITY, f64::min);
    let quiet: Vec<&Setting<'_>> = settings
        .iter()
        .filter(|setting| setting.sample().noise == least)
        .collect();
    let line = |setting: &&'a Setting<'_>| {
        let points = setting
            .curve
            .iter()
            .enumerate()
            .map(|(iteration, accuracy)| (iteration as f64, accuracy));
        (Axis::Iteration.label(setting.sample()), points.collect())
    };
    quiet.iter().map(line).collect()
}

fn by_parameter<'a>(settings: &'a [Setting<'_>], axis: Axis, at: &[usize]) -> Lines<'a> {
    let mut families: BTreeMap<String, Vec<(f64, &[Accuracy])>> = BTreeMap::new();
    for setting in settings {
        let run = setting.sample();
        let x = match (axis, run.metric.parse()) {
            (Axis::Alpha, Ok(Selection::Fdg(alpha))) => alpha,
            (Axis::Alpha, _) => continue,
            _ => run.noise,
        };
        families
            .entry(axis.label(run))
            .or_default()
            .push((x, &setting.curve));
    }
    let mut lines = Vec::new();
    for (label, mut family) in families.into_iter().filter(|(_, family)| family.len() > 1) {
        family.sort_by(|one, other| one.0.total_cmp(&other.0));
        let last = family
            .iter()
            .map(|(_, curve)| curve.len() - 1)
            .max()
            .unwrap_or(0);
        let usual = USUAL_ITERATIONS
            .into_iter()
            .filter(|&iteration| iteration < last)
            .chain([last]);
        for iteration in if at.is_empty() {
            usual.collect()
        } else {
            at.to_vec()
        } {
            let points = family
                .iter()
                .map(|&(x, curve)| (x, &curve[iteration.min(curve.len() - 1)]));
            lines.push((format!("{label}, after {iteration}"), points.collect()));
        }
    }
    lines
}

impl Axis {
    /// All about a run's setting but what the axis shows.
    fn label(self, run: &Run) -> String {
        let parts = [
            Some(if self == Self::Alpha {
                "FDG".to_owned()
            } else {
                run.metric.clone()
            }),
            Some(run.formula.clone()).filter(|formula| !formula.is_empty()),
            run.time_budget.map(|seconds| format!("{seconds} s")),
            (self != Self::Noise && run.noise > 0.0).then(|| format!("noise {}", run.noise)),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
    }

    fn caption(self) -> &'static str {
        match self {
            Self::Iteration => "Tests judged",
            Self::Noise => "Chance of a wrong answer",
            Self::Alpha => "Alpha",
        }
    }
}

fn save(lines: &Lines<'_>, axis: Axis, file: &Path) -> Result<(), Failure> {
    if lines.is_empty() {
        let option = if axis == Axis::Alpha {
            "--selection FDG:0.1,FDG:0.9"
        } else {
            "--noise 0,0.3"
        };
        let problem = format!(
            "{}: the runs have one value to plot; simulate with several, as in {option}",
            file.display()
        );
        return Err(Failure::new(Exit::BadInput, problem));
    }
    let panel = |title: &str, unit: &str, measure: &dyn Fn(&Accuracy) -> f64| {
        let empty = LinePlot::new(axis.caption(), unit)
            .title(title)
            .include_y(0.0);
        lines.iter().fold(empty, |plot, (name, points)| {
            plot.series(
                Series::new(
                    name,
                    points.iter().map(|&(x, accuracy)| (x, measure(accuracy))),
                )
                .markers(),
            )
        })
    };
    let within =
        [1, 3, 5, 10].map(|n| panel(&format!("acc@{n}"), "Bugs", &|accuracy| accuracy.within(n)));
    let panels = within
        .into_iter()
        .chain([panel("mAP", "Precision", &|accuracy| accuracy.map)]);
    write_plot(file, &Figure::grid(panels, 3))
}
