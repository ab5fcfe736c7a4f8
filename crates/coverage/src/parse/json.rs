//! JSON files, read without holding the parts that no reader asks for.

use std::io::{BufReader, Read};
use std::path::Path;

use serde::de::DeserializeOwned;
use serde_json::error::Category;
use testsift_files::open_text;

use crate::{Error, ErrorKind, limits};

/// Gives `visit` each document of the file, of which there must be at least one.
pub(crate) fn each_document<T: DeserializeOwned>(
    path: &Path,
    mut visit: impl FnMut(T) -> Result<(), ErrorKind>,
) -> Result<(), Error> {
    let text = open_text(path).map_err(|error| Error::new(path, error))?;
    let mut text = BufReader::new(text.take(limits::DOCUMENT_BYTES.most));
    let mut documents = 0;
    let mut failure = None;
    for document in serde_json::Deserializer::from_reader(&mut text).into_iter() {
        match document {
            Ok(document) => visit(document).map_err(|kind| Error::new(path, kind))?,
            Err(error) => {
                failure = Some(error);
                break;
            }
        }
        documents += 1;
    }
    match failure {
        _ if text.get_ref().limit() == 0 => {
            Err(Error::new(path, limits::DOCUMENT_BYTES.exceeded()))
        }
        Some(error) => {
            let line = error.line().max(1) as u64;
            Err(Error::new(path, kind_of(error)).at_line(line))
        }
        None if documents == 0 => Err(Error::new(path, ErrorKind::Empty)),
        None => Ok(()),
    }
}

fn kind_of(error: serde_json::Error) -> ErrorKind {
    match error.classify() {
        Category::Eof => ErrorKind::Truncated("the JSON is not closed".into()),
        Category::Io => ErrorKind::Io(error.into()),
        Category::Syntax | Category::Data => ErrorKind::Malformed(error.to_string()),
    }
}
