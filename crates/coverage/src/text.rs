//! Opens input files, whatever their compression and encoding.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::bufread::MultiGzDecoder;

const BUFFER_SIZE: usize = 1 << 16;
const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];
/// The most that a gzip file may unpack to.
const UNPACKED_LIMIT: u64 = 64 << 30;

/// Opens a file, unpacking it if it is gzip.
pub fn open_bytes(path: &Path) -> io::Result<Box<dyn BufRead + Send>> {
    let mut file = BufReader::with_capacity(BUFFER_SIZE, File::open(path)?);
    if !file.fill_buf()?.starts_with(&GZIP_MAGIC) {
        return Ok(Box::new(file));
    }
    let unpacked = Limited(MultiGzDecoder::new(file).take(UNPACKED_LIMIT));
    Ok(Box::new(BufReader::with_capacity(BUFFER_SIZE, unpacked)))
}

/// Opens a text file like [`open_bytes`], dropping a byte-order mark and turning UTF-16 into UTF-8.
///
/// Other bytes pass through as they are, so they need not be valid UTF-8.
pub fn open_text(path: &Path) -> io::Result<Box<dyn BufRead + Send>> {
    let decoded = DecodeReaderBytesBuilder::new()
        .utf8_passthru(true)
        .strip_bom(true)
        .build(open_bytes(path)?);
    Ok(Box::new(BufReader::with_capacity(BUFFER_SIZE, decoded)))
}

/// Makes an error of reaching the limit, where `Take` alone would look like the end of the file.
struct Limited<R>(io::Take<R>);

impl<R: Read> Read for Limited<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.0.limit() == 0 {
            let message = format!(
                "it unpacks to more than the limit of {} GiB",
                UNPACKED_LIMIT >> 30
            );
            return Err(io::Error::new(io::ErrorKind::InvalidData, message));
        }
        self.0.read(buffer)
    }
}
