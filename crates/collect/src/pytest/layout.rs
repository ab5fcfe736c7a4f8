//! What a project's files say about its Python tests.

use std::path::{Path, PathBuf};

use testsift_files::read_text;

use super::sources::python_files;

const PROJECT_FILES: [&str; 6] = [
    "noxfile.py",
    "pyproject.toml",
    "setup.py",
    "setup.cfg",
    "tox.ini",
    "requirements.txt",
];
/// Projects in other languages have a `pyproject.toml` too, for their scripts.
const OTHER_LANGUAGES: [&str; 5] = [
    "Cargo.toml",
    "package.json",
    "go.mod",
    "pom.xml",
    "CMakeLists.txt",
];
const PYTEST_FILES: [&str; 4] = ["pytest.ini", ".pytest.ini", "pytest.toml", ".pytest.toml"];
const PYTEST_SECTIONS: [(&str, &str); 3] = [
    ("pyproject.toml", "[tool.pytest"),
    ("setup.cfg", "[tool:pytest]"),
    ("tox.ini", "[pytest]"),
];
const DJANGO_SCRIPTS: [&[&str]; 5] = [
    &["manage.py", "test"],
    &["runtests.py"],
    &["run_tests.py"],
    &["tests/runtests.py"],
    &["tests/manage.py", "test"],
];
const DJANGO_SETTINGS: [&str; 3] = ["tests.settings", "tests.test_settings", "test_settings"];

pub(super) fn is_test_file(name: &str) -> bool {
    matches!(name, "conftest.py" | "tests.py")
        || name.ends_with("_test.py")
        || (name.starts_with("test_") && name.ends_with(".py"))
}

fn test_files(root: &Path, depth: usize) -> impl Iterator<Item = PathBuf> {
    python_files(root, depth)
        .filter(|path| (path.file_name()).is_some_and(|name| is_test_file(&name.to_string_lossy())))
}

fn mentions(file: &Path, text: &str) -> bool {
    read_text(file).is_ok_and(|content| content.contains(text))
}

/// Whether the folder is the top of one, and does not merely have Python's files below it.
pub(crate) fn is_python_project(folder: &Path) -> bool {
    let mut files = PROJECT_FILES
        .iter()
        .chain(&PYTEST_FILES)
        .chain(&["manage.py"]);
    files.any(|name| folder.join(name).is_file())
}

pub(crate) fn has_python_test_files(folder: &Path) -> bool {
    test_files(folder, 4).next().is_some()
}

pub(super) fn has_python_tests(root: &Path) -> bool {
    let has = |name: &&str| root.join(name).is_file();
    let has_tests = |depth| test_files(root, depth).next().is_some();
    let is_other_language = OTHER_LANGUAGES.iter().any(has);
    PYTEST_FILES.iter().any(has)
        || (PROJECT_FILES.iter().any(has) && (!is_other_language || has_tests(4)))
        || (!is_other_language && has_tests(3))
}

fn configures_pytest(root: &Path) -> bool {
    PYTEST_FILES.iter().any(|name| root.join(name).is_file())
        || (PYTEST_SECTIONS.iter()).any(|(name, section)| mentions(&root.join(name), section))
        || test_files(root, 3).any(|path| path.ends_with("conftest.py"))
}

/// Whether it is a site or an app that runs its tests with Django's runner.
pub(super) fn uses_djangos_runner(root: &Path) -> bool {
    let needs_pytest = |words: &[String]| {
        words[0] != "manage.py" && test_files(root, 4).any(|file| mentions(&file, "pytest"))
    };
    django_arguments(root).is_some_and(|words| !needs_pytest(&words)) && !configures_pytest(root)
}

/// The interpreter's arguments that start Django's runner. A site has `manage.py`; an app has a
/// script of its own, or only settings for its tests.
pub(super) fn django_arguments(root: &Path) -> Option<Vec<String>> {
    let script = DJANGO_SCRIPTS.iter().find(|words| {
        let text = read_text(&root.join(words[0])).unwrap_or_default();
        text.contains("django") && (words[0] == "manage.py" || !text.contains("pytest"))
    });
    let by_settings = || {
        let has_apps =
            |name: &&&str| mentions(&root.join(name.replace('.', "/") + ".py"), "INSTALLED_APPS");
        let settings = format!("--settings={}", DJANGO_SETTINGS.iter().find(has_apps)?);
        Some(
            ["-m", "django", "test", &settings]
                .map(String::from)
                .to_vec(),
        )
    };
    let words = script.map(|words| words.iter().map(|&word| word.to_owned()).collect());
    words.or_else(by_settings)
}

/// The interpreter's arguments that run every test, if unittest can find and run them all.
pub(super) fn unittest_arguments(root: &Path) -> Option<Vec<String>> {
    let files = Vec::from_iter(test_files(root, usize::MAX));
    let is_plain = |file: &PathBuf| {
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        let text = read_text(file).unwrap_or_default();
        name.starts_with("test") && !text.contains("pytest") && !text.contains("\ndef test")
    };
    let uses_unittest =
        (files.iter()).any(|file| mentions(file, "unittest") || mentions(file, "django.test"));
    if !uses_unittest || !files.iter().all(is_plain) || configures_pytest(root) {
        return None;
    }
    // Discovery only enters packages.
    let start_of = |file: &'_ PathBuf| {
        let mut folders = file.ancestors().skip(1);
        let start = folders.find(|it| *it == root || !it.join("__init__.py").is_file())?;
        Some(start.strip_prefix(root).ok()?.to_str()?.to_owned())
    };
    let start = start_of(files.first()?)?;
    let is_shared = (files.iter()).all(|file| start_of(file).as_ref() == Some(&start));
    let words = ["-m", "unittest", "discover", "-s", &format!("./{start}")].map(String::from);
    is_shared.then(|| words.to_vec())
}
