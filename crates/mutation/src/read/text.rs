//! Reports that are read line by line.

use std::io::BufRead;
use std::path::Path;

use testsift_files::Lines;

use crate::error::Error;

pub(super) fn open(path: &Path) -> Result<Box<dyn BufRead + Send>, Error> {
    testsift_files::open_text(path).map_err(Error::io(path))
}

/// Visits each line with its number, puts that number on any problem, and returns the last one.
pub(super) fn for_each_line(
    path: &Path,
    input: impl BufRead,
    mut visit: impl FnMut(u64, &str) -> Result<(), String>,
) -> Result<u64, Error> {
    let mut lines = Lines::new(input, Some(path));
    while let Some(line) = lines.next_line()? {
        visit(line.number, &String::from_utf8_lossy(line.bytes))
            .map_err(|problem| Error::malformed(path, line.number, problem))?;
    }
    Ok(lines.number())
}

/// Tools write 0 or -1 for a mutant that is on no line.
pub(super) fn known_line(line: i64) -> Option<u32> {
    u32::try_from(line).ok().filter(|&line| line > 0)
}
