use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use serde_json::Value;

use super::Subject;
use crate::program::Printed;

const ASK: &str = "ask postage.csv --initial test_heavy_express";

fn events(subject: &Subject, more: &str, input: &str) -> Vec<Value> {
    let printed = subject
        .select(&format!("{ASK} --format json{more}"))
        .write_stdin(input)
        .assert()
        .success();
    printed
        .out()
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

#[test]
fn shows_the_source_and_how_the_suspects_moved() {
    let printed = Subject::new()
        .select(&format!("{ASK} --top 3 --budget 1"))
        .write_stdin("what\nR\r\n")
        .assert()
        .success();
    insta::assert_snapshot!(printed.out(), @r"

    Rank  Moved  Score  Suspect
    1-9          1.000  postage.py::base_price:5
    1-9          1.000  postage.py::base_price:7
    1-9          1.000  postage.py::heavy_surcharge:11

    Question 1: test_more.py::test_medium
        def test_medium():
            assert price(10, express=False) == 840
    Is this behaviour [r]ight or [w]rong?  Or [s]kip, [u]ndo, [q]uit: answer right, wrong, skip, undo or quit
    Is this behaviour [r]ight or [w]rong?  Or [s]kip, [u]ndo, [q]uit: 
    Rank  Moved      Score  Suspect
    1-2   up from 9  1.000  postage.py::heavy_surcharge:12
    1-2   up from 9  1.000  postage.py::express_surcharge:18
    3-9              0.707  postage.py::base_price:5
    ");
}

#[test]
fn a_script_answers_skips_and_undoes() {
    let input = "{\"answer\": \"undo\"}\n{\"answer\": \"wrong\"}\nundo\n{]\n\"skip\"\n{\"answer\": \"quit\"}\n";
    let events = events(&Subject::new(), "", input);
    let kinds: Vec<_> = events
        .iter()
        .map(|event| event["event"].as_str().unwrap())
        .collect();
    assert_eq!(
        kinds,
        [
            "question", "error", "question", "question", "error", "question", "done"
        ]
    );
    let [first, _, after_wrong, after_undo, _, after_skip, _] = &events[..] else {
        unreachable!()
    };
    assert_ne!(
        after_wrong["suspects"][0]["rank"],
        first["suspects"][0]["rank"]
    );
    assert_eq!(
        (&after_undo["test"], &after_undo["fitness"]),
        (&first["test"], &first["fitness"])
    );
    assert_ne!(after_skip["test"], first["test"]);
    assert_eq!(
        after_skip["suspects"][0]["rank"],
        first["suspects"][0]["rank"]
    );
}

#[test]
fn resumes_where_it_stopped_until_restarted() {
    let subject = Subject::new();
    let left_at = events(&subject, "", "right\nskip\n").remove(2);
    let resumed = events(&subject, "", "").remove(0);
    assert_eq!(
        (&resumed["number"], &resumed["test"]),
        (&left_at["number"], &left_at["test"])
    );
    assert_eq!(events(&subject, " --restart", "")[0]["number"], 1);
}

#[test]
fn a_stored_session_opens_on_its_own_coverage_only() {
    let subject = Subject::new();
    let stored = subject.read("answers.json");
    assert_eq!(
        events(&subject, " --session answers.json", "")[0]["number"],
        3
    );
    let refusal = subject
        .select("ask postage.csv --session answers.json")
        .write_stdin("right\n")
        .assert()
        .code(3);
    assert!(refusal.err().contains("other coverage"));
    assert_eq!(subject.read("answers.json"), stored);
}

#[test]
fn a_second_sitting_is_refused_and_a_kill_loses_no_answer() {
    let subject = Subject::new();
    let mut first = Command::new(env!("CARGO_BIN_EXE_testsift"))
        .current_dir(&subject.0)
        .args(format!("select {ASK} --format json").split(' '))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    std::io::Write::write_all(first.stdin.as_mut().unwrap(), b"right\n").unwrap();
    BufReader::new(first.stdout.as_mut().unwrap())
        .lines()
        .nth(1)
        .unwrap()
        .unwrap();
    subject.select(ASK).assert().code(10);
    first.kill().unwrap();
    first.wait().unwrap();
    assert_eq!(events(&subject, "", "")[0]["number"], 2);
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs script, of util-linux"]
fn in_a_terminal_it_prompts_in_colour_and_survives_ctrl_c() {
    use std::io::{Read, Write};

    let subject = Subject::new();
    let mut terminal = Command::new("script")
        .args([
            "-qec",
            &format!("exec \"$PROGRAM\" select {ASK}"),
            "/dev/null",
        ])
        .envs([
            ("PROGRAM", env!("CARGO_BIN_EXE_testsift")),
            ("TERM", "xterm"),
            ("SHELL", "/bin/sh"),
        ])
        .env_remove("NO_COLOR")
        .current_dir(&subject.0)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let (mut keyboard, mut screen) = (
        terminal.stdin.take().unwrap(),
        terminal.stdout.take().unwrap(),
    );
    let mut type_at_prompt = |keys: &[u8]| {
        let (mut shown, mut byte) = (Vec::new(), [0]);
        while !shown.ends_with(b"[q]uit: ") {
            screen.read_exact(&mut byte).unwrap();
            shown.extend(byte);
        }
        keyboard.write_all(keys).unwrap();
        String::from_utf8(shown).unwrap()
    };
    assert!(type_at_prompt(b"w\r").contains("\x1b[36mdef test_"));
    assert!(type_at_prompt(b"u\r").contains("Question 2"));
    assert!(type_at_prompt(b"r\r").contains("Question 1"));
    assert!(type_at_prompt(b"s\r").contains("up from"));
    assert!(type_at_prompt(b"\x03").contains("Question 3"));
    terminal.kill().unwrap();
    terminal.wait().unwrap();
}

#[test]
fn says_when_no_candidate_is_left_and_keeps_names_on_their_line() {
    let subject = Subject::new();
    let matrix = "test,outcome,a.py:1,a.py:2\nbad,fail,1,1\n\"x\n::error::y\",pass,1,0\n";
    std::fs::write(subject.0.path().join("m.csv"), matrix).unwrap();
    let asked = subject.select("ask m.csv").write_stdin("right\n").assert();
    let asked = asked.success().out();
    assert!(
        asked.ends_with("No candidate is left to ask about.\n"),
        "{asked}"
    );
    let simulated = subject.select("simulate m.csv").assert().success().out();
    for shown in [asked, simulated] {
        assert!(shown.contains("x ::error::y"), "{shown}");
    }
}
