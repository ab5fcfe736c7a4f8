//! The campaign's folder.
//!
//! Each trial has a folder to itself, and its record appears there atomically. No file is shared
//! between trials, so many machines can fill one folder, and copying folders together merges them.

use std::collections::HashSet;
use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use testsift_files::Lock;
use walkdir::WalkDir;

use crate::cell::Cell;
use crate::error::Error;
use crate::record::Record;
use crate::results::{Curve, Metric};
use crate::stored::{read_json, write_json};
use crate::{name, preset, results};

const RECORD: &str = "trial.json";
/// The record of a failed trial that is to be tried again.
const REOPENED_RECORD: &str = "reopened.json";
const DEFINITION: &str = "definition.json";
const ORDER: &str = "order.json";

/// The conditions as the campaign's file lists them.
#[derive(Default, Serialize, Deserialize)]
struct Order {
    conditions: Vec<String>,
}

/// A campaign's folder: its trial records, and the data files derived from them.
#[derive(Clone, Debug)]
pub struct Store {
    folder: PathBuf,
}

impl Store {
    /// The store in a folder, which need not exist yet.
    pub fn new(folder: &Path) -> Self {
        Self {
            folder: folder.to_owned(),
        }
    }

    /// The folder.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Whether a campaign has run in the folder.
    pub fn exists(&self) -> bool {
        self.trials().is_dir()
    }

    /// Every finished trial, sorted by its cell.
    pub fn records(&self) -> Result<Vec<Record>, Error> {
        let mut files = Vec::new();
        for entry in WalkDir::new(self.trials()).min_depth(3).max_depth(3) {
            let series = match entry {
                Ok(entry) if entry.file_type().is_dir() => entry.into_path(),
                Err(error) if self.exists() => return Err(Error::io(&self.trials())(error.into())),
                _ => continue,
            };
            for trial in fs::read_dir(&series).map_err(Error::io(&series))? {
                files.push(trial.map_err(Error::io(&series))?.path().join(RECORD));
            }
        }
        let mut records: Vec<Record> = (files.par_iter())
            .filter_map(|file| read_record(file).transpose())
            .collect::<Result<_, _>>()?;
        records.par_sort_unstable_by(|a, b| a.cell.cmp(&b.cell));
        Ok(records)
    }

    /// Writes the data files anew from the records, and returns those.
    pub fn export(&self) -> Result<Vec<Record>, Error> {
        if !self.exists() {
            return Ok(Vec::new());
        }
        // Otherwise a shard that read earlier could write later.
        let _turn = self.lock("export", Lock::exclusive)?;
        let records = self.records()?;
        for curve in Curve::from_records(&records)
            .iter()
            .filter(|curve| curve.measured() > 0)
        {
            curve.write(&self.folder)?;
        }
        Ok(records)
    }

    /// The curves of the trial records, and of the folder's other data files. Conditions come in the
    /// order of the campaign's file, then of the presets, then by name.
    pub fn curves(&self) -> Result<Vec<Curve>, Error> {
        let mut curves = Curve::from_records(&self.records()?);
        for curve in &mut curves {
            curve.check_totals(&self.folder.join(curve.file_name()));
        }
        let derived: HashSet<String> = curves.iter().map(Curve::file_name).collect();
        for entry in fs::read_dir(&self.folder).map_err(Error::io(&self.folder))? {
            let entry = entry.map_err(Error::io(&self.folder))?;
            let name = entry.file_name().to_string_lossy().into_owned();
            if results::is_data_file(&name) && !derived.contains(&name) {
                curves.push(Curve::read(&entry.path())?);
            }
        }
        let order: Order = read_json(&self.trials().join(ORDER))?.unwrap_or_default();
        curves.sort_by_cached_key(|Curve { condition, .. }| {
            let listed = order.conditions.iter().position(|name| name == condition);
            let listed = listed.unwrap_or(usize::MAX);
            (listed, preset::place(condition), condition.clone())
        });
        Ok(curves)
    }

    pub(crate) fn save_order(&self, conditions: &[String]) -> Result<(), Error> {
        let conditions = conditions.to_vec();
        write_json(&self.trials().join(ORDER), &Order { conditions })
    }

    pub(crate) fn lock<L>(&self, name: &str, how: fn(&Path) -> io::Result<L>) -> Result<L, Error> {
        let file = self.folder.join(".locks").join(name);
        how(&file).map_err(Error::io(&file))
    }

    pub(crate) fn trial_folder(&self, cell: &Cell) -> PathBuf {
        self.series_folder(cell)
            .join(format!("{}s-{}", cell.limit, cell.trial))
    }

    pub(crate) fn is_finished(&self, cell: &Cell) -> bool {
        self.trial_folder(cell).join(RECORD).exists()
    }

    pub(crate) fn record(&self, cell: &Cell) -> Result<Option<Record>, Error> {
        read_record(&self.trial_folder(cell).join(RECORD))
    }

    pub(crate) fn reopened_record(&self, cell: &Cell) -> Result<Option<Record>, Error> {
        read_record(&self.trial_folder(cell).join(REOPENED_RECORD))
    }

    pub(crate) fn save(&self, record: &Record) -> Result<(), Error> {
        let folder = self.trial_folder(&record.cell);
        write_json(&folder.join(RECORD), record)?;
        remove(&folder.join(REOPENED_RECORD), fs::remove_file)
    }

    /// Makes a failed trial unfinished again, keeping its attempts.
    pub(crate) fn reopen_if_failed(&self, cell: &Cell) -> Result<(), Error> {
        if self
            .record(cell)?
            .is_some_and(|record| record.measurement().is_none())
        {
            let folder = self.trial_folder(cell);
            fs::rename(folder.join(RECORD), folder.join(REOPENED_RECORD))
                .map_err(Error::io(&folder))?;
        }
        Ok(())
    }

    /// Notes how the cell's subject and condition are defined, or checks that they still are.
    pub(crate) fn claim_series(
        &self,
        cell: &Cell,
        definition: &serde_json::Value,
    ) -> Result<(), Error> {
        let file = self.series_folder(cell).join(DEFINITION);
        let stored: Option<serde_json::Value> = read_json(&file)?;
        let refuse = |conflict: String| {
            Err(Error::Conflict {
                subject: cell.subject.clone(),
                condition: cell.condition.clone(),
                conflict,
            })
        };
        // In this order, since another run may be storing its first record, and then its data file.
        let data_file = self.data_files(cell).into_iter().find(|file| file.exists());
        let has_records = self.has_records(cell);
        if let Some(file) = data_file.filter(|_| !has_records) {
            return refuse(format!(
                "{} does not come from this campaign's trials",
                file.display()
            ));
        }
        if let Some(stored) = stored {
            let mut entries = definition.as_object().into_iter().flatten();
            match entries.find(|&(key, value)| stored[key] != *value) {
                None => return Ok(()),
                Some((key, value)) if has_records => {
                    return refuse(format!(
                        "its earlier trials had {key} = {}, and now it is {value}",
                        stored[key]
                    ));
                }
                Some(_) => {}
            }
        }
        write_json(&file, definition)
    }

    /// Removes the trials and the data files of the cell's subject and condition.
    pub(crate) fn clear_series(&self, cell: &Cell) -> Result<(), Error> {
        for file in self.data_files(cell) {
            remove(&file, fs::remove_file)?;
        }
        let series = self.series_folder(cell);
        if let (Ok(real), Ok(ours)) = (series.canonicalize(), self.folder.canonicalize())
            && !real.starts_with(ours)
        {
            let message = format!(
                "{} leads out of the campaign's folder, so it stays",
                series.display()
            );
            return Err(Error::Mismatch(message));
        }
        remove(&series, fs::remove_dir_all)
    }

    /// Where the description of a compiled subject is kept.
    pub(crate) fn build_file(&self, subject: &str) -> PathBuf {
        self.folder.join("subjects").join(format!("{subject}.json"))
    }

    pub(crate) fn forget_build(&self, subject: &str) -> Result<(), Error> {
        remove(&self.build_file(subject), fs::remove_file)
    }

    fn trials(&self) -> PathBuf {
        self.folder.join("trials")
    }

    fn series_folder(&self, cell: &Cell) -> PathBuf {
        let mut folder = self.trials();
        folder.extend([&cell.experiment, &cell.subject, &cell.condition]);
        folder
    }

    fn has_records(&self, cell: &Cell) -> bool {
        let mut trials = fs::read_dir(self.series_folder(cell))
            .into_iter()
            .flatten()
            .flatten();
        trials.any(|trial| trial.path().join(RECORD).exists())
    }

    fn data_files(&self, cell: &Cell) -> [PathBuf; 2] {
        let name =
            |metric| results::file_name(&cell.subject, &cell.experiment, &cell.condition, metric);
        Metric::ALL.map(|metric| self.folder.join(name(metric)))
    }
}

fn remove<'a>(path: &'a Path, how: fn(&'a Path) -> io::Result<()>) -> Result<(), Error> {
    match how(path) {
        Err(error) if error.kind() != ErrorKind::NotFound => Err(Error::io(path)(error)),
        _ => Ok(()),
    }
}

fn read_record(file: &Path) -> Result<Option<Record>, Error> {
    let record: Option<Record> = read_json(file)?;
    if let Some(Record { cell, .. }) = &record {
        // These names become the names of files.
        ([&cell.experiment, &cell.subject, &cell.condition].into_iter())
            .try_for_each(|part| name::check(part))
            .map_err(|why| Error::malformed(file, None, why))?;
    }
    Ok(record)
}
