//! Waiting that Ctrl-C ends.

use std::thread;
use std::time::{Duration, Instant};

use testsift_process::interrupted;

use crate::error::Error;

pub(super) fn pause(duration: Duration) -> Result<(), Error> {
    let start = Instant::now();
    while start.elapsed() < duration {
        if interrupted() {
            return Err(Error::INTERRUPTED);
        }
        thread::sleep(Duration::from_millis(100));
    }
    Ok(())
}
