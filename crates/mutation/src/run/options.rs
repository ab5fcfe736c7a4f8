use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use super::installation::Installation;
use crate::tool::Tool;

/// Which tools to run, and how. Start from [`Options::new`], then set fields.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Options {
    /// The tools, in order. Each must be one of [`Options::TOOLS`].
    pub tools: Vec<Tool>,
    /// The classes to mutate. By default, those that a Defects4J bug modifies, or else all.
    pub classes: Vec<String>,
    /// Has PIT, and a Major named by `major`, record every test that kills a mutant.
    pub full_matrix: bool,
    /// How long each tool may take.
    pub time_limit: Duration,
    /// How many threads PIT uses.
    pub jobs: Option<NonZeroUsize>,
    /// The JDK's folder. By default, that of `JAVA_HOME` or the `PATH`.
    pub java_home: Option<PathBuf>,
    /// Where the tools that are not named below are looked for.
    pub defects4j: Option<Installation>,
    /// The version of PIT to fetch through Maven.
    pub pit_version: Option<String>,
    /// PIT's operators and sets of them, such as `DEFAULTS` or `MATH`. By default `STRONGER`, as in
    /// the Defects4J analyzer scripts.
    pub mutators: Vec<String>,
    /// More arguments for PIT's command line.
    pub pit_arguments: Vec<String>,
    /// The folder of Major 1.x, with `bin/javac` and `bin/ant`.
    pub major: Option<PathBuf>,
    /// Jumble's jar.
    pub jumble: Option<PathBuf>,
    /// Judy's folder, with `bin/judy`.
    pub judy: Option<PathBuf>,
    /// Where the reports go. By default, into the project's `tools_output`.
    pub reports: Option<PathBuf>,
}

impl Options {
    /// The tools that can be run.
    pub const TOOLS: &[Tool] = &[Tool::Judy, Tool::Jumble, Tool::Major, Tool::Pit];

    /// Runs `tools` for up to 12 hours each, with the Defects4J on the `PATH` if there is one.
    pub fn new(tools: impl IntoIterator<Item = Tool>) -> Self {
        Self {
            tools: tools.into_iter().collect(),
            classes: Vec::new(),
            full_matrix: false,
            time_limit: Duration::from_secs(12 * 3600),
            jobs: None,
            java_home: None,
            defects4j: Installation::on_path(),
            pit_version: None,
            mutators: vec!["STRONGER".to_owned()],
            pit_arguments: Vec::new(),
            major: None,
            jumble: None,
            judy: None,
            reports: None,
        }
    }
}

/// Something that a tool is doing.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub enum Event<'a> {
    /// This command is about to run.
    Command(&'a str),
    /// It printed this line to standard output.
    Stdout(&'a str),
    /// It has ended, and had printed all this to standard error.
    Stderr(&'a str),
}
