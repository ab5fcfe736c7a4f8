//! The scores of a study, and the log format of the paper's artifact.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::Path;
use std::time::Duration;

use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde_json::Value;

use super::results::Column;
use super::{Metric, Study, Technique};
use crate::{Error, text};

const RECORD: &str = "[CPRIO]";
const METRICS: &str = ">>>>metrics:";

/// In the order of [`Metric::ALL`].
pub(super) type Scores = [f64; 2];

/// The scores of every run of a [`Study`].
#[derive(Debug)]
pub struct Log<'a> {
    pub(super) study: &'a Study,
    pub(super) runs: u32,
    /// By technique and index of change.
    pub(super) scores: BTreeMap<(Technique, usize), Vec<Scores>>,
}

impl Log<'_> {
    /// The mean over changes and runs; `None` for a technique that did not run.
    pub fn mean(&self, technique: Technique, metric: Metric) -> Option<f64> {
        let changes = self.scores.range((technique, 0)..(technique, usize::MAX));
        let runs = changes.flat_map(|(_, runs)| runs);
        let scores: Vec<f64> = runs.map(|scores| scores[metric as usize]).collect();
        testsift_stats::mean(&scores)
    }

    /// Writes the artifact's format, in which APMDc always precedes APMD.
    ///
    /// `group`, `folder` and `elapsed` only go into the lines around the records.
    pub fn write(
        &self,
        output: &mut dyn Write,
        metrics: &[Metric],
        group: &str,
        folder: &Path,
        elapsed: Duration,
    ) -> io::Result<()> {
        let Study {
            name, techniques, ..
        } = self.study;
        let metrics: Vec<Metric> = (Metric::ALL.into_iter())
            .filter(|metric| metrics.contains(metric))
            .collect();
        let titles: Vec<String> = metrics.iter().map(Metric::to_string).collect();
        let quoted: Vec<String> = techniques.iter().map(|t| format!("'{t}'")).collect();
        writeln!(output, ">>>>project: {name}")?;
        writeln!(output, "{METRICS} {}", titles.join("\t"))?;
        writeln!(output, ">>>>nrun: {}", self.runs)?;
        writeln!(output, ">>>>tcps: ('{group}', [{}])", quoted.join(", "))?;
        writeln!(output, ">>>>logdir: {}", folder.display())?;
        for (_, change) in self.study.changes() {
            writeln!(
                output,
                ">>>>conf_chg: {}, #params: {}, #misconfs: {}, #ctests: {}, #failed ctests: {}",
                change.name,
                change.parameters.len(),
                change.misconfigurations,
                change.tests.len(),
                change.failing
            )?;
        }
        for &technique in techniques {
            for (index, change) in self.study.changes() {
                let [project, change] = [name, &change.name].map(|name| Value::from(name.clone()));
                let start = format!(
                    r#"{RECORD}{{"project": {project}, "conf_chg":{change}, "tcp":"{technique}""#
                );
                for (run, scores) in self.scores[&(technique, index)].iter().enumerate() {
                    write!(output, r#"{start}, "run":"{run}", "scores":""#)?;
                    for (&metric, separator) in metrics.iter().zip(["", ","]) {
                        write!(output, "{separator}{}", scores[metric as usize])?;
                    }
                    writeln!(output, "\"}}")?;
                }
            }
        }
        writeln!(output, "total-time: {}", elapsed.as_secs_f64())
    }
}

#[derive(Deserialize)]
struct Record<'a> {
    #[serde(borrow)]
    project: Cow<'a, str>,
    #[serde(borrow)]
    conf_chg: Cow<'a, str>,
    tcp: &'a str,
    run: &'a str,
    scores: &'a str,
}

/// Per change, the score of each run.
type ByChange<'a> = BTreeMap<Cow<'a, str>, Vec<f64>>;

#[derive(Default)]
struct Reader<'a> {
    /// The header's metric, where it names just one.
    sole_metric: Option<Metric>,
    techniques: FxHashMap<&'a str, Technique>,
    scores: BTreeMap<(Cow<'a, str>, Technique, Metric), ByChange<'a>>,
}

/// The mean over changes of each run in a log.
pub(super) fn read(text: &str, path: &Path) -> Result<Vec<Column>, Error> {
    let mut reader = Reader::default();
    for (index, line) in text.lines().map(str::trim).enumerate() {
        if let Some(record) = line.strip_prefix(RECORD) {
            let added = reader.add(record);
            added.map_err(|message| Error::malformed(path, index + 1, message))?;
        } else if let Some(metrics) = line.strip_prefix(METRICS) {
            reader.sole_metric = metrics.parse().ok();
        }
    }
    let last_line = || text::line_at(text, text.trim_end().len());
    let mut shapes = BTreeMap::new();
    let mut columns = Vec::new();
    for ((project, technique, metric), changes) in &reader.scores {
        let runs = changes.values().map(Vec::len).max().unwrap_or(0);
        let shape = (changes.len(), runs);
        if *shapes.entry(project).or_insert(shape) != shape
            || changes.values().any(|scores| scores.len() != runs)
        {
            let message = format!(
                "the techniques of {project} do not all have the same changes and runs; \
                 was the log cut short?"
            );
            return Err(Error::malformed(path, last_line(), message));
        }
        let sum = |run: usize| changes.values().map(|scores| scores[run]).sum::<f64>();
        columns.push(Column {
            project: project.to_string(),
            technique: *technique,
            metric: *metric,
            runs: (0..runs)
                .map(|run| sum(run) / changes.len() as f64)
                .collect(),
        });
    }
    if columns.is_empty() {
        let message = format!("the log has no {RECORD} record");
        return Err(Error::malformed(path, last_line(), message));
    }
    Ok(columns)
}

impl<'a> Reader<'a> {
    fn add(&mut self, record: &'a str) -> Result<(), String> {
        let record: Record<'a> =
            serde_json::from_str(record).map_err(|error| format!("a damaged record: {error}"))?;
        let technique = match self.techniques.get(record.tcp) {
            Some(&known) => known,
            None => record.tcp.parse().map_err(|e: Error| e.to_string())?,
        };
        self.techniques.insert(record.tcp, technique);
        let metrics = match (record.scores.split(',').count(), &self.sole_metric) {
            (2, None) => &Metric::ALL[..],
            (1, Some(metric)) => std::slice::from_ref(metric),
            _ => return Err(format!("the scores do not fit the `{METRICS}` line")),
        };
        for (&metric, score) in metrics.iter().zip(record.scores.split(',')) {
            let changes = self
                .scores
                .entry((record.project.clone(), technique, metric));
            let runs = changes.or_default().entry(record.conf_chg.clone());
            let runs = runs.or_default();
            if record.run.parse() != Ok(runs.len()) {
                return Err(format!("expected run {}, found {}", runs.len(), record.run));
            }
            runs.push(super::results::score(score)?);
        }
        Ok(())
    }
}
