//! Readers and writers for coverage files and test reports.

mod atomic;
mod error;
pub mod sift;
mod text;

pub use atomic::write_atomically;
pub use error::{Error, ErrorKind};
pub use text::{open_bytes, open_text};
