//! C and C++ under CMake. The project gets a build of its own with gcov's counters. CTest then runs
//! its tests, each of which writes the counters into a folder of its own.

mod arguments;
mod build;
mod cache;
mod function_names;
mod gcov;
mod googletest;
mod lines;
mod listing;
mod run;
mod stack;

use std::path::Path;

use self::arguments::Arguments;
use crate::framework::{Framework, program_name};
use crate::session::Session;
use crate::{Error, scope};

const TEST_FOLDERS: [&str; 7] = [
    "Tests",
    "googlemock",
    "googletest",
    "gtest",
    "testing",
    "unittest",
    "unittests",
];

pub(crate) struct CTest;

impl Framework for CTest {
    fn name(&self) -> &'static str {
        "ctest"
    }

    fn detects(&self, root: &Path) -> bool {
        root.join("CMakeLists.txt").is_file()
    }

    fn owns_command(&self, words: &[String]) -> bool {
        words
            .first()
            .is_some_and(|word| program_name(word) == "ctest")
    }

    fn is_test_code(&self, path: &str) -> bool {
        let mut parts = path.rsplit('/');
        let stem = parts
            .next()
            .and_then(|name| name.split('.').next())
            .unwrap_or_default();
        let mut words = stem.split(['_', '-']);
        let is_test_word = |word: &str| ["test", "tests", "unittest", "unittests"].contains(&word);
        scope::in_test_folder(path)
            || parts.any(|folder| TEST_FOLDERS.contains(&folder))
            || words
                .next()
                .into_iter()
                .chain(words.next_back())
                .any(is_test_word)
            || stem.ends_with("Test")
            || stem.ends_with("Tests")
    }

    fn prepare(&self, _: &Session<'_>) -> Result<Box<dyn crate::framework::Prepared + '_>, Error> {
        Ok(Box::new(crate::framework::Unsplit(self)))
    }

    fn run(&self, session: &Session<'_>) -> Result<(), Error> {
        let words = session.options().command.as_slice();
        let arguments = Arguments::parse(&words[usize::from(self.owns_command(words))..])?;
        session.progress().begin("Building tests", None);
        let (build, tests) = build::build(session, &arguments)?;
        let tests = googletest::split(session, tests)?;
        let jobs = session.requested_jobs().or(arguments.jobs).unwrap_or(1);
        run::run(session, &build, &tests, jobs)
    }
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
        ] {
            assert!(CTest.is_test_code(path), "{path}");
        }
        for path in ["src/latest.c", "src/contest_rules.c", "src/hit_test_area.c"] {
            assert!(!CTest.is_test_code(path), "{path}");
        }
    }
}
