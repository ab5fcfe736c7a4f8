//! Tells tests from the product by their names, since no C build does.

use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

use crate::scope;

const TEST_FOLDERS: [&str; 7] = [
    "Tests",
    "googlemock",
    "googletest",
    "gtest",
    "testing",
    "unittest",
    "unittests",
];

/// Frameworks of one or two files, which projects keep among their own.
const FRAMEWORKS: [&str; 11] = [
    "acutest",
    "catch",
    "catch_amalgamated",
    "cmocka",
    "doctest",
    "greatest",
    "minunit",
    "munit",
    "unity",
    "unity_internals",
    "utest",
];

static TEST_SWITCH: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(
        "(?i)^(.*_)?((BUILD|ENABLE|WITH)_?(UNIT_?)?|UNIT_?)TEST(S|ING)?$|^[a-z0-9]+_TEST(S|ING)?$",
    )
    .expect("the pattern is valid")
});

/// Whether it is a C or C++ file that is compiled by itself.
pub(super) fn is_unit(path: &Path) -> bool {
    path.extension().is_some_and(|it| {
        ["c", "cc", "cpp", "cxx", "c++", "C"]
            .iter()
            .any(|known| it == *known)
    })
}

pub(super) fn is_source(path: &Path) -> bool {
    let headers = ["h", "hh", "hpp", "hxx", "inc", "inl", "ipp", "tcc", "def"];
    is_unit(path)
        || path
            .extension()
            .is_some_and(|it| headers.iter().any(|known| it == *known))
}

/// Whether the name of a build's option says that it builds the tests.
pub(super) fn is_test_switch(name: &str) -> bool {
    TEST_SWITCH.is_match(name)
}

/// For a file that defines `main`, where less of a name is enough: `xmltest.cpp`, `smoke.c`.
pub(super) fn is_test_program(path: &str) -> bool {
    let stem = Path::new(path)
        .file_stem()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase();
    let stem = stem.trim_end_matches(|c: char| c.is_ascii_digit());
    let products = [
        "latest",
        "contest",
        "fastest",
        "shortest",
        "attest",
        "backtest",
        "speedtest",
    ];
    stem == "smoke"
        || stem.starts_with("test")
        || (stem.trim_end_matches('s').ends_with("test")
            && !products.iter().any(|it| stem.ends_with(it)))
}

pub(super) fn is_test_code(path: &str) -> bool {
    let mut parts = path.rsplit('/');
    let stem = parts
        .next()
        .and_then(|name| name.split('.').next())
        .unwrap_or_default();
    let mut words = stem.split(['_', '-']);
    let is_test_word = |word: &str| ["test", "tests", "unittest", "unittests"].contains(&word);
    scope::in_test_folder(path)
        || parts.any(is_test_folder)
        || words
            .next()
            .into_iter()
            .chain(words.next_back())
            .any(is_test_word)
        || FRAMEWORKS.contains(&stem)
        || stem.ends_with("Test")
        || stem.ends_with("Tests")
}

fn is_test_folder(name: &str) -> bool {
    let name = name.replace('-', "_");
    TEST_FOLDERS.contains(&&*name) || name.starts_with("test_") || name.ends_with("_tests")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tests_beside_the_sources_are_known_by_their_names() {
        for path in [
            "db/db_test.cc",
            "test-io.c",
            "src/ParserTest.cpp",
            "unittest/a.c",
            "src/test_lib_json/main.cpp",
            "unit-tests/a.c",
        ] {
            assert!(is_test_code(path), "{path}");
        }
        for path in [
            "src/latest.c",
            "src/contest_rules.c",
            "src/hit_test_area.c",
            "hit_test/a.c",
        ] {
            assert!(!is_test_code(path) && !is_test_program(path), "{path}");
        }
        assert!(
            ["xmltest.cpp", "test12.c", "smoke.c"]
                .into_iter()
                .all(is_test_program)
        );
    }
}
