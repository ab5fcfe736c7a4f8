//! mAP and acc@n after each question, over many simulations.

use std::path::{Path, PathBuf};

use serde::Serialize;
use testsift_core::Progress;
use testsift_process::Cancel;
use testsift_select::Selection;
use testsift_select::study::{Accuracy, Run, accuracy, full_accuracy};
use walkdir::WalkDir;

use super::error::Error;

/// What the name of each file of runs holds.
pub const RUNS_MARK: &str = "-runs-";

/// The options of [`run`]. Start from the default, then set fields.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// Tables of runs, or folders of them.
    pub paths: Vec<PathBuf>,
    /// Takes only these metrics, if there are any.
    pub metrics: Vec<String>,
    /// Takes only runs with one of these chances of a wrong answer, if there are any.
    pub noises: Vec<f64>,
    /// Takes only suites that were generated in this many seconds.
    pub time_budget: Option<u64>,
    /// Goes on to this iteration and no further. A shorter run keeps its last ranks.
    pub last_iteration: Option<u16>,
    /// Measures each project by itself too.
    pub by_project: bool,
}

/// The runs that differ only in their bug, their suite or their start.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Setting {
    /// At least one. All have the same metric, formula, time budget and noise.
    pub runs: Vec<Run>,
    /// Their measures.
    pub all: Measures,
    /// Those of each project, if the options asked.
    pub by_project: Vec<(String, Measures)>,
}

/// How well some runs rank their faults.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Measures {
    /// How many runs there are.
    pub runs: usize,
    /// At the start, and after each question.
    pub curve: Vec<Accuracy>,
    /// With every test judged, if all runs tell that.
    pub full: Option<Accuracy>,
}

/// Reads the runs, and measures each setting. There is at least one.
pub fn run(
    options: &Options,
    progress: &dyn Progress,
    cancel: &Cancel,
) -> Result<Vec<Setting>, Error> {
    let files: Result<Vec<_>, _> = options.paths.iter().map(|path| files_of(path)).collect();
    let (files, mut runs) = (files?.concat(), Vec::new());
    progress.begin("Reading runs", Some(files.len() as u64));
    for path in files {
        if cancel.is_requested() {
            return Err(Error::Interrupted);
        }
        let text = testsift_files::read_text(&path).map_err(Error::io(&path))?;
        runs.extend(Run::parse_table(&text).map_err(|source| Error::BadTable { path, source })?);
        progress.advance(1);
    }
    let read = runs.len();
    runs.retain(|run| options.takes(run));
    if runs.is_empty() {
        return Err(Error::NoRuns { read });
    }
    runs.sort_by(|one, other| key(one).cmp(&key(other)));
    let settings = runs.chunk_by(|one, next| key(one) == key(next));
    Ok(settings.map(|runs| options.setting(runs)).collect())
}

/// The bits of numbers that are not negative sort as the numbers do.
fn key(run: &Run) -> (&str, &str, Option<u64>, u64) {
    (
        &run.metric,
        &run.formula,
        run.time_budget,
        run.noise.to_bits(),
    )
}

fn files_of(path: &Path) -> Result<Vec<PathBuf>, Error> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let mut files = Vec::new();
    for entry in WalkDir::new(path).sort_by_file_name() {
        let entry = entry.map_err(|cause| Error::io(path)(cause.into()))?;
        let name = entry.file_name().to_string_lossy();
        let is_table = name.ends_with(".csv") || name.ends_with(".csv.gz");
        if is_table && name.contains(RUNS_MARK) && !name.starts_with('.') {
            files.push(entry.into_path());
        }
    }
    if files.is_empty() {
        return Err(Error::NoTables {
            folder: path.to_owned(),
        });
    }
    Ok(files)
}

impl Options {
    fn takes(&self, run: &Run) -> bool {
        let is_metric =
            |name: &String| match (name.parse::<Selection>(), run.metric.parse::<Selection>()) {
                (Ok(wanted), Ok(metric)) => wanted == metric,
                _ => name.eq_ignore_ascii_case(&run.metric),
            };
        (self.metrics.is_empty() || self.metrics.iter().any(is_metric))
            && (self.noises.is_empty() || self.noises.contains(&run.noise))
            && (self.time_budget).is_none_or(|seconds| run.time_budget == Some(seconds))
    }

    fn setting(&self, runs: &[Run]) -> Setting {
        let mut sorted = Vec::from_iter(runs.iter().filter(|_| self.by_project));
        sorted.sort_by_key(|run| &run.project);
        let projects = sorted.chunk_by(|one, next| one.project == next.project);
        Setting {
            runs: runs.to_vec(),
            all: self.measures(&Vec::from_iter(runs)),
            by_project: projects
                .map(|runs| (runs[0].project.clone(), self.measures(runs)))
                .collect(),
        }
    }

    fn measures(&self, runs: &[&Run]) -> Measures {
        let mut curve = accuracy(runs.iter().copied());
        if let (Some(most), Some(last)) = (self.last_iteration, curve.last().cloned()) {
            curve.resize(usize::from(most) + 1, last);
        }
        Measures {
            runs: runs.len(),
            curve,
            full: full_accuracy(runs.iter().copied()),
        }
    }
}
