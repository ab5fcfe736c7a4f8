//! Orders tests so that failures come first.
//!
//! A [`Suite`] holds what is known of a project's tests: a spectrum, later results, and a change to
//! code or to a [`Configuration`]. [`Suite::order`] places them by a [`Strategy`], and [`Faults`]
//! judges how soon an order fails. The [`study`] module compares 84 published techniques.
//!
//! ```
//! use std::time::Duration;
//!
//! use testsift_core::{Change, Element, FileChange, Outcome, SpectrumBuilder, Test};
//! use testsift_prioritize::{Reason, Strategy, Suite};
//!
//! let mut builder = SpectrumBuilder::new();
//! for (name, file) in [("parses", "parse.rs"), ("prints", "print.rs")] {
//!     let line = builder.element(Element::at(file, 7));
//!     let mut test = Test::new(name, Outcome::Passed);
//!     test.duration = Some(Duration::from_millis(20));
//!     builder.add_test(test, [line]);
//! }
//! let spectrum = builder.build();
//!
//! let mut edit = FileChange::new("print.rs");
//! edit.old_lines.insert(7);
//! let mut change = Change::default();
//! change.files.push(edit);
//!
//! let mut suite = Suite::new(&spectrum);
//! suite.change_code(&change);
//! let first = suite.order(Strategy::Risk, 0)[0];
//! assert_eq!((suite.name(first.test), first.reason), ("prints", Reason::ChangedLine));
//! ```

mod bm25;
mod configuration;
mod detection;
mod error;
mod json;
mod numbering;
mod parameter_map;
mod ranking;
mod sets;
pub mod study;
mod suite;
mod text;

pub use configuration::Configuration;
pub use detection::{Detection, Faults, Step};
pub use error::Error;
pub use parameter_map::ParameterMap;
pub use suite::{Placed, Reason, Strategy, Suite, within_budget};
