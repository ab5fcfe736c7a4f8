//! A folder with a coverage file for each test, or a subfolder of them for each test.

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use testsift_core::{Outcome, Test};

use crate::detect::detect;
use crate::matrix::line_matrix::LineMatrix;
use crate::outcomes::weightier;
use crate::paths::entries;
use crate::spec::Reader;
use crate::{Error, ErrorKind, Format, RunCoverage};

/// How many tests' files are held in memory at once.
const BATCH: usize = 32;

/// What a folder holds, in the natural order of its names.
#[derive(Default)]
pub(crate) struct Listing {
    /// Each test's name and files.
    pub(crate) tests: Vec<(String, Vec<(PathBuf, Format)>)>,
    pub(crate) reports: Vec<(PathBuf, Format)>,
    pub(crate) matrices: Vec<PathBuf>,
    pub(crate) ignored: Vec<PathBuf>,
    /// Why the first of the files that look like coverage cannot be read.
    pub(crate) refusal: Option<Error>,
    /// The first empty XML file, which is what a runner that crashed leaves of its report.
    pub(crate) empty_report: Option<Error>,
}

impl Listing {
    pub(crate) fn of(folder: &Path, format: Option<Format>) -> Result<Self, Error> {
        let mut listing = Self::default();
        let (subfolders, files): (Vec<_>, Vec<_>) =
            entries(folder)?.into_iter().partition(|path| path.is_dir());
        for file in files {
            if let Some(format) = listing.sort_in(&file, format)? {
                listing.tests.push((test_name(&file), vec![(file, format)]));
            }
        }
        if listing.tests.is_empty() {
            for subfolder in subfolders {
                let mut files = Vec::new();
                for file in entries(&subfolder)?
                    .into_iter()
                    .filter(|path| path.is_file())
                {
                    files.extend(listing.sort_in(&file, format)?.map(|format| (file, format)));
                }
                if !files.is_empty() {
                    listing.tests.push((
                        subfolder
                            .file_name()
                            .unwrap_or_default()
                            .display()
                            .to_string(),
                        files,
                    ));
                }
            }
        }
        // A log that lies beside real reports tells of the same run again.
        let is_log = |format: Format| matches!(format.reader(), Reader::Log(_));
        if listing.reports.iter().any(|(_, format)| !is_log(*format)) {
            listing.reports.retain(|(_, format)| !is_log(*format));
        }
        Ok(listing)
    }

    /// Gives the format of a test's coverage file, and files anything else away.
    fn sort_in(&mut self, file: &Path, wanted: Option<Format>) -> Result<Option<Format>, Error> {
        match detect(file) {
            Ok(format) => match format.reader() {
                Reader::Outcomes(_) | Reader::Log(_) => {
                    self.reports.push((file.to_owned(), format))
                }
                Reader::Matrix { .. } => self.matrices.push(file.to_owned()),
                _ if wanted.is_none_or(|wanted| wanted == format) => return Ok(Some(format)),
                _ => self.ignored.push(file.to_owned()),
            },
            Err(
                error @ Error {
                    kind: ErrorKind::Io(_),
                    ..
                },
            ) => return Err(error),
            Err(error) => {
                self.ignored.push(file.to_owned());
                let is_xml = file
                    .extension()
                    .is_some_and(|it| it.eq_ignore_ascii_case("xml"));
                match error.kind {
                    ErrorKind::Unsupported(_) => _ = self.refusal.get_or_insert(error),
                    ErrorKind::Empty if is_xml => _ = self.empty_report.get_or_insert(error),
                    _ => {}
                }
            }
        }
        Ok(None)
    }

    pub(crate) fn read(&self, folder: &Path) -> Result<LineMatrix, Error> {
        let mut matrix = LineMatrix::default();
        for batch in self.tests.chunks(BATCH) {
            let runs: Vec<_> = batch
                .par_iter()
                .map(|(name, files)| read_test(name, files))
                .collect();
            for run in runs {
                let (test, run) = run?;
                matrix.is_per_test |= test.outcome != Outcome::Unknown;
                let added = matrix
                    .push_test(test)
                    .and_then(|test| matrix.add_run(test, run));
                added.map_err(|kind| Error::new(folder, kind))?;
            }
        }
        Ok(matrix)
    }
}

/// All the lines of a file as one run, with its paths as they are.
pub(crate) fn read_as_one_run(path: &Path, format: Format) -> Result<RunCoverage, Error> {
    match format.reader() {
        Reader::Run(read) => read(path),
        Reader::Labelled { read, .. } => read(path)?
            .into_run()
            .map_err(|kind| Error::new(path, kind)),
        _ => Err(Error::wrong_format(path, format, "the coverage of one run")),
    }
}

fn read_test(name: &str, files: &[(PathBuf, Format)]) -> Result<(Test, RunCoverage), Error> {
    let mut test = Test::new(name, Outcome::Unknown);
    let mut whole = RunCoverage::default();
    for (path, format) in files {
        let mut run = read_as_one_run(path, *format)?;
        test.outcome = weightier(test.outcome, run.outcome.unwrap_or(Outcome::Unknown));
        test.name = run.test.take().unwrap_or(test.name);
        whole.unite(run).map_err(|kind| Error::new(path, kind))?;
    }
    Ok((test, whole))
}

/// The file's name without the extensions that coverage files have. Other dots are the test's.
fn test_name(file: &Path) -> String {
    const EXTENSIONS: [&str; 13] = [
        "gz", "xml", "json", "jsonl", "gcov", "info", "lcov", "out", "cov", "coverage", "sqlite",
        "db", "txt",
    ];
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    let mut stem = &*name;
    for extension in EXTENSIONS {
        match stem.rsplit_once('.') {
            Some((shorter, found)) if found.eq_ignore_ascii_case(extension) => stem = shorter,
            _ => continue,
        }
        if !["gz", "json"].contains(&extension) {
            break;
        }
    }
    stem.to_owned()
}
