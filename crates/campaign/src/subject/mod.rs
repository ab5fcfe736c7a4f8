//! A subject: the code that tests are generated for, and measured on.

mod definition;
mod java;
mod java_build;
mod prepared;
mod python;

pub(crate) use definition::{Language, Subject};
pub(crate) use java::JavaSubject;
pub(crate) use prepared::Prepared;
