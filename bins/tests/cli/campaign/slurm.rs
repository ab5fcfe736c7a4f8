//! `--executor slurm`, against a real one-node cluster.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use assert_cmd::assert::OutputAssertExt;
use tempfile::TempDir;

use super::fixture::{Fixture, HOLD_AFTER_FIRST, interrupt, wait_until};
use crate::program::{Printed, repository};

struct Cluster {
    script: Child,
    folder: TempDir,
}

impl Cluster {
    fn start() -> Self {
        let folder = TempDir::new().unwrap();
        let mut script = (Command::new("unshare").args(["--net", "--uts", "bash"]))
            .arg(repository("testdata/campaign/one-node-slurm.sh"))
            .arg(folder.path())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let line = BufReader::new(script.stdout.take().unwrap()).lines().next();
        assert_eq!(line.expect("Slurm did not start").unwrap(), "ready");
        Self { script, folder }
    }

    fn command(&self, program: &str) -> Command {
        let mut command = Command::new("nsenter");
        command.args([
            "--net",
            "--uts",
            "--target",
            &self.script.id().to_string(),
            program,
        ]);
        command.env("SLURM_CONF", self.folder.path().join("slurm.conf"));
        command
    }

    fn run(&self, fixture: &Fixture) -> Command {
        let mut command = self.command(env!("CARGO_BIN_EXE_testsift"));
        command
            .args(["campaign", "run", "--executor", "slurm"])
            .current_dir(fixture);
        command
    }

    fn queue(&self) -> String {
        self.command("squeue")
            .arg("--noheader")
            .assert()
            .success()
            .out()
    }
}

impl Drop for Cluster {
    fn drop(&mut self) {
        // Waiting closes the script's input, which stops the daemons.
        let _ = self.script.wait();
    }
}

#[test]
#[ignore = "needs Slurm, root and coverage.py"]
fn a_killed_run_is_taken_over_and_lost_trials_are_submitted_again() {
    let (fixture, cluster) = (
        Fixture::new("trials = 4", HOLD_AFTER_FIRST),
        Cluster::start(),
    );
    let mut first = fixture.start_until_held(cluster.run(&fixture));
    first.kill().unwrap();
    let log = first.wait_with_output().unwrap().assert().err();
    // The cluster's MaxArraySize is 3.
    assert!(log.contains("4 trials in 2 tasks"), "{log}");

    let mut second = cluster.command(env!("CARGO_BIN_EXE_testsift-campaign"));
    second
        .args(["run", "--executor", "slurm"])
        .current_dir(&fixture);
    let mut second = second
        .stdout(Stdio::null())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut log = BufReader::new(second.stderr.take().unwrap())
        .lines()
        .map(Result::unwrap);
    assert!(log.any(|line| line.contains("Following job")));
    cluster
        .command("scancel")
        .arg("--partition=p")
        .assert()
        .success();
    assert!(log.any(|line| line.contains("Submitted job") && line.contains("3 trials")));
    fixture.release();

    assert!(second.wait().unwrap().success());
    assert_eq!(fixture.counts(), [4, 0, 0]);
    assert_eq!(fixture.record(4)["attempts"].as_array().unwrap().len(), 1);
}

#[test]
#[ignore = "needs Slurm, root and coverage.py"]
fn ctrl_c_cancels_the_job() {
    let (fixture, cluster) = (
        Fixture::new("trials = 3", HOLD_AFTER_FIRST),
        Cluster::start(),
    );
    let mut run = cluster.run(&fixture);
    run.args(["--jobs", "1"]);
    assert_eq!(interrupt(fixture.start_until_held(run)), Some(130));
    wait_until(|| cluster.queue().is_empty() && !fixture.held_generator_is_alive());
    assert_eq!(fixture.counts(), [1, 0, 2]);
}

#[test]
#[ignore = "needs Slurm, root and coverage.py"]
fn a_refused_job_and_one_that_always_dies_end_the_run() {
    let cluster = Cluster::start();
    let refused = Fixture::new("slurm.options = ['--partition=absent']", "");
    assert!(
        cluster
            .run(&refused)
            .assert()
            .code(8)
            .err()
            .contains("invalid partition")
    );

    let dying = Fixture::new("trials = 1", "kill -KILL $PPID");
    let log = cluster.run(&dying).assert().code(8).err();
    assert!(
        log.contains("lost 1 trial") && log.contains("3 jobs in a row"),
        "{log}"
    );
    assert_eq!(dying.counts(), [0, 0, 1]);
}
