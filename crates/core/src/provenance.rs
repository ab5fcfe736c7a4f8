//! What a spectrum remembers of the run that made it.

use std::collections::BTreeMap;

use serde::Serialize;

/// What a spectrum remembers of the run that made it. Other tools' coverage has none of this.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Provenance {
    /// By file, a hash of each line as it was measured. An empty list stands for a file of which
    /// more than one version was.
    pub sources: BTreeMap<String, Vec<u32>>,
    /// Whether the run was stopped before its end.
    pub is_partial: bool,
    /// What whoever uses the spectrum should know.
    pub caveats: Vec<Caveat>,
}

/// A warning in a form that every version can store and show.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Caveat {
    /// A word for programs, such as `partial`.
    pub kind: String,
    /// A sentence for people.
    pub message: String,
}

impl Caveat {
    /// A caveat of this kind.
    pub fn new(kind: impl Into<String>, message: impl Into<String>) -> Self {
        Self {
            kind: kind.into(),
            message: message.into(),
        }
    }
}

impl Provenance {
    /// Adds that of another part of the same run.
    pub fn join(&mut self, other: &Self) {
        for (file, lines) in &other.sources {
            let own = (self.sources.entry(file.clone())).or_insert_with(|| lines.clone());
            if own != lines {
                own.clear();
            }
        }
        self.is_partial |= other.is_partial;
        for caveat in &other.caveats {
            if !self.caveats.contains(caveat) {
                self.caveats.push(caveat.clone());
            }
        }
    }
}
