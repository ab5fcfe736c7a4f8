//! Stopping a run of pytest: by Ctrl-C once or twice, and by `kill -9`.
#![cfg(target_os = "linux")]

use std::fs;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use tempfile::TempDir;

const TESTS: &str = r#"
import app, os, pathlib, subprocess, time, pytest

@pytest.fixture
def settings():
    pathlib.Path("settings.ini").write_text("for tests")
    yield
    pathlib.Path("tearing down").touch()
    time.sleep(float(os.environ["TEARDOWN"]))
    pathlib.Path("settings.ini").write_text("real")

def test_fails(): assert app.double(1) == 2
def test_slow(settings):
    server = subprocess.Popen(["sleep", "600"], start_new_session=True)
    pathlib.Path("draft").write_text(f"{os.getpid()} {server.pid}")
    os.rename("draft", "running")
    time.sleep(600)
"#;

fn wait_until(what: &str, is_so: impl Fn() -> bool) {
    let began = Instant::now();
    while !is_so() {
        assert!(began.elapsed() < Duration::from_secs(120), "{what}");
        sleep(Duration::from_millis(20));
    }
}

/// A `localize` that has come to the slow test.
fn started(teardown: &str) -> (TempDir, Child) {
    let project = TempDir::new().unwrap();
    let file = |name: &str| project.path().join(name);
    fs::write(file("app.py"), "def double(n):\n    return n * 3\n").unwrap();
    fs::write(file("test_app.py"), TESTS).unwrap();
    let run = Command::new(env!("CARGO_BIN_EXE_testsift"))
        .args(["localize", "--"])
        .arg(std::env::var("TESTSIFT_PYTEST_PYTHON").unwrap())
        .envs([("TEARDOWN", teardown), ("NO_COLOR", "1")])
        .env("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
        .current_dir(&project)
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    wait_until("the test never began", || file("running").exists());
    (project, run)
}

fn signal(name: &str, run: &Child) {
    let kill = format!("kill -{name} {}", run.id());
    assert!(
        Command::new("sh")
            .args(["-c", &kill])
            .status()
            .unwrap()
            .success()
    );
}

fn check_that_nothing_lives_on(project: &Path) {
    for id in fs::read_to_string(project.join("running"))
        .unwrap()
        .split(' ')
    {
        let status = || fs::read_to_string(format!("/proc/{id}/stat"));
        wait_until("a process lives on", || {
            status().map_or(true, |status| status.contains(") Z "))
        });
    }
}

#[test]
#[ignore = "needs pytest"]
fn the_first_interrupt_tears_down_and_ranks_what_there_is() {
    let (project, run) = started("0");
    signal("INT", &run);
    let output = run.wait_with_output().unwrap();
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert!(
        text.contains("app.py:2") && text.contains("partial"),
        "{text}"
    );
    let settings = fs::read_to_string(project.path().join("settings.ini"));
    assert_eq!(settings.unwrap(), "real");
    check_that_nothing_lives_on(project.path());
}

#[test]
#[ignore = "needs pytest"]
fn the_second_interrupt_quits() {
    let (project, run) = started("600");
    signal("INT", &run);
    wait_until("no teardown", || {
        project.path().join("tearing down").exists()
    });
    signal("INT", &run);
    let output = run.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stdout), (Some(130), vec![]));
    check_that_nothing_lives_on(project.path());
}

#[test]
#[ignore = "needs pytest"]
fn nothing_outlives_a_kill() {
    let (project, mut run) = started("0");
    signal("KILL", &run);
    run.wait().unwrap();
    check_that_nothing_lives_on(project.path());
}
