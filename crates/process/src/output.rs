//! A child's output, read by threads so that the child never blocks on a full pipe.

use std::fs::File;
use std::io::{ErrorKind, Read, Write};
use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender, sync_channel};
use std::thread;
use std::time::Duration;

const CHUNK_BYTES: usize = 32 << 10;
const QUEUED_CHUNKS: usize = 256;

#[derive(Clone, Copy, Debug)]
enum Stream {
    Stdout,
    Stderr,
}

#[derive(Debug)]
pub(crate) struct Output {
    /// `None` once every pipe has closed.
    chunks: Option<Receiver<(Stream, Vec<u8>)>>,
    log: Option<File>,
    limit: usize,
    stdout: Vec<u8>,
    stderr: Vec<u8>,
    /// How much of `stdout` has been handed out as lines.
    delivered: usize,
}

impl Output {
    pub(crate) fn read(
        stdout: Option<impl Read + Send + 'static>,
        stderr: Option<impl Read + Send + 'static>,
        log: Option<File>,
        limit: usize,
    ) -> Self {
        let (sender, receiver) = sync_channel(QUEUED_CHUNKS);
        if let Some(pipe) = stdout {
            forward(pipe, Stream::Stdout, sender.clone());
        }
        if let Some(pipe) = stderr {
            forward(pipe, Stream::Stderr, sender);
        }
        Self {
            chunks: Some(receiver),
            log,
            limit,
            stdout: Vec::new(),
            stderr: Vec::new(),
            delivered: 0,
        }
    }

    pub(crate) fn is_open(&self) -> bool {
        self.chunks.is_some()
    }

    /// Waits for one more piece of output, or for the pipes to close.
    pub(crate) fn receive(&mut self, patience: Duration) {
        let Some(chunks) = &self.chunks else { return };
        match chunks.recv_timeout(patience) {
            Ok((stream, chunk)) => self.keep(stream, &chunk),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => self.chunks = None,
        }
    }

    fn keep(&mut self, stream: Stream, chunk: &[u8]) {
        if let Some(log) = &mut self.log {
            // A full disk costs the log, not the run.
            let _ = log.write_all(chunk);
        }
        let kept = match stream {
            Stream::Stdout => &mut self.stdout,
            Stream::Stderr => &mut self.stderr,
        };
        // Trimming only at twice the limit keeps the copying linear.
        if kept.len() / 2 > self.limit {
            let dropped = kept.len() - self.limit;
            kept.drain(..dropped);
            if let Stream::Stdout = stream {
                self.delivered = self.delivered.saturating_sub(dropped);
            }
        }
        kept.extend_from_slice(chunk);
    }

    /// The next whole line of standard output; after the child's end, the unfinished one too.
    pub(crate) fn next_line(&mut self, ended: bool) -> Option<String> {
        let rest = &self.stdout[self.delivered..];
        let length = match rest.iter().position(|&byte| byte == b'\n') {
            Some(newline) => newline + 1,
            None if ended && !rest.is_empty() => rest.len(),
            None => return None,
        };
        self.delivered += length;
        let line = String::from_utf8_lossy(&rest[..length]);
        Some(line.trim_end_matches(['\n', '\r']).to_owned())
    }

    pub(crate) fn take(&mut self) -> (Vec<u8>, Vec<u8>) {
        self.delivered = 0;
        (
            std::mem::take(&mut self.stdout),
            std::mem::take(&mut self.stderr),
        )
    }
}

fn forward(
    mut pipe: impl Read + Send + 'static,
    stream: Stream,
    sender: SyncSender<(Stream, Vec<u8>)>,
) {
    thread::spawn(move || {
        let mut buffer = vec![0; CHUNK_BYTES];
        loop {
            match pipe.read(&mut buffer) {
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Ok(0) | Err(_) => return,
                Ok(length) => {
                    if sender.send((stream, buffer[..length].to_vec())).is_err() {
                        return;
                    }
                }
            }
        }
    });
}
