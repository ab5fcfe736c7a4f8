//! The JSON files of a campaign's folder, which state their format.

use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use testsift_files::write_atomically;

use crate::error::Error;

const FORMAT: u32 = 1;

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
