//! The plumbing of files: text, tables, atomic writes and locks.

mod atomic;
mod lock;
mod text;

pub use atomic::{write_atomically, write_if_changed};
pub use lock::Lock;
pub use text::{open_bytes, open_text};
