use testsift_select::study::{Run, accuracy, full_accuracy};

const TABLE: &str = "metric,suite,noise,bug,ranks_0,ranks_1,ranks_full\n\
    FDG,a,0.5,1,4 4,1 2,1 2\nFDG,a,0.5,1,8 4,,2 1\nFDG,a,0.5,2,20,10,5\nFDG,b,0.5,1,2 2,2 2,1 2\n";

#[test]
fn runs_are_averaged_by_bug_and_then_by_suite() {
    let runs = Run::parse_table(TABLE).unwrap();
    let curve = accuracy(&runs);
    // Tied faults count each other, and the second run keeps its last ranks.
    assert_eq!(
        curve[0].map,
        (((0.5 + 0.25) / 2.0 + 0.05) / 2.0 + 1.0) / 2.0
    );
    assert_eq!(
        [1, 3, 5, 10].map(|n| curve[1].within(n)),
        [0.25, 0.75, 1.0, 1.5]
    );
    assert_eq!(full_accuracy(&runs).unwrap().within(1), 1.0);
}

#[test]
fn a_spreadsheets_table_reads_the_same() {
    let saved = format!(
        "My runs;;\r\n\r\n{};;;\r\n",
        TABLE
            .replace(',', ";")
            .replace('.', ",")
            .replace('\n', "\r\n")
    );
    assert_eq!(
        Run::parse_table(&saved.replace("ranks_", "Ranks ").replace("FDG", "fdg")).unwrap(),
        Run::parse_table(TABLE).unwrap()
    );
}

#[test]
fn a_row_reads_back() {
    let run = Run::parse_table(TABLE).unwrap().remove(0);
    let (titles, cells): (Vec<_>, Vec<_>) = run.row().into_iter().unzip();
    assert_eq!(
        Run::parse_table(&format!("{}\n{}", titles.join(","), cells.join(","))).unwrap(),
        [run]
    );
}

#[test]
fn a_bad_row_is_named_by_its_line() {
    for (text, message) in [
        (
            "title\nmetric,bug,ranks_0\nFDG,1,0\n",
            "line 3: expected whole ranks",
        ),
        (
            "metric,bug,ranks_0,ranks_1\nFDG,1,1 2,1\n",
            "line 2: each iteration",
        ),
        (
            "schema,metric,bug,ranks_0\n2,FDG,1,1\n",
            "line 2: this is version 2",
        ),
        ("metric,ranks_0\n", "line 1: the header has no column `bug`"),
        ("test,outcome\n", "line 1: found no header"),
    ] {
        let error = Run::parse_table(text).unwrap_err().to_string();
        assert!(error.starts_with(message), "{error}");
    }
}
