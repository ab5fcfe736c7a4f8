use std::thread;
use std::time::{Duration, Instant};

use crate::group::{self, Request};
use crate::guardian::Ward;
use crate::output::Output;
use crate::{Cancel, Ending, Error, Finished, InterruptGuard, OnStop};

/// The longest wait between two looks at the child, its time limit and the interrupt flag.
const LONGEST_PAUSE: Duration = Duration::from_millis(20);
const SHORTEST_PAUSE: Duration = Duration::from_micros(50);
/// How long to wait for output after the group's end. A daemon that left it may hold the pipe for ever.
const LAST_OUTPUT: Duration = Duration::from_secs(2);
/// Someone who pressed Ctrl-C does not want to sit through a long grace period.
const LONGEST_GRACE_AT_INTERRUPT: Duration = Duration::from_secs(2);

/// A running command. Dropping it [stops](Self::stop) its process group.
#[derive(Debug)]
pub struct Child {
    pub(crate) process: std::process::Child,
    pub(crate) program: String,
    pub(crate) output: Output,
    pub(crate) started: Instant,
    pub(crate) time_limit: Option<Duration>,
    pub(crate) grace: Duration,
    pub(crate) request: Request,
    pub(crate) cancel: Cancel,
    pub(crate) on_stop: OnStop,
    pub(crate) ward: Ward,
    pub(crate) end: Option<(Ending, Duration)>,
    pub(crate) _guard: InterruptGuard,
}

impl Child {
    /// The system's id of the process, and on Unix of its group.
    pub fn id(&self) -> u32 {
        self.process.id()
    }

    /// Waits for the child to end, but no longer than `patience`. `None` means that it still runs.
    pub fn wait_for(&mut self, patience: Duration) -> Result<Option<Ending>, Error> {
        let start = Instant::now();
        let mut pause = SHORTEST_PAUSE;
        while self.ending()?.is_none() && start.elapsed() < patience {
            self.rest_at_most(patience.saturating_sub(start.elapsed()), &mut pause);
        }
        Ok(self.end.map(|(ending, _)| ending))
    }

    /// Waits for the next line of standard output, without its line ending. `None` means that the
    /// child has ended and every line has been read.
    pub fn next_line(&mut self) -> Result<Option<String>, Error> {
        self.next_line_within(Duration::MAX)
    }

    /// Like [`next_line`](Self::next_line), but also gives `None` when `patience` runs out.
    /// [`has_ended`](Self::has_ended) tells the two apart.
    pub fn next_line_within(&mut self, patience: Duration) -> Result<Option<String>, Error> {
        let start = Instant::now();
        let mut pause = SHORTEST_PAUSE;
        loop {
            if let Some(line) = self.output.next_line(self.has_ended()) {
                return Ok(Some(line));
            }
            if self.has_ended() || start.elapsed() > patience {
                return Ok(None);
            }
            if self.ending()?.is_none() {
                self.rest(&mut pause);
            }
        }
    }

    /// Whether an earlier call saw the child end.
    pub fn has_ended(&self) -> bool {
        self.end.is_some()
    }

    /// Waits for the child to end.
    pub fn wait(mut self) -> Result<Finished, Error> {
        let mut pause = SHORTEST_PAUSE;
        while self.ending()?.is_none() {
            self.rest(&mut pause);
        }
        let (ending, duration) = self
            .end
            .unwrap_or((Ending::TimedOut, self.started.elapsed()));
        let (stdout, stderr) = self.output.take();
        Ok(Finished {
            ending,
            duration,
            stdout,
            stderr,
        })
    }

    /// Ends the child as its time limit would: a signal, the grace period, then `SIGKILL`.
    pub fn stop(mut self) -> Result<Finished, Error> {
        self.time_limit = Some(Duration::ZERO);
        self.wait()
    }

    /// Looks at the child once, and stops it if its time is up or the user has interrupted.
    fn ending(&mut self) -> Result<Option<Ending>, Error> {
        if self.end.is_none() {
            let status = self.process.try_wait().map_err(|source| Error::Run {
                program: self.program.clone(),
                source,
            })?;
            if let Some(status) = status {
                self.close(Ending::of(status));
            } else if self.on_stop.ends(&self.cancel)
                || (self.time_limit).is_some_and(|limit| self.started.elapsed() >= limit)
            {
                self.terminate();
            }
        }
        if self.on_stop.discards(&self.cancel) && self.has_ended() {
            return Err(Error::Interrupted);
        }
        Ok(self.end.map(|(ending, _)| ending))
    }

    fn terminate(&mut self) {
        group::ask_to_stop(&mut self.process, self.request);
        let asked = Instant::now();
        let mut pause = SHORTEST_PAUSE;
        while asked.elapsed() < self.grace_now() && group::is_alive(&mut self.process) {
            self.rest(&mut pause);
        }
        group::kill_marked(self.ward.mark());
        self.close(Ending::TimedOut);
    }

    fn grace_now(&self) -> Duration {
        match self.on_stop.discards(&self.cancel) {
            true => self.grace.min(LONGEST_GRACE_AT_INTERRUPT),
            false => self.grace,
        }
    }

    fn close(&mut self, ending: Ending) {
        self.end = Some((ending, self.started.elapsed()));
        self.kill_group();
        let killed = Instant::now();
        while self.output.is_open() && killed.elapsed() < LAST_OUTPUT {
            self.output.receive(LONGEST_PAUSE);
        }
    }

    fn kill_group(&mut self) {
        group::kill(&mut self.process);
        // Reaps it. An error means that it has been reaped already.
        let _ = self.process.wait();
    }

    /// Open pipes wake us when the child ends. Without them, look often at first, then seldom.
    fn rest(&mut self, pause: &mut Duration) {
        self.rest_at_most(LONGEST_PAUSE, pause);
    }

    fn rest_at_most(&mut self, limit: Duration, pause: &mut Duration) {
        if self.output.is_open() {
            self.output.receive(limit.min(LONGEST_PAUSE));
        } else {
            thread::sleep(limit.min(*pause));
            *pause = (*pause * 2).min(LONGEST_PAUSE);
        }
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        if self.end.is_none() {
            self.terminate();
        }
    }
}
