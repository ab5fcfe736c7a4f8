//! unittest's runner, and Django's under each runner.

use testsift_collect::Mode::{Measured, Plain};
use testsift_collect::{Error, Request};
use testsift_core::Outcome::{Failed, Passed, Skipped};
use testsift_core::Silent;

use super::subject::{lines, module, names_in, options, python, run};
use crate::project::{Project, collect, covered, names, test, words};
use crate::untouched::Untouched;

const TESTS: &str = r#"
import unittest, app

def setUpModule(): app.base()

class A(unittest.TestCase):
    @classmethod
    def setUpClass(cls): app.one()
    @classmethod
    def tearDownClass(cls): app.two()
    def test_aborts(self): app.aborts()
    def test_passes(self): pass
    def test_passes_too(self): pass
    @unittest.skip("not today")
    def test_skipped(self): pass
    @unittest.expectedFailure
    def test_expected(self): app.fails()
    def test_subtests(self):
        for function in (app.fails, app.two):
            with self.subTest(): function()

class B(unittest.TestCase):
    @classmethod
    def setUpClass(cls): app.fails()
    def test_never(self): pass
"#;

#[test]
#[ignore = "needs each Python"]
fn follows_unittest_through_shared_set_up_and_every_ending() {
    let app = module(&[
        ("base", "pass"),
        ("one", "pass"),
        ("two", "pass"),
        ("fails", "raise KeyError('gone')"),
        ("aborts", "os.abort()"),
    ]);
    let project = Project::new(&[
        ("app.py", &app),
        ("test_a.py", TESTS),
        ("test_broken.py", "import app\napp.fails()"),
    ]);
    let untouched = Untouched::of(&project.root);
    for version in ["3.9", "3.11", "3.13"] {
        let mut options = project.options();
        options.command = vec![python(version), "-m".into(), "unittest".into()];
        let collection = collect(&options);
        assert_eq!(collection.framework, "unittest");
        let spectrum = collection.spectrum;
        for (name, outcome, functions) in [
            ("test_a.A.test_aborts", Failed, "base one aborts"),
            ("test_a.A.test_passes_too", Passed, "base one"),
            ("test_a.A.test_expected", Skipped, "base one fails"),
            ("test_a.A.test_subtests", Failed, "base one two fails"),
            ("test_a.B", Failed, "fails"),
            ("test_broken", Failed, "fails"),
        ] {
            assert_eq!(test(&spectrum, name).outcome, outcome, "{name}");
            let (found, expected) = (covered(&spectrum, name), lines(&project, functions));
            let in_bodies = found.iter().filter(|line| expected.contains(line)).count();
            assert_eq!(in_bodies, expected.len(), "{name} on {version}");
            assert!(outcome == Failed || found == expected, "{name}: {found:?}");
        }
        assert_eq!(spectrum.failing().count(), 4);
        let order = words("test_a.A.test_passes_too test_a.A.test_passes");
        let plain = run(&options, &Request::in_order(Plain, &order)).spectrum;
        assert!(plain.tests().iter().map(|test| &test.name).eq(&order));
    }
    untouched.check();
}

#[test]
fn another_runner_is_refused_before_anything_runs() {
    let project = Project::new(&[("test_a.py", "")]);
    let mut options = project.options();
    options.command = words("no/such/python -m nose2");
    let error = testsift_collect::collect(&options, &Silent).unwrap_err();
    assert!(matches!(error, Error::Unsupported { runner, .. } if runner == "nose2"));
    options.command = words("tests/stack");
    let error = testsift_collect::collect(&options, &Silent).unwrap_err();
    assert!(!matches!(error, Error::Unsupported { .. }), "{error}");
}

#[test]
#[ignore = "needs Python"]
fn another_runner_is_refused_when_a_script_starts_it() {
    let project = Project::new(&[
        ("test_a.py", ""),
        ("behave.py", "open('ran', 'w')"),
        ("tests.sh", "$1 -m behave"),
    ]);
    let mut options = project.options();
    options.command = words(&format!("sh tests.sh {}", python("3.12")));
    let error = testsift_collect::collect(&options, &Silent).unwrap_err();
    assert!(matches!(error, Error::Unsupported { runner, .. } if runner == "behave"));
    assert!(!project.root.join("ran").exists());
}

const MANAGE: &str = r#"
import os, sys
os.environ.setdefault("DJANGO_SETTINGS_MODULE", "settings")
from django.core.management import execute_from_command_line
execute_from_command_line(sys.argv)
"#;
const SETTINGS: &str = r#"
SECRET_KEY = "x"
INSTALLED_APPS = ["shop"]
DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": ":memory:"}}
DEFAULT_AUTO_FIELD = "django.db.models.AutoField"
"#;
const MODELS: &str = r#"from django.db import models
class Unit(models.Model):
    name = models.TextField()
def count():
    return Unit.objects.count()
"#;
const MIGRATION: &str = r#"
from django.db import migrations, models
class Migration(migrations.Migration):
    operations = [
        migrations.CreateModel("Unit", [("id", models.AutoField(primary_key=True)), ("name", models.TextField())]),
        migrations.RunSQL("insert into shop_unit (name) values ('kg')"),
    ]
"#;
const SHOP_TESTS: &str = r#"
from django.test import TestCase, TransactionTestCase
from shop.models import count
class Flushing(TransactionTestCase):
    def test_it(self): pass
class Seeded(TestCase):
    def test_it(self): self.assertEqual(count(), 1)
    def test_wrong(self): self.assertEqual(count(), 2)
"#;

#[test]
#[ignore = "needs Django"]
fn an_app_of_djangos_runs_by_its_script_or_its_settings_and_else_says_what_is_missing() {
    let virtualenv = python("django").replace("/bin/python", "");
    let collect_with = |files: &[(&str, &str)], command: &str| {
        let app = [
            ("setup.py", ""),
            ("shop/__init__.py", ""),
            ("shop/models.py", MODELS),
            ("shop/migrations/__init__.py", ""),
            ("shop/migrations/0001_initial.py", MIGRATION),
            ("tests/__init__.py", ""),
            ("tests/test_shop.py", SHOP_TESTS),
        ];
        let project = Project::new(&[&app, files].concat());
        let mut options = project.options();
        options.environment = vec![("VIRTUAL_ENV".into(), virtualenv.clone())];
        options.command = words(command);
        testsift_collect::collect(&options, &Silent)
    };
    let script = MANAGE.replace("(sys.argv)", "([sys.argv[0], 'test', *sys.argv[1:]])");
    for files in [
        &[("runtests.py", &*script), ("settings.py", SETTINGS)][..],
        &[("tests/settings.py", SETTINGS)],
    ] {
        let spectrum = collect_with(files, "").unwrap().spectrum;
        assert_eq!(
            names(&spectrum, Failed),
            ["tests.test_shop.Seeded.test_wrong"]
        );
        assert_eq!(names(&spectrum, Passed).len(), 2);
    }
    let error = collect_with(&[], "python -m unittest").unwrap_err();
    assert!(
        error.to_string().contains("gave Django no settings"),
        "{error}"
    );
}

#[test]
#[ignore = "needs Django and pytest-django"]
fn djangos_tests_that_flush_the_database_stay_last_under_both_runners() {
    let project = Project::new(&[
        ("manage.py", MANAGE),
        ("settings.py", SETTINGS),
        ("shop/__init__.py", ""),
        ("shop/models.py", MODELS),
        ("shop/migrations/__init__.py", ""),
        ("shop/migrations/0001_initial.py", MIGRATION),
        ("shop/tests.py", SHOP_TESTS),
    ]);
    let mut bare = project.options();
    let virtualenv = python("django").replace("/bin/python", "");
    bare.environment = vec![("VIRTUAL_ENV".into(), virtualenv)];
    let spectrum = run(&bare, &Request::all(Measured)).spectrum;
    let wrong = "shop.tests.Seeded.test_wrong";
    assert_eq!(names(&spectrum, Failed), [wrong]);
    assert_eq!(covered(&spectrum, wrong), ["shop/models.py:5"]);
    let order = words("shop.tests.Flushing.test_it shop.tests.Seeded.test_it");
    let ordered = run(&bare, &Request::in_order(Plain, &order)).spectrum;
    assert_eq!(names(&ordered, Passed), [&order[1], &order[0]]);

    // pytest-randomly is installed there too, and must not undo the order.
    let settings = "[pytest]\nDJANGO_SETTINGS_MODULE = settings\npython_files = tests.py";
    project.write("pytest.ini", settings);
    let mut order = names_in("shop/tests.py::Flushing", "it");
    order.extend(names_in("shop/tests.py::Seeded", "wrong it"));
    let request = Request::in_order(Plain, &order);
    let ordered = run(&options(&project, "django"), &request).spectrum;
    order.rotate_left(1);
    assert!(ordered.tests().iter().map(|test| &test.name).eq(&order));
    assert_eq!(names(&ordered, Failed), order[..1]);
}
