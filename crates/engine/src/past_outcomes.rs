//! How the tests ended on the last few commits that were run with nothing uncommitted.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::Regex;
use serde::{Deserialize, Serialize};
use testsift_collect::deciding_tests;
use testsift_core::{Spectrum, Test};
use testsift_files::write_disposable;
use testsift_project::{Cache, Repository};

use crate::localize::hash_of;

const FILE: &str = "past-outcomes.json";
const MOST_COMMITS: usize = 5;

/// Those of one commit.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct PastOutcomes {
    commit: String,
    /// For each test that ran: the [`gist`] of its failure, if it failed.
    failures: BTreeMap<String, Option<u32>>,
}

impl PastOutcomes {
    /// Empty if that commit has not been run.
    pub(crate) fn of(root: &Path, commit: &str) -> Self {
        let file = file_of(root).unwrap_or_default();
        (read(&file).into_iter().find(|it| it.commit == commit)).unwrap_or_default()
    }

    pub(crate) fn passed(&self, test: &Test) -> bool {
        self.failures.get(&test.name) == Some(&None)
    }

    /// Another message may have had another cause, such as a variable that was not set.
    pub(crate) fn failed_alike(&self, test: &Test) -> bool {
        self.failures.get(&test.name) == Some(&Some(gist(test)))
    }

    /// Keeps the outcomes of a run that began on `commit`, if the tree is still that. They only
    /// save experiments, so `None` is no error.
    pub(crate) fn keep(root: &Path, commit: String, spectrum: &Spectrum) -> Option<()> {
        clean_commit(root).filter(|it| *it == commit)?;
        let _held = Cache::find().ok()?.lock(root).ok()?;
        let file = file_of(root)?;
        let mut all = read(&file);
        let earlier = all.iter().position(|it| it.commit == commit);
        let mut failures = earlier
            .map(|at| all.remove(at).failures)
            .unwrap_or_default();
        let tests = deciding_tests(spectrum).into_iter();
        failures.extend(tests.map(|(name, it)| (name.to_owned(), it.failed().then(|| gist(it)))));
        all.insert(0, Self { commit, failures });
        all.truncate(MOST_COMMITS);
        write_disposable(&file, &serde_json::to_vec(&all).ok()?).ok()
    }
}

/// The commit that is checked out, if nothing is uncommitted.
pub(crate) fn clean_commit(root: &Path) -> Option<String> {
    let repository = Repository::of(root).ok()??;
    repository.head().filter(|_| repository.is_clean())
}

/// The hash of a failure's message, without the places and addresses that vary.
fn gist(test: &Test) -> u32 {
    static PLACES: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?m):\d+|line \d+|0x[[:xdigit:]]+|\(\d+\)|^\s.*").expect("valid")
    });
    let message = test.failure.as_deref().unwrap_or_default();
    hash_of(PLACES.replace_all(message, "")) as u32
}

fn file_of(root: &Path) -> Option<PathBuf> {
    let root = testsift_project::canonical(root).ok()?;
    Some(Cache::find().ok()?.folder_of(&root).join(FILE))
}

fn read(file: &Path) -> Vec<PastOutcomes> {
    serde_json::from_slice(&fs::read(file).unwrap_or_default()).unwrap_or_default()
}
