//! `Project_Experiment_Condition_Type.txt`: under each row `TIME <limit>`, two rows per trial, the
//! number covered and then the total.

use std::path::Path;

use testsift_files::{Lines, write_atomically};

use super::curve::{Curve, Metric};
use super::warning::DataWarning;
use crate::error::Error;
use crate::name;
use crate::record::Count;

/// Instrumentation moves a total by a few in ten thousand; another class list moves it by far more.
const TOTALS_MAY_DIFFER_BY: f64 = 0.05;

pub(crate) fn file_name(
    subject: &str,
    experiment: &str,
    condition: &str,
    metric: Metric,
) -> String {
    format!("{subject}_{experiment}_{condition}_{metric}.txt")
}

pub(crate) fn is_data_file(name: &str) -> bool {
    split_metric(name).is_some() && !name.starts_with('.')
}

impl Curve {
    /// Reads a data file. Repeated limits are merged, and empty sections skipped with a warning.
    pub fn read(path: &Path) -> Result<Self, Error> {
        let mut lines = Lines::open(path)?;
        let mut curve = Self::named_by(path).map_err(|why| Error::malformed(path, None, why))?;
        let mut parser = Parser {
            path,
            curve: &mut curve,
            section: None,
            covered: None,
            blank: None,
        };
        let malformed = |(line, why)| Error::malformed(path, Some(line), why);
        while let Some(line) = lines.next_line()? {
            (parser.row(line.number as usize, line.text().trim())).map_err(malformed)?;
        }
        parser.close_section().map_err(malformed)?;
        curve.check_totals(path);
        if curve.trials.is_empty() {
            return Err(Error::malformed(
                path,
                None,
                "it holds no trial under a row `TIME <limit>`",
            ));
        }
        Ok(curve)
    }

    /// Writes the data file into a folder.
    pub fn write(&self, folder: &Path) -> Result<(), Error> {
        let path = folder.join(self.file_name());
        write_atomically(&path, |output| {
            for (limit, trials) in &self.trials {
                writeln!(output, "TIME {limit}")?;
                for Count { covered, total } in trials {
                    writeln!(output, "{covered}\n{total}")?;
                }
            }
            Ok(())
        })
        .map_err(Error::io(&path))
    }

    pub(crate) fn file_name(&self) -> String {
        file_name(
            &self.subject,
            &self.experiment,
            &self.condition,
            self.metric,
        )
    }

    fn named_by(path: &Path) -> Result<Self, String> {
        let expected = "a data file is named Project_Experiment_Condition_Line.txt or …_Branch.txt, \
                        with no other underscore";
        let file_name = path.file_name().unwrap_or_default().to_string_lossy();
        let (start, metric) = split_metric(&file_name).ok_or(expected)?;
        let [subject, experiment, condition] = start.split('_').collect::<Vec<_>>()[..] else {
            return Err(expected.into());
        };
        [subject, experiment, condition]
            .into_iter()
            .try_for_each(name::check)?;
        Ok(Self::empty(subject, experiment, condition, metric))
    }

    pub(crate) fn check_totals(&mut self, path: &Path) {
        let totals = || self.trials.values().flatten().map(|count| count.total);
        if let (Some(least), Some(most)) = (totals().min(), totals().max())
            && most as f64 > least as f64 * (1.0 + TOTALS_MAY_DIFFER_BY)
        {
            let file = path.to_owned();
            (self.warnings).push(DataWarning::TotalsDiffer { file, least, most });
        }
    }
}

/// What precedes the `_Line.txt` or `_Branch.txt` of a data file's name, and that metric.
fn split_metric(file_name: &str) -> Option<(&str, Metric)> {
    let (start, ending) = file_name.trim_end_matches(".gz").rsplit_once('_')?;
    let is_named = |metric: &Metric| name::same(&format!("{metric}.txt"), ending);
    Some((start, Metric::ALL.into_iter().find(is_named)?))
}

/// A line number, and what is wrong there.
type Fault = (usize, String);

struct Section {
    line: usize,
    limit: u64,
    is_empty: bool,
}

struct Parser<'a> {
    path: &'a Path,
    curve: &'a mut Curve,
    section: Option<Section>,
    /// The line and value of a number that waits for its total.
    covered: Option<(usize, u64)>,
    /// The first blank line since the last number or header.
    blank: Option<usize>,
}

impl Parser<'_> {
    fn row(&mut self, line: usize, row: &str) -> Result<(), Fault> {
        if row.is_empty() {
            self.blank.get_or_insert(line);
        } else if let Some(limit) = header(row) {
            self.close_section()?;
            self.section = Some(Section {
                line,
                limit,
                is_empty: true,
            });
        } else if self.section.is_none() && row.starts_with(|c: char| !c.is_ascii_digit()) {
            if self.curve.warnings.is_empty() {
                let file = self.path.to_owned();
                (self.curve.warnings).push(DataWarning::TextAbove { file, line });
            }
        } else {
            self.number(line, row)?;
        }
        Ok(())
    }

    fn number(&mut self, line: usize, row: &str) -> Result<(), Fault> {
        let Some(section) = &mut self.section else {
            return Err((
                line,
                "expected a row `TIME <limit>` before the first number".into(),
            ));
        };
        if let Some(blank) = self.blank {
            return Err((blank, "a blank row stands where a number should".into()));
        }
        let number = row.parse().map_err(|_| {
            let start: String = row.chars().take(40).collect();
            (
                line,
                format!("expected a whole number or `TIME <limit>`, but found `{start}`"),
            )
        })?;
        match (self.covered.take(), number) {
            (None, covered) => self.covered = Some((line, covered)),
            (Some(_), 0) => return Err((line, "the total is 0".into())),
            (Some((line, covered)), total) if covered > total => {
                return Err((
                    line,
                    format!("{covered} covered is more than the total of {total}"),
                ));
            }
            (Some((_, covered)), total) => {
                section.is_empty = false;
                self.curve
                    .trials
                    .entry(section.limit)
                    .or_default()
                    .push(Count { covered, total });
            }
        }
        Ok(())
    }

    fn close_section(&mut self) -> Result<(), Fault> {
        if let Some((line, covered)) = self.covered {
            return Err((line, format!("{covered} has no total after it")));
        }
        if let Some(Section {
            line,
            limit,
            is_empty: true,
        }) = self.section
        {
            let file = self.path.to_owned();
            (self.curve.warnings).push(DataWarning::EmptySection { file, line, limit });
        }
        self.blank = None;
        Ok(())
    }
}

fn header(row: &str) -> Option<u64> {
    let (word, limit) = row.split_at_checked("TIME".len())?;
    limit
        .trim()
        .parse()
        .ok()
        .filter(|_| word.eq_ignore_ascii_case("TIME"))
}
