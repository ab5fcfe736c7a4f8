//! The campaign's file, the presets and `--dry-run`.

use std::fs;

use serde_json::Value;

use super::{campaign, scratch};
use crate::program::Printed;

fn dry_run(arguments: &str) -> Value {
    let folder = scratch();
    let json = campaign(&folder, &format!("run --dry-run --format json {arguments}"))
        .success()
        .json();
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
    json
}

#[test]
fn the_presets_are_the_two_experiments() {
    let individual = dry_run("-q");
    assert_eq!(individual["trials"], 4 * 2 * 12 * 5);
    assert_eq!(individual["seconds"], 4 * 2 * 3900 * 5);
    let complete = dry_run("-c");
    assert_eq!(complete["trials"], 4 * 2 * 4 * 3);
    assert_eq!(complete["seconds"], (501 + 520 + 79 + 86) * 2 * 102 * 3);
}

#[test]
fn flags_narrow_the_grid() {
    let arguments = "run --dry-run -c -t 10,2 -e digdog,Orienteering -p Time -j 2";
    let run = campaign(&scratch(), arguments).success();
    insta::assert_snapshot!(run.out() + &run.err());
}

#[test]
fn shards_share_the_trials_and_the_time_evenly() {
    for shard in ["1/4", "2/4", "3/4", "4/4"] {
        let part = dry_run(&format!("--shard {shard}"));
        assert_eq!(
            (&part["trials"], &part["seconds"]),
            (&120.into(), &39_000.into())
        );
    }
}

#[test]
fn a_grid_past_the_limit_is_refused() {
    let run = campaign(&scratch(), "run --dry-run --trials 4000000000").code(3);
    assert!(run.err().contains("the limit is 2000000"));
}

#[test]
fn mistakes_in_the_file_are_named() {
    for (text, message) in [
        (
            "trials = 2\ntime = [1]",
            "campaign.toml:2: unknown field `time`",
        ),
        ("times = [0]", "campaign.toml:1: "),
        ("format = 2", "its format is 2"),
        ("[[subject]]\nname = '../up'", "`../up` cannot be a name"),
        (
            "[[subject]]\nname = 'a'\n[[subject]]\nname = 'A'",
            "the subject A is named twice",
        ),
        ("[[condition]]\nname = 'Mine'", "it needs a `generator`"),
        ("[[subject]]\nname = 'Gone'", "is not a folder"),
    ] {
        let folder = scratch();
        fs::write(folder.path().join("campaign.toml"), text).unwrap();
        let error = campaign(&folder, "run").code(3).err();
        assert!(error.contains(message), "{error}");
    }
    let error = campaign(&scratch(), "run --dry-run -e Randop")
        .code(3)
        .err();
    assert!(
        error.contains("choose among Randoop, Orienteering"),
        "{error}"
    );
}

#[test]
fn data_files_from_elsewhere_are_never_replaced() {
    let folder = scratch();
    let file = folder
        .path()
        .join("experiments/Time_Individual_Randoop_Line.txt");
    fs::write(folder.path().join("campaign.toml"), "").unwrap();
    fs::create_dir(file.parent().unwrap()).unwrap();
    fs::write(&file, "TIME 50\n1\n2\n").unwrap();
    assert!(
        campaign(&folder, "run")
            .code(3)
            .err()
            .contains("does not come from this campaign")
    );
    // The subjects are missing, so this run cannot start either.
    campaign(&folder, "run --overwrite").code(3);
    assert!(file.exists());
}

#[test]
fn set_up_runs_on_request_or_for_a_missing_subject() {
    let folder = scratch();
    assert!(
        campaign(&folder, "run")
            .code(2)
            .err()
            .contains("no campaign.toml")
    );
    fs::write(folder.path().join("campaign.toml"), "").unwrap();
    assert!(
        campaign(&folder, "run -i")
            .code(3)
            .err()
            .contains("no `setup` commands")
    );
    let text = "setup = ['mkdir projTime']\nbuild = ['echo broken && exit 4']";
    fs::write(folder.path().join("campaign.toml"), text).unwrap();
    campaign(&folder, "run -p Time --dry-run -i").success();
    assert!(!folder.path().join("projTime").exists());
    let error = campaign(&folder, "run -p Time -b").code(4).err();
    assert!(
        error.contains("exited with code 4") && error.contains("build.log\nbroken"),
        "{error}"
    );
    assert!(folder.path().join("projTime").is_dir());
}
