//! Picks the test most worth judging next.
//!
//! A [`Session`] starts from the tests whose verdicts are known. It picks the candidate that a
//! [`Metric`] rates best, takes a verdict on it, and scores the lines anew. [`Selection`] holds the
//! built-in metrics. In an experiment an [`Oracle`] gives the verdicts, a [`Scoreboard`] ranks the
//! functions, and [`study`] sums up many runs. Nothing here touches a file or starts a process.
//!
//! ```
//! use testsift_core::{Element, Outcome, SpectrumBuilder, Test};
//! use testsift_select::{Selection, Session};
//!
//! let mut builder = SpectrumBuilder::new();
//! let [entry, branch] = [3, 4].map(|line| builder.element(Element::at("src/lib.rs", line)));
//! let failing = builder.add_test(Test::new("large", Outcome::Failed), [entry, branch]);
//! builder.add_test(Test::new("unrelated", Outcome::Unknown), []);
//! builder.add_test(Test::new("small", Outcome::Unknown), [entry]);
//! let spectrum = builder.build();
//!
//! let mut session = Session::new(&spectrum, [failing])?;
//! let pick = session.pick(&Selection::Fdg(0.5)).unwrap();
//! assert_eq!(spectrum.test(pick.test).name, "small");
//!
//! session.answer(pick.test, Outcome::Passed)?;
//! let scores = session.scores(testsift_localize::Formula::OCHIAI);
//! assert!(scores[branch.index()] > scores[entry.index()]);
//! # Ok::<(), testsift_select::Error>(())
//! ```

mod error;
mod evidence;
mod metric;
mod oracle;
mod partition;
mod priors;
mod scoreboard;
mod session;
pub mod study;

pub use error::Error;
pub use evidence::{Candidate, Evidence, Group, Overlap};
pub use metric::{Metric, Rater, Selection};
pub use oracle::{Oracle, Question};
pub use priors::sift_priors;
pub use scoreboard::{Scoreboard, Standings};
pub use session::{Pick, Session};
