//! The default method: Ochiai, weighted by what a formula ignores.
//!
//! [`Signals`] gathers the evidence on each line from a spectrum and its [`Project`]. [`Sift`]
//! holds the weights that turn it into scores, and a [`Reason`] puts it into words.

mod definitions;
mod lines;
mod project;
mod reason;
mod scores;
mod signal;
mod sources;
mod weights;
mod words;

pub use project::{Parser, Project, SourceText};
pub use reason::Reason;
pub use scores::Signals;
pub use weights::Sift;
