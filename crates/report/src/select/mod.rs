//! The results of `select`: the dialogue of a sitting, simulations, and their summaries.

mod dialogue;
mod plots;
mod result_files;
mod simulation;
mod summary;

pub use self::dialogue::{Audience, Dialogue};
pub use self::plots::{Axis, accuracy_plot};
pub use self::result_files::{ResultFile, result_files};
pub use self::simulation::{simulation_json, simulation_table, write_simulation};
pub use self::summary::SummaryRows;
