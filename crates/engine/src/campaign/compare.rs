//! Which condition wins, on each subject and over all.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::Serialize;
use testsift_campaign::{Comparison, LimitTest, Metric, Point, Verdict};
use testsift_core::Progress;
use testsift_process::Cancel;

use super::error::Error;
use super::results::{or_usual, read_curves};
use super::warning::Warning;

/// What [`compare`] reads.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct CompareOptions {
    /// Folders of results, or the data files of one subject, experiment and metric. By default
    /// `experiments` if there is one, or else the current folder.
    pub paths: Vec<PathBuf>,
    /// The condition that the others are tested against at each limit. By default, the first.
    pub baseline: Option<String>,
    /// Is added to the name of the first condition.
    pub first_suffix: String,
    /// A folder that gets the data files, with their limits merged and sorted.
    pub tidy_copies: Option<PathBuf>,
}

/// The result of [`compare`].
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Findings {
    /// One for each experiment and metric, over all its subjects.
    pub verdicts: Vec<Judgement>,
    /// One for each subject, experiment and metric.
    pub comparisons: Vec<Finding>,
    /// Every condition, in the order in which they were read.
    #[serde(skip)]
    pub conditions: Vec<String>,
    /// What bears on them.
    pub warnings: Vec<Warning>,
}

/// Which condition wins on some subjects.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Judgement {
    /// `Individual` or `Complete`.
    pub experiment: String,
    /// What is counted.
    pub metric: Metric,
    /// The subjects.
    pub subjects: Vec<String>,
    /// The condition that beats all others, if one does.
    pub winner: Option<String>,
    /// The verdict in a few sentences.
    pub summary: String,
    /// The areas, and the test of each pair.
    #[serde(flatten)]
    pub verdict: Verdict,
}

/// The conditions of one subject, experiment and metric.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// The trials themselves.
    #[serde(skip)]
    pub comparison: Comparison,
    /// The subject.
    pub subject: String,
    /// `Individual` or `Complete`.
    pub experiment: String,
    /// What is counted.
    pub metric: Metric,
    /// The figures of each condition.
    pub conditions: Vec<ConditionSummary>,
    /// Each other condition against the baseline, at each limit.
    pub tests: Vec<LimitTest>,
    /// Which wins.
    pub verdict: Judgement,
}

/// The figures of one condition.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ConditionSummary {
    /// Its name.
    pub condition: String,
    /// The trials with a result.
    pub measured: usize,
    /// Those without.
    pub failed: usize,
    /// Its mean coverage over the limits that all conditions share.
    pub area: Option<f64>,
    /// Its coverage at each limit.
    pub points: Vec<Point>,
}

/// Sets the conditions of each subject side by side, and says which wins.
pub fn compare(
    options: &CompareOptions,
    progress: &dyn Progress,
    cancel: &Cancel,
) -> Result<Findings, Error> {
    let (paths, mut warnings) = (or_usual(&options.paths), Vec::new());
    let mut curves = read_curves(&paths, &mut warnings, progress, cancel)?;
    if let Some(first) = curves.first_mut() {
        first.condition.push_str(&options.first_suffix);
    }
    let mut conditions = Vec::new();
    for curve in &curves {
        if !conditions.contains(&curve.condition) {
            conditions.push(curve.condition.clone());
        }
    }
    let comparisons = match paths.iter().any(|path| path.is_dir()) {
        true => Comparison::group(curves)?,
        false => vec![Comparison::new(curves)?],
    };
    let spelled = |name: &String| {
        let is_named = |known: &&String| known.to_lowercase() == name.to_lowercase();
        let missing = || Error::NoSuchCondition { name: name.clone() };
        conditions.iter().find(is_named).ok_or_else(missing)
    };
    let baseline = options.baseline.as_ref().map(spelled).transpose()?;

    let mut groups: BTreeMap<_, Vec<&Comparison>> = BTreeMap::new();
    for comparison in &comparisons {
        let key = (comparison.experiment(), comparison.metric());
        groups.entry(key).or_default().push(comparison);
        warnings.extend(missing_limits(comparison));
        if let Some(folder) = &options.tidy_copies {
            let mut measured = comparison.curves().iter().filter(|it| it.measured() > 0);
            measured.try_for_each(|curve| curve.write(folder))?;
        }
    }
    Ok(Findings {
        verdicts: groups.values().map(|group| judge(group)).collect(),
        comparisons: Vec::from_iter(comparisons.into_iter().map(|it| examine(it, baseline))),
        conditions,
        warnings,
    })
}

fn missing_limits(comparison: &Comparison) -> Option<Warning> {
    let (mut limits, shared) = (comparison.limits(), comparison.shared_limits());
    limits.retain(|limit| shared.binary_search(limit).is_err());
    let title = comparison.title();
    (!limits.is_empty()).then_some(Warning::MissingLimits { title, limits })
}

fn judge(comparisons: &[&Comparison]) -> Judgement {
    let verdict = Verdict::new(comparisons.iter().copied());
    Judgement {
        experiment: comparisons[0].experiment().to_owned(),
        metric: comparisons[0].metric(),
        subjects: Vec::from_iter(comparisons.iter().map(|it| it.subject().to_owned())),
        winner: verdict.winner().map(str::to_owned),
        summary: verdict.to_string(),
        verdict,
    }
}

fn examine(comparison: Comparison, baseline: Option<&String>) -> Finding {
    let (curves, shared_limits) = (comparison.curves(), comparison.shared_limits());
    let conditions = curves.iter().map(|curve| ConditionSummary {
        condition: curve.condition.clone(),
        measured: curve.measured(),
        failed: curve.failed(),
        area: curve.area(&shared_limits),
        points: curve.points(),
    });
    let first = curves.iter().find(|curve| curve.measured() > 0);
    let baseline = baseline.or(first.map(|curve| &curve.condition));
    Finding {
        subject: comparison.subject().to_owned(),
        experiment: comparison.experiment().to_owned(),
        metric: comparison.metric(),
        conditions: conditions.collect(),
        tests: comparison.tests(baseline.map_or("", String::as_str)),
        verdict: judge(&[&comparison]),
        comparison,
    }
}
