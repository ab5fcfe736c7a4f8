//! Scores read back from logs and per-run tables.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use testsift_files::{Row, Table};

use super::{Comparison, Metric, Technique, check_project, group, log, sort_projects};
use crate::{Error, text};

/// One technique's mean over a project's changes, for each run.
pub(super) struct Column {
    pub(super) project: String,
    pub(super) technique: Technique,
    pub(super) metric: Metric,
    pub(super) runs: Vec<f64>,
}

/// The per-run scores of any techniques on any projects.
#[derive(Clone, Debug, Default)]
pub struct Results {
    runs: BTreeMap<(String, Technique, Metric), Vec<f64>>,
}

/// The part of the [`Results`] to compare. An empty list stands for all.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Choice {
    /// The projects.
    pub projects: Vec<String>,
    /// The techniques. All means those that every project has.
    pub techniques: Vec<Technique>,
    /// The metrics.
    pub metrics: Vec<Metric>,
    /// Takes only this many runs, from the first.
    pub runs: Option<usize>,
}

impl Results {
    /// Reads logs, per-run tables such as `APMDc-perrun.tsv`, and folders of either.
    pub fn read(paths: &[PathBuf]) -> Result<Self, Error> {
        let mut results = Self::default();
        for path in paths {
            for file in files_of(path)? {
                let text = text::read(&file)?;
                let columns = if has_extension(&file, "log") || text.contains("[CPRIO]") {
                    log::read(&text, &file)?
                } else {
                    read_table(&file)?
                };
                for column in columns {
                    results.add(column, &file)?;
                }
            }
        }
        Ok(results)
    }

    fn add(&mut self, column: Column, file: &Path) -> Result<(), Error> {
        let key = (column.project.clone(), column.technique, column.metric);
        match self.runs.insert(key, column.runs) {
            None => Ok(()),
            Some(_) => Err(Error::Incomparable(format!(
                "{} repeats the {} of {} on {}: give each result once",
                file.display(),
                column.metric,
                column.technique,
                column.project
            ))),
        }
    }

    /// Picks out a complete table of projects by techniques.
    pub fn compare(&self, choice: &Choice) -> Result<Comparison, Error> {
        let mut projects: Vec<String> = self.runs.keys().map(|key| key.0.clone()).collect();
        sort_projects(&mut projects);
        for project in &choice.projects {
            check_project(project, &projects)?;
        }
        projects.retain(|project| choice.projects.is_empty() || choice.projects.contains(project));

        let chosen = || self.runs.keys().filter(|key| projects.contains(&key.0));
        let metrics: BTreeSet<Metric> = match choice.metrics.as_slice() {
            [] => chosen().map(|key| key.2).collect(),
            named => named.iter().copied().collect(),
        };
        let mut techniques = choice.techniques.clone();
        let mut left_out = Vec::new();
        if techniques.is_empty() {
            let present: BTreeSet<Technique> = chosen().map(|key| key.1).collect();
            let is_everywhere = |technique: &Technique| {
                let holders = chosen().filter(|key| key.1 == *technique);
                BTreeSet::from_iter(holders.map(|key| &key.0)).len() == projects.len()
            };
            let known = group::all().into_iter().filter(|t| present.contains(t));
            (techniques, left_out) = known.partition(is_everywhere);
        }
        if techniques.is_empty() {
            let message = "the projects have no technique in common: choose fewer of them";
            return Err(Error::Incomparable(message.to_owned()));
        }

        let mut cells: BTreeMap<_, Vec<Vec<f64>>> = BTreeMap::new();
        for project in &projects {
            let mut sizes = BTreeSet::new();
            for &metric in &metrics {
                for &technique in &techniques {
                    let runs = self.first_runs(project, technique, metric, choice.runs)?;
                    sizes.insert(runs.len());
                    cells.entry((technique, metric)).or_default().push(runs);
                }
            }
            if sizes.len() > 1 {
                return Err(Error::Incomparable(format!(
                    "the techniques of {project} differ in their number of runs: {sizes:?}"
                )));
            }
        }
        Ok(Comparison {
            projects,
            techniques,
            metrics: metrics.into_iter().collect(),
            left_out,
            cells,
        })
    }

    fn first_runs(
        &self,
        project: &str,
        technique: Technique,
        metric: Metric,
        wanted: Option<usize>,
    ) -> Result<Vec<f64>, Error> {
        let runs = self.runs.get(&(project.to_owned(), technique, metric));
        let runs = runs.map_or(&[][..], Vec::as_slice);
        let wanted = wanted.unwrap_or(runs.len()).max(1);
        let shortage = || match runs.len() {
            0 => format!("there is no {metric} of {technique} on {project}"),
            few => format!("{technique} has {few} runs on {project}, not {wanted}"),
        };
        let first = runs.get(..wanted).map(<[f64]>::to_vec);
        first.ok_or_else(|| Error::Incomparable(shortage()))
    }
}

fn files_of(path: &Path) -> Result<Vec<PathBuf>, Error> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let is_table = |file: &Path| has_extension(file, "tsv") && name_parts(file).contains("perrun");
    let mut files = text::list(path)?;
    // Tables beside logs were made from them.
    if files.iter().any(|file| has_extension(file, "log")) {
        files.retain(|file| has_extension(file, "log"));
    } else {
        files.retain(|file| is_table(file));
    }
    if files.is_empty() {
        return Err(Error::Incomparable(format!(
            "{} holds no PROJECT.log and no METRIC-perrun.tsv",
            path.display()
        )));
    }
    Ok(files)
}

fn has_extension(file: &Path, extension: &str) -> bool {
    (file.extension()).is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

fn name_parts(file: &Path) -> BTreeSet<String> {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    let parts = name.split(|letter: char| !letter.is_alphanumeric());
    parts.map(str::to_lowercase).collect()
}

/// A per-run table says nothing of its metric but in its name.
fn read_table(file: &Path) -> Result<Vec<Column>, Error> {
    let metric = name_parts(file).iter().find_map(|part| part.parse().ok());
    let metric = metric.ok_or_else(|| {
        let message = "this is no log, and its name lacks the APMDc or APMD of a per-run table";
        Error::malformed(file, 1, message)
    })?;
    let has_keys = |row: &Row| row.column("project").and(row.column("run")).is_some();
    let table = Table::open(file, has_keys)?;
    let header = Header::of(&table).ok_or_else(|| {
        let message = "expected the header of a per-run table: project, run and techniques";
        Error::malformed(file, 1, message)
    })??;
    let mut columns: BTreeMap<(String, Technique), BTreeMap<u64, f64>> = BTreeMap::new();
    for row in table {
        let row = row?;
        let (width, found) = (header.width, row.cells().len());
        if found != width {
            return Err(row
                .error(format!("expected {width} fields, found {found}"))
                .into());
        }
        let (project, run) = (row.cell(header.project), row.whole_number(header.run)?);
        for &(field, technique) in &header.techniques {
            let score = checked_score(row.number(field).ok(), row.cell(field));
            let runs = columns.entry((project.to_owned(), technique)).or_default();
            if runs
                .insert(run, score.map_err(|it| row.error(it))?)
                .is_some()
            {
                let problem = format!("run {run} of {technique} on {project} comes twice");
                return Err(row.error(problem).into());
            }
        }
    }
    if columns.is_empty() {
        return Err(Error::malformed(file, 1, "the table has no scores"));
    }
    let column = |((project, technique), runs): (_, BTreeMap<u64, f64>)| Column {
        project,
        technique,
        metric,
        runs: runs.into_values().collect(),
    };
    Ok(columns.into_iter().map(column).collect())
}

/// Where a table's columns are.
struct Header {
    project: usize,
    run: usize,
    width: usize,
    techniques: Vec<(usize, Technique)>,
}

impl Header {
    fn of(table: &Table<'_>) -> Option<Result<Self, Error>> {
        let (titles, project, run) = (
            table.header()?,
            table.column("project")?,
            table.column("run")?,
        );
        let techniques = (titles.cells().enumerate())
            .filter(|(field, title)| ![project, run].contains(field) && !title.is_empty())
            .map(|(field, title)| Ok((field, title.parse()?)))
            .collect::<Result<_, Error>>();
        Some(match techniques {
            Ok(techniques) => Ok(Self {
                project,
                run,
                width: titles.cells().len(),
                techniques,
            }),
            Err(error) => Err(titles.error(error).into()),
        })
    }
}

pub(super) fn score(field: &str) -> Result<f64, String> {
    checked_score(field.trim().parse().ok(), field)
}

fn checked_score(score: Option<f64>, field: &str) -> Result<f64, String> {
    let score = score.filter(|score| (0.0..=1.0).contains(score));
    score.ok_or_else(|| format!("expected a score from 0 to 1, such as 0.95, found `{field}`"))
}
