//! The default method: Ochiai, weighted by what a formula ignores.
//!
//! [`Signals`] gathers the evidence on each line from a spectrum and its [`Project`], as
//! [`Measure`]s. [`Sift`] holds the [`Model`] that turns them into scores and a [`Confidence`], and
//! a [`Reason`] puts them into words.

mod calls;
mod case;
mod confidence;
mod defaults;
mod definitions;
mod failures;
mod lines;
mod mentions;
mod model;
mod project;
mod reason;
mod scores;
mod signal;
mod sources;
mod steps;
mod weights;
mod words;

pub use confidence::{Certainty, Confidence};
pub use model::{Model, Question, Tree};
pub use project::{Parser, Project, SourceText};
pub use reason::Reason;
pub use scores::Signals;
pub use signal::evidence::{Measure, Trend};
pub use weights::Sift;
