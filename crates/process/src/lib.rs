//! Child processes that end when they should, and leave nothing behind.
//!
//! A [`Command`] is a program with a list of arguments, never a line for a shell. Running it gives
//! a [`Finished`]; spawning it gives a [`Child`] to watch. Each child leads a process group of its
//! own, and the whole group ends with it: at its exit, at its time limit, when the `Child` is
//! dropped, when a [`Cancel`] token says so, and on Unix when this program is killed.
//!
//! ```
//! use std::time::Duration;
//! use testsift_process::Command;
//!
//! let finished = Command::new("cargo")
//!     .arg("--version")
//!     .time_limit(Duration::from_secs(60))
//!     .run()?;
//! assert!(finished.success());
//! assert!(finished.stdout_text().starts_with("cargo"));
//! # Ok::<(), testsift_process::Error>(())
//! ```

mod cancel;
mod child;
mod command;
mod error;
mod finished;
mod group;
mod guardian;
mod lockstep;
mod memory;
mod output;
mod signals;

pub use cancel::{Cancel, OnStop, interrupted};
pub use child::Child;
pub use command::Command;
pub use error::Error;
pub use finished::{Ending, Finished, last_lines};
pub use lockstep::Lockstep;
pub use memory::release_freed_memory;
pub use signals::{InterruptGuard, defer_interrupts, handle_interrupts};
