//! Coverage experiments that compare test generators.
//!
//! A [`Campaign`] is a TOML file of subjects, conditions and time limits. Its [`Plan`] is the grid
//! of trials; running it leaves one [`Record`] per trial in a [`Store`], so a second run resumes.
//! Records, or data files, give a [`Curve`] per condition. A [`Comparison`] sets the curves of one
//! subject side by side, and a [`Verdict`] says which condition wins.
//!
//! ```
//! use testsift_campaign::{Comparison, Curve, Verdict};
//!
//! let folder = tempfile::tempdir()?;
//! let mut curves = Vec::new();
//! for (condition, least) in [("Random", 40), ("Guided", 60)] {
//!     let trials: String = (least..least + 5).map(|covered| format!("{covered}\n100\n")).collect();
//!     let file = folder.path().join(format!("Shop_Individual_{condition}_Line.txt"));
//!     std::fs::write(&file, format!("TIME 60\n{trials}"))?;
//!     curves.push(Curve::read(&file)?);
//! }
//! let verdict = Verdict::new([&Comparison::new(curves)?]);
//! assert_eq!(verdict.winner(), Some("Guided"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod campaign;
mod cell;
mod condition;
mod config;
mod error;
mod executor;
mod grid;
mod name;
mod plan;
mod preset;
mod record;
mod results;
mod site;
mod store;
mod stored;
mod subject;
mod tracker;
mod trial;
mod workspace;

pub use campaign::{Campaign, Overrides};
pub use cell::Cell;
pub use error::Error;
pub use executor::{Executor, run_slurm_task};
pub use plan::{Plan, RunOptions, Tally};
pub use record::{Attempt, Count, Measurement, Outcome, Record};
pub use results::{
    Average, Comparison, Curve, DataWarning, LimitTest, Means, Metric, PairTest, Point, Standing,
    Verdict,
};
pub use store::Store;
pub use tracker::{Event, Observer};
