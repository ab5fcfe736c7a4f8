//! From paths to reports.

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use testsift_core::Progress;
use testsift_mutation::run::{Installation, runs_in};
use testsift_mutation::{Report, Tool, abbreviate, fingerprint};
use testsift_process::Cancel;

use super::error::Error;
use super::facts::Source;
use super::warning::Warning;

/// How to read reports, and which of their mutants to keep.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Reading {
    /// The tool that wrote them. By default it is recognised from their content.
    pub tool: Option<Tool>,
    /// Keeps only these classes or, outside Java, files.
    pub classes: Vec<String>,
    /// Keeps only the classes that this bug of this Defects4J project modifies.
    pub bug: Option<(String, u32)>,
}

pub(super) struct Read {
    pub(super) reports: Vec<Report>,
    pub(super) warnings: Vec<Warning>,
}

impl Reading {
    pub(super) fn read(
        &self,
        paths: &[impl AsRef<Path> + Sync],
        progress: &dyn Progress,
        cancel: &Cancel,
    ) -> Result<Read, Error> {
        progress.begin("Reading", None);
        let reports: Vec<Result<Report, Error>> = (paths.par_iter())
            .map(|path| match self.tool {
                _ if cancel.is_requested() => Err(Error::Interrupted),
                Some(tool) => Ok(Report::read_as(path, tool)?),
                None => Ok(Report::read(path)?),
            })
            .collect();
        let mut reports = reports.into_iter().collect::<Result<Vec<_>, _>>()?;
        let mut warnings = Vec::new();
        let classes = self.kept_classes(&reports, &mut warnings)?;
        for report in &mut reports {
            if !classes.is_empty() {
                report.retain_units(&classes)?;
            }
            if report.is_unfinished() {
                let report = report.path().display().to_string();
                warnings.push(Warning::Unfinished { report });
            }
        }
        Ok(Read { reports, warnings })
    }

    /// Also names each report, and takes a folder of runs for the runs in it.
    pub(super) fn read_named(
        &self,
        paths: &[PathBuf],
        progress: &dyn Progress,
        cancel: &Cancel,
    ) -> Result<(Read, Vec<Source>), Error> {
        let runs_or_itself = |path: &PathBuf| {
            Some(runs_in(path))
                .filter(|runs| !runs.is_empty())
                .unwrap_or_else(|| vec![path.clone()])
        };
        let paths: Vec<PathBuf> = paths.iter().flat_map(runs_or_itself).collect();
        let hash = |path| fingerprint(path, self.tool);
        let (read, hashes) = rayon::join(
            || self.read(&paths, progress, cancel),
            || paths.par_iter().map(hash).collect::<Result<Vec<_>, _>>(),
        );
        let (read, hashes) = (read?, hashes?);
        let starts = abbreviate(hashes.iter().map(|hash| hash.as_deref().unwrap_or("")));
        let source = |((path, hash), start): ((&PathBuf, Option<String>), String)| {
            let path = path.display().to_string();
            let label = if hash.is_some() { start } else { path.clone() };
            Source { path, hash, label }
        };
        let sources = paths.iter().zip(hashes).zip(starts).map(source).collect();
        Ok((read, sources))
    }

    fn kept_classes(
        &self,
        reports: &[Report],
        warnings: &mut Vec<Warning>,
    ) -> Result<Vec<String>, Error> {
        let Some((project, bug)) = &self.bug else {
            return Ok(self.classes.clone());
        };
        match Installation::on_path() {
            Some(defects4j) => Ok(defects4j.modified_classes(project, *bug)?),
            None if reports.iter().all(|report| report.units().len() <= 1) => {
                warnings.push(Warning::BugNotChecked);
                Ok(Vec::new())
            }
            None => Err(Error::NoDefects4j),
        }
    }
}
