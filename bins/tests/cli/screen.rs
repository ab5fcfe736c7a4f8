//! The screen of `testsift localize`, and its last line, pasted into a shell.
#![cfg(unix)]

use std::fs;
use std::path::{Path, PathBuf};

use assert_cmd::Command;
use serde_json::json;
use tempfile::TempDir;

use crate::outputs::check;
use crate::program::{Printed, copy_of, testsift};

/// Its folder's name means something to a shell.
const FOLDER: &str = "it's $HOME";

struct Project {
    parent: TempDir,
    path: String,
}

impl Project {
    fn copy_of(example: &str) -> Self {
        let project = Self::of(&[]);
        fs::rename(copy_of(example).keep(), project.root()).unwrap();
        project
    }

    fn of(files: &[(&str, &str)]) -> Self {
        let parent = TempDir::new().unwrap();
        let path = std::env::var("PATH").unwrap();
        let project = Self { parent, path };
        (files.iter()).for_each(|(name, text)| project.write(name, text));
        project
    }

    /// `variable` names a program, or a folder of programs.
    fn with_tools(mut self, variable: &str) -> Self {
        let tool = PathBuf::from(std::env::var_os(variable).expect(variable));
        let folder = tool.ancestors().find(|it| it.is_dir()).unwrap();
        self.path = format!("{}:{}", folder.display(), self.path);
        self
    }

    fn with_packages(self) -> Self {
        let packages = std::env::var_os("TESTSIFT_NODE_NEW").expect("TESTSIFT_NODE_NEW");
        std::os::unix::fs::symlink(packages, self.root().join("node_modules")).unwrap();
        self
    }

    fn root(&self) -> PathBuf {
        self.parent.path().join(FOLDER)
    }

    fn write(&self, name: &str, text: &str) {
        let file = self.root().join(name);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, text).unwrap();
    }

    fn edit(&self, file: &str, from: &str, to: &str) {
        let text = fs::read_to_string(self.root().join(file)).unwrap();
        assert!(text.contains(from), "{from}");
        self.write(file, &text.replacen(from, to, 1));
    }

    fn commit(&self) {
        let identity = "-c user.name=t -c user.email=t@example.org";
        let line = format!("git init -qb main && git add -A && git {identity} commit -qm first");
        self.shell(&self.root(), &line).assert().success();
    }

    fn shell(&self, folder: &Path, line: &str) -> Command {
        let mut shell = Command::new("sh");
        shell.args(["-c", line]).current_dir(folder);
        shell.env("PATH", &self.path).env("NO_COLOR", "1");
        shell.env("GRADLE_OPTS", "-Dorg.gradle.daemon=false");
        shell.env_remove("CARGO_TARGET_DIR");
        shell
    }

    fn localize(&self, folder: &Path, arguments: &[&str]) -> String {
        let mut command = testsift();
        command.current_dir(folder).env("PATH", &self.path);
        let run = command.args(["localize", "--budget=10m"]).args(arguments);
        run.assert().success().out()
    }

    /// Pastes the last line in the folder above the project. Gives that line and what it printed.
    fn paste(&self, arguments: &[&str]) -> (String, String) {
        let screen = self.localize(self.parent.path(), &[&[FOLDER], arguments].concat());
        let line = screen.lines().last().unwrap().trim().to_owned();
        assert!(line.starts_with(r"(cd 'it'\''s $HOME' && "), "{screen}");
        let run = self.shell(self.parent.path(), &line).assert().failure();
        (line, run.out() + &run.err())
    }

    /// The pasted line prints `shown`, and succeeds once the fault is mended.
    fn check_rerun(&self, arguments: &[&str], shown: &[&str], [file, from, to]: [&str; 3]) {
        let (line, printed) = self.paste(arguments);
        assert_shows(&line, &printed, shown);
        self.edit(file, from, to);
        self.shell(self.parent.path(), &line).assert().success();
    }
}

#[track_caller]
fn assert_shows(line: &str, printed: &str, shown: &[&str]) {
    for part in shown {
        assert!(printed.contains(part), "{part}\n{line}\n{printed}");
    }
}

const SHOP: &str = "\
def fee(count):
    total = 2 * count
    if count > 9:
        total -= 1
    return total


def label(name):
    return name.lstrip()
";
const SHOP_TESTS: &str = "\
import pytest
import shop

@pytest.mark.parametrize('note', [\"it's `id` $HOME!\", 'a;b'])
def test_bulk(note):
    assert shop.fee(10) == 19

def test_single():
    assert shop.fee(1) == 2

def test_label():
    assert shop.label('a ') == 'a'
";

fn shop() -> Project {
    Project::of(&[("shop.py", SHOP), ("tests/test_shop.py", SHOP_TESTS)])
        .with_tools("TESTSIFT_PYTEST_PYTHON")
}

#[test]
#[ignore = "needs pytest"]
fn the_screen_has_failures_verdicts_suspects_and_the_command_and_json_has_the_same() {
    let shop = shop();
    shop.commit();
    shop.edit("shop.py", "-= 1", "-= 2");
    let screen = shop.localize(&shop.root(), &[]);
    let expected = [
        "3 of 4 tests fail, for 2 separate causes:\n  by the change at shop.py:4\n",
        "test_bulk[it's `id` $HOME!] (new) at tests/test_shop.py:",
        "test_bulk[a;b] (new) at",
        "\n      assert 18 == 19\n",
        "  as before the change\n    tests/test_shop.py::test_label (old) at tests/test_shop.py:11\n",
        "  shop.py:4\n    - total -= 1\n    + total -= 2\n",
        "\nshop.py:4 in fee\n",
        "3 |     if count > 9:\n  #1 ",
        "4 |         total -= 2\n",
        "line 4, score ",
        "\nshop.py:9 in label\n",
        "\nRerun the failing tests:\n  python",
    ];
    let mut rest = screen.as_str();
    for part in expected {
        (_, rest) = (rest.split_once(part)).unwrap_or_else(|| panic!("{part}\n{screen}"));
    }
    assert_eq!(rest.lines().count(), 1, "{screen}");

    let json = shop.localize(&shop.root(), &["--format=json"]);
    let json: serde_json::Value = serde_json::from_str(&json).unwrap();
    let ages = [0, 1, 2].map(|index| &json["failures"][index]["age"]);
    assert_eq!(ages, ["new", "new", "old"]);
    assert_eq!(json["groups"][1]["tests"][0], json["failures"][2]["test"]);
    assert_eq!(json["groups"][0]["verdict"], 0);
    let best = &json["suspects"][0];
    assert_eq!(best["function"], "fee");
    assert_eq!(best["lines"][0], json["ranking"][0]);
    assert_eq!(best["lines"][0]["text"], "        total -= 2");
    let line = json!({ "line": 3, "text": "    if count > 9:" });
    assert!(best["source"].as_array().unwrap().contains(&line));
    assert_eq!(json["rerun"], screen.lines().last().unwrap().trim());
}

#[test]
#[ignore = "needs pytest, Chromium and TESTSIFT_OUTPUT_TOOLS"]
fn the_page_has_the_verdicts_and_the_ages() {
    let shop = shop();
    shop.commit();
    shop.edit("shop.py", "-= 1", "-= 2");
    shop.localize(&shop.root(), &["--html=page.html"]);
    check("page.cjs", "verdicts", &shop.root().join("page.html"));
}

#[test]
fn a_changed_line_that_every_failing_test_runs_is_one_cause() {
    let source = "pub fn code(n: u32) -> u32 {\n    n * 100\n}\n\
        pub fn left(n: u32) -> u32 {\n    code(n)\n}\npub fn right(n: u32) -> u32 {\n    code(n)\n}\n\
        #[test] fn l() { assert_eq!(left(2), 200); }\n#[test] fn r() { assert_eq!(right(2), 200); }\n";
    let zeros = (0..20).map(|n| format!("#[test] fn zero_{n}() {{ code(0); }}\n"));
    let manifest = "[package]\nname = 'codes'\nversion = '0.1.0'\n[workspace]\n";
    let source = source.to_owned() + &String::from_iter(zeros);
    let project = Project::of(&[("Cargo.toml", manifest), ("src/lib.rs", &source)]);
    project.commit();
    project.edit("src/lib.rs", "n * 100", "n * 101");
    let ranked = |more: &[&str]| {
        let mut command = testsift();
        command.args(["localize", "--no-experiments"]).args(more);
        command.arg(project.root()).assert().success().out()
    };
    let screen = ranked(&[]);
    assert!(screen.starts_with("2 of 22 tests fail:\n"), "{screen}");
    assert!(screen.contains("leads because it has changed"), "{screen}");
    let screen = ranked(&["--no-changes"]);
    assert!(screen.contains("perhaps for 2 separate causes"), "{screen}");
}

#[test]
fn lines_that_tie_for_different_reasons_each_show_their_own() {
    let source = "const FEE: i64 = 550;\nconst TAX: i64 = 19;\n\
        pub fn a(n: i64) -> i64 {\n    n + FEE\n}\npub fn b(n: i64) -> i64 {\n    n + TAX\n}\n\
        #[test] fn t() { assert_eq!(a(0) + b(0), 569); }\n#[test] fn u() {}\n";
    let manifest = "[package]\nname = 'fees'\nedition = '2021'\n";
    let project = Project::of(&[("Cargo.toml", manifest), ("src/lib.rs", source)]);
    project.commit();
    project.edit("src/lib.rs", "550;", "505;");
    project.edit("src/lib.rs", "19;", "91;");
    let screen = project.localize(&project.root(), &["--top=0"]);
    let saved = project.localize(&project.root(), &[".testsift/spectrum.sift", "--top=1"]);
    let sources = ["4 |     n + FEE", "7 |     n + TAX", "| const"];
    let times = sources.map(|line| saved.matches(line).count());
    assert_eq!(times, [1, 1, 0], "{saved}");
    for (line, own, other) in [("line 4,", "FEE", "TAX"), ("line 7,", "TAX", "FEE")] {
        let reasons = |screen: &'_ str| {
            let found = screen.lines().find(|it| it.contains(line));
            found.unwrap_or_else(|| panic!("{screen}")).to_owned()
        };
        assert!(reasons(&saved).contains(&format!("uses {own}")), "{saved}");
        assert!(!(reasons(&saved) + &reasons(&screen)).contains(other));
    }
}

#[test]
#[ignore = "needs pytest"]
fn pytest_reruns_only_the_failing_tests_whatever_their_names() {
    let shop = shop();
    shop.edit("shop.py", "lstrip", "strip");
    shop.edit("shop.py", "-= 1", "-= 2");
    let words = ["--", "python", "-m", "pytest", "-q", "tests"];
    shop.check_rerun(&words, &["\n2 failed in"], ["shop.py", "-= 2", "-= 1 "]);
}

#[test]
#[ignore = "needs pytest"]
fn a_test_that_fails_only_after_others_is_rerun_with_them() {
    let tests = "import shop\n\ndef test_a():\n    shop.keep()\n\ndef test_b():\n    assert not shop.count()\n";
    let shop =
        "KEPT = []\n\ndef keep():\n    KEPT.append(1)\n\ndef count():\n    return len(KEPT)\n";
    Project::of(&[("shop.py", shop), ("test_shop.py", tests)])
        .with_tools("TESTSIFT_PYTEST_PYTHON")
        .check_rerun(&[], &["1 failed"], ["shop.py", "append(1)", "clear()"]);
}

#[test]
#[ignore = "needs Python"]
fn unittest_reruns_the_failing_test() {
    let tests = "import unittest\nimport shop\n\nclass Shop(unittest.TestCase):\n    \
        def test_fee(self):\n        assert shop.fee(1) == 2\n    \
        def test_label(self):\n        assert shop.label('a ') == 'a'\n";
    Project::of(&[("shop.py", SHOP), ("test_shop.py", tests)])
        .with_tools("TESTSIFT_PYTEST_PYTHON")
        .check_rerun(
            &["--", "python", "-m", "unittest"],
            &["Ran 1 test", "test_label"],
            ["shop.py", "lstrip", "strip"],
        );
}

fn halves() -> Project {
    let library = "/// ```\n/// assert_eq!(halves::half(4), 2);\n/// ```\n\
        pub fn half(n: u32) -> u32 {\n    n / 3\n}\n\
        #[test] fn two() { assert_eq!(half(2), 1); }\n#[test] fn two_again() { half(2); }\n";
    Project::of(&[
        (
            "Cargo.toml",
            "[package]\nname = 'halves'\nedition = '2021'\n",
        ),
        ("src/lib.rs", library),
        (
            "tests/big.rs",
            "#[test] fn ten() { assert_eq!(halves::half(10), 5); }\n",
        ),
    ])
}

#[test]
fn cargo_reruns_unit_tests_integration_tests_and_doctests() {
    let shown = [
        "two ... FAILED",
        "ten ... FAILED",
        "half (line 1) ... FAILED",
        "1 filtered out",
    ];
    halves().check_rerun(&[], &shown, ["src/lib.rs", "n / 3", "n / 2"]);
}

#[test]
#[ignore = "needs cargo-nextest"]
fn nextest_reruns_the_failing_tests() {
    halves().with_tools("TESTSIFT_NEXTEST").check_rerun(
        &["--", "cargo", "nextest", "run"],
        &["2 tests run: 0 passed, 2 failed"],
        ["src/lib.rs", "n / 3", "n / 2"],
    );
}

#[test]
#[ignore = "needs Go"]
fn go_reruns_the_failing_test() {
    let mend = ["price.go", "50 * kilos /", "50 * (kilos - 10) /"];
    Project::copy_of("examples/go-shipping").check_rerun(&[], &["--- FAIL: Test"], mend);
}

#[test]
#[ignore = "needs CMake"]
fn ctest_builds_and_reruns_the_failing_test() {
    let mend = ["src/roman.c", "value = 0; /", "value = -value; /"];
    Project::copy_of("examples/c-roman").check_rerun(&[], &["1 tests failed out of 1"], mend);
}

#[test]
#[ignore = "needs Jest"]
fn jest_reruns_the_failing_test() {
    let project = Project::copy_of("examples/jest-cart").with_packages();
    let mend = ["src/cart.js", "cents / 10; ", "count * cents / 10; "];
    project.check_rerun(&[], &["Tests:       1 failed, ", " skipped"], mend);
}

#[test]
#[ignore = "needs Vitest"]
fn vitest_reruns_the_failing_test() {
    let project = Project::copy_of("examples/vitest-duration").with_packages();
    let mend = ["src/duration.ts", "minutes}h", "hours}h"];
    project.check_rerun(&[], &["Tests  1 failed | ", " skipped"], mend);
}

#[test]
#[ignore = "needs Bash"]
fn any_command_reruns_the_failing_test() {
    let list = ["--list-tests", "bash tests/run.sh --list"];
    let run = ["--", "bash", "tests/run.sh", "{test}", "{coverage}"];
    let mend = ["grade.sh", "echo C #", "echo B #"];
    Project::copy_of("examples/shell-grades").check_rerun(&[&list[..], &run].concat(), &[], mend);
}

#[test]
#[ignore = "needs Maven"]
fn maven_reruns_the_failing_test_in_its_module() {
    let (line, printed) = Project::copy_of("examples/java-maven").paste(&[]);
    assert_shows(&line, &printed, &["Tests run: 1, Failures: 1"]);
}

#[test]
#[ignore = "needs Gradle"]
fn gradle_reruns_the_failing_test() {
    let project = Project::copy_of("examples/java-gradle").with_tools("TESTSIFT_GRADLE");
    let (line, printed) = project.paste(&[]);
    assert_shows(&line, &printed, &["1 test completed, 1 failed"]);
}
