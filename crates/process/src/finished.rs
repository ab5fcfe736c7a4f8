use std::borrow::Cow;
use std::fmt;
use std::process::ExitStatus;
use std::time::Duration;

use crate::group;

/// How a child ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// It exited with this code.
    Exited(i32),
    /// This signal ended it, and we did not send it.
    Signalled(i32),
    /// We stopped it, at its time limit or through [`Child::stop`](crate::Child::stop).
    TimedOut,
}

impl Ending {
    pub(crate) fn of(status: ExitStatus) -> Self {
        match group::signal_of(status) {
            Some(signal) => Self::Signalled(signal),
            None => Self::Exited(status.code().unwrap_or(-1)),
        }
    }
}

/// Completes a sentence that starts with the program's name.
impl fmt::Display for Ending {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Exited(code) => write!(formatter, "exited with code {code}"),
            Self::Signalled(signal) => match signal_hook::low_level::signal_name(signal) {
                Some(name) => write!(formatter, "was ended by {name}"),
                None => write!(formatter, "was ended by signal {signal}"),
            },
            Self::TimedOut => formatter.write_str("ran past its time limit"),
        }
    }
}

/// What a child left when it ended.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Finished {
    /// How it ended.
    pub ending: Ending,
    /// The wall time from its start to its end.
    pub duration: Duration,
    /// Its captured standard output.
    pub stdout: Vec<u8>,
    /// Its captured standard error; empty when that was merged into `stdout`.
    pub stderr: Vec<u8>,
}

impl Finished {
    /// Whether it exited with code 0.
    pub fn success(&self) -> bool {
        self.ending == Ending::Exited(0)
    }

    /// Whether it had to be stopped.
    pub fn timed_out(&self) -> bool {
        self.ending == Ending::TimedOut
    }

    /// Standard output as text.
    pub fn stdout_text(&self) -> Cow<'_, str> {
        String::from_utf8_lossy(&self.stdout)
    }

    /// Standard error as text.
    pub fn stderr_text(&self) -> Cow<'_, str> {
        String::from_utf8_lossy(&self.stderr)
    }

    /// The last `count` lines of standard output, then of standard error, for an error message.
    pub fn tail(&self, count: usize) -> String {
        let (stdout, stderr) = (self.stdout_text(), self.stderr_text());
        let both = [last_lines(&stdout, count), last_lines(&stderr, count)].join("\n");
        both.trim_matches('\n').to_owned()
    }
}

/// The last `count` lines of `text`, without trailing blank ones.
pub fn last_lines(text: &str, count: usize) -> &str {
    let text = text.trim_end();
    let Some(skipped) = count.checked_sub(1) else {
        return "";
    };
    match text.rmatch_indices('\n').nth(skipped) {
        Some((newline, _)) => &text[newline + 1..],
        None => text,
    }
}
