//! A comparison as a picture.

use testsift_campaign::{Comparison, Point};
use testsift_report::plot::{BoxPlot, Figure, LinePlot, Series};

const Y_LABEL: &str = "Coverage (%)";
const HEADROOM: f64 = 1.1;

#[derive(Clone, Copy)]
pub(super) enum Chart {
    Boxes,
    /// With their confidence bands.
    Means,
    Medians,
}

impl Chart {
    pub(super) fn of(self, comparison: &Comparison) -> Figure {
        match self {
            Self::Boxes => boxes(comparison),
            Self::Means => lines(comparison, |point| point.mean, |point| point.interval),
            Self::Medians => lines(comparison, |point| point.median, |_| None),
        }
    }
}

fn boxes(comparison: &Comparison) -> Figure {
    let limits = comparison.limits();
    let mut plot = BoxPlot::new(
        x_label(comparison),
        Y_LABEL,
        limits.iter().map(u64::to_string),
    );
    let mut highest = 0.0_f64;
    for curve in comparison.curves() {
        let samples: Vec<Vec<f64>> = limits
            .iter()
            .map(|&limit| curve.percentages(limit))
            .collect();
        highest = samples.iter().flatten().copied().fold(highest, f64::max);
        plot = plot.series(&curve.condition, samples);
    }
    Figure::new(plot.include_y(0.0).include_y(top(highest)))
}

fn lines(
    comparison: &Comparison,
    value: fn(&Point) -> f64,
    band: fn(&Point) -> Option<(f64, f64)>,
) -> Figure {
    let mut plot = LinePlot::new(x_label(comparison), Y_LABEL);
    let mut highest = 0.0_f64;
    for curve in comparison.curves() {
        let points = curve.points();
        highest = points.iter().map(value).fold(highest, f64::max);
        let line = points
            .iter()
            .map(|point| (point.limit as f64, value(point)));
        let band = (points.iter())
            .filter_map(|point| band(point).map(|(low, high)| (point.limit as f64, low, high)));
        plot = plot.series(Series::new(&curve.condition, line).band(band).markers());
    }
    Figure::new(plot.include_y(0.0).include_y(top(highest)))
}

fn top(highest: f64) -> f64 {
    (highest * HEADROOM).min(100.0)
}

fn x_label(comparison: &Comparison) -> &'static str {
    if comparison.experiment().eq_ignore_ascii_case("Complete") {
        "Time Limit per Class (s)"
    } else {
        "Global Time Limit (s)"
    }
}
