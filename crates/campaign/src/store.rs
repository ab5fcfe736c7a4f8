//! The campaign's folder.
//!
//! Each trial has a folder to itself, and its record appears there atomically. No file is shared
//! between trials, so many machines can fill one folder, and copying folders together merges them.

use std::fs;
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use testsift_files::{open_text, write_atomically};
use walkdir::WalkDir;

use crate::lock::Lock;
use crate::subject::Subject;
use crate::{Cell, Curve, Error, Metric, Record, name, results};

const FORMAT: u32 = 1;
const LONGEST_FILE: u64 = 64 << 20;
const RECORD: &str = "trial.json";
/// The record of a failed trial that is to be tried again.
const REOPENED_RECORD: &str = "reopened.json";
const DEFINITION: &str = "definition.json";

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

    pub(crate) fn lock<L>(
        &self,
        name: &str,
        how: fn(&Path) -> Result<L, Error>,
    ) -> Result<L, Error> {
        how(&self.folder.join(".locks").join(name))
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
            Err(Error::Mismatch(format!(
                "cannot add to {} on {}: {conflict}. Use another name or folder, or --overwrite",
                cell.condition, cell.subject
            )))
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
    pub(crate) fn build_file(&self, subject: &Subject) -> PathBuf {
        self.folder
            .join("subjects")
            .join(format!("{}.json", subject.name))
    }

    pub(crate) fn forget_builds(&self, subjects: &[Subject]) -> Result<(), Error> {
        subjects
            .iter()
            .try_for_each(|subject| remove(&self.build_file(subject), fs::remove_file))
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

#[derive(Deserialize)]
struct Version {
    format: u32,
}

#[derive(Serialize)]
struct Versioned<T> {
    format: u32,
    #[serde(flatten)]
    content: T,
}

/// `None` if there is no such file.
pub(crate) fn read_json<T: DeserializeOwned>(file: &Path) -> Result<Option<T>, Error> {
    let bytes = match fs::read(file) {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            return Ok(None);
        }
        bytes => bytes.map_err(Error::io(file))?,
    };
    let damaged = |error: serde_json::Error| {
        let message = format!("{error}; remove the file to have it made again");
        Error::malformed(file, Some(error.line()), message)
    };
    let Version { format } = serde_json::from_slice(&bytes).map_err(damaged)?;
    if format != FORMAT {
        let message = format!("its format is {format}, and this testsift reads {FORMAT}");
        return Err(Error::malformed(file, None, message));
    }
    serde_json::from_slice(&bytes).map(Some).map_err(damaged)
}

pub(crate) fn write_json(file: &Path, content: &impl Serialize) -> Result<(), Error> {
    write_atomically(file, |output| {
        serde_json::to_writer_pretty(
            &mut *output,
            &Versioned {
                format: FORMAT,
                content,
            },
        )?;
        writeln!(output)
    })
    .map_err(Error::io(file))
}

/// Reads a file that a user may have saved in any encoding.
pub(crate) fn read_text(file: &Path) -> Result<String, Error> {
    let mut bytes = Vec::new();
    (open_text(file).and_then(|text| text.take(LONGEST_FILE).read_to_end(&mut bytes)))
        .map_err(Error::io(file))?;
    if bytes.len() as u64 == LONGEST_FILE {
        let message = format!("it is longer than the limit of {} MiB", LONGEST_FILE >> 20);
        return Err(Error::malformed(file, None, message));
    }
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
