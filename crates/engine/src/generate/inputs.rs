//! Random cases for a sorting function or a symbol counter.

use std::path::PathBuf;
use std::{fs, io};

use rayon::prelude::*;
use serde::Serialize;
use testsift_core::Progress;
use testsift_files::write_atomically;
pub use testsift_generate::Inputs;
use testsift_process::Cancel;

use super::error::Error;
use super::warning::Warning;

/// The usual folder of [`Inputs::Sorting`].
pub const SORTING_FOLDER: &str = "tc_sorting";
/// The usual folder of [`Inputs::Symbols`].
pub const SYMBOLS_FOLDER: &str = "tc_symbcount";

/// What [`write()`] writes.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// The kind of case.
    pub inputs: Inputs,
    /// The folder to write into.
    pub folder: PathBuf,
    /// How many cases.
    pub count: u32,
    /// The same seed gives the same cases.
    pub seed: u64,
    /// Deletes the numbered cases that an earlier, larger run left in the folder.
    pub clean: bool,
}

impl Options {
    /// 25 cases from the seed 0.
    pub fn new(inputs: Inputs, folder: impl Into<PathBuf>) -> Self {
        Self {
            inputs,
            folder: folder.into(),
            count: 25,
            seed: 0,
            clean: false,
        }
    }
}

/// The result of [`write()`].
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Written {
    /// How many cases were written.
    pub count: u32,
    /// How many stale ones were deleted.
    pub deleted: usize,
    /// Whether stale ones stay.
    pub warnings: Vec<Warning>,
}

/// Writes each case into a file of its own.
pub fn write(
    options: &Options,
    progress: &dyn Progress,
    cancel: &Cancel,
) -> Result<Written, Error> {
    let Options { folder, count, .. } = options;
    progress.begin("Writing cases", Some((*count).into()));
    fs::create_dir_all(folder).map_err(Error::io(folder))?;
    (0..*count).into_par_iter().try_for_each(|index| {
        if cancel.is_requested() {
            return Err(Error::INTERRUPTED);
        }
        progress.advance(1);
        let case = options.inputs.case(options.seed, index.into());
        let file = folder.join(file_name(index));
        write_atomically(&file, |file| writeln!(file, "{case}")).map_err(Error::io(&file))
    })?;

    let mut written = Written {
        count: *count,
        deleted: 0,
        warnings: Vec::new(),
    };
    let stale = stale(options).map_err(Error::io(folder))?;
    if options.clean {
        for file in stale.iter().map(|&index| folder.join(file_name(index))) {
            fs::remove_file(&file).map_err(Error::io(&file))?;
        }
        written.deleted = stale.len();
    } else if let Some(&first) = stale.iter().min() {
        written.warnings.push(Warning::StaleCases {
            count: stale.len(),
            first: file_name(first),
            folder: folder.clone(),
        });
    }
    Ok(written)
}

/// The numbers of the generated files that this run has not replaced.
fn stale(options: &Options) -> io::Result<Vec<u32>> {
    let mut stale = Vec::new();
    for entry in fs::read_dir(&options.folder)? {
        let name = entry?.file_name().display().to_string();
        let index = name
            .trim_matches(|c: char| !c.is_ascii_digit())
            .parse()
            .ok();
        stale.extend(index.filter(|&index| index >= options.count && name == file_name(index)));
    }
    Ok(stale)
}

fn file_name(index: u32) -> String {
    format!("testcases_{index}.txt")
}
