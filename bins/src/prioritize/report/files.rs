//! A report's data tables, Tukey tables and figures, in the folders of the paper's artifact.

use std::path::Path;

use rayon::prelude::*;
use testsift_prioritize::study::{Comparison, Group, Summary, Technique};
use testsift_report::plot::{BoxPlot, Figure};

use crate::exit::Failure;
use crate::output::{write_file, write_plot};

pub(super) fn write_tables(
    comparison: &Comparison,
    asked: Option<&Group>,
    folder: &Path,
) -> Result<(), Failure> {
    let chosen = comparison.techniques();
    let is_whole = |group: &Group| group.techniques().iter().all(|t| chosen.contains(t));
    let compared: Vec<Group> = Group::compared().filter(is_whole).collect();
    let mut groups: Vec<(&str, &[Technique])> = vec![(name_of(chosen, asked), chosen)];
    groups.extend(
        compared
            .iter()
            .map(|group| (group.name(), group.techniques())),
    );

    for &metric in comparison.metrics() {
        let data = |kind: &str| folder.join(format!("prioData/{metric}-{kind}.tsv"));
        write_file(&data("perrun"), |output| {
            comparison.write_per_run(metric, output)
        })?;
        write_file(&data("perproj"), |output| {
            comparison.write_per_project(metric, output)
        })?;
        for (name, group) in &groups {
            let file = folder.join(format!("hsdTable/{metric}-perrun-{name}.tsv"));
            write_file(&file, |output| {
                comparison.write_letters(group, metric, output)
            })?;
        }
    }
    Ok(())
}

fn name_of<'a>(chosen: &[Technique], asked: Option<&'a Group>) -> &'a str {
    let holds_just_those =
        |name: &&str| name.parse().is_ok_and(|g: Group| g.techniques() == chosen);
    let known = ["alltcp", "fast"].into_iter().find(holds_just_those);
    asked.map(Group::name).or(known).unwrap_or("custom")
}

pub(super) fn write_figures(
    summaries: &[Summary],
    folder: &Path,
    extension: &str,
) -> Result<(), Failure> {
    summaries.par_iter().try_for_each(|summary| {
        let Some(name) = summary.figure else {
            return Ok(());
        };
        let file = folder.join(format!("figures/{name}.{extension}"));
        write_plot(&file, &figure(summary))
    })
}

fn figure(summary: &Summary) -> Figure {
    let mut metrics: Vec<String> = summary
        .series
        .iter()
        .map(|s| s.metric.to_string())
        .collect();
    metrics.dedup();
    let labels = summary.rows.iter().map(|technique| technique.label());
    let mut plot = BoxPlot::new("", metrics.join(" and "), labels).violins();
    for series in &summary.series {
        let cells = series.cells.iter().map(Option::as_ref);
        plot = plot.series(&series.name, cells.map(|c| c.map_or(&[][..], |c| &c.runs)));
    }
    Figure::new(plot).title(format!("{}: {}", summary.name, summary.title))
}
