//! What the words of a user's command say about its runner.

use crate::framework::program_name;

/// Runners with a loop of their own, which the recorder cannot follow.
const UNSUPPORTED: [&str; 12] = [
    "behave",
    "doctest",
    "green",
    "nose",
    "nose2",
    "nosetests",
    "robot",
    "stestr",
    "trial",
    "twisted.trial",
    "ward",
    "zope.testrunner",
];

pub(super) fn is_python(word: &str) -> bool {
    let name = program_name(word);
    let version = name.strip_prefix("python").or(name.strip_prefix("pypy"));
    version.is_some_and(|version| version.chars().all(|it| it.is_ascii_digit() || it == '.'))
}

/// The names in a whole command, and none in mere arguments.
fn names(words: &[String]) -> impl Iterator<Item = &str> {
    let is_whole = words.first().is_some_and(|first| !first.starts_with('-'));
    (words.iter().filter(move |_| is_whole)).map(|word| program_name(word))
}

pub(super) fn names_pytest(words: &[String]) -> bool {
    names(words).any(|name| matches!(name, "pytest" | "py.test" | "pytest-3"))
}

/// `python -m unittest`, or Django's `test`.
pub(super) fn names_unittest(words: &[String]) -> bool {
    let pairs = names(words).zip(names(words).skip(1));
    let mut pairs = pairs.filter(|_| !names_pytest(words));
    pairs.any(|pair| {
        matches!(
            pair,
            ("-m", "unittest") | ("manage.py" | "django-admin" | "django", "test")
        )
    })
}

/// Whether it is for some Python runner.
pub(super) fn is_python_command(words: &[String]) -> bool {
    let is_tool = |name| is_python(name) || matches!(name, "tox" | "nox");
    names(words).take(1).any(is_tool) || names_pytest(words)
}

pub(super) fn unsupported_runner(words: &[String]) -> Option<&str> {
    let before = [""].into_iter().chain(names(words));
    let mut programs = before.zip(names(words));
    let (_, runner) = programs
        .find(|(before, name)| ["", "-m", "run"].contains(before) && UNSUPPORTED.contains(name))?;
    Some(runner).filter(|_| !names_pytest(words))
}
