use std::collections::HashSet;
use std::fs;
use std::io::{self, BufReader, Read};

use serde_json::json;
use tempfile::TempDir;
use testsift_mutation::{Error, Report, Status, Tool};

use crate::pit_xml::{document, mutation, read, with_statuses};

const MAJOR_LOG: &str = r#"1:COR:s.equals("a:b:c:1:"):TRUE:p.A@f(java.lang.String):7:s.equals("a:b:c:1:") |==> true
2:COR:"x".isEmpty():FALSE:p.A$B:8:120:"x".isEmpty() |==> false
3:STD:<CALL>:<NO-OP>:p.A@g:9:put(b ? 1 : 2) |==> <NO-OP>
"#;
const JUMBLE: &str = "Mutating p3.A_1\nMutation points = 4, unit test time limit 2s\n\
    .M FAIL: p3.A_1:4: 0 -> 1\nM FAIL: p3.A_1:4: 0 -> 1\nT\nJumbling took 1s\nScore: 50%\n";

fn error(text: &str) -> String {
    Report::from_reader("report", text.as_bytes())
        .unwrap_err()
        .to_string()
}

fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, text) in files {
        fs::write(folder.path().join(name), text).unwrap();
    }
    folder
}

fn counts(report: &Report) -> (u64, u64, u64) {
    let tally = report.tally();
    (tally.killed, tally.live, tally.unscored)
}

#[test]
fn pit_counts_whatever_it_detected_and_keeps_each_status() {
    let report = with_statuses(&[
        "KILLED",
        "TIMED_OUT",
        "NON_VIABLE",
        "NOVEL",
        "SURVIVED",
        "NO_COVERAGE",
    ]);
    assert_eq!(counts(&report), (4, 2, 0));
    assert_eq!(report.statuses().len(), 6);
    assert_eq!(report.tally().covered_score(), Some(0.8));
    assert!(!report.is_unfinished() && with_statuses(&["STARTED"]).is_unfinished());
}

#[test]
fn equal_mutants_do_not_merge() {
    let twice = vec![mutation("KILLED", "f", 1, 1, ""); 2];
    for report in [read(&document(&twice)), read(JUMBLE)] {
        assert_eq!(HashSet::<_>::from_iter(report.ids()).len(), 2);
    }
}

#[test]
fn an_identity_is_fixed_and_ignores_layout_and_status() {
    let old = document(&[mutation("KILLED", "f", 1, 12, "")]);
    let new = old
        .replace(
            "<index>12</index>",
            "<indexes>\n<index> 12 </index>\n</indexes>",
        )
        .replace("KILLED", "TIMED_OUT");
    assert_eq!(read(&old).ids(), read(&new).ids());
    assert_eq!(
        read(&old).ids()[0].to_string(),
        "b3efa92e667a380739c770a1369d1e4e"
    );
}

#[test]
fn pit_test_names_may_hold_bars_and_forbidden_characters() {
    let names = [
        "p.T.a[x|y.z](p.T)",
        "p.T.b[(](p.T)",
        "p.Suite",
        "p.T.c[&#0;&lt;](p.T)",
    ];
    let tests = format!("<killingTests>{}</killingTests>", names.join("|"));
    let report = read(&document(&[mutation("KILLED", "f", 1, 1, &tests)]));
    let found = Vec::from_iter(report.tests().iter().map(|test| &test.name));
    assert_eq!(
        found,
        [names[0], names[1], names[2], "p.T.c[\u{fffd}<](p.T)"]
    );
}

#[test]
fn a_timeout_is_unknown_in_the_matrix_and_a_first_killer_is_no_matrix() {
    let report = read(&document(&[
        mutation(
            "KILLED",
            "f",
            1,
            1,
            "<killingTests>p.T.a(p.T)</killingTests><succeedingTests>p.T.b(p.T)</succeedingTests>",
        ),
        mutation("TIMED_OUT", "f", 1, 2, "<killingTests/>"),
    ]));
    let matrix = report.kill_matrix().unwrap();
    assert_eq!(
        (
            matrix.spectrum.test_count(),
            matrix.spectrum.element_count(),
            matrix.unattributed
        ),
        (2, 1, 1)
    );
    let first_only = read(&document(&[mutation(
        "KILLED",
        "f",
        1,
        1,
        "<killingTest>p.T.a(p.T)</killingTest>",
    )]));
    assert!(matches!(
        first_only.kill_matrix(),
        Err(Error::NoMatrix { .. })
    ));
}

#[test]
fn a_report_cut_off_anywhere_is_refused() {
    let pit = document(&vec![mutation("KILLED", "f", 1, 1, ""); 2]);
    let cargo = r#"{"outcomes": [{"scenario": "Baseline", "summary": "Success"}]}"#;
    for whole in [
        pit.trim_end(),
        cargo,
        &JUMBLE[..JUMBLE.find(" 50%").unwrap()],
    ] {
        read(whole);
        for end in 0..whole.len() {
            assert!(
                Report::from_reader("cut", &whole.as_bytes()[..end]).is_err(),
                "{}",
                &whole[..end]
            );
        }
    }
}

#[test]
fn errors_name_their_line() {
    let mut mutations = vec![mutation("KILLED", "f", 1, 1, ""); 1000];
    mutations[700] = mutations[0].replace("<lineNumber>1", "<lineNumber>one");
    assert_eq!(
        error(&document(&mutations)),
        "report:702: `one` is not a <lineNumber>"
    );
    assert_eq!(
        error(&JUMBLE.replace("= 4", "= 5")),
        "report:7: 4 results for 5 mutation points"
    );
    assert!(error("<coverage/>").contains("<mutations>"));
}

#[test]
fn entities_are_not_expanded() {
    let text = "<!DOCTYPE m [<!ENTITY a 'b'>]>".to_owned()
        + &document(&[mutation("KILLED", "&a;", 1, 1, "")]);
    assert!(error(&text).contains("unknown entity &a;"));
}

#[test]
fn major_is_anchored_on_the_class_and_leaves_uncovered_mutants_live() {
    let folder = folder(&[
        ("mutants.log", MAJOR_LOG),
        ("kill.csv", "MutantNo,[FAIL | TIME]\n1,TIME\n"),
    ]);
    let report = Report::read(folder.path()).unwrap();
    let found = Vec::from_iter(
        report
            .mutants()
            .map(|m| (m.class, m.line, m.status, m.replacement)),
    );
    let expected = [
        ("p.A", Some(7), Status::Timeout, "true"),
        ("p.A$B", Some(8), Status::Uncovered, "false"),
        ("p.A", Some(9), Status::Uncovered, "<NO-OP>"),
    ];
    assert_eq!(found, expected);
    assert_eq!(
        Report::read(folder.path().join("kill.csv")).unwrap().ids(),
        report.ids()
    );
}

#[test]
fn a_major_table_may_have_been_through_a_spreadsheet() {
    let table = "\u{feff}Results\r\n\r\n\"MutantNo\";\"[FAIL | TIME | EXC | LIVE]\"\r\n1; fail\r\n;\r\n2;LIVE\r\n";
    let folder = folder(&[("mutants_2021.log", MAJOR_LOG), ("kill_2021.csv", table)]);
    assert_eq!(counts(&Report::read(folder.path()).unwrap()), (1, 2, 0));
}

#[test]
fn a_kill_map_has_any_separator_and_column_order_but_no_bad_row() {
    let killers = |map: &str| {
        let folder = folder(&[
            ("mutants.log", MAJOR_LOG),
            ("kill.csv", "1,FAIL\n"),
            ("killMap.csv", map),
        ]);
        let report = Report::read(folder.path()).map_err(|error| error.to_string())?;
        let first = report.mutants().next().unwrap();
        Ok::<_, String>(Vec::from_iter(
            first
                .killed_by
                .iter()
                .map(|&test| report.tests()[test as usize].name.clone()),
        ))
    };
    for map in ["TestNo;MutantNo\n7;1\n", "Mutant No\tTest No\n1\t7\n"] {
        assert_eq!(killers(map).unwrap(), ["test 7"]);
    }
    assert!(
        killers("TestNo,MutantNo\nn/a,1\n")
            .unwrap_err()
            .contains("killMap.csv:2: `n/a`")
    );
}

#[test]
fn pit_may_have_written_in_the_platforms_encoding() {
    let text = document(&[mutation("KILLED", "caf?", 1, 1, "")]);
    let bytes = Vec::from_iter(
        text.bytes()
            .map(|byte| if byte == b'?' { 0xe9 } else { byte }),
    );
    assert_eq!(
        counts(&Report::from_reader("report", bytes.as_slice()).unwrap()),
        (1, 0, 0)
    );
}

#[test]
fn major_files_of_different_runs_are_refused() {
    let summary = "MutantsGenerated,MutantsCovered,MutantsKilled\n3,3,2\n";
    for (table, other, expected) in [
        ("4,FAIL\n", ("notes.txt", ""), "mutant 4 is not in"),
        (
            "1,FAIL\n",
            ("summary.csv", summary),
            "cut off or of another run",
        ),
        ("1,FAIL\n", ("older.log", MAJOR_LOG), "of different runs"),
    ] {
        let folder = folder(&[("mutants.log", MAJOR_LOG), ("kill.csv", table), other]);
        let message = Report::read(folder.path()).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn jumble_reads_several_classes_and_lists_only_live_mutants() {
    let mut report =
        read(&format!("a banner\n{JUMBLE}{}", JUMBLE.replace("A_1", "B")).replace('\n', "\r\n"));
    assert_eq!(counts(&report), (4, 4, 0));
    assert!(matches!(report.by_operator(), Err(Error::OnlyLive { .. })));
    assert!(matches!(
        report.retain_units(&["p3.A".to_owned()]),
        Err(Error::NoSuchClass { .. })
    ));
    report.retain_units(&["p3.B".to_owned()]).unwrap();
    assert_eq!(report.by_file()["p3/B.java"], report.tally());
    assert!(
        error("Mutating p.A\nScore: 0% (TEST CLASS IS BROKEN)\n").contains("test class is broken")
    );
}

#[test]
fn a_judy_log_without_kills_does_not_zero_the_score() {
    let result = json!({"classes": [{"name": "p.A", "mutantsCount": 2, "mutantsKilledCount": 2}]})
        .to_string();
    let folder = folder(&[("result.json", &result), ("judy.log", "INFO done\n")]);
    assert_eq!(counts(&Report::read(folder.path()).unwrap()), (2, 0, 0));
    assert!(Report::read_as(folder.path(), Tool::JudyLog).is_err());
    assert!(matches!(
        Report::read_as(folder.path().join("result.json"), Tool::Pit),
        Err(Error::WrongTool { .. })
    ));
}

#[test]
fn stryker_identities_hold_across_machines_and_ids() {
    let ids = |root: &str, file: &str, id: u32| {
        let at = json!({"line": 1, "column": 2});
        let mutant = json!({"id": id, "mutatorName": "M", "status": "Survived", "location": {"start": at, "end": at}});
        read(&json!({"projectRoot": root, "files": {file: {"mutants": [mutant]}}}).to_string())
            .ids()
    };
    assert_eq!(
        ids("/home/a/", "/home/a/src/x.ts", 1),
        ids(r"C:\b", r"C:\b\src\x.ts", 2)
    );
    assert_ne!(ids("/a", "src/x.ts", 1), ids("/a", "src/y.ts", 1));
}

#[test]
fn endless_input_is_refused_at_a_limit() {
    for (start, filler, limit) in [
        ("<mutations><mutation>", b'a', "64 MiB"),
        (r#"{"projectRoot": ""#, b'a', "64 MiB"),
        ("Mutating p.A\n", b'.', "past the limit"),
        (r#"{"config": "#, b'[', "recursion limit"),
    ] {
        let endless = BufReader::new(start.as_bytes().chain(io::repeat(filler)));
        let message = Report::from_reader("report", endless)
            .unwrap_err()
            .to_string();
        assert!(message.contains(limit), "{message}");
    }
    assert!(error(&format!("<mutations><mutation>{}", "<a>".repeat(200))).contains("128 levels"));
    let judy = json!({"classes": [{"name": "A", "mutantsCount": u32::MAX, "mutantsKilledCount": u32::MAX}]});
    assert!(error(&judy.to_string()).contains("more than 10000000 mutants"));
}
