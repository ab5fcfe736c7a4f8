//! The tests of one build, measured or plain.

use std::collections::BTreeMap;

use testsift_core::{Outcome, Test};

use super::compile::{Build, Builder};
use super::dependencies::Dependencies;
use super::nextest;
use super::program::Program;
use super::suite::Suite;
use crate::session::{Session, TestRun};
use crate::{Error, Warning};

/// It ends the name of the test that stands for a target that does not compile.
pub(super) const UNBUILT: &str = " (build)";

pub(super) struct Built {
    pub(super) suites: Vec<Suite>,
    pub(super) doctests: Vec<Program>,
    pub(super) dependencies: Dependencies,
    unbuilt: BTreeMap<String, String>,
}

impl Built {
    /// The tests are the same as in the `other` build, if there is one.
    pub(super) fn list(
        builder: &Builder<'_>,
        build: Build,
        other: Option<&Self>,
    ) -> Result<Self, Error> {
        let session = builder.session;
        let (programs, doctests): (Vec<_>, _) =
            (build.programs.into_iter()).partition(|program| program.executable.is_some());
        let list = |program: Program| {
            let mut listed = other.iter().flat_map(|other| &other.suites);
            let listed = listed.find(|suite| suite.program.name == program.name);
            Suite::list(session, program, listed)
        };
        let mut built = Self {
            suites: programs.into_iter().map(list).collect::<Result<_, _>>()?,
            doctests,
            dependencies: build.dependencies,
            unbuilt: build.unbuilt,
        };
        if builder.workspace.invocation.is_nextest() && other.is_none() {
            nextest::filter(builder, &mut built.suites, built.unbuilt.is_empty())?;
        }
        for (part, errors) in &built.unbuilt {
            session.warn(Warning::PartNotBuilt {
                part: part.clone(),
                message: errors.lines().next().unwrap_or_default().to_owned(),
            });
        }
        Ok(built)
    }

    /// Whether every target compiles.
    pub(super) fn is_whole(&self) -> bool {
        self.unbuilt.is_empty()
    }

    /// Records a failing test for each target that does not compile.
    pub(super) fn record_unbuilt(&self, session: &Session<'_>) {
        for (part, errors) in &self.unbuilt {
            let mut test = Test::new(format!("{part}{UNBUILT}"), Outcome::Failed);
            test.frames = session.frames_in(errors);
            test.failure = Some(errors.clone());
            let covered = Vec::new();
            session.record(TestRun { test, covered });
        }
    }

    /// The selected tests in their order, each after the index of its suite.
    pub(super) fn selected(&self, session: &Session<'_>) -> Vec<(usize, &str)> {
        let mut tests = Vec::new();
        for (index, suite) in self.suites.iter().enumerate() {
            let names = suite.tests.iter().map(String::as_str);
            tests.extend(names.map(|test| (suite.program.full_name(test), (index, test))));
        }
        session.selection().arrange(&mut tests, |(name, _)| name);
        tests.into_iter().map(|(_, test)| test).collect()
    }
}
