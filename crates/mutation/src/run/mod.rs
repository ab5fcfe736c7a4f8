//! Runs PIT, Major, Jumble and Judy on a Defects4J checkout or a Maven project.
//!
//! [`Project::run`] compiles a copy of the project with a [`Suite`] as its tests, and runs each tool
//! in the [`Options`] on it. The project itself gets only the reports.
//!
//! ```no_run
//! use testsift_mutation::Tool;
//! use testsift_mutation::run::{Options, Project, Suite};
//!
//! let project = Project::open("my-project".as_ref(), None)?;
//! let options = Options::new([Tool::Pit]);
//! for run in project.run(&Suite::Own, &options, &testsift_core::Silent, &|_| {})? {
//!     println!("{}: {:?}", run.tool, run.report?.tally().score());
//! }
//! # Ok::<(), testsift_mutation::run::RunError>(())
//! ```

mod backup;
mod copy;
mod dated;
mod error;
mod installation;
mod java_source;
mod job;
mod judy;
mod jumble;
mod major;
mod options;
mod pit;
mod project;
mod runner;
mod suite;

pub use backup::Restored;
pub use dated::runs_in;
pub use error::RunError;
pub use installation::Installation;
pub use options::{Event, Options};
pub use project::Project;
pub use runner::ToolRun;
pub use suite::{DevTests, Suite};
