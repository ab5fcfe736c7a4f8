use std::fmt;
use std::str::FromStr;

use serde::{Serialize, Serializer};

/// A mutation tool whose reports can be read.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Tool {
    /// Judy's JSON result, which lists live mutants and counts killed ones.
    Judy,
    /// Judy's JSON result together with its debug log, which lists killed mutants.
    JudyLog,
    /// Jumble's console output, which lists live mutants and counts killed ones.
    Jumble,
    /// Major's `mutants.log` and `kill.csv`.
    Major,
    /// PIT's `mutations.xml`.
    Pit,
    /// The JSON schema of the Stryker family.
    Stryker,
    /// The `outcomes.json` of cargo-mutants.
    CargoMutants,
}

impl Tool {
    /// Every tool.
    pub const ALL: &[Tool] = &[
        Tool::Judy,
        Tool::JudyLog,
        Tool::Jumble,
        Tool::Major,
        Tool::Pit,
        Tool::Stryker,
        Tool::CargoMutants,
    ];

    /// The name used on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Tool::Judy => "judy",
            Tool::JudyLog => "judylog",
            Tool::Jumble => "jumble",
            Tool::Major => "major",
            Tool::Pit => "pit",
            Tool::Stryker => "stryker",
            Tool::CargoMutants => "cargo-mutants",
        }
    }

    /// Whether reports describe killed mutants, rather than only count them.
    pub fn lists_killed(self) -> bool {
        !matches!(self, Tool::Judy | Tool::Jumble)
    }

    /// Whether a mutant has the same identity whatever became of it.
    pub(crate) fn identifies_killed(self) -> bool {
        self.lists_killed() && self != Tool::JudyLog
    }
}

impl Serialize for Tool {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

impl fmt::Display for Tool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// A name that is not that of a [`Tool`].
#[derive(Debug, thiserror::Error)]
#[error("no mutation tool is called `{0}`")]
pub struct UnknownTool(String);

impl FromStr for Tool {
    type Err = UnknownTool;

    fn from_str(name: &str) -> Result<Self, UnknownTool> {
        let mut tools = Tool::ALL.iter().copied();
        tools
            .find(|tool| tool.name().eq_ignore_ascii_case(name))
            .ok_or_else(|| UnknownTool(name.to_owned()))
    }
}
