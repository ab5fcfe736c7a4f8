//! Runs mutation tools, and compares their reports.
//!
//! [`summarize`], [`tabulate`], [`effectiveness`] and [`diff`] read reports as a [`Reading`] says,
//! and [`export`] and [`kill_matrix`] convert one. [`run`] makes new reports of a Java project.
//!
//! ```
//! use testsift_engine::mutation::{SummaryOptions, summarize};
//! use testsift_engine::{Cancel, Silent};
//!
//! let report = concat!(env!("CARGO_MANIFEST_DIR"), "/../../testdata/mutation/reports/pit-base.xml");
//! let summary = summarize(&SummaryOptions::new([report]), &Silent, &Cancel::new())?;
//! assert!(summary.reports[0].counts.live > 0);
//! # Ok::<(), testsift_engine::mutation::Error>(())
//! ```

mod backup;
mod compare;
mod convert;
mod diff;
mod error;
mod facts;
mod reading;
mod run;
mod summary;
mod warning;

pub use backup::{Backup, ProjectOptions, Restoration, back_up, restore};
pub use compare::{
    Effectiveness, EffectivenessOptions, Gain, MutantRow, MutantTable, TableOptions, effectiveness,
    tabulate,
};
pub use convert::{Export, ExportOptions, Matrix, MatrixOptions, export, kill_matrix};
pub use diff::{ChangedMutant, DiffOptions, Difference, Shortfall, diff};
pub use error::Error;
pub use facts::{Counts, MutantFacts, Source};
pub use reading::Reading;
pub use run::{RunOptions, Runs, ToolFailure, ToolScore, run};
pub use summary::{
    Detail, ListedMutant, ReportSummary, StatusCount, Summary, SummaryOptions, summarize,
};
pub use testsift_mutation::run::{DevTests, Event, Options as ToolOptions, RunError, Suite};
pub use testsift_mutation::{Error as ReportError, Tool, Verdict, abbreviate};
pub use warning::Warning;
