//! Experiments on real repositories, under default settings.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use assert_cmd::assert::Assert;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::program::{Printed, copy_of, repository};
use crate::untouched::Untouched;

const SHOP: &str = "import json\nimport pathlib\n\nRATES = json.loads(pathlib.Path(__file__).with_name('rates.json').read_text())\nSTATE = {}\n\n\n\
    def tax(net):\n    return net * RATES['de'] // 100\n\n\n\
    def fee(count):\n    total = 0\n    total += 2 * count\n    total += 5\n    return total\n\n\n\
    def label(name):\n    return name.strip()\n\n\n\
    def remember(key):\n    STATE[key] = True\n";
const TESTS: &str = "import shop\n\n\n\
    def test_label():\n    assert shop.label(' a ') == 'a'\n\n\n\
    def test_tax():\n    assert shop.tax(100) == 19\n\n\n\
    def test_fee():\n    assert shop.fee(3) == 11\n";

const RANKING_ONLY: &str = "--no-experiments --format json";

struct Project(TempDir);

impl Project {
    fn under_git(folder: TempDir) -> Self {
        let project = Self(folder);
        project.git("init -q -b main");
        project.commit("first");
        project
    }

    fn shop() -> Self {
        let folder = TempDir::new().unwrap();
        for (name, text) in [
            ("shop.py", SHOP),
            ("test_shop.py", TESTS),
            ("rates.json", "{\n\"de\": 19\n}\n"),
        ] {
            fs::write(folder.path().join(name), text).unwrap();
        }
        Self::under_git(folder)
    }

    fn path(&self) -> &Path {
        self.0.path()
    }

    fn git(&self, words: &str) -> String {
        let mut git = Command::new("git");
        git.args(["-c", "user.name=t", "-c", "user.email=t@example.org"]);
        let run = git
            .args(words.split(' '))
            .current_dir(self.path())
            .output()
            .unwrap();
        assert!(run.status.success(), "{run:?}");
        String::from_utf8(run.stdout).unwrap().trim().to_owned()
    }

    fn commit(&self, subject: &str) -> String {
        self.git("add -A");
        self.git(&format!("commit -qm {subject}"));
        self.git("rev-parse HEAD")
    }

    fn edit(&self, file: &str, from: &str, to: &str) {
        let text = fs::read_to_string(self.path().join(file)).unwrap();
        assert!(text.contains(from), "{from}");
        fs::write(self.path().join(file), text.replacen(from, to, 1)).unwrap();
    }

    fn command(&self, options: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_testsift"));
        command.env("NO_COLOR", "1").current_dir(self.path());
        command.arg("localize").args(options.split_whitespace());
        if let Some(python) = std::env::var_os("TESTSIFT_PYTEST_PYTHON") {
            command.env(
                "VIRTUAL_ENV",
                Path::new(&python).ancestors().nth(2).unwrap(),
            );
        }
        // The default of 20 seconds is too short for a machine that is busy with other tests.
        command.args(
            ["--budget", "10m"]
                .iter()
                .filter(|_| options != RANKING_ONLY),
        );
        command
    }

    /// Also checks that the tree and the repository stay as they are.
    fn localize(&self, options: &str) -> Assert {
        let untouched = Untouched::of(self.path());
        let run = assert_cmd::Command::from_std(self.command(options)).assert();
        untouched.check();
        run
    }

    fn findings(&self) -> Value {
        self.localize("--format json").success().json()
    }
}

/// Each verdict's kind, its first test's last word, and its places.
fn verdicts(findings: &Value) -> Vec<String> {
    let describe = |verdict: &Value| {
        let test = verdict["tests"][0]
            .as_str()
            .unwrap()
            .rsplit([':', ' ', '.'])
            .next()
            .unwrap();
        let places = verdict["places"].as_array().into_iter().flatten();
        let places = places.map(|it| format!(" {}:{}", it["file"].as_str().unwrap(), it["line"]));
        format!(
            "{} {test}{}",
            verdict["kind"].as_str().unwrap(),
            String::from_iter(places)
        )
    };
    findings["verdicts"]
        .as_array()
        .unwrap()
        .iter()
        .map(describe)
        .collect()
}

#[test]
#[ignore = "needs pytest"]
fn a_data_file_and_a_deletion_are_found_among_innocent_edits_and_the_patch_undoes_them() {
    let shop = Project::shop();
    shop.edit("rates.json", "19", "16");
    shop.edit("shop.py", "    total = 0\n", "    total = int()\n");
    shop.edit("shop.py", "    total += 5\n", "");
    shop.edit("shop.py", "name.strip()", "name.strip(' ')");
    let findings = shop.findings();
    assert_eq!(
        verdicts(&findings),
        ["change test_fee shop.py:14", "change test_tax rates.json:2"]
    );
    assert_eq!(
        findings["verdicts"][0]["places"][0]["removed"],
        json!(["    total += 5"])
    );
    assert_eq!(findings["verdicts"][0]["commit"], Value::Null);
    let ranked = Vec::from_iter((0..3).map(|index| &findings["ranking"][index]["name"]));
    assert!(ranked.contains(&&json!("rates.json:2")), "{ranked:?}");

    let patch = shop.localize("--format patch").success().out();
    fs::write(shop.path().join("undo.patch"), patch).unwrap();
    shop.git("apply undo.patch");
    shop.localize("").code(6);
}

#[test]
#[ignore = "needs pytest"]
fn an_old_failure_is_traced_to_its_commit_and_the_innocent_change_gets_no_weight() {
    let shop = Project::shop();
    shop.edit("shop.py", "2 * count", "3 * count");
    shop.edit("shop.py", "name.strip()", "name.strip(' ')");
    let guilty = shop.commit("guilty");
    shop.edit("shop.py", "def label", "def label(:");
    shop.commit("broken");
    shop.edit("shop.py", "def label(:", "def label");
    for number in 0..4 {
        shop.edit(
            "shop.py",
            "STATE = {}\n",
            &format!("STATE = {{}}\nUNUSED_{number} = 1\n"),
        );
        shop.commit("later");
    }
    shop.edit("shop.py", "total = 0", "total = int()");
    let findings = shop.findings();
    assert_eq!(
        verdicts(&findings),
        ["change test_fee shop.py:18", "old test_fee"]
    );
    assert_eq!(findings["verdicts"][0]["commit"], guilty);
    assert_eq!(findings["verdicts"][0]["holds_today"], true);
    assert_eq!(findings["ranking"][0]["name"], "shop.py:18");
}

#[test]
#[ignore = "needs pytest"]
fn many_old_failures_in_another_part_do_not_hide_the_change() {
    let shop = Project::shop();
    let tests = "import pytest, dates\n@pytest.mark.parametrize('n', range(12))\n\
        def test_dated(n):\n    assert dates.day() == (n < 10)\n";
    fs::write(
        shop.path().join("dates.py"),
        "def day():\n    return False\n",
    )
    .unwrap();
    fs::write(shop.path().join("test_dates.py"), tests).unwrap();
    shop.git("add -A");
    shop.git("commit -q --amend --no-edit");
    shop.edit("shop.py", "total += 5", "total += 6");
    let findings = shop.findings();
    assert_eq!(verdicts(&findings).len(), 2, "{:#}", findings["warnings"]);
    assert_eq!(findings["verdicts"][0]["places"][0]["line"], 15);
    assert_eq!(findings["verdicts"][1]["kind"], "old");
    assert_eq!(
        findings["verdicts"][1]["tests"].as_array().unwrap().len(),
        10
    );
}

#[test]
#[ignore = "needs pytest"]
fn a_branch_is_compared_with_where_it_began_and_an_edited_test_is_named() {
    let shop = Project::shop();
    shop.git("checkout -qb work");
    shop.edit("shop.py", "// 100", "// 10");
    let guilty = shop.commit("guilty");
    shop.edit("shop.py", "total = 0", "total = int()");
    shop.commit("innocent");
    let findings = shop.findings();
    assert_eq!(verdicts(&findings), ["change test_tax shop.py:9"]);
    assert_eq!(findings["verdicts"][0]["commit"], guilty);

    shop.git("checkout -q main");
    shop.edit("test_shop.py", "== 11", "== 12");
    let shown = shop.localize("").success().out();
    assert!(
        shown.contains("Undoing this edit of the tests makes test_shop.py::test_fee pass"),
        "{shown}"
    );
}

#[test]
#[ignore = "needs pytest"]
fn another_test_and_chance_are_told_from_the_code() {
    let (shop, counter) = (Project::shop(), TempDir::new().unwrap());
    let more = format!(
        "def test_first():\n    shop.remember('k')\n\n\n\
         def test_coin():\n    with open({:?}, 'a') as file:\n        file.write('x')\n        assert file.tell() % 3 == 2\n\n\n\
         def test_label():",
        counter.path().join("count")
    );
    shop.edit("test_shop.py", "def test_label():", &more);
    shop.edit(
        "test_shop.py",
        "== 11\n",
        "== 11\n\n\ndef test_clean():\n    assert not shop.STATE\n",
    );
    let findings = shop.findings();
    assert_eq!(verdicts(&findings), ["order test_clean", "flaky test_coin"]);
    assert_eq!(
        findings["verdicts"][0]["after"],
        json!(["test_shop.py::test_first"])
    );
    assert_eq!(findings["ranking"][0]["function"], "remember");

    shop.edit("test_shop.py", "def test_coin", "def coin");
    shop.edit("shop.py", "STATE[key] = True", "return key");
    shop.commit("harmless");
    shop.edit("shop.py", "return key", "STATE[key] = True");
    let expected = ["order test_clean", "change test_clean shop.py:24"];
    assert_eq!(verdicts(&shop.findings()), expected);
}

#[test]
#[ignore = "needs pytest"]
fn a_new_test_of_an_old_bug_gets_a_hint_only_when_asked() {
    let shop = Project::shop();
    shop.edit(
        "shop.py",
        "def remember",
        "def is_free(total):\n    return total > 50\n\n\ndef remember",
    );
    shop.commit("bug");
    shop.edit(
        "test_shop.py",
        "== 11\n",
        "== 11\n\n\ndef test_free():\n    assert shop.is_free(50)\n",
    );
    let findings = shop.findings();
    assert_eq!(verdicts(&findings), [""; 0]);
    assert_eq!(findings["warnings"][0]["kind"], "new_tests");
    let probed = shop.localize("--probe --format json").success().json();
    assert_eq!(verdicts(&probed), ["probe test_free shop.py:24"]);
}

#[test]
#[ignore = "needs pytest"]
fn a_new_function_that_the_cure_goes_round_is_suspected() {
    let shop = Project::shop();
    shop.edit("shop.py", "total += 5", "total += handling(count)");
    let handling = "def handling(count):\n    return 3 + count\n\n\ndef remember";
    shop.edit("shop.py", "def remember", handling);
    let findings = shop.findings();
    assert_eq!(verdicts(&findings), ["change test_fee shop.py:15"]);
    let second = &findings["ranking"][1];
    assert_eq!(second["name"], "shop.py:24");
    assert_eq!(second["reasons"][0], "the undoing that cures goes round it");
}

#[test]
#[ignore = "needs pytest"]
fn a_wrong_condition_comes_before_its_branch_and_is_undone_with_the_name_that_it_needs() {
    let shop = Project::shop();
    let fee = "    if count > LEAST:\n        return 0\n    total = 0";
    shop.edit("shop.py", "    total = 0", fee);
    shop.edit("shop.py", "STATE = {}", "LEAST = 9");
    shop.edit("test_shop.py", "shop.tax(100) == 19", "shop.fee(0) == 5");
    shop.commit("free");
    shop.edit("shop.py", "LEAST = 9", "MOST = 9");
    shop.edit("shop.py", "count > LEAST", "0 < count < MOST");
    shop.edit("shop.py", "return 0", "return int()");
    let findings = shop.findings();
    assert_eq!(
        verdicts(&findings),
        ["change test_fee shop.py:5 shop.py:13"]
    );
    assert_eq!(findings["ranking"][0]["name"], "shop.py:13");
}

#[test]
#[ignore = "needs pytest"]
fn a_test_that_has_never_passed_leads_to_the_commit_that_added_it() {
    let shop = Project::shop();
    let free = "def is_free(total):\n    return total > 50\n\n\ndef remember";
    shop.edit("shop.py", "def remember", free);
    let test = "== 11\n\n\ndef test_free():\n    assert shop.is_free(50 * shop.tax(6))\n";
    shop.edit("test_shop.py", "== 11\n", test);
    let guilty = shop.commit("guilty");
    shop.edit("shop.py", "// 100", "// int(100)");
    shop.commit("later");
    let findings = shop.findings();
    assert_eq!(findings["verdicts"][0]["since"], guilty);
    assert_eq!(findings["warnings"][0]["kind"], "fails_from_the_start");
    assert_eq!(findings["ranking"][0]["name"], "shop.py:24");
}

#[test]
#[ignore = "needs pytest"]
fn a_line_that_runs_on_import_comes_before_the_function_that_it_belongs_to() {
    let shop = Project::shop();
    shop.edit("shop.py", "def fee(count):", "def fee(count, base=5):");
    shop.edit("shop.py", "total += 5", "total += base");
    shop.commit("parameter");
    shop.edit("shop.py", "base=5", "base=6");
    assert_eq!(shop.findings()["ranking"][0]["name"], "shop.py:12");
}

#[test]
#[ignore = "needs pytest"]
fn a_slip_in_a_renamed_line_is_undone_alone_and_a_comment_counts_as_a_deletion() {
    let shop = Project::shop();
    shop.edit("shop.py", "tax(net)", "tax(price)");
    shop.edit(
        "shop.py",
        "net * RATES['de'] // 100",
        "price * RATES[\"de\"] // 10",
    );
    shop.edit("shop.py", "total += 5", "# total += 5");
    let findings = shop.findings();
    let expected = ["change test_tax shop.py:9", "change test_fee shop.py:15"];
    assert_eq!(verdicts(&findings), expected);
    let removed = &findings["verdicts"][0]["places"][0]["removed"];
    assert_eq!(*removed, json!(["    return price * RATES[\"de\"] // 100"]));
    let first = Vec::from_iter((0..3).map(|index| &findings["ranking"][index]["name"]));
    assert!(first.contains(&&json!("shop.py:14")), "{first:?}");
}

#[test]
#[ignore = "needs pytest"]
fn a_cure_stands_though_the_failing_tests_disturb_one_another() {
    let shop = Project::shop();
    let mut tests = String::from(
        "import shop\n\ndef test_dirty():\n    shop.remember(shop.label('k'))\n    assert shop.fee(3) == 11\n\ndef test_clean():\n    shop.STATE.clear()\n",
    );
    for number in 0..9 {
        tests +=
            &format!("\ndef test_{number}():\n    assert shop.fee(3) + len(shop.STATE) == 11\n");
    }
    fs::write(shop.path().join("test_shop.py"), tests).unwrap();
    shop.commit("tests");
    shop.edit("shop.py", "2 * count", "3 * count");
    let found = verdicts(&shop.findings());
    assert_eq!(found[0], "change test_0 shop.py:14");
    assert!(found.iter().all(|it| it.starts_with("change")), "{found:?}");
}

#[test]
#[ignore = "needs pytest"]
fn without_experiments_a_stored_run_tells_old_failures_from_new() {
    let shop = Project::shop();
    shop.edit("rates.json", "19", "16");
    shop.commit("bug");
    shop.localize(RANKING_ONLY).success();
    shop.edit("shop.py", "total = 0", "total = 1");
    let findings = shop.localize(RANKING_ONLY).json();
    assert_eq!(verdicts(&findings), ["old test_tax"]);
    assert_eq!(findings["experiments"], 0);
    assert_eq!(findings["ranking"][0]["name"], "shop.py:13");
    shop.edit("shop.py", "// 100", "// 10");
    assert_eq!(verdicts(&shop.localize(RANKING_ONLY).json()), [""; 0]);
}

#[test]
#[cfg(unix)]
#[ignore = "needs pytest"]
fn a_search_that_ctrl_c_has_stopped_goes_on_where_it_was() {
    let (shop, outside) = (Project::shop(), TempDir::new().unwrap());
    let pid = outside.path().join("pid");
    // It presses Ctrl-C once, when the guilty hunk is first undone alone.
    let pressing = format!(
        "import os, time\n    if shop.fee(3) == 11 and shop.STATE and os.path.exists({pid:?}):\n        \
         os.kill(int(open({pid:?}).read()), 2)\n        os.remove({pid:?})\n        time.sleep(600)\n    \
         assert shop.fee(3)"
    );
    shop.edit("test_shop.py", "assert shop.fee(3)", &pressing);
    shop.commit("tests");
    shop.edit("shop.py", "STATE = {}", "STATE = {1: 1}");
    shop.edit("shop.py", "total += 5", "total += 6");
    let mut command = shop.command("--format json");
    let run = command.stdout(Stdio::piped()).spawn().unwrap();
    fs::write(&pid, run.id().to_string()).unwrap();
    let stopped: Value = serde_json::from_slice(&run.wait_with_output().unwrap().stdout).unwrap();
    assert_eq!(stopped["warnings"][0]["kind"], "unfinished");
    assert_eq!(stopped["verdicts"][0]["is_narrowed"], false);

    let (resumed, afresh) = (shop.findings(), shop.findings());
    assert_eq!(verdicts(&resumed), ["change test_fee shop.py:15"]);
    assert_eq!(resumed["verdicts"], afresh["verdicts"]);
    assert!(resumed["experiments"].as_u64() < afresh["experiments"].as_u64());
}

/// Mends the example's fault, commits that, and puts the fault back.
fn check_example(example: &str, file: &str, [fault, mended]: [&str; 2], place: &str) {
    let project = Project(copy_of(example));
    #[cfg(unix)]
    if project.path().join("package.json").exists() {
        let packages = std::env::var_os("TESTSIFT_NODE_NEW").expect("TESTSIFT_NODE_NEW is not set");
        std::os::unix::fs::symlink(packages, project.path().join("node_modules")).unwrap();
    }
    project.edit(file, fault, mended);
    let project = Project::under_git(project.0);
    project.edit(file, mended, fault);
    let findings = project.findings();
    let verdicts = verdicts(&findings);
    assert!(
        verdicts.len() == 1 && verdicts[0].ends_with(place),
        "{verdicts:?} {}",
        findings["warnings"]
    );
    assert_eq!(findings["ranking"][0]["name"], place);
}

#[test]
fn the_first_example_of_the_readme_prints_what_is_shown() {
    let project = Project(copy_of("examples/rust-calendar"));
    project.edit("src/month.rs", "year % 1000", "year % 400");
    let project = Project::under_git(project.0);
    project.edit("src/month.rs", "year % 400", "year % 1000");
    project.edit("src/date.rs", "year == 0 ||", "year < 1 ||");
    let printed = project.localize("").success().out();
    let readme = fs::read_to_string(repository("README.md")).unwrap();
    let (_, shown) = readme.split_once("$ testsift localize\n").unwrap();
    let mut rest = printed.as_str();
    for part in shown.split("```").next().unwrap().split("...") {
        (_, rest) = (rest.split_once(part.trim())).unwrap_or_else(|| panic!("{part}\n{printed}"));
    }
}

#[test]
#[ignore = "needs Go"]
fn a_change_to_go_is_found() {
    let edit = ["50 * kilos /", "50 * (kilos - 10) /"];
    check_example("examples/go-shipping", "price.go", edit, "price.go:18");
}

#[test]
#[ignore = "needs CMake"]
fn a_change_to_c_is_found() {
    let edit = ["value = 0; /", "value = -value; /"];
    check_example("examples/c-roman", "src/roman.c", edit, "src/roman.c:24");
}

#[test]
#[ignore = "needs Jest"]
fn a_change_to_javascript_is_found() {
    let edit = ["cents / 10; ", "count * cents / 10; "];
    check_example("examples/jest-cart", "src/cart.js", edit, "src/cart.js:18");
}

#[test]
#[ignore = "needs Vitest"]
fn a_change_to_typescript_is_found() {
    let edit = ["minutes}h", "hours}h"];
    check_example(
        "examples/vitest-duration",
        "src/duration.ts",
        edit,
        "src/duration.ts:19",
    );
}

#[test]
#[ignore = "needs Maven"]
fn a_change_to_java_is_found() {
    let edit = ["full / 20;", "full / 5;"];
    check_example(
        "examples/java-maven",
        "pricing/src/main/java/shop/Discount.java",
        edit,
        "pricing/src/main/java/shop/Discount.java:14",
    );
}
