//! A pipe that holds one write at a time.

use std::io::{self, PipeReader, PipeWriter, Read};
use std::time::Duration;

/// The pipe holds one page, and no system has larger pages.
const LARGEST_WRITE: usize = 64 << 10;

/// A child's standard output, a write at a time.
///
/// Until the next write has been read, the child blocks in the one after it. In between, the reader
/// can look at what the child has done so far, knowing how far it can have come.
#[derive(Debug)]
pub struct Lockstep {
    pipe: PipeReader,
    buffer: Vec<u8>,
}

impl Lockstep {
    pub(crate) fn pipe() -> io::Result<(Self, PipeWriter)> {
        let (pipe, writer) = io::pipe()?;
        platform::hold_one_write(&writer)?;
        let buffer = vec![0; LARGEST_WRITE];
        Ok((Self { pipe, buffer }, writer))
    }

    /// The bytes of the next write; a long one comes in several parts. `None` means that none came
    /// within `patience`, or that the pipe has closed.
    pub fn next_within(&mut self, patience: Duration) -> Option<&[u8]> {
        if !platform::is_readable(&self.pipe, patience) {
            return None;
        }
        let length = self.pipe.read(&mut self.buffer).ok()?;
        (length > 0).then(|| &self.buffer[..length])
    }
}

#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
mod platform {
    use std::io::{self, PipeReader, PipeWriter};
    use std::os::fd::AsRawFd;
    use std::time::Duration;

    use rustix::fs::{OFlags, fcntl_setfl};

    /// In packet mode each write takes a page of its own, and the smallest pipe has one page.
    pub(super) fn hold_one_write(writer: &PipeWriter) -> io::Result<()> {
        // SAFETY: the descriptor is open, and this request takes an integer.
        if unsafe { libc::fcntl(writer.as_raw_fd(), libc::F_SETPIPE_SZ, 1) } < 0 {
            return Err(io::Error::last_os_error());
        }
        Ok(fcntl_setfl(writer, OFlags::DIRECT)?)
    }

    pub(super) fn is_readable(pipe: &PipeReader, patience: Duration) -> bool {
        let mut request = libc::pollfd {
            fd: pipe.as_raw_fd(),
            events: libc::POLLIN,
            revents: 0,
        };
        let milliseconds = patience.as_millis().try_into().unwrap_or(i32::MAX);
        // SAFETY: the pointer is to one request, which outlives the call.
        unsafe { libc::poll(&raw mut request, 1, milliseconds) > 0 }
    }
}

#[cfg(not(target_os = "linux"))]
mod platform {
    use std::io::{self, PipeReader, PipeWriter};
    use std::time::Duration;

    pub(super) fn hold_one_write(_: &PipeWriter) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub(super) fn is_readable(_: &PipeReader, _: Duration) -> bool {
        false
    }
}
