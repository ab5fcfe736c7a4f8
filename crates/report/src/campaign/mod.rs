//! The results of a campaign: tables, plots, a page, and the lines that tell how far a run has come.

mod charts;
mod files;
mod page;
mod progress;
mod status;
mod tables;

pub use charts::Chart;
pub use files::{average_file, files};
pub use page::html;
pub use progress::{Line, lines, outlook, trials};
pub use tables::{Rows, Standings};
