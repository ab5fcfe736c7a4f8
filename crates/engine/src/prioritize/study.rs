//! Scores published techniques on the Ctest dataset of configuration changes.

use std::path::PathBuf;
use std::time::Instant;

use serde::Serialize;
use testsift_core::Progress;
use testsift_files::write_atomically;
use testsift_prioritize::study::{Dataset, Fidelity, Group, Metric, Technique};
use testsift_process::Cancel;

use super::error::Error;
use super::warning::Warning;

/// What to study. Start from [`Options::new`], then set fields.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// The dataset's folder.
    pub data: PathBuf,
    /// The techniques.
    pub techniques: Group,
    /// Where to write `PROJECT.log`.
    pub log_folder: PathBuf,
    /// The projects. None stands for all.
    pub projects: Vec<String>,
    /// How many orders to draw for each technique and change.
    pub runs: u32,
    /// The scores to log.
    pub metrics: Vec<Metric>,
    /// Whether to keep the paper's defects.
    pub fidelity: Fidelity,
    /// Leaves out the techniques whose files a project lacks, instead of stopping.
    pub skip_missing: bool,
    /// Breaks ties.
    pub seed: u64,
}

impl Options {
    /// The paper's settings, on all projects, without its defects.
    pub fn new(
        data: impl Into<PathBuf>,
        techniques: Group,
        log_folder: impl Into<PathBuf>,
    ) -> Self {
        Self {
            data: data.into(),
            techniques,
            log_folder: log_folder.into(),
            projects: Vec::new(),
            runs: 100,
            metrics: Metric::ALL.to_vec(),
            fidelity: Fidelity::Corrected,
            skip_missing: false,
            seed: 32,
        }
    }
}

/// The outcome of a study.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Scores {
    /// What was measured.
    pub metrics: Vec<Metric>,
    /// One for each project and technique.
    pub rows: Vec<Means>,
    /// The logs that were written, which have every run.
    pub logs: Vec<PathBuf>,
    /// What the user should be told.
    pub warnings: Vec<Warning>,
}

/// One technique's means on one project.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Means {
    /// The project.
    pub project: String,
    /// The technique.
    pub technique: Technique,
    /// One for each of [`Scores::metrics`], unless no change has anything to find.
    pub means: Vec<Option<f64>>,
}

/// Scores the techniques and writes a log for each project. `cancel` is heeded between projects.
pub fn run(options: &Options, progress: &dyn Progress, cancel: &Cancel) -> Result<Scores, Error> {
    let dataset = Dataset::open(&options.data)?;
    let mut scores = Scores {
        metrics: options.metrics.clone(),
        rows: Vec::new(),
        logs: Vec::new(),
        warnings: Vec::new(),
    };
    for (project, techniques) in plan(options, &dataset, &mut scores.warnings)? {
        if cancel.is_requested() {
            return Err(Error::Interrupted);
        }
        let start = Instant::now();
        progress.begin(&format!("Reading {project}"), None);
        let study = dataset.study(project, &techniques, options.fidelity)?;
        let warning = |note| Warning::Dataset {
            project: project.clone(),
            note,
        };
        scores
            .warnings
            .extend(study.notes().iter().cloned().map(warning));
        let log = study.run(options.runs, options.seed, progress);

        let (group, folder) = (options.techniques.name(), &options.log_folder);
        let path = folder.join(format!("{project}.log"));
        let written = write_atomically(&path, |output| {
            log.write(output, &options.metrics, group, folder, start.elapsed())
        });
        written.map_err(|source| Error::Io {
            path: path.clone(),
            source,
        })?;
        scores.logs.push(path);
        scores
            .rows
            .extend(techniques.into_iter().map(|technique| Means {
                project: project.clone(),
                technique,
                means: Vec::from_iter(options.metrics.iter().map(|&it| log.mean(technique, it))),
            }));
    }
    Ok(scores)
}

/// Each project's techniques, after a check of all the files that they need.
fn plan<'a>(
    options: &'a Options,
    dataset: &'a Dataset,
    warnings: &mut Vec<Warning>,
) -> Result<Vec<(&'a String, Vec<Technique>)>, Error> {
    let projects = match options.projects.as_slice() {
        [] => dataset.projects(),
        named => named,
    };
    let (mut plan, mut inputs) = (Vec::new(), Vec::new());
    for project in projects {
        let mut techniques = options.techniques.techniques().to_vec();
        for input in dataset.missing(project, &techniques)? {
            techniques.retain(|technique| !input.techniques.contains(technique));
            inputs.push(input);
        }
        if !techniques.is_empty() {
            plan.push((project, techniques));
        }
    }
    let lack = testsift_prioritize::Error::MissingInputs;
    match (inputs.is_empty(), plan.is_empty()) {
        (true, true) => return Err(Error::NoProject),
        (true, false) => {}
        (false, true) => return Err(lack(inputs).into()),
        (false, false) if options.skip_missing => {
            warnings.push(Warning::TechniquesSkipped { inputs })
        }
        (false, false) => return Err(Error::SomeInputsMissing(lack(inputs))),
    }
    Ok(plan)
}
