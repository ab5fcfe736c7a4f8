//! Mean coverage over several subjects.

use std::path::{Path, PathBuf};

use serde::Serialize;
use testsift_campaign::{Average, Comparison, Curve, Means};
use testsift_core::Progress;
use testsift_process::Cancel;

use super::error::Error;
use super::results::{or_usual, read_curves};
use super::warning::Warning;

const ENDINGS: [&str; 2] = [
    " Line Coverage Percentage.csv",
    " Branch Coverage Percentage.csv",
];

/// What [`average`] reads.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct AverageOptions {
    /// Folders of results, or how the names of two CSV files of means start, such as `csv/Math
    /// Individual`. By default `experiments` if there is one, or else the current folder.
    pub paths: Vec<PathBuf>,
    /// From a folder that has both experiments, takes the complete one.
    pub complete: bool,
}

/// The result of [`average`].
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Averaged {
    /// The means of lines and of branches.
    #[serde(flatten)]
    pub average: Average,
    /// What bears on them.
    pub warnings: Vec<Warning>,
}

/// Averages the coverage of several subjects, which weigh equally.
pub fn average(
    options: &AverageOptions,
    progress: &dyn Progress,
    cancel: &Cancel,
) -> Result<Averaged, Error> {
    let (mut subjects, mut prefixes, mut warnings) = (Vec::new(), Vec::new(), Vec::new());
    for path in or_usual(&options.paths) {
        if path.is_dir() {
            let curves = read_curves(&[path], &mut warnings, progress, cancel)?;
            subjects.extend(means_by_subject(curves, options.complete)?);
        } else if !Path::new(&(prefix(&path) + ENDINGS[0])).exists() {
            return Err(Error::NoResults { path });
        } else if !prefixes.contains(&prefix(&path)) {
            prefixes.push(prefix(&path));
        }
    }
    for prefix in prefixes {
        let [lines, branches] =
            ENDINGS.map(|ending| Means::read(format!("{prefix}{ending}").as_ref()));
        subjects.push([lines?, branches?]);
    }
    let average = Average::new(&subjects)?;
    if !average.left_out.is_empty() {
        let names = average.left_out.clone();
        warnings.push(Warning::LeftOut { names });
    }
    Ok(Averaged { average, warnings })
}

/// A shell completes a prefix to the whole name of either file.
fn prefix(path: &Path) -> String {
    let path = path.to_string_lossy();
    let prefix = ENDINGS.iter().find_map(|ending| path.strip_suffix(ending));
    prefix.unwrap_or(path.trim_end()).to_owned()
}

/// The line and branch means of each subject of one experiment.
fn means_by_subject(curves: Vec<Curve>, complete: bool) -> Result<Vec<[Means; 2]>, Error> {
    let mut comparisons = Comparison::group(curves)?;
    let is_complete =
        |comparison: &Comparison| comparison.experiment().eq_ignore_ascii_case("Complete");
    let complete = complete || comparisons.iter().all(is_complete);
    comparisons.retain(|comparison| is_complete(comparison) == complete);
    if comparisons.is_empty() {
        return Err(Error::NotComplete);
    }
    let pair = |subject: &[Comparison]| match subject {
        [lines, branches] => Ok([lines, branches].map(Means::new)),
        _ => Err(Error::OneMetric {
            subject: subject[0].subject().to_owned(),
        }),
    };
    let together = |a: &Comparison, b: &Comparison| {
        (a.subject(), a.experiment()) == (b.subject(), b.experiment())
    };
    comparisons.chunk_by(together).map(pair).collect()
}
