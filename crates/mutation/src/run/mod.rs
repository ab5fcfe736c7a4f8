//! Runs PIT, Major, Jumble and Judy on a Defects4J checkout or a Maven project.
//!
//! A [`Project`] can back its tests up, [swap in](Project::install) another [`Suite`], and restore
//! them. [`Project::run`] then compiles it and runs each tool in the [`Options`].
//!
//! ```no_run
//! use testsift_mutation::Tool;
//! use testsift_mutation::run::{DevTests, Options, Project, Suite};
//!
//! let project = Project::open("my-project".as_ref(), None)?;
//! let options = Options::new([Tool::Pit]);
//! project.install(&Suite::Tests { dev: Some(DevTests::Single), added: vec![] }, &options)?;
//! let runs = project.run(&options, &testsift_core::Silent, &|_| {});
//! project.restore()?;
//! for run in runs? {
//!     println!("{}: {:?}", run.tool, run.report?.tally().score());
//! }
//! # Ok::<(), testsift_mutation::run::RunError>(())
//! ```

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
mod swap;

pub use error::RunError;
pub use installation::Installation;
pub use options::{Event, Options};
pub use project::Project;
pub use runner::{ToolRun, runs_in};
pub use suite::{DevTests, Suite};
pub use swap::Restored;
