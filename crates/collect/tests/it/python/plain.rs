//! Plain runs are the user's own, and no run harms the project.

use std::fs;
use std::time::Duration;

use testsift_collect::Mode::{Measured, Plain};
use testsift_collect::{Request, Warning};
use testsift_core::Outcome::{Failed, Passed};
use testsift_process::Command;

use super::subject::{lines, module, names_in, options, python, run};
use crate::project::{Project, collect, covered, names, test, words};
use crate::untouched::Untouched;

const COMMAND: &str = "(test command)";

#[test]
#[ignore = "needs pytest"]
fn runs_chosen_tests_in_a_chosen_order_and_loads_only_their_files() {
    let tests = "import sys\nseen = []\n\
                 def test_victim(): assert not seen\n\
                 def test_polluter(): seen.append(1)\n\
                 def test_alone(): assert 'test_other' not in sys.modules and not sys.gettrace()";
    let project = Project::new(&[("test_a.py", tests), ("test_other.py", "def test(): pass")]);
    for version in ["3.9", "3.13"] {
        let chosen = names_in("test_a.py", "alone polluter victim");
        let request = Request::in_order(Plain, &chosen);
        let spectrum = run(&options(&project, version), &request).spectrum;
        assert_eq!(names(&spectrum, Passed), chosen[..2]);
        assert_eq!(names(&spectrum, Failed), chosen[2..]);
        let failure = test(&spectrum, &chosen[2]).failure.as_deref();
        assert_eq!(failure, Some("assert not [1]"));
    }
}

#[test]
#[ignore = "needs pytest"]
fn a_chosen_test_whose_file_does_not_load_gives_that_failure() {
    let project = Project::new(&[("test_a.py", "import gone"), ("test_b.py", "import gone")]);
    let options = options(&project, "3.12");
    let request = Request::only(Plain, &names_in("test_a.py", "any"));
    assert_eq!(
        names(&run(&options, &request).spectrum, Failed),
        ["test_a.py"]
    );
    project.write("test_a.py", "");
    let request = Request::only(Plain, &words("test_a.py"));
    assert_eq!(
        names(&run(&options, &request).spectrum, Passed),
        ["test_a.py"]
    );
}

#[test]
#[ignore = "needs pytest"]
fn the_projects_settings_apply_and_write_nothing() {
    let app = "def one():\n    '''\n    >>> one()\n    2\n    '''\n    return 1\n";
    let tests = "import app, os, pytest\n\
                 @pytest.mark.xdist_group('g')\n\
                 def test_worker(worker_id): assert worker_id != 'master' and app.one()\n\
                 def test_crash(): os._exit(app.one())";
    let settings = "[pytest]\nlog_file = run.log\naddopts = --doctest-modules --junitxml=out.xml \
                    -n 2 --cov=app --cov-report=html --cov-report=xml";
    let project = Project::new(&[
        ("app.py", app),
        ("test_a.py", tests),
        ("pytest.ini", settings),
    ]);
    let untouched = Untouched::of(&project.root);
    for mode in [Plain, Measured] {
        let spectrum = run(&options(&project, "3.13"), &Request::all(mode)).spectrum;
        let mut failing = names(&spectrum, Failed);
        failing.sort_unstable();
        assert_eq!(failing, ["app.py::app.one", "test_a.py::test_crash"]);
        assert_eq!(names(&spectrum, Passed), ["test_a.py::test_worker"]);
        if mode == Measured {
            assert_eq!(covered(&spectrum, "test_a.py::test_crash"), ["app.py:6"]);
        }
    }
    let mut grouped = options(&project, "3.13");
    grouped.command.extend(words("--dist loadgroup -k worker"));
    let spectrum = run(&grouped, &Request::all(Plain)).spectrum;
    assert_eq!(names(&spectrum, Passed), ["test_a.py::test_worker"]);
    untouched.check();
}

#[test]
#[ignore = "needs pytest"]
fn exit_first_and_last_failed_work_as_for_the_user() {
    let tests = "def test_a(): pass\ndef test_b(): assert 0\ndef test_c(): assert 0";
    let project = Project::new(&[("test_a.py", tests)]);
    let own = Command::new(python("3.12")).args(["-m", "pytest"]);
    assert!(!own.current_dir(&project.root).run().unwrap().success());
    project.write("pytest.ini", "[pytest]\naddopts = -x --lf");
    let (options, untouched) = (options(&project, "3.12"), Untouched::of(&project.root));
    let whole = run(&options, &Request::all(Plain)).spectrum;
    assert_eq!(names(&whole, Failed), names_in("test_a.py", "b"));
    assert_eq!(whole.test_count(), 1);
    let both = names_in("test_a.py", "b c");
    let chosen = run(&options, &Request::only(Plain, &both)).spectrum;
    assert_eq!(names(&chosen, Failed), both);
    untouched.check();
}

#[test]
#[ignore = "needs pytest"]
fn a_command_that_is_red_without_a_failing_test_is_a_failure() {
    let project = Project::new(&[
        ("app.py", &module(&[("one", "pass"), ("unused", "pass")])),
        ("test_a.py", "import app\ndef test_one(): app.one()"),
    ]);
    let mut options = options(&project, "3.13");
    options
        .command
        .extend(words("--cov=app --cov-fail-under=100"));
    let collection = collect(&options);
    assert_eq!(names(&collection.spectrum, Failed), [COMMAND]);
    let failure = test(&collection.spectrum, COMMAND).failure.as_ref();
    assert!(failure.unwrap().contains("coverage of 100% not reached"));
    let one = Request::only(Plain, &names_in("test_a.py", "one"));
    assert_eq!(run(&options, &one).spectrum.failing().count(), 0);

    options.command.truncate(3);
    project.write("conftest.py", "def pytest_sessionfinish(): 1 / 0");
    let again = run(&options, &Request::only(Plain, &[COMMAND.to_owned()]));
    assert_eq!(names(&again.spectrum, Failed), [COMMAND]);
    assert!(matches!(
        &again.warnings[..],
        [Warning::RedWithoutTest { output }] if output.contains("ZeroDivisionError")
    ));
}

const STOPPED: &str = r#"
import app, pathlib, pytest

@pytest.fixture(autouse=True)
def settings():
    path = pathlib.Path("settings.ini")
    real = path.read_text()
    path.write_text("for tests")
    yield
    path.write_text(real)

@pytest.fixture(scope="session")
def server():
    app.boots()

def test_slow_set_up(server): pass
def test_hangs(): app.hangs()
def test_deaf():
    try:
        app.hangs()
    except KeyboardInterrupt:
        pass
def test_after(): pass
"#;

#[test]
#[ignore = "needs pytest"]
fn a_stopped_test_is_torn_down_and_shared_set_up_has_its_own_time() {
    let app = module(&[("hangs", "time.sleep(600)"), ("boots", "time.sleep(4)")]);
    let project = Project::new(&[
        ("app.py", &app),
        ("test_a.py", STOPPED),
        ("settings.ini", "real"),
    ]);
    let mut options = options(&project, "3.12");
    options.time_limit = Some(Duration::from_secs(3));
    let spectrum = run(&options, &Request::all(Measured)).spectrum;
    let settings = fs::read_to_string(project.root.join("settings.ini"));
    assert_eq!(settings.unwrap(), "real");
    let stopped = names_in("test_a.py", "hangs deaf");
    assert_eq!(names(&spectrum, Failed), stopped);
    assert_eq!(
        names(&spectrum, Passed),
        names_in("test_a.py", "slow_set_up after")
    );
    for name in &stopped {
        assert_eq!(covered(&spectrum, name), lines(&project, "hangs"));
    }
}
