use serde_json::{Value, json};

use super::Subject;
use crate::program::Printed;

const SIMULATE: &str = "simulate postage.csv --faults faults.txt";

fn column(run: &Value, key: &str) -> Value {
    run["iterations"]
        .as_array()
        .unwrap()
        .iter()
        .map(|iteration| iteration[key].clone())
        .collect()
}

#[test]
fn prints_the_summary_and_the_iterations() {
    let printed = Subject::new()
        .select(&format!("{SIMULATE} --initial test_heavy_express"))
        .assert()
        .success();
    insta::assert_snapshot!(printed.out(), @r"
    Subject                 postage
    num_total_tests               6
    num_failing_tests             2
    num_lines                    12
    num_suspicious_lines          9
    num_total_methods             5
    num_suspicious_methods        5
    num_buggy_methods             1

    FDG:0.5
    Iter  Test                               Fitness  Oracle  Response  Ranks
       0  test_more.py::test_heavy_express                                  5
       1  test_more.py::test_medium         0.569444  pass    pass          2
       2  test_more.py::test_letter         0.524952  pass    pass          2
       3  test_more.py::test_express        0.480673  pass    pass          1

    Ranks with every test judged: 1
    Ranks are of
      postage.py:12
    ");
}

#[test]
fn starts_from_every_failing_test_and_stops_when_candidates_run_out() {
    let json = Subject::new()
        .select(&format!("{SIMULATE} --budget 99 --format json"))
        .assert()
        .success()
        .json();
    assert_eq!(json["runs"][0]["initial"].as_array().unwrap().len(), 2);
    assert_eq!(
        column(&json, "response"),
        json!([null, "pass", "pass", "pass", "pass"])
    );
    assert_eq!(json["iterations"][4]["ranks"], json["full_ranks"]);
}

#[test]
fn makes_a_run_for_each_start_metric_and_noise() {
    let arguments = format!(
        "{SIMULATE} --each-failing --metric Prox,rapter --noise 0,1 --iter 1 --format json"
    );
    let json = Subject::new().select(&arguments).assert().success().json();
    let runs = json["runs"].as_array().unwrap();
    assert_eq!(runs.len(), 8);
    for run in runs {
        let turn = &run["iterations"][1];
        assert_eq!(turn["oracle"] == turn["response"], run["noise"] == 0.0);
    }
}

#[test]
fn writes_the_artifacts_files_and_recomputes_them() {
    let subject = Subject::new();
    for budget in [1, 2] {
        let arguments = format!(
            "{SIMULATE} --initial test_heavy_express -n 1 -b {budget} --name Pöst-7 --results out"
        );
        assert!(!subject.0.path().join("out/Pöst-7-covmat.csv").exists());
        let matrix = if budget == 2 { " --covmat" } else { "" };
        subject.select(&(arguments + matrix)).assert().success();
    }
    let kinds = [
        "summary",
        "oracle",
        "covmat",
        "tests-FDG_0.5_noise_1",
        "ranks-FDG_0.5_noise_1",
        "runs-FDG_0.5_noise_1",
    ];
    let files = kinds.map(|kind| subject.read(&format!("out/Pöst-7-{kind}.csv")));
    insta::assert_snapshot!(files.join("\n"), @r"
    name,value
    num_total_tests,6
    num_failing_tests,2
    num_lines,12
    num_suspicious_lines,9
    num_total_methods,5
    num_suspicious_methods,5
    num_buggy_methods,1

    origin,name,value
    initial_test,test_more.py::test_heavy_express,0
    candidate,test_more.py::test_tax,1
    candidate,test_more.py::test_letter,1
    candidate,test_more.py::test_express,1
    candidate,test_more.py::test_medium,1
    candidate,test_more.py::test_surcharge,0

    origin,name,postage.py::base_price:5,postage.py::base_price:6,postage.py::base_price:7,postage.py::heavy_surcharge:11,postage.py::heavy_surcharge:12,postage.py::heavy_surcharge:13,postage.py::express_surcharge:17,postage.py::express_surcharge:18,postage.py::express_surcharge:19,postage.py::with_tax:23,postage.py::price:27,postage.py::price:28
    initial_test,test_more.py::test_heavy_express,1,0,1,1,1,0,1,1,0,1,1,1
    candidate,test_more.py::test_tax,0,0,0,0,0,0,0,0,0,1,0,0
    candidate,test_more.py::test_letter,1,1,0,1,0,1,1,0,1,1,1,1
    candidate,test_more.py::test_express,0,0,0,0,0,0,1,1,0,0,0,0
    candidate,test_more.py::test_medium,1,0,1,1,0,1,1,0,1,1,1,1
    candidate,test_more.py::test_surcharge,0,0,0,1,1,0,0,0,0,0,0,0

    iteration,test,fitness,oracle,response
    1,test_more.py::test_medium,0.5694444444444444,1,0
    2,test_more.py::test_letter,0.6571005361289926,1,0

    method,is_buggy,rank-0,score-0,rank-1,score-1,rank-2,score-2
    postage.py::base_price,False,5,1,5,1,5,1
    postage.py::heavy_surcharge,True,5,1,5,1,5,1
    postage.py::express_surcharge,False,5,1,5,1,5,1
    postage.py::with_tax,False,5,1,5,1,5,1
    postage.py::price,False,5,1,5,1,5,1

    schema,metric,formula,noise,time_budget,suite,project,bug,ranks_0,ranks_1,ranks_2,ranks_full
    1,FDG:0.5,,1,,1,Pöst,7,5,5,5,1
    ");
}

#[test]
fn an_oracle_judges_the_tests_without_a_verdict() {
    let subject = Subject::new();
    subject.write(
        "open.csv",
        "test,outcome,a.c:1,a.c:2\nred,fail,1,1\nT::test03,,1,0\nT::test04,,0,1\n",
    );
    subject.write("faults.txt", "a.c:2\nb.c:1\n");
    let simulate = |oracle: &str, more: &str| {
        subject.write("oracle.txt", oracle);
        subject
            .select(&format!(
                "simulate open.csv --faults faults.txt --oracle oracle.txt --format json{more}"
            ))
            .assert()
    };
    let verdicts =
        |oracle: &str, more: &str| column(&simulate(oracle, more).success().json(), "oracle");
    assert_eq!(verdicts("", ""), json!([null, "pass", "pass"]));
    assert_eq!(
        verdicts("--- T::test04\n", ""),
        json!([null, "pass", "fail"])
    );
    assert_eq!(
        verdicts("T::test03,pass\nT::test04,skip\n", ""),
        json!([null, "pass", "fail"])
    );

    let skipping = simulate(
        "T::test03,pass\nT::test04,skip\nT::test5,fail\n",
        " --skip-broken",
    )
    .success();
    assert_eq!(
        column(&skipping.json(), "oracle"),
        json!([null, "pass", "unknown"])
    );
    assert_eq!(
        column(&skipping.json(), "ranks"),
        json!([[2, null], [1, null], [1, null]])
    );
    assert!(
        skipping.err().contains("T::test5") && skipping.err().contains("b.c:1"),
        "{}",
        skipping.err()
    );
    simulate("--- T::3\n", "").code(3);
}

#[test]
fn each_refusal_has_its_code_and_names_the_cause() {
    let subject = Subject::new();
    subject.write("elsewhere.txt", "other.py:1\n");
    for (arguments, code, cause) in [
        ("--initial absent", 2, "no test is named `absent`"),
        ("--initial test_tax", 6, "none of the initial tests fails"),
        ("--selection FDG:2", 2, "from 0 to 1"),
        ("--selection open('x')", 2, "choose from FDG"),
        ("--noise 30", 2, "a probability"),
        (
            "--faults elsewhere.txt",
            3,
            "no line for the fault other.py:1",
        ),
        ("--results faults.txt/out", 1, "faults.txt"),
    ] {
        let refusal = subject
            .select(&format!("simulate postage.csv {arguments}"))
            .assert()
            .code(code);
        assert!(refusal.err().contains(cause), "{}", refusal.err());
    }
}

#[test]
fn faults_in_one_function_count_once_in_the_measures() {
    let subject = Subject::new();
    subject.write("faults.txt", "postage.py:11 | postage.py:12\npostage.py:13");
    let simulate = format!("{SIMULATE} --results runs");
    subject.select(&simulate).assert().success();
    let mut summarize = subject.select("summarize runs --at 3 --format csv");
    let table = summarize.assert().success().out();
    assert!(table.contains(",all,3,1,1,1,1,1,1,1\n"), "{table}");
}
