//! The default method.

use std::fmt;

use testsift_core::{Change, Counts, ElementId, Spectrum};

use crate::{Formula, Level};

/// The weights of the signals.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Sift {}

/// What is known of a project beyond its spectrum. The default is nothing.
#[derive(Clone, Copy, Default)]
#[non_exhaustive]
pub struct Project<'a> {
    /// Gives the text of a file that the spectrum names.
    pub sources: Option<&'a dyn Fn(&str) -> Option<String>>,
    /// What has changed since the tests last passed.
    pub change: Option<&'a Change>,
}

/// Why a line ranks above what its coverage alone would earn.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reason {
    /// It has changed.
    Changed,
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("changed")
    }
}

/// The evidence on each line.
#[derive(Clone, Debug)]
pub struct Signals(Vec<f64>);

impl Signals {
    /// Gathers the evidence.
    pub fn new(_: &Spectrum, counts: &Counts, _: Project<'_>) -> Self {
        Self(Formula::OCHIAI.scores_of(counts))
    }

    /// The score of each element.
    pub fn scores(&self, _: &Sift, _: Level) -> Vec<f64> {
        self.0.clone()
    }

    /// What speaks against `element`.
    pub fn reasons(&self, _: ElementId) -> Vec<Reason> {
        Vec::new()
    }
}
