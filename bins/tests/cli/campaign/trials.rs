//! Trials on this machine: their records, their failures, and resuming.

use std::fs;
use std::process::Command;

use super::fixture::{Fixture, HOLD_AFTER_FIRST, interrupt, wait_until};
use super::{campaign, read};
use crate::program::Printed;

const LINES: &str = "experiments/Shop_Individual_Mine_Line.txt";

fn run() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_testsift"));
    command.args(["campaign", "run"]);
    command
}

#[test]
#[ignore = "needs coverage.py"]
fn a_killed_run_resumes_and_loses_only_the_running_trial() {
    let fixture = Fixture::new("trials = 2", HOLD_AFTER_FIRST);
    let mut child = fixture.start_until_held(run());
    let first = fixture.record(1);

    assert!(
        campaign(&fixture, "run")
            .success()
            .err()
            .contains("another run has 1 trial under way")
    );
    campaign(&fixture, "run --overwrite").code(10);
    child.kill().unwrap();
    child.wait().unwrap();
    fixture.release();

    campaign(&fixture, "run").success();
    let seeds = fixture.seeds();
    assert!(
        seeds.len() == 3 && seeds[0] != seeds[1] && seeds[1] == seeds[2],
        "{seeds:?}"
    );
    assert_eq!(fixture.record(1), first);
    assert_eq!(read(&fixture, LINES), "TIME 1\n5\n7\n5\n7\n");
    assert_eq!(
        read(&fixture, &LINES.replace("Line", "Branch")),
        "TIME 1\n2\n4\n2\n4\n"
    );

    let attempt = &first["attempts"][0];
    assert_eq!(attempt["seed"].to_string(), seeds[0]);
    assert!(
        attempt["commands"][0]
            .as_str()
            .unwrap()
            .contains("generator.sh")
    );
    assert!(attempt["versions"].to_string().contains("coverage 7."));
    assert!(
        read(
            fixture.path("experiments"),
            attempt["log"].as_str().unwrap()
        )
        .contains("1 passed")
    );
}

#[test]
#[ignore = "needs coverage.py"]
fn ctrl_c_stops_the_generator_and_records_no_failure() {
    let fixture = Fixture::new("trials = 2", HOLD_AFTER_FIRST);
    assert_eq!(interrupt(fixture.start_until_held(run())), Some(130));
    wait_until(|| !fixture.held_generator_is_alive());
    assert_eq!(fixture.counts(), [1, 0, 1]);
    assert_eq!(read(&fixture, LINES), "TIME 1\n5\n7\n");
}

#[test]
#[ignore = "needs coverage.py"]
fn failures_are_retried_a_bounded_number_of_times_and_never_count_as_zero() {
    let script = r#"case $(($(wc -l < seeds))) in
        1) echo broke; exit 3 ;;
        2) echo 'def test_a(): pass' > "$TESTSIFT_OUTPUT/test_a.py"; exit ;;
    esac"#;
    let fixture = Fixture::new("trials = 1", script);
    let error = campaign(&fixture, "run").code(8).err();
    assert!(error.contains("exited with code 3:\nbroke"), "{error}");
    assert!(
        error.contains("every trial of Mine on Shop failed"),
        "{error}"
    );
    assert!(!fixture.path(LINES).exists());
    campaign(&fixture, "run").code(8);
    assert_eq!((fixture.counts(), fixture.seeds().len()), ([0, 1, 0], 2));

    let status = campaign(&fixture, "run --retry-failed --format json")
        .success()
        .json();
    assert_eq!(status["failed_attempts"].as_array().unwrap().len(), 2);
    assert_eq!(read(&fixture, LINES), "TIME 1\n5\n7\n");
}

#[test]
#[ignore = "needs coverage.py"]
fn a_generator_that_hangs_is_recorded_as_timed_out() {
    let fixture = Fixture::new("trials = 1\nretries = 0\novertime = 0", "sleep 600");
    campaign(&fixture, "run").code(8);
    assert!(fixture.record(1)["attempts"][0]["outcome"]["timed_out"].is_string());
}

#[test]
#[ignore = "needs coverage.py"]
fn shards_and_jobs_change_no_seed_and_other_settings_are_not_mixed_in() {
    let fixture = Fixture::new("trials = 2", "");
    campaign(&fixture, "run --shard 2/2").success();
    assert_eq!(fixture.counts(), [1, 0, 1]);
    campaign(&fixture, "run --shard 1/2").success();
    let seeds = || [1, 2].map(|trial| fixture.record(trial)["attempts"][0]["seed"].clone());
    let sharded = seeds();

    assert!(
        campaign(&fixture, "run --seed 9")
            .code(3)
            .err()
            .contains("had seed = 0")
    );
    fixture.write("experiments/notes.txt", "mine");
    campaign(&fixture, "run --overwrite --jobs 2").success();
    assert_eq!((seeds(), fixture.seeds().len()), (sharded, 4));
    assert_eq!(read(&fixture, "experiments/notes.txt"), "mine");
}

#[test]
#[ignore = "needs coverage.py"]
fn overwriting_follows_no_link_out_of_the_folder() {
    let fixture = Fixture::new("trials = 1", "");
    fs::create_dir_all(fixture.path("elsewhere/Mine")).unwrap();
    fs::create_dir_all(fixture.path("experiments/trials/Individual")).unwrap();
    let link = fixture.path("experiments/trials/Individual/Shop");
    std::os::unix::fs::symlink(fixture.path("elsewhere"), link).unwrap();
    campaign(&fixture, "run --overwrite").code(3);
    assert!(fixture.path("elsewhere/Mine").exists());
}

#[test]
#[ignore = "needs coverage.py"]
fn the_files_order_gives_the_baseline_and_no_stored_file_has_a_secret() {
    const SECRET: &str = "kq7-Zw41-pLx9-03bd";
    let settings = "trials = 1\nbuild = ['echo $SHOP_TOKEN']\n\
        [[condition]]\nname = 'Zed'\ncommand = ['sh', '{root}/generator.sh']";
    let script = r##"echo "got $SHOP_TOKEN"; echo "# $SHOP_TOKEN" > "$TESTSIFT_OUTPUT/test_b.py"
        [ -e failed ] || { touch failed; exit 3; }"##;
    let fixture = Fixture::new(settings, script);
    let mut run = run();
    run.arg("--build").current_dir(&fixture);
    let output = run.env("SHOP_TOKEN", SECRET).output().unwrap();
    assert!(output.status.success(), "{output:?}");

    let files = walkdir::WalkDir::new(fixture.path("experiments"));
    let files = files.into_iter().map(|entry| entry.unwrap().into_path());
    let texts = Vec::from_iter(files.filter_map(|file| fs::read_to_string(file).ok()));
    assert!(texts.iter().all(|text| !text.contains(SECRET)));
    // The build's log, three attempts' logs, two suites, and the record of the failure.
    assert_eq!(texts.iter().filter(|text| text.contains("***")).count(), 7);

    let findings = campaign(&fixture, "plot --image svg --format json");
    let findings = findings.success().json();
    assert_eq!(findings["comparisons"][0]["tests"][0]["against"], "Zed");
}
