//! A `CTestTestfile.cmake` of ours, in which chosen jobs stand in order, named by their numbers.

use std::fs;
use std::path::PathBuf;

use rustc_hash::{FxHashMap, FxHashSet};

use super::build::Build;
use super::job::Job;
use super::listing::{Definition, quoted};
use super::splitting::PASS_PATTERN;
use crate::Error;
use crate::c::cases::Kind;
use crate::session::Session;
use crate::stops::RECORDS_VARIABLE;

pub(super) const TEST_FILE: &str = "CTestTestfile.cmake";
/// CTest starts the others only if a chosen job needs them.
pub(super) const CHOSEN: &str = "test-";
const FIXTURE: &str = "fixture-";

pub(super) struct TestFile<'a> {
    pub(super) folder: PathBuf,
    pub(super) records: PathBuf,
    /// The first `chosen` are wanted, and the rest are fixtures.
    pub(super) jobs: Vec<Job<'a>>,
    pub(super) chosen: usize,
}

impl TestFile<'_> {
    /// Where a job leaves its counters and stacks.
    pub(super) fn records(&self, number: usize) -> PathBuf {
        self.records.join(number.to_string())
    }

    pub(super) fn number_of(&self, alias: &str) -> Option<usize> {
        let number = alias.strip_prefix(CHOSEN).or(alias.strip_prefix(FIXTURE))?;
        number.parse().ok().filter(|&it| it < self.jobs.len())
    }

    /// A fixture that is `hanging` fails at once.
    pub(super) fn write(
        &self,
        session: &Session<'_>,
        build: &Build,
        hanging: &FxHashSet<String>,
    ) -> Result<(), Error> {
        let alias = |number| {
            format!(
                "{}{number}",
                if number < self.chosen {
                    CHOSEN
                } else {
                    FIXTURE
                }
            )
        };
        let numbered = || self.jobs.iter().enumerate();
        let numbers =
            FxHashMap::from_iter(numbered().map(|(number, job)| (&job.test.name, number)));
        let own = testsift_files::read_text(&build.test_folder.join(TEST_FILE)).unwrap_or_default();
        let resources = own
            .lines()
            .filter(|it| it.starts_with("set(CTEST_RESOURCE_SPEC_FILE "));
        let mut text = String::from_iter(resources.flat_map(|line| [line, "\n"]));
        for (number, job) in numbered() {
            let mut test = Definition {
                name: alias(number),
                ..job.test.clone()
            };
            let awaited = job.test.property("DEPENDS").iter();
            let awaited = awaited.filter_map(|name| Some(alias(*numbers.get(name)?)));
            *test.property_mut("DEPENDS") = awaited.collect();
            if job.test.is_fixture() && hanging.contains(&job.test.name) {
                test.command.clear();
            }
            if let Some(kind) = job
                .kind
                .filter(|_| !job.is_whole && !test.command.is_empty())
            {
                let arguments = kind.choosing(&test.command.split_off(1), &job.cases);
                test.command.extend(arguments);
                // The summary of a few cases has other words.
                test.properties.remove(PASS_PATTERN);
                if kind == Kind::Catch2 {
                    // Its exit code for a skipped case is also that for four failed assertions.
                    test.property_mut("SKIP_REGULAR_EXPRESSION")
                        .push(r"test cases: +1 \| +1 skipped".to_owned());
                }
                // The cases of one program have never run side by side.
                if session.requested_jobs().is_none() {
                    (test.property_mut("RESOURCE_LOCK")).push(job.test.name.clone());
                }
            }
            if session.is_measuring() {
                // CTest would kill the test, which then loses its lines.
                test.properties.remove("TIMEOUT");
                let records = self.records(number);
                fs::create_dir(&records).map_err(Error::io(&records))?;
                test.property_mut("ENVIRONMENT").extend([
                    format!("GCOV_PREFIX={}", records.display()),
                    format!(
                        "GCOV_PREFIX_STRIP={}",
                        build.folder.components().count() - 1
                    ),
                    format!("{RECORDS_VARIABLE}={}", records.display()),
                ]);
            }
            text += &test.to_cmake();
        }
        let path = self.folder.join(TEST_FILE);
        fs::write(&path, text).map_err(Error::io(&path))?;
        self.write_customs(build)
    }

    /// The project's commands for before and after the tests, each in the folder that it expects.
    fn write_customs(&self, build: &Build) -> Result<(), Error> {
        let own = ["CTestCustom.cmake", "CTestCustom.ctest"].map(|it| build.test_folder.join(it));
        let Some(own) = own.iter().find(|it| it.is_file()) else {
            return Ok(());
        };
        let mut text = format!("include({})\n", quoted(&own.to_string_lossy()));
        let in_folder = quoted(&format!(
            "cmake -E chdir \"{}\" ",
            build.test_folder.display()
        ));
        for when in ["PRE", "POST"] {
            text += &format!("list(TRANSFORM CTEST_CUSTOM_{when}_TEST PREPEND {in_folder})\n");
        }
        let path = self.folder.join("CTestCustom.cmake");
        fs::write(&path, text).map_err(Error::io(&path))
    }
}
