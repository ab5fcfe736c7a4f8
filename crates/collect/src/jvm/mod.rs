//! Tests on the JVM. [`ClasspathTests`] runs JUnit tests that no build tool knows of. For a
//! project's own tests, [`collect`](crate::collect) is enough.

mod agent;
mod classpath;
mod defects4j;
mod error;
mod exec;
mod gradle;
mod java_command;
mod journal;
mod results;
mod sources;
mod surefire;
mod watch;

pub use classpath::ClasspathTests;

pub(crate) use defects4j::Defects4jTests;
pub(crate) use gradle::GradleTests;
pub(crate) use java_command::JavaCommand;
pub(crate) use surefire::MavenTests;
