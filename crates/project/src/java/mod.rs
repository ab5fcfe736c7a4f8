//! Java: JDKs, jars and projects.
//!
//! A [`Jdk`] compiles and runs. [`Maven`] fetches jars with the user's own settings. A
//! [`JavaProject`] is a compiled Maven project or [`Defects4j`] checkout, with its folders and its
//! test class path.
//!
//! ```no_run
//! use std::path::Path;
//! use testsift_project::java::{JavaProject, Jdk, Maven};
//!
//! let root = Path::new("my-project");
//! let project = JavaProject::build(root, &Jdk::find(None)?)?;
//! let junit = Maven::new(root).fetch_with_dependencies(&["junit:junit:4.13.2"])?;
//! println!("{:?} {junit:?}", project.test_classpath());
//! # Ok::<(), testsift_project::java::JvmError>(())
//! ```

mod defects4j;
mod error;
mod jdk;
#[doc(hidden)]
pub mod listing;
mod maven;
mod module;
mod project;
mod toolkit;

pub use defects4j::Defects4j;
pub use error::JvmError;
pub use jdk::{Jdk, join_classpath};
pub use maven::Maven;
pub use module::JavaModule;
pub use project::JavaProject;
#[doc(hidden)]
pub use toolkit::Toolkit;
