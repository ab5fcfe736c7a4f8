//! Java: JDKs, jars and projects.
//!
//! A [`Jdk`] compiles and runs. [`Maven`] fetches jars with the user's own settings. A
//! [`JavaProject`] is a compiled Maven project or [`Defects4j`] checkout, with its folders and its
//! test class path.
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

mod defects4j;
mod error;
mod jdk;
mod maven;
mod project;
mod toolkit;

pub use defects4j::Defects4j;
pub use error::JvmError;
pub use jdk::{Jdk, join_classpath};
pub use maven::Maven;
pub use project::{JavaModule, JavaProject};
