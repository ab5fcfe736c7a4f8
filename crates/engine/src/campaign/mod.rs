//! Compares test generators by the coverage that they reach.
//!
//! [`run`] works through a campaign's trials and gives their [`Status`]. [`compare`] turns results
//! into [`Findings`], and [`average`] takes their mean over subjects.
//!
//! ```
//! use testsift_engine::campaign::{CompareOptions, compare};
//! use testsift_engine::{Cancel, Silent};
//!
//! let mut options = CompareOptions::default();
//! options.paths = vec![concat!(env!("CARGO_MANIFEST_DIR"), "/../../testdata/campaign/sample").into()];
//! for judgement in compare(&options, &Silent, &Cancel::new())?.verdicts {
//!     println!("{} coverage: {}", judgement.metric, judgement.summary);
//! }
//! # Ok::<(), testsift_engine::campaign::Error>(())
//! ```

mod average;
mod compare;
mod error;
mod results;
mod run;
mod status;
mod warning;

pub use average::{AverageOptions, Averaged, average};
pub use compare::{CompareOptions, ConditionSummary, Finding, Findings, Judgement, compare};
pub use error::Error;
pub use run::{RunOptions, run, run_task};
pub use status::{FailedAttempt, Status};
pub use testsift_campaign::{
    Comparison, Error as CampaignError, Event, Executor, Means, Metric, Observer, Point, Record,
};
pub use warning::Warning;
