//! Means and Tukey's letters of techniques that ran on the same projects.

use std::collections::BTreeMap;
use std::io::{self, Write};

use testsift_files::CsvWriter;
use testsift_stats::{TukeyHsd, mean};

use super::exact_mean::exact_mean;
use super::{Metric, Technique};

/// R's agricolae, which made the published letters, rounds a p-value to four decimals before it
/// compares it with 0.05.
const ALPHA: f64 = 0.05005;

/// Scores for every chosen project, technique and metric.
#[derive(Clone, Debug)]
pub struct Comparison {
    pub(super) projects: Vec<String>,
    pub(super) techniques: Vec<Technique>,
    pub(super) metrics: Vec<Metric>,
    pub(super) left_out: Vec<Technique>,
    /// Per project, the score of each run.
    pub(super) cells: BTreeMap<(Technique, Metric), Vec<Vec<f64>>>,
}

/// How one technique fares in a group.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct Standing {
    /// The technique.
    pub technique: Technique,
    /// Its mean on each project.
    pub by_project: Vec<f64>,
    /// The mean of those.
    pub average: f64,
    /// The runs of all projects, which Tukey's test pools.
    pub runs: Vec<f64>,
    /// Two techniques that share no letter differ. Empty with one technique or one run.
    pub letters: String,
}

impl Comparison {
    /// The projects, in the paper's order.
    pub fn projects(&self) -> &[String] {
        &self.projects
    }

    /// The techniques.
    pub fn techniques(&self) -> &[Technique] {
        &self.techniques
    }

    /// The metrics, APMDc first.
    pub fn metrics(&self) -> &[Metric] {
        &self.metrics
    }

    /// The techniques that only some of the projects have.
    pub fn left_out(&self) -> &[Technique] {
        &self.left_out
    }

    /// The members of `group` that have scores, best first, after Tukey's test at α = 0.05.
    pub fn standings(&self, group: &[Technique], metric: Metric) -> Vec<Standing> {
        let standing = |&technique: &Technique| {
            let projects = self.cells.get(&(technique, metric))?;
            let by_project: Vec<f64> = projects.iter().filter_map(|runs| mean(runs)).collect();
            Some(Standing {
                technique,
                average: mean(&by_project)?,
                by_project,
                runs: projects.concat(),
                letters: String::new(),
            })
        };
        let mut standings: Vec<Standing> = group.iter().filter_map(standing).collect();
        let samples: Vec<&Vec<f64>> = standings.iter().map(|standing| &standing.runs).collect();
        for lettered in TukeyHsd::new(&samples, ALPHA).map_or(Vec::new(), |test| test.groups) {
            standings[lettered.sample].letters = lettered.letters;
        }
        standings.sort_by(|a, b| b.average.total_cmp(&a.average));
        standings
    }

    /// Writes the artifact's `METRIC-perrun.tsv`.
    pub fn write_per_run(&self, metric: Metric, output: &mut dyn Write) -> io::Result<()> {
        let mut table = self.table(&["project", "run"], output)?;
        for (index, project) in self.projects.iter().enumerate() {
            let columns = self.columns(metric, index);
            for run in 0..columns.first().map_or(0, |runs| runs.len()) {
                let scores = columns.iter().map(|runs| runs[run].to_string());
                table.row([project.clone(), run.to_string()].into_iter().chain(scores))?;
            }
        }
        table.finish().map(drop)
    }

    /// Writes the artifact's `METRIC-perproj.tsv`.
    pub fn write_per_project(&self, metric: Metric, output: &mut dyn Write) -> io::Result<()> {
        let mut table = self.table(&["project"], output)?;
        for (index, project) in self.projects.iter().enumerate() {
            let means = self.columns(metric, index).into_iter().filter_map(mean);
            let means = means.map(|mean| mean.to_string());
            table.row([project.clone()].into_iter().chain(means))?;
        }
        table.finish().map(drop)
    }

    /// Writes Tukey's letters for `group` as R does: its header has no title for the techniques.
    pub fn write_letters(
        &self,
        group: &[Technique],
        metric: Metric,
        output: &mut dyn Write,
    ) -> io::Result<()> {
        writeln!(output, "score\tgroups")?;
        for standing in self.standings(group, metric) {
            let score = format!("{:.15}", exact_mean(&standing.runs));
            let score = score.trim_end_matches('0').trim_end_matches('.');
            writeln!(
                output,
                "{}\t{score}\t{}",
                standing.technique, standing.letters
            )?;
        }
        Ok(())
    }

    fn columns(&self, metric: Metric, project: usize) -> Vec<&[f64]> {
        let column = |&technique| Some(&self.cells.get(&(technique, metric))?[project][..]);
        self.techniques.iter().filter_map(column).collect()
    }

    fn table<W: Write>(&self, keys: &[&str], output: W) -> io::Result<CsvWriter<W>> {
        let mut table = CsvWriter::with_separator(output, b'\t');
        let techniques = self.techniques.iter().map(Technique::to_string);
        table.row(keys.iter().map(|&key| key.to_owned()).chain(techniques))?;
        Ok(table)
    }
}
