//! Real children, started through `sh`.
#![cfg(unix)]

use std::time::{Duration, Instant};

use testsift_process::{Command, Ending, Error, last_lines};

fn shell(script: &str) -> Command {
    Command::new("sh").args(["-c", script])
}

/// A zombie counts as gone: in a container nobody may reap it.
fn assert_gone(id: &str) {
    let start = Instant::now();
    loop {
        let listed = Command::new("ps")
            .args(["-o", "stat=", "-p", id])
            .run()
            .unwrap();
        let state = listed.stdout_text();
        if state.trim().is_empty() || state.trim().starts_with('Z') {
            return;
        }
        assert!(start.elapsed() < Duration::from_secs(30), "{id} still runs");
    }
}

#[test]
fn captures_both_streams_and_the_exit_code() {
    let finished = shell("cat; echo err >&2; exit 3")
        .stdin("in\n")
        .run()
        .unwrap();
    assert_eq!(finished.ending, Ending::Exited(3));
    assert_eq!(finished.tail(5), "in\nerr");
}

#[test]
fn arguments_never_meet_a_shell() {
    let command = Command::new("printf").args(["%s", "$HOME; *"]);
    assert_eq!(command.run().unwrap().stdout_text(), "$HOME; *");
    assert!(command.to_string().ends_with(" '$HOME; *'"));
}

#[test]
fn streams_merged_lines_and_logs_them() {
    let folder = tempfile::tempdir().unwrap();
    let log = folder.path().join("log");
    let mut lines = Vec::new();
    let command = shell("echo a; echo b >&2; printf c")
        .merge_output()
        .log(&log);
    command
        .run_with_lines(|line| lines.push(line.to_owned()))
        .unwrap();
    assert_eq!(lines, ["a", "b", "c"]);
    assert_eq!(std::fs::read_to_string(log).unwrap(), "a\nb\nc");
}

#[test]
fn a_stopped_child_may_save_its_work() {
    let script = "trap 'echo saved; exit' TERM; echo ready; while :; do sleep 0.05; done";
    let mut child = shell(script)
        .grace(Duration::from_secs(60))
        .spawn()
        .unwrap();
    child.next_line().unwrap();
    let finished = child.stop().unwrap();
    assert!(finished.timed_out());
    assert!(finished.stdout_text().contains("saved"));
}

#[test]
fn the_time_limit_ends_a_child_that_ignores_the_request_and_floods_its_output() {
    let limit = Duration::from_millis(200);
    let command = shell("trap '' TERM; yes")
        .time_limit(limit)
        .grace(limit)
        .output_limit(1000);
    let finished = command.run().unwrap();
    assert!(finished.timed_out());
    assert!(finished.stdout.len() < 100_000);
}

#[test]
fn grandchildren_end_with_the_child() {
    let finished = shell("sleep 600 & echo $!").run().unwrap();
    assert_gone(finished.stdout_text().trim());
}

#[test]
fn dropping_a_child_ends_its_group() {
    let mut child = shell("sleep 600 & echo $!; wait").spawn().unwrap();
    let grandchild = child.next_line().unwrap().unwrap();
    assert_eq!(child.wait_for(Duration::from_millis(10)).unwrap(), None);
    drop(child);
    assert_gone(&grandchild);
}

#[test]
fn names_the_signal_and_the_missing_program() {
    let ending = shell("kill -KILL $$").run().unwrap().ending;
    assert_eq!(ending.to_string(), "was ended by SIGKILL");
    let missing = Command::new("testsift-no-such-program").run();
    assert!(matches!(missing, Err(Error::NotFound { .. })));
    let nowhere = shell("true").current_dir("/no/such/folder").run();
    assert!(matches!(nowhere, Err(Error::Path { .. })));
}

#[test]
fn last_lines_counts_from_the_end() {
    assert_eq!(last_lines("a\nb\nc\n\n", 2), "b\nc");
    assert_eq!(last_lines("a", 2), "a");
    assert_eq!(last_lines("a", 0), "");
}

#[test]
#[cfg(target_os = "linux")]
fn a_child_in_lockstep_stays_one_write_ahead() {
    let folder = tempfile::tempdir().unwrap();
    let command = shell("printf a; printf b; printf c; touch done").current_dir(&folder);
    let (mut child, mut writes) = command.spawn_in_lockstep().unwrap().unwrap();
    let patience = Duration::from_secs(60);
    assert_eq!(writes.next_within(patience).unwrap(), b"a");
    assert_eq!(child.wait_for(Duration::from_millis(200)).unwrap(), None);
    assert!(!folder.path().join("done").exists());
    assert_eq!(writes.next_within(patience).unwrap(), b"b");
    assert!(child.wait().unwrap().success());
    assert_eq!(writes.next_within(patience).unwrap(), b"c");
    assert_eq!(writes.next_within(patience), None);
}

#[test]
#[cfg(target_os = "linux")]
fn a_stop_lets_a_wrapped_test_tear_down_and_ends_what_left_the_group() {
    use testsift_process::{Cancel, OnStop};

    let test =
        "trap 'sleep 0.3; echo torn down; exit' INT; echo ready; while :; do sleep 0.05; done";
    let wrapper =
        format!("setsid sleep 600 >/dev/null 2>&1 & echo $!; sh -c \"{test}\"; echo never");
    let token = Cancel::new();
    let command = token.scope(|| shell(&wrapper).stop_as_ctrl_c().on_stop(OnStop::TimeOut));
    let mut child = command
        .clone()
        .grace(Duration::from_secs(60))
        .spawn()
        .unwrap();
    let escaped = child.next_line().unwrap().unwrap();
    child.next_line().unwrap();
    token.stop();
    let finished = child.wait().unwrap();
    assert!(finished.timed_out() && finished.stdout_text().contains("torn down"));
    assert_gone(&escaped);
    assert!(matches!(command.run(), Err(Error::Interrupted)));
    let finishing = shell("true").cancel_with(&token).on_stop(OnStop::Finish);
    assert!(finishing.run().unwrap().success());
    token.cancel();
    assert!(matches!(finishing.run(), Err(Error::Interrupted)));
}
