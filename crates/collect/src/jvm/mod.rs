//! Java: JDKs, jars, projects, and tests on a plain class path.
//!
//! A [`Jdk`] compiles and runs. [`Maven`] fetches jars with the user's own settings. A
//! [`JavaProject`] is a compiled Maven project or [`Defects4j`] checkout, with its folders and its
//! test class path. [`ClasspathTests`] runs JUnit tests that no build tool knows of. For a project's own
//! tests, [`collect`](crate::collect) is enough.
//!
//! ```no_run
//! use std::path::Path;
//! use testsift_collect::jvm::{JavaProject, Jdk, Maven};
//!
//! let root = Path::new("my-project");
//! let project = JavaProject::build(root, &Jdk::find(None)?)?;
//! let junit = Maven::new(root).fetch_with_dependencies(&["junit:junit:4.13.2"])?;
//! println!("{:?} {junit:?}", project.test_classpath());
//! # Ok::<(), testsift_collect::jvm::JvmError>(())
//! ```

mod agent;
mod classpath;
mod defects4j;
mod error;
mod exec;
mod gradle;
mod java_command;
mod jdk;
mod journal;
mod maven;
mod project;
mod results;
mod sources;
mod surefire;
mod toolkit;
mod watch;

pub use classpath::ClasspathTests;
pub use defects4j::Defects4j;
pub use error::JvmError;
pub use jdk::{Jdk, join_classpath};
pub use maven::Maven;
pub use project::{JavaModule, JavaProject};

pub(crate) use defects4j::Defects4jTests;
pub(crate) use gradle::GradleTests;
pub(crate) use java_command::JavaCommand;
pub(crate) use surefire::MavenTests;
