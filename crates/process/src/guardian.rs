//! Ends our children's descendants when this program is killed and cannot do so itself.
//!
//! The guardian is a shell in a process group of its own. It is told of each child over a pipe,
//! and acts when the pipe closes, which the system does however we end.

use std::io::Write;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{LazyLock, Mutex, PoisonError};

/// Inherited by all of a child's descendants, so that one that leaves the group can be found.
pub(crate) const MARK_VARIABLE: &str = "TESTSIFT_LINEAGE";

type Pipe = Box<dyn Write + Send>;

static GUARDIAN: LazyLock<Mutex<Option<Pipe>>> = LazyLock::new(|| Mutex::new(start()));

/// A child that the guardian knows of, until this is dropped.
#[derive(Debug)]
pub(crate) struct Ward {
    mark: String,
}

impl Ward {
    /// To be made before the child starts, so that there is no moment at which it is unknown.
    pub(crate) fn new() -> Self {
        static COUNT: AtomicU64 = AtomicU64::new(0);
        let number = COUNT.fetch_add(1, Ordering::Relaxed);
        let mark = format!("{}-{number}", std::process::id());
        tell(&format!("add {mark}:\n"));
        Self { mark }
    }

    pub(crate) fn mark(&self) -> &str {
        &self.mark
    }

    pub(crate) fn leads_group(&self, group: u32) {
        tell(&format!("add {}:{group}\n", self.mark));
    }
}

impl Drop for Ward {
    fn drop(&mut self) {
        tell(&format!("drop {}\n", self.mark));
    }
}

fn tell(line: &str) {
    if let Some(pipe) = &mut *GUARDIAN.lock().unwrap_or_else(PoisonError::into_inner) {
        // A guardian that is gone costs only the protection against a kill.
        let _ = pipe.write_all(line.as_bytes());
    }
}

#[cfg(unix)]
fn start() -> Option<Pipe> {
    use std::os::unix::process::CommandExt;
    use std::process::{Command, Stdio};

    let guardian = Command::new("/bin/sh")
        .args(["-c", include_str!("guardian.sh"), "guardian", MARK_VARIABLE])
        .env_remove(MARK_VARIABLE)
        .env("PATH", guardian_path())
        .current_dir("/")
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .process_group(0)
        .spawn();
    Some(Box::new(guardian.ok()?.stdin.take()?))
}

#[cfg(unix)]
fn guardian_path() -> std::ffi::OsString {
    let mut path = std::ffi::OsString::from("/usr/bin:/bin:");
    path.push(std::env::var_os("PATH").unwrap_or_default());
    path
}

#[cfg(not(unix))]
fn start() -> Option<Pipe> {
    None
}
