//! The real pytest, on each supported Python.

use std::num::NonZeroUsize;
use std::time::Duration;

use testsift_collect::{Error, Options};
use testsift_core::Outcome::{Failed, Passed, Skipped};
use testsift_core::Silent;
use testsift_process::Command;

use super::subject::{VERSIONS, lines, module, options, python};
use crate::project::{Project, collect, covered, frames, names, rows, test, words};

const FEATURES: &str = r#"
import subprocess, sys, threading, unittest
import pytest
import app

@pytest.fixture
def around():
    app.one()
    yield
    app.two()

@pytest.fixture
def broken():
    app.fails()

@pytest.mark.parametrize("name", ["one", "two"], ids=["a b", "c::d"])
def test_each(name): getattr(app, name)()
def test_fixture(around): pass
def test_setup_error(broken): pass
def test_thread():
    thread = threading.Thread(target=app.one)
    thread.start()
    thread.join()
def test_process(): subprocess.run([sys.executable, "-c", "import app; app.two()"], check=True)
@pytest.mark.xfail
def test_xfail(): app.fails()
@pytest.mark.xfail(strict=True)
def test_strict_xpass(): app.one()
def test_skip(): pytest.skip()
class TestOld(unittest.TestCase):
    def test_raises(self): app.fails()
"#;

#[test]
#[ignore = "needs pytest"]
fn follows_fixtures_threads_processes_and_marks_on_every_python() {
    let app = module(&[
        ("one", "pass"),
        ("two", "pass"),
        ("fails", "raise KeyError('gone')"),
    ]);
    let project = Project::new(&[
        ("app.py", &app),
        ("test_app.py", FEATURES),
        ("test_broken.py", "import app\napp.fails()"),
    ]);
    for version in VERSIONS {
        let spectrum = collect(&options(&project, version)).spectrum;
        for (name, outcome, functions) in [
            ("test_app.py::test_each[a b]", Passed, "one"),
            ("test_app.py::test_each[c::d]", Passed, "two"),
            ("test_app.py::test_fixture", Passed, "one two"),
            ("test_app.py::test_setup_error", Failed, "fails"),
            ("test_app.py::test_thread", Passed, "one"),
            ("test_app.py::test_xfail", Skipped, "fails"),
            ("test_app.py::test_strict_xpass", Failed, "one"),
            ("test_app.py::test_skip", Skipped, ""),
            ("test_app.py::TestOld::test_raises", Failed, "fails"),
            ("test_broken.py", Failed, "fails"),
        ] {
            assert_eq!(
                test(&spectrum, name).outcome,
                outcome,
                "{name} on {version}"
            );
            assert_eq!(
                covered(&spectrum, name),
                lines(&project, functions),
                "{name} on {version}"
            );
        }
        assert!(
            covered(&spectrum, "test_app.py::test_process").contains(&lines(&project, "two")[0])
        );
        let error = test(&spectrum, "test_app.py::test_setup_error");
        assert_eq!(error.failure.as_deref(), Some("KeyError: 'gone'"));
        assert_eq!(
            frames(error),
            [
                lines(&project, "fails").remove(0),
                project.line_with("test_app.py", "    app.fails()")
            ]
        );
    }
}

#[test]
#[ignore = "needs pytest"]
fn each_test_keeps_its_lines_however_it_ends() {
    let endings = [
        ("aborts", "os.abort()", "SIGABRT"),
        ("exits", "os._exit(0)", "exited with code 0"),
        ("hangs", "time.sleep(600)", "timed out"),
        ("quits", "raise SystemExit(3)", "SystemExit"),
        ("passes", "pass", ""),
    ];
    let tests = endings.map(|(name, ..)| format!("def test_{name}(): app.{name}()\n"));
    let project = Project::new(&[
        (
            "app.py",
            &module(&endings.map(|(name, body, _)| (name, body))),
        ),
        ("test_app.py", &format!("import app\n{}", tests.concat())),
    ]);
    for version in ["3.11", "3.12"] {
        let mut options = options(&project, version);
        options.time_limit = Some(Duration::from_secs(4));
        let spectrum = collect(&options).spectrum;
        assert_eq!(names(&spectrum, Passed), ["test_app.py::test_passes"]);
        for (function, _, message) in endings {
            let name = format!("test_app.py::test_{function}");
            let found = test(&spectrum, &name);
            assert!(
                found
                    .failure
                    .as_deref()
                    .unwrap_or_default()
                    .contains(message),
                "{found:?}"
            );
            assert_eq!(
                covered(&spectrum, &name),
                lines(&project, function),
                "{name} on {version}"
            );
        }
        let hang = test(&spectrum, "test_app.py::test_hangs");
        assert_eq!(frames(hang)[..1], lines(&project, "hangs"));
    }
}

const CONTROL_FLOW: &str = r#"
import asyncio, contextlib

def numbers(limit):
    try:
        for number in range(limit):
            if number % 2:
                continue
            yield from [number,
                        -number]
        else:
            yield 0
    finally:
        limit = None

async def later(value):
    await asyncio.sleep(0)
    return (value
            or 1)

def run(limit):
    class Local:
        size = limit
    with contextlib.suppress(ZeroDivisionError):
        Local.size = 1 + 1 // limit
    while limit:
        try:
            {1: 2}[limit]
        except KeyError:
            break
        limit -= 1
    else:
        limit = [
            each
            for each in numbers(Local.size)
            if each
        ]
    return asyncio.run(later(limit))
"#;

const TRACED: &str = r#"
import sys, app
seen = set()
def trace(frame, event, _):
    if event == "line" and frame.f_code.co_filename == app.__file__:
        seen.add(frame.f_lineno)
    return trace
for limit in range(3):
    seen.clear()
    sys.settrace(trace)
    app.run(limit)
    sys.settrace(None)
    print(*(f"app.py:{line}" for line in sorted(seen)))
"#;

#[test]
#[ignore = "needs pytest"]
fn marks_the_lines_that_pythons_own_tracing_reports() {
    // The padding needs jumps and constants of more than one byte.
    let padding: String = (0..150)
        .map(|step| format!("        Local.size = {step}\n"))
        .collect();
    let app = CONTROL_FLOW.replace(
        "        limit -= 1\n",
        &format!("{padding}        limit -= 1\n"),
    );
    let tests =
        "import app, pytest\n@pytest.mark.parametrize('n', range(3))\ndef test_run(n): app.run(n)";
    let project = Project::new(&[("app.py", &app), ("test_app.py", tests)]);
    for version in VERSIONS {
        let traced = Command::new(python(version))
            .args(["-c", TRACED])
            .current_dir(&project.root)
            .run()
            .unwrap();
        let spectrum = collect(&options(&project, version)).spectrum;
        assert_eq!(spectrum.passing().count(), 3);
        let found: Vec<String> = rows(&spectrum)
            .iter()
            .map(|(.., lines)| lines.join(" "))
            .collect();
        assert_eq!(
            found,
            traced.stdout_text().lines().collect::<Vec<_>>(),
            "{version}"
        );
    }
}

#[test]
#[ignore = "needs pytest"]
fn settings_jobs_shards_and_order_leave_the_rows_as_they_are() {
    let project = Project::copy_of("examples/python-billing");
    let mut options = options(&project, "3.13");
    let whole = collect(&options).spectrum;
    assert_eq!((whole.failing().count(), whole.passing().count()), (2, 7));

    project.write(
        "pytest.ini",
        "[pytest]\naddopts = -x -n 2 --cov=billing --cov-fail-under=100",
    );
    options.jobs = NonZeroUsize::new(2);
    assert_eq!(rows(&collect(&options).spectrum), rows(&whole));
    assert!(!project.root.join(".coverage").exists());

    options.jobs = None;
    let mut shared = Vec::new();
    for shard in ["1/2", "2/2"] {
        options.shard = shard.parse().ok();
        shared.extend(rows(&collect(&options).spectrum));
    }
    shared.sort();
    assert_eq!(shared, rows(&whole));

    let order = [
        "test_coupon_is_not_paid_out",
        "test_order_for_a_school",
        "gone",
        "test_empty_invoice",
    ]
    .map(|name| format!("tests/test_invoice.py::{name}"));
    (options.shard, options.fail_fast) = (None, true);
    options.order = Some(order.to_vec());
    options
        .command
        .extend(["-k".into(), "coupon or school or empty".into()]);
    let stopped = collect(&options).spectrum;
    assert!(
        stopped
            .tests()
            .iter()
            .map(|test| &test.name)
            .eq(&order[..2])
    );
}

#[test]
#[ignore = "needs pytest"]
fn reruns_set_a_flaky_test_aside() {
    let tests = "import os\ndef test_broken(): assert False\n\
                 def test_flaky(): assert os.path.exists('tried') or os.mkdir('tried')";
    let project = Project::new(&[("test_app.py", tests)]);
    let mut options = options(&project, "3.12");
    options.reruns = 1;
    let collection = collect(&options);
    assert_eq!(collection.flaky, ["test_app.py::test_flaky"]);
    assert_eq!(
        names(&collection.spectrum, Failed),
        ["test_app.py::test_broken"]
    );
}

#[test]
#[ignore = "needs pytest"]
fn tells_why_no_test_ran() {
    let project = Project::new(&[("app.py", "def broken(:"), ("test_app.py", "import app")]);
    let mut options = project.options();
    // With no command, the active virtualenv's interpreter runs.
    let virtualenv = python("3.12").replace("/bin/python", "");
    options.environment = vec![("VIRTUAL_ENV".into(), virtualenv)];
    let error = |options: &Options| testsift_collect::collect(options, &Silent).unwrap_err();
    assert!(
        matches!(error(&options), Error::BuildFailed { output, .. } if output.contains("SyntaxError"))
    );
    project.write("app.py", "");
    assert!(matches!(error(&options), Error::NoTests { .. }));
    options.command = words("--no-such-option");
    assert!(
        matches!(error(&options), Error::RunnerFailed { output, .. } if output.contains("--no-such-option"))
    );
}
