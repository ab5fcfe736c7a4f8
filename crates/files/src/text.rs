//! Opens input files, whatever their compression and encoding.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use flate2::bufread::MultiGzDecoder;

use crate::encoding::{BUFFER_SIZE, decoder};

/// The most text that is held in memory at once.
const LONGEST_TEXT: u64 = 1 << 30;
const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];
/// Past this size, a gzip file may unpack to at most [`HIGHEST_RATIO`] times what was read of it.
const FREELY_UNPACKED: u64 = 256 << 20;
/// Sparse matrices reach about 250, and one byte repeated about 1,000.
const HIGHEST_RATIO: u64 = 600;

/// Opens a file, unpacking it if it is gzip.
pub fn open_bytes(path: &Path) -> io::Result<Box<dyn BufRead + Send>> {
    let mut file = BufReader::with_capacity(BUFFER_SIZE, File::open(path)?);
    if !file.fill_buf()?.starts_with(&GZIP_MAGIC) {
        return Ok(Box::new(file));
    }
    let unpacked = Unpacker {
        decoder: MultiGzDecoder::new(file.take(u64::MAX)),
        unpacked: 0,
    };
    Ok(Box::new(BufReader::with_capacity(BUFFER_SIZE, unpacked)))
}

/// Opens a file like [`open_bytes`], and gives UTF-8 as [`decode`](crate::decode) does.
pub fn open_text(path: &Path) -> io::Result<Box<dyn BufRead + Send>> {
    decoder(open_bytes(path)?)
}

/// All that [`open_text`] gives, up to a limit of 1 GiB.
pub fn read_text(path: &Path) -> io::Result<String> {
    let mut input = open_text(path)?.take(LONGEST_TEXT + 1);
    let text = io::read_to_string(&mut input);
    if input.limit() == 0 {
        let message = format!("past the limit of {} GiB", LONGEST_TEXT >> 30);
        return Err(io::Error::new(io::ErrorKind::InvalidData, message));
    }
    text
}

struct Unpacker<R> {
    /// `Take` is there to count the packed bytes.
    decoder: MultiGzDecoder<io::Take<R>>,
    unpacked: u64,
}

impl<R: BufRead> Read for Unpacker<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let packed = u64::MAX - self.decoder.get_ref().limit();
        if self.unpacked > FREELY_UNPACKED && self.unpacked / HIGHEST_RATIO > packed {
            let message = format!(
                "past the limit of {} MiB for gzip that unpacks to over {HIGHEST_RATIO} times its size; \
                 if the file is sound, unpack it first",
                FREELY_UNPACKED >> 20
            );
            return Err(io::Error::new(io::ErrorKind::InvalidData, message));
        }
        let read = self
            .decoder
            .read(buffer)
            .map_err(|cause| match cause.kind() {
                io::ErrorKind::UnexpectedEof => {
                    io::Error::new(cause.kind(), "the gzip file is cut short")
                }
                _ => cause,
            })?;
        self.unpacked += read as u64;
        Ok(read)
    }
}
