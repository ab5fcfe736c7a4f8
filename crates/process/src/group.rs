//! A child and its descendants, as each system lets us reach them.

pub(crate) use platform::{ask_to_stop, kill, lead_own_group, signal_of};

#[cfg(unix)]
mod platform {
    use std::os::unix::process::{CommandExt, ExitStatusExt};
    use std::process::{Child, Command, ExitStatus};

    use rustix::process::{Pid, Signal, kill_process_group};

    pub(crate) fn lead_own_group(command: &mut Command) {
        command.process_group(0);
        #[cfg(target_os = "linux")]
        die_with_parent(command);
    }

    #[cfg(target_os = "linux")]
    #[allow(unsafe_code)]
    fn die_with_parent(command: &mut Command) {
        let request = || {
            Ok(rustix::process::set_parent_process_death_signal(Some(
                Signal::KILL,
            ))?)
        };
        // SAFETY: the closure makes one system call, and neither allocates nor locks.
        unsafe { command.pre_exec(request) };
    }

    pub(crate) fn ask_to_stop(child: &mut Child) {
        // The only failure is a group that has already gone.
        let _ = kill_process_group(Pid::from_child(child), Signal::TERM);
    }

    pub(crate) fn kill(child: &mut Child) {
        let _ = kill_process_group(Pid::from_child(child), Signal::KILL);
        // The child itself may have moved to another group.
        let _ = child.kill();
    }

    pub(crate) fn signal_of(status: ExitStatus) -> Option<i32> {
        status.signal()
    }
}

#[cfg(not(unix))]
mod platform {
    use std::process::{Child, Command, ExitStatus};

    pub(crate) fn lead_own_group(_: &mut Command) {}

    /// Windows has no polite request that a console program must hear.
    pub(crate) fn ask_to_stop(child: &mut Child) {
        kill(child);
    }

    pub(crate) fn kill(child: &mut Child) {
        if let Ok(None) = child.try_wait() {
            let id = child.id().to_string();
            let _ = Command::new("taskkill")
                .args(["/T", "/F", "/PID", &id])
                .output();
            let _ = child.kill();
        }
    }

    pub(crate) fn signal_of(_: ExitStatus) -> Option<i32> {
        None
    }
}
