//! Readers and writers for coverage files and test reports.
//!
//! [`read_spectrum`] turns per-test coverage in any [`Format`] into a
//! [`Spectrum`](testsift_core::Spectrum), and [`write_spectrum`] writes one. [`read_run`] reads a
//! report that covers a whole run as a [`RunCoverage`], and [`read_outcomes`] reads test results as
//! a [`TestReport`]. Formats are recognised from their content, and gzip is read as it is.
//!
//! ```
//! use testsift_coverage::{ReadOptions, read_spectrum};
//!
//! let folder = tempfile::tempdir()?;
//! let (coverage, failing) = (folder.path().join("tests.info"), folder.path().join("failing.txt"));
//! std::fs::write(
//!     &coverage,
//!     "TN:small\nSF:a.c\nDA:1,1\nDA:2,0\nend_of_record\nTN:large\nSF:a.c\nDA:2,7\nend_of_record\n",
//! )?;
//! std::fs::write(&failing, "large\n")?;
//!
//! let mut options = ReadOptions::default();
//! options.outcomes.push(failing);
//! let spectrum = read_spectrum(&coverage, &options)?.spectrum;
//! assert_eq!((spectrum.test_count(), spectrum.failing().count()), (2, 1));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod detect;
mod error;
mod folder;
mod formats;
mod limits;
mod matrix;
mod merge;
mod outcomes;
mod parse;
mod paths;
mod project;
mod read;
mod run;
pub mod sift;
mod spec;
mod summary;
mod warning;
mod write;

pub use error::{Error, ErrorKind};
pub use formats::Format;
pub use merge::merge;
pub use outcomes::{Matches, TestCase, TestReport, pair_names};
pub use project::holds_coverage;
pub use read::{ReadOptions, Reading, read_outcomes, read_run, read_shards, read_spectrum};
pub use run::{LineCoverage, RunCoverage, Tally};
pub use summary::{Summary, summarize};
pub use warning::Warning;
pub use write::write_spectrum;
