//! What `testsift localize` shows is current and whole, or says that it is not, and holds no secret.

use std::fs;
use std::path::Path;

use assert_cmd::Command;
use assert_cmd::assert::Assert;
use serde_json::{Value, json};
use tempfile::TempDir;
use testsift_core::{Caveat, Element, Frame, Outcome, Spectrum, SpectrumBuilder, Test};

use crate::outputs::localize;
use crate::program::{Printed, testsift};

const SAVED: &str = ".testsift/spectrum.sift";
const OUTPUTS: [&str; 8] = [
    "--format table -o",
    "--format short -o",
    "--format json -o",
    "--format csv -o",
    "--format sarif -o",
    "--format github -o",
    "--format markdown -o",
    "--html",
];
const PRICE: &str =
    "def total(count):\n    if count > 9:\n        return count % 10\n    return count\n";
const PRICE_TESTS: &str = "from price import total\n\ndef test_few():\n    assert total(2) == 2\n\ndef test_many():\n    assert total(20) == 18\n";

fn project(files: &[(&str, &str)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, text) in files {
        fs::write(folder.path().join(name), text).unwrap();
    }
    folder
}

fn run(project: &TempDir, arguments: &str) -> Assert {
    localize(project.path(), arguments).assert()
}

/// Each output of the saved coverage, with the option that asks for it.
fn outputs(project: &TempDir, code: i32) -> [(&'static str, String); 8] {
    OUTPUTS.map(|option| {
        run(project, &format!("{SAVED} {option} .testsift/shown")).code(code);
        (
            option,
            fs::read_to_string(project.path().join(".testsift/shown")).unwrap(),
        )
    })
}

fn assert_all_say(project: &TempDir, code: i32, words: &str) {
    for (option, shown) in outputs(project, code) {
        assert!(shown.contains(words), "{option} lacks `{words}`");
    }
}

/// A passing test that runs `price.py:2`, and `other` with these lines.
fn spectrum(other: Test, lines: &[u32]) -> Spectrum {
    let mut builder = SpectrumBuilder::new();
    let mut ids = |lines: &[u32]| {
        Vec::from_iter(
            lines
                .iter()
                .map(|&line| builder.element(Element::at("price.py", line))),
        )
    };
    let (passing, others) = (ids(&[2]), ids(lines));
    builder.add_test(Test::new("few", Outcome::Passed), passing);
    builder.add_test(other, others);
    builder.build()
}

fn saved(spectrum: &Spectrum) -> TempDir {
    let project = project(&[("price.py", PRICE)]);
    testsift_coverage::sift::write(spectrum, &project.path().join(SAVED)).unwrap();
    project
}

fn failure(message: &str) -> Test {
    let mut test = Test::new("many", Outcome::Failed);
    test.failure = Some(message.into());
    test
}

fn git(project: &Path, arguments: &str) {
    let mut git = Command::new("git");
    git.current_dir(project)
        .args(arguments.split(' '))
        .assert()
        .success();
}

#[test]
#[ignore = "needs pytest and git"]
fn secrets_and_ignored_files_stay_out_of_every_output_and_the_saved_coverage() {
    let project = project(&[
        (".gitignore", "local*.py\n.env\n"),
        (".env", "MAIL_PASSWORD=LEAK-dotenv-77\n"),
        (
            "local.py",
            "DB_PASSWORD = 'LEAK-local-42'\n\ndef connect():\n    raise OSError(len('LEAK-quoted'))\n",
        ),
        (
            "local_defaults.py",
            "def mode(env):\n    return env.get('COMMITTED')\n",
        ),
        (
            "test_app.py",
            "\
import os, pytest, local, local_defaults
def test_dump(): assert local_defaults.mode(os.environ) == 'prod'
def test_cut(): assert os.environ['API_TOKEN'] == 'x' * 90
def test_file(): assert local.DB_PASSWORD == open('.env').read()
def test_quoted(): local.connect()
@pytest.mark.parametrize('key', [os.environ['API_TOKEN']])
def test_named(key): assert os.environ['USE_TOKEN'] == '1' and not key
def test_passes(): pass
",
        ),
    ]);
    git(project.path(), "init -q");
    git(project.path(), "add -f local_defaults.py");
    let mut first = localize(project.path(), "--format json");
    first.envs([
        ("API_TOKEN", &*"LEAK-env-0123456789-".repeat(9)),
        ("USE_TOKEN", "1"),
    ]);
    let cache = TempDir::new().unwrap();
    let first = first.env("TESTSIFT_CACHE", cache.path()).assert().success();
    for file in walkdir::WalkDir::new(&cache).into_iter().flatten() {
        let text = fs::read(file.path()).unwrap_or_default();
        assert!(
            !String::from_utf8_lossy(&text).contains("LEAK-env"),
            "{file:?}"
        );
    }
    assert_eq!(first.json()["failing"], 5);
    let stored = fs::read(project.path().join(SAVED)).unwrap();
    let stored = String::from_utf8_lossy(&stored).into_owned();
    let at_once = [
        ("JSON", first.out()),
        ("errors", first.err()),
        ("stored", stored),
    ];
    let later = outputs(&project, 0);
    for (place, text) in at_once.iter().chain(&later) {
        let leak = text
            .lines()
            .find(|line| line.contains("LEAK") || line.contains("6789"));
        assert_eq!(leak, None, "in {place}");
    }
    let page = &later[7].1;
    assert!(page.contains("env.get('COMMITTED')") && page.contains("== '1'"));
    assert!(page.contains("git ignores is left out: local.py"));
}

#[test]
fn a_secret_in_foreign_coverage_or_in_source_is_masked_when_shown() {
    let project = saved(&spectrum(failure("got hush-4821"), &[1]));
    fs::write(project.path().join("price.py"), "key = 'hush-4821'\n").unwrap();
    let shown = localize(project.path(), SAVED)
        .env("CI_SECRET", "hush-4821")
        .assert();
    let shown = shown.success().out();
    assert!(
        shown.contains("got ***") && shown.contains("key = '***'"),
        "{shown}"
    );
}

#[test]
#[ignore = "needs pytest"]
fn lines_follow_an_edit_or_lose_their_number_and_a_failed_run_shows() {
    let project = project(&[("price.py", PRICE), ("test_price.py", PRICE_TESTS)]);
    let edit = |text: &str| fs::write(project.path().join("price.py"), text).unwrap();
    let best = || {
        run(&project, &format!("{SAVED} --format short -m ochiai -n 1"))
            .success()
            .out()
    };
    assert_eq!(run(&project, ".").success().err(), "");
    assert!(best().starts_with("price.py:3: return count % 10 (#1: run by 1/1"));

    edit(&format!(
        "# one\r\n# two\r\n{}",
        PRICE.replace('\n', "\r\n")
    ));
    assert!(
        best().starts_with("price.py:5: return count % 10"),
        "{}",
        best()
    );
    assert_all_say(&project, 0, "changed since the tests ran");

    edit(&PRICE.replace("count % 10", "count - count // 10"));
    assert!(
        best().starts_with("price.py:3 (as measured): (#1"),
        "{}",
        best()
    );
    let annotations = run(&project, &format!("{SAVED} --format github -m ochiai -n 1")).out();
    assert!(
        annotations.contains("::warning file=price.py,title="),
        "{annotations}"
    );

    edit(PRICE);
    run(&project, "-- no-such-pytest/pytest").failure();
    assert_all_say(&project, 0, "out of date");
    assert_eq!(run(&project, "--check").code(9).err(), "");
}

#[test]
fn a_partial_run_is_marked_and_is_never_green() {
    let partial = |outcome| {
        let mut spectrum = spectrum(Test::new("many", outcome), &[2, 3]);
        let provenance = spectrum.provenance_mut();
        provenance.is_partial = true;
        provenance
            .caveats
            .push(Caveat::new("partial", "this result is partial"));
        saved(&spectrum)
    };
    assert_all_say(&partial(Outcome::Failed), 0, "this result is partial");
    let project = partial(Outcome::Passed);
    for arguments in [SAVED.to_owned(), format!("{SAVED} --check")] {
        let error = run(&project, &arguments).code(11).err();
        assert!(error.contains("not known whether all pass") && !error.contains("no test fails"));
    }
}

#[test]
#[cfg(unix)]
#[ignore = "needs pytest"]
fn ctrl_c_ranks_what_there_is() {
    let interrupt = "\ndef test_stops():\n    import os, time\n    os.kill(int(open('pid').read()), 2)\n    time.sleep(600)\n";
    let project = project(&[
        ("price.py", PRICE),
        ("test_price.py", &format!("{PRICE_TESTS}{interrupt}")),
    ]);
    let mut shell = Command::new("sh");
    shell.args([
        "-c",
        "echo $$ > pid; exec \"$0\" localize --format json",
        env!("CARGO_BIN_EXE_testsift"),
    ]);
    let stopped = shell.current_dir(&project).assert().code(130).json();
    let stored = run(&project, &format!("{SAVED} --format json"))
        .success()
        .json();
    for result in [stopped, stored] {
        assert_eq!(
            [&result["partial"], &result["warnings"][0]["kind"]],
            [&json!(true), &json!("partial")]
        );
        assert_eq!(result["ranking"][0]["name"], "price.py:3");
    }
}

#[test]
fn an_empty_ranking_is_no_success_and_shows_the_failures() {
    let project = saved(&spectrum(
        failure("\u{1b}[31mno database\u{1b}[0m\n::error::x"),
        &[],
    ));
    let shown = run(&project, SAVED).code(11);
    assert!(
        shown
            .out()
            .ends_with("  many\n    no database\n    \\::error::x\n"),
        "{}",
        shown.out()
    );
    assert_all_say(&project, 11, "the failing tests ran no measured line");
    let result = run(&project, &format!("{SAVED} --format json")).json();
    assert_eq!(result["failures"][0]["message"], "no database\n::error::x");
}

#[test]
fn a_failure_without_coverage_is_ranked_by_its_frames() {
    let mut lint = failure("price.py:3: suspicious");
    lint.frames = vec![Frame::new("price.py", 3), Frame::new("test_price.py", 1)];
    let shown = run(
        &saved(&spectrum(lint, &[])),
        &format!("{SAVED} --format short"),
    );
    let shown = shown.success().out();
    assert!(
        shown.starts_with("price.py:3: return count % 10 (#1"),
        "{shown}"
    );
    assert!(!shown.contains("test_price"), "{shown}");
}

#[test]
fn check_exits_as_a_test_runner_would() {
    let check = |outcome| {
        run(
            &saved(&spectrum(Test::new("many", outcome), &[3])),
            &format!("{SAVED} --check"),
        )
    };
    check(Outcome::Passed).success();
    assert!(check(Outcome::Failed).code(9).out().contains("price.py:3"));
}

#[test]
fn sarif_stays_within_the_limits_of_github() {
    let columns = Vec::from_iter((0..6000).map(|index| format!("a.py:{}", 1 + 20 * index)));
    let (titles, ones) = (columns.join(","), vec!["1"; columns.len()].join(","));
    let project = project(&[
        (
            "wide.csv",
            &format!("test,outcome,{titles}\na,fail,{ones}\n"),
        ),
        (
            "names.csv",
            "test,outcome,parse,print\na,fail,1,0\nb,pass,0,1\n",
        ),
    ]);
    let log = |file: &str| -> Value {
        run(&project, &format!("{file} --format sarif")).json()["runs"][0].take()
    };
    let wide = log("wide.csv");
    assert_eq!(wide["results"].as_array().unwrap().len(), 5000);
    assert!(
        wide["invocations"]
            .to_string()
            .contains("1000 further places")
    );
    let place = &log("names.csv")["results"][0]["locations"][0];
    assert_eq!(
        place["physicalLocation"]["artifactLocation"]["uri"],
        "names.csv"
    );
    assert_eq!(place["logicalLocations"][0]["name"], "parse");
}

#[test]
#[ignore = "needs pytest"]
fn a_project_that_takes_no_results_is_ranked_and_its_cache_can_be_cleaned() {
    // Permissions do not bind root, but nobody can make a folder where a file is.
    let project = project(&[
        ("price.py", PRICE),
        ("test_price.py", PRICE_TESTS),
        (".testsift", ""),
    ]);
    let cache = TempDir::new().unwrap();
    let command = |arguments: &str| {
        let mut command = testsift();
        command
            .current_dir(&project)
            .env("TESTSIFT_CACHE", cache.path());
        command.args(arguments.split(' ')).assert().success()
    };
    let ranked = command("localize --no-confirm");
    assert!(ranked.out().contains("price.py:3") && ranked.err().contains("not saved"));
    let projects = || {
        command("cache --format json")
            .json()
            .as_array()
            .unwrap()
            .len()
    };
    assert_eq!(projects(), 1);
    command("cache clean .");
    assert_eq!(projects(), 0);
}

#[test]
fn what_a_build_prints_has_no_colours_and_no_secret() {
    let project = project(&[
        (
            "Cargo.toml",
            "[package]\nname = 'a'\nedition = '2021'\n[lib]\npath = 'lib.rs'\n",
        ),
        ("lib.rs", "compile_error!(env!(\"API_TOKEN\"));\n"),
    ]);
    let mut command = localize(project.path(), ".");
    command.envs([("API_TOKEN", "hush-4821"), ("CARGO_TERM_COLOR", "always")]);
    let run = command.assert().failure();
    let shown = run.out() + &run.err();
    assert!(shown.contains("error: ***"), "{shown}");
    assert!(
        !shown.contains("hush") && !shown.contains("u{1b}"),
        "{shown}"
    );
}

#[test]
fn a_red_report_is_never_green_for_want_of_coverage() {
    let project = project(&[
        (
            "tests.info",
            "TN:few\nSF:a.c\nDA:1,1\nend_of_record\nTN:more\nSF:a.c\nDA:2,1\nend_of_record\n",
        ),
        (
            "outcomes.csv",
            "test,outcome\nfew,pass\nmore,pass\ncrashes,fail\n",
        ),
    ]);
    let error = run(&project, "tests.info --outcomes outcomes.csv")
        .code(11)
        .err();
    assert!(
        error.contains("crashes") && !error.contains("no test fails"),
        "{error}"
    );
    run(&project, "tests.info --outcomes outcomes.csv --check").code(9);
}
