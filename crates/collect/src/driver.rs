//! What every framework has in common: the lock, the selection, reruns and the last checks.

use rustc_hash::FxHashSet;
use testsift_core::{Outcome, Progress, Spectrum, Test};

use crate::framework::Framework;
use crate::scope::{Scope, canonical};
use crate::selection::Selection;
use crate::session::Session;
use crate::{Error, Options, WorkFolder, framework};

/// The result of running a project's tests.
#[derive(Debug)]
#[non_exhaustive]
pub struct Collection {
    /// The tests in the order in which they began, by lines in the order of file and number.
    pub spectrum: Spectrum,
    /// The name of the framework that ran them.
    pub framework: &'static str,
    /// The tests that failed, then passed in a rerun. In the spectrum they count as skipped.
    pub flaky: Vec<String>,
    /// What the user should know, a sentence each.
    pub warnings: Vec<String>,
}

/// Builds and runs a project's tests, and records what each one covers.
pub fn collect(options: &Options, progress: &dyn Progress) -> Result<Collection, Error> {
    canonical(&options.root).map_err(Error::io(&options.root))?;
    let mut warnings = Vec::new();
    let framework = framework::choose(options, &mut warnings)?;
    let is_test_code = move |path: &str| framework.is_test_code(path);
    collect_with(framework, is_test_code, options, progress, warnings)
}

pub(crate) fn collect_with(
    framework: &dyn Framework,
    is_test_code: impl Fn(&str) -> bool + Send + Sync + 'static,
    options: &Options,
    progress: &dyn Progress,
    mut warnings: Vec<String>,
) -> Result<Collection, Error> {
    let root = canonical(&options.root).map_err(Error::io(&options.root))?;
    let scope = Scope::new(root, options, is_test_code)?;
    let work_folder = WorkFolder::lock(scope.root())?;
    let folder = work_folder.builds_of(framework.name())?;

    let run = |selection| {
        let session = Session::new(options, &scope, progress, selection, folder.clone());
        framework.run(&session).map(|()| session.finish())
    };
    let (mut spectrum, run_warnings) = run(Selection::new(options))?;
    warnings.extend(run_warnings);

    if !spectrum
        .tests()
        .iter()
        .any(|test| test.passed() || test.failed())
    {
        // A small suite leaves some machines of a large CI idle, which is not their fault.
        let Some(shard) = options.shard else {
            return Err(Error::NoTests {
                framework: framework.name(),
                root: options.root.clone(),
            });
        };
        warnings.push(format!("shard {shard} has no tests"));
    } else if options.coverage && spectrum.test_ids().all(|id| spectrum.row(id).is_empty()) {
        warnings.push(
            "no test ran a line of the project's own code: check --include and --exclude, and that \
             the tests use this folder's code rather than an installed copy"
                .to_owned(),
        );
    }

    let flaky = set_aside_flaky(spectrum.tests_mut(), options.reruns, |selection| {
        Ok(run(selection)?.0)
    })?;
    if !flaky.is_empty() {
        warnings.push(format!(
            "set aside as flaky, having passed in a rerun: {}",
            flaky.join(", ")
        ));
    }
    Ok(Collection {
        spectrum,
        framework: framework.name(),
        flaky,
        warnings,
    })
}

fn set_aside_flaky(
    tests: &mut [Test],
    reruns: u32,
    run: impl Fn(Selection) -> Result<Spectrum, Error>,
) -> Result<Vec<String>, Error> {
    let mut flaky = Vec::new();
    for _ in 0..reruns {
        let failing = names(tests, Test::failed);
        if failing.is_empty() {
            break;
        }
        let rerun = run(Selection {
            only: Some(failing),
            ..Selection::default()
        })?;
        // Names may repeat, and then one namesake's pass says nothing about the other.
        let passing = &names(rerun.tests(), Test::passed) - &names(rerun.tests(), Test::failed);
        for test in tests
            .iter_mut()
            .filter(|test| test.failed() && passing.contains(&test.name))
        {
            test.outcome = Outcome::Skipped;
            flaky.push(test.name.clone());
        }
    }
    Ok(flaky)
}

fn names(tests: &[Test], wanted: impl Fn(&Test) -> bool) -> FxHashSet<String> {
    tests
        .iter()
        .filter(|test| wanted(test))
        .map(|test| test.name.clone())
        .collect()
}
