//! Small campaigns with the real generators and coverage tools.

use std::{env, fs};

use serde_json::Value;

use super::{campaign, read, tool};
use crate::program::{Printed, copy_of, testsift};

/// A search ends at full coverage, within seconds. The long limit is for a busy machine.
const ONE_TRIAL: [&str; 7] = [
    "campaign",
    "run",
    "--time=300",
    "--trials=1",
    "--jobs=2",
    "--format",
    "json",
];

fn assert_measured(status: &Value, conditions: usize) {
    let rows = status["grid"].as_array().unwrap();
    assert_eq!(rows.len(), conditions);
    for row in rows {
        assert!(
            row["lines"].as_f64() > Some(0.0) && row["branches"].as_f64() > Some(0.0),
            "{status}"
        );
    }
}

#[test]
#[ignore = "needs Pynguin"]
fn pynguin_on_a_python_package() {
    let folder = copy_of("testdata/campaign");
    let python = tool("TESTSIFT_PYNGUIN_PYTHON");
    let inherited = env::var_os("PATH").unwrap();
    let path = [python.parent().unwrap().to_owned()]
        .into_iter()
        .chain(env::split_paths(&inherited));
    let mut command = testsift();
    command
        .current_dir(&folder)
        .args(ONE_TRIAL)
        .arg("python.toml");
    command.env("PATH", env::join_paths(path).unwrap());

    let refusal = command.env_remove("PYNGUIN_DANGER_AWARE").assert().code(2);
    assert!(refusal.err().contains("set PYNGUIN_DANGER_AWARE=1"));
    assert_measured(
        &command
            .env("PYNGUIN_DANGER_AWARE", "1")
            .assert()
            .success()
            .json(),
        2,
    );
    assert!(read(&folder, "experiments/Parcel_Individual_DynaMOSA_Line.txt").ends_with("\n7\n"));
    assert_eq!(
        fs::read_dir(folder.path().join("parcel-python/shop"))
            .unwrap()
            .count(),
        2
    );
    assert!(
        campaign(&folder, "plot")
            .success()
            .out()
            .contains("No clear winner")
    );
}

#[test]
#[ignore = "needs Maven, Java 8 and EvoSuite"]
fn evosuite_on_a_maven_project() {
    let folder = copy_of("testdata/campaign");
    let mut command = testsift();
    command
        .current_dir(&folder)
        .args(ONE_TRIAL)
        .args(["java.toml", "-c", "-e", "Branches"]);
    assert_measured(
        &command
            .env("JAVA_HOME", tool("TESTSIFT_JAVA8"))
            .assert()
            .success()
            .json(),
        1,
    );
    assert!(read(&folder, "experiments/Parcel_Complete_Branches_Branch.txt").ends_with("\n10\n"));
    let record = read(
        &folder,
        "experiments/trials/Complete/Parcel/Branches/300s-1/trial.json",
    );
    assert!(record.contains("EvoSuite 1.0.6") && record.contains("JaCoCo"));
}
