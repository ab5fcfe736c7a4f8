use std::ffi::{OsStr, OsString};
use std::fmt;
use std::fs::File;
use std::io::{self, ErrorKind, PipeReader, PipeWriter, Write};
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::thread;
use std::time::{Duration, Instant};

use crate::group::{self, Request};
use crate::guardian::{MARK_VARIABLE, Ward};
use crate::output::Output;
use crate::{Cancel, Child, Error, Finished, Lockstep, OnStop, defer_interrupts};

#[derive(Clone, Copy, Debug)]
enum Streams {
    Separate,
    Merged,
}

/// A program, its arguments and its limits. Standard input is empty and output is captured,
/// unless a method says otherwise.
#[derive(Clone, Debug)]
#[must_use = "a command does nothing until it is run"]
pub struct Command {
    program: OsString,
    arguments: Vec<OsString>,
    environment: Vec<(OsString, Option<OsString>)>,
    folder: Option<PathBuf>,
    input: Option<Vec<u8>>,
    streams: Streams,
    log: Option<PathBuf>,
    output_limit: usize,
    time_limit: Option<Duration>,
    grace: Duration,
    request: Request,
    cancel: Cancel,
    on_stop: OnStop,
}

impl Command {
    /// A command with no arguments. A bare name is looked up on the `PATH`; a relative path starts
    /// at the command's [working folder](Self::current_dir).
    pub fn new(program: impl AsRef<OsStr>) -> Self {
        Self {
            program: program.as_ref().to_owned(),
            arguments: Vec::new(),
            environment: Vec::new(),
            folder: None,
            input: None,
            streams: Streams::Separate,
            log: None,
            output_limit: 256 << 20,
            time_limit: None,
            grace: Duration::from_secs(2),
            request: Request::Terminate,
            cancel: Cancel::current(),
            on_stop: OnStop::default(),
        }
    }

    /// The first word as the program and the rest as its arguments; `None` without words.
    pub fn from_words(words: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Option<Self> {
        let mut words = words.into_iter();
        Some(Self::new(words.next()?).args(words))
    }

    /// Adds an argument.
    pub fn arg(self, argument: impl AsRef<OsStr>) -> Self {
        self.args([argument])
    }

    /// Adds arguments.
    pub fn args(mut self, arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Self {
        let owned = arguments
            .into_iter()
            .map(|argument| argument.as_ref().to_owned());
        self.arguments.extend(owned);
        self
    }

    /// Sets an environment variable. The others are inherited.
    pub fn env(mut self, name: impl AsRef<OsStr>, value: impl AsRef<OsStr>) -> Self {
        self.environment
            .push((name.as_ref().to_owned(), Some(value.as_ref().to_owned())));
        self
    }

    /// Sets several environment variables.
    pub fn envs(
        self,
        variables: impl IntoIterator<Item = (impl AsRef<OsStr>, impl AsRef<OsStr>)>,
    ) -> Self {
        variables
            .into_iter()
            .fold(self, |command, (name, value)| command.env(name, value))
    }

    /// Keeps a variable from being inherited.
    pub fn env_remove(mut self, name: impl AsRef<OsStr>) -> Self {
        self.environment.push((name.as_ref().to_owned(), None));
        self
    }

    /// Drops the variables by which a git hook points git to its repository, so that a git that
    /// runs in a copy cannot write to the user's index.
    pub fn outside_git_hook(self) -> Self {
        let names = [
            "GIT_DIR",
            "GIT_INDEX_FILE",
            "GIT_WORK_TREE",
            "GIT_COMMON_DIR",
        ];
        names.into_iter().fold(self, Self::env_remove)
    }

    /// Sets the working folder.
    pub fn current_dir(mut self, folder: impl AsRef<Path>) -> Self {
        self.folder = Some(folder.as_ref().to_owned());
        self
    }

    /// Gives the child these bytes on standard input.
    pub fn stdin(mut self, input: impl Into<Vec<u8>>) -> Self {
        self.input = Some(input.into());
        self
    }

    /// Sends standard error to standard output, in the order written.
    pub fn merge_output(mut self) -> Self {
        self.streams = Streams::Merged;
        self
    }

    /// Also appends all captured output to this file, as it comes.
    pub fn log(mut self, path: impl AsRef<Path>) -> Self {
        self.log = Some(path.as_ref().to_owned());
        self
    }

    /// Of a stream longer than this, only the end is kept. The default is 256 MiB.
    pub fn output_limit(mut self, bytes: usize) -> Self {
        self.output_limit = bytes;
        self
    }

    /// Stops the child after this long: `SIGTERM` to its group, the grace period, then `SIGKILL`.
    pub fn time_limit(mut self, limit: impl Into<Option<Duration>>) -> Self {
        self.time_limit = limit.into();
        self
    }

    /// How long a child that is asked to stop may take to save its work. The default is 2 seconds.
    pub fn grace(mut self, grace: Duration) -> Self {
        self.grace = grace;
        self
    }

    /// Asks the child to stop with `SIGINT`, as Ctrl-C would, instead of `SIGTERM`.
    pub fn stop_as_ctrl_c(mut self) -> Self {
        self.request = Request::CtrlC;
        self
    }

    /// Obeys this token, instead of the one that was [current](Cancel::current) when it was made.
    pub fn cancel_with(mut self, token: &Cancel) -> Self {
        self.cancel = token.clone();
        self
    }

    /// What the command does at a [`Cancel::stop`].
    pub fn on_stop(mut self, reaction: OnStop) -> Self {
        self.on_stop = reaction;
        self
    }

    /// Runs the command to its end.
    pub fn run(&self) -> Result<Finished, Error> {
        self.spawn()?.wait()
    }

    /// Runs the command to its end, and hands over each line of standard output as it comes.
    pub fn run_with_lines(&self, mut on_line: impl FnMut(&str)) -> Result<Finished, Error> {
        let mut child = self.spawn()?;
        while let Some(line) = child.next_line()? {
            on_line(&line);
        }
        child.wait()
    }

    /// Starts the command. Its time limit is kept while one of the [`Child`]'s methods waits.
    pub fn spawn(&self) -> Result<Child, Error> {
        self.spawn_into(None)
    }

    /// Starts the command so that it cannot get ahead of the reader of its standard output.
    /// Standard error is captured. `None` means that this system cannot do so: only Linux can.
    pub fn spawn_in_lockstep(&self) -> Result<Option<(Child, Lockstep)>, Error> {
        let Ok((lockstep, writer)) = Lockstep::pipe() else {
            return Ok(None);
        };
        Ok(Some((self.spawn_into(Some(writer))?, lockstep)))
    }

    fn spawn_into(&self, stdout: Option<PipeWriter>) -> Result<Child, Error> {
        let guard = defer_interrupts();
        if self.on_stop.ends(&self.cancel) {
            return Err(Error::Interrupted);
        }
        let log = self.log.as_deref().map(open_log).transpose()?;
        let started = Instant::now();
        let ward = Ward::new();
        let (mut process, stdout) =
            (self.start(stdout, &ward)).map_err(|source| self.explain(source))?;
        ward.leads_group(process.id());
        if let (Some(mut pipe), Some(input)) = (process.stdin.take(), self.input.clone()) {
            // A child is free not to read its input.
            thread::spawn(move || pipe.write_all(&input));
        }
        Ok(Child {
            output: Output::read(stdout, process.stderr.take(), log, self.output_limit),
            process,
            program: self.program.to_string_lossy().into_owned(),
            started,
            time_limit: self.time_limit,
            grace: self.grace,
            request: self.request,
            cancel: self.cancel.clone(),
            on_stop: self.on_stop,
            ward,
            end: None,
            _guard: guard,
        })
    }

    fn start(
        &self,
        stdout: Option<PipeWriter>,
        ward: &Ward,
    ) -> io::Result<(std::process::Child, Option<PipeReader>)> {
        let mut command = std::process::Command::new(self.executable()?);
        command
            .args(&self.arguments)
            .env(MARK_VARIABLE, ward.mark());
        for (name, value) in &self.environment {
            match value {
                Some(value) => command.env(name, value),
                None => command.env_remove(name),
            };
        }
        if let Some(folder) = &self.folder {
            command.current_dir(folder);
        }
        command.stdin(if self.input.is_some() {
            Stdio::piped()
        } else {
            Stdio::null()
        });
        let stdout = match (stdout, self.streams) {
            (Some(writer), _) => {
                command.stderr(Stdio::piped()).stdout(writer);
                None
            }
            (None, Streams::Separate) => {
                let (reader, writer) = io::pipe()?;
                command.stderr(Stdio::piped()).stdout(writer);
                Some(reader)
            }
            (None, Streams::Merged) => {
                let (reader, writer) = io::pipe()?;
                command.stderr(writer.try_clone()?).stdout(writer);
                Some(reader)
            }
        };
        group::lead_own_group(&mut command);
        Ok((command.spawn()?, stdout))
    }

    /// Systems disagree on where a relative path starts, and Windows finds `mvn.cmd` only by its full name.
    fn executable(&self) -> io::Result<PathBuf> {
        let mut program = PathBuf::from(&self.program);
        if let (Some(folder), 2..) = (&self.folder, program.components().count()) {
            program = std::path::absolute(folder.join(program))?;
        }
        if cfg!(windows) {
            program = which::which(&program).unwrap_or(program);
        }
        Ok(program)
    }

    fn explain(&self, source: io::Error) -> Error {
        let program = self.program.to_string_lossy().into_owned();
        match &self.folder {
            Some(folder) if !folder.is_dir() => Error::Path {
                path: folder.clone(),
                source,
            },
            _ if source.kind() == ErrorKind::NotFound => Error::NotFound { program },
            _ => Error::Run { program, source },
        }
    }
}

fn open_log(path: &Path) -> Result<File, Error> {
    let opened = File::options().create(true).append(true).open(path);
    opened.map_err(|source| Error::Path {
        path: path.to_owned(),
        source,
    })
}

/// The command as one would type it into a POSIX shell.
impl fmt::Display for Command {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, word) in std::iter::once(&self.program)
            .chain(&self.arguments)
            .enumerate()
        {
            let word = word.to_string_lossy();
            let separator = if index == 0 { "" } else { " " };
            let quoted = shlex::try_quote(&word).unwrap_or_else(|_| word.clone());
            write!(formatter, "{separator}{quoted}")?;
        }
        Ok(())
    }
}
