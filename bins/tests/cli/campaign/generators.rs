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

#[test]
#[cfg(unix)]
#[ignore = "needs Maven"]
fn a_command_on_a_defects4j_checkout_is_measured_on_its_targets_alone() {
    let (folder, checkout) = (super::scratch(), copy_of("testdata/campaign/parcel-java"));
    let write = |file: &str, text: &str| fs::write(checkout.path().join(file), text).unwrap();
    fs::remove_file(checkout.path().join("pom.xml")).unwrap();
    write(
        "defects4j.build.properties",
        "d4j.dir.src.classes=src/main/java\nd4j.dir.src.tests=test\n",
    );
    write(
        "src/main/java/shop/Other.java",
        "package shop; class Other {}",
    );
    fs::create_dir(checkout.path().join("test")).unwrap();
    write("test/Own.java", "class Own {}");
    write(
        "Made.java",
        "public class Made {\n\
         @org.junit.Test\npublic void fails() {\nnew shop.Parcel(0);\n}\n\
         @org.junit.Test\npublic void passes() {\nnew shop.Parcel(1).cents(false);\n}\n\
         @org.junit.Test\npublic void is_dropped() {\nnew shop.Parcel();\n}\n}\n",
    );
    let file = format!(
        "[[subject]]\nname = 'Shop'\npath = {:?}\ntargets = ['*.Parcel']\n\
         [[condition]]\nname = 'Copy'\ncommand = ['cp', '{{subject}}/Made.java', '{{output}}']",
        checkout.path()
    );
    fs::write(folder.path().join("campaign.toml"), file).unwrap();
    campaign(&folder, "run -t 1 --trials 1").success();

    let record = read(
        &folder,
        "experiments/trials/Individual/Shop/Copy/1s-1/trial.json",
    );
    let record: Value = serde_json::from_str(&record).unwrap();
    let expected = serde_json::json!({
        "lines": {"covered": 8, "total": 10},
        "branches": {"covered": 4, "total": 10},
        "tests": 2, "failing": 1, "dropped": 1,
    });
    assert_eq!(record["attempts"][0]["outcome"]["measured"], expected);
}
