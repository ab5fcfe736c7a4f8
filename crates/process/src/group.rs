//! A child and its descendants, as each system lets us reach them.

pub(crate) use platform::{ask_to_stop, is_alive, kill, kill_marked, lead_own_group, signal_of};

/// How a child is asked to stop.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Request {
    Terminate,
    CtrlC,
}

#[cfg(unix)]
mod platform {
    use std::fs;
    use std::os::unix::process::{CommandExt, ExitStatusExt};
    use std::path::PathBuf;
    use std::process::{Child, Command, ExitStatus};

    use rustix::process::{Pid, Signal, kill_process, kill_process_group, test_kill_process_group};

    use super::Request;
    use crate::guardian::MARK_VARIABLE;
    use crate::signals::is_ignored;

    #[allow(unsafe_code)]
    pub(crate) fn lead_own_group(command: &mut Command) {
        command.process_group(0);
        // A background job ignores Ctrl-C, and its children would inherit that.
        if is_ignored(libc::SIGINT) {
            // SAFETY: `signal` neither allocates nor locks.
            unsafe {
                command.pre_exec(|| {
                    libc::signal(libc::SIGINT, libc::SIG_DFL);
                    Ok(())
                })
            };
        }
    }

    pub(crate) fn ask_to_stop(child: &mut Child, request: Request) {
        let signal = match request {
            Request::Terminate => Signal::TERM,
            Request::CtrlC => Signal::INT,
        };
        // The only failure is a group that has already gone.
        let _ = kill_process_group(Pid::from_child(child), signal);
    }

    /// A wrapper may end at once, while the tests that it started are still tearing down.
    pub(crate) fn is_alive(child: &mut Child) -> bool {
        if matches!(child.try_wait(), Ok(None)) {
            return true;
        }
        let group = Pid::from_child(child);
        // In a container nobody may reap an orphan, and a zombie still answers signals.
        let is_running_member = |(_, folder): (Pid, PathBuf)| {
            let status = fs::read_to_string(folder.join("stat")).unwrap_or_default();
            let fields = status.rsplit(") ").next().unwrap_or_default();
            matches!(
                Vec::from_iter(fields.split(' ').take(3))[..],
                [state, _, id] if state != "Z" && id == child.id().to_string()
            )
        };
        test_kill_process_group(group).is_ok()
            && (!cfg!(target_os = "linux") || processes().any(is_running_member))
    }

    /// Kills the descendants that have left the group, where `/proc` shows them.
    pub(crate) fn kill_marked(mark: &str) {
        let entry = format!("{MARK_VARIABLE}={mark}");
        for (id, folder) in processes() {
            let environment = fs::read(folder.join("environ")).unwrap_or_default();
            if (environment.split(|&byte| byte == 0)).any(|it| it == entry.as_bytes()) {
                let _ = kill_process(id, Signal::KILL);
            }
        }
    }

    fn processes() -> impl Iterator<Item = (Pid, PathBuf)> {
        let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
        entries.filter_map(|entry| {
            let id = entry.file_name().to_str()?.parse().ok()?;
            Some((Pid::from_raw(id)?, entry.path()))
        })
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
    pub(crate) fn ask_to_stop(child: &mut Child, _: super::Request) {
        kill(child);
    }

    pub(crate) fn is_alive(child: &mut Child) -> bool {
        matches!(child.try_wait(), Ok(None))
    }

    pub(crate) fn kill_marked(_: &str) {}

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
