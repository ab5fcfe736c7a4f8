//! Keeps a reader from buffering without end on input that never reaches a separator.

use std::io::{self, BufReader, Read};

const LONGEST_PIECE: usize = 64 << 20;

pub(super) struct Bounded<R> {
    input: R,
    separator: u8,
    since_separator: usize,
}

/// `input`, which fails once more than 64 MiB have passed without `separator`.
pub(super) fn bounded<R: Read>(input: R, separator: u8) -> BufReader<Bounded<R>> {
    BufReader::with_capacity(
        1 << 16,
        Bounded {
            input,
            separator,
            since_separator: 0,
        },
    )
}

impl<R> Bounded<R> {
    pub(super) fn get_ref(&self) -> &R {
        &self.input
    }
}

impl<R: Read> Read for Bounded<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.input.read(buffer)?;
        self.since_separator = match memchr::memrchr(self.separator, &buffer[..length]) {
            Some(at) => length - at,
            None => self.since_separator + length,
        };
        if self.since_separator > LONGEST_PIECE {
            let problem = format!(
                "a line or a value is longer than the limit of {} MiB",
                LONGEST_PIECE >> 20
            );
            return Err(io::Error::new(io::ErrorKind::InvalidData, problem));
        }
        Ok(length)
    }
}
