//! Cuts a selection into what one start of a test binary can run.

use rustc_hash::{FxHashMap, FxHashSet};

use super::arguments::Arguments;
use super::packages::Package;
use crate::selection::Selection;

/// Selecting and ordering work on top-level tests, since only they are known before a run. Names
/// lack the package.
#[derive(Clone)]
pub(super) struct Batch<'a> {
    pub(super) package: &'a Package,
    /// Top-level tests; `None` for all.
    tests: Option<Vec<&'a str>>,
    skipped: Vec<String>,
    /// A subtest to run without its siblings.
    subtest: Option<String>,
    /// Whether it leaves out tests that have not run yet.
    is_part: bool,
}

impl<'a> Batch<'a> {
    pub(super) fn whole(package: &'a Package) -> Self {
        Self {
            package,
            tests: None,
            skipped: Vec::new(),
            subtest: None,
            is_part: false,
        }
    }

    pub(super) fn plan(
        selection: &Selection,
        packages: impl Iterator<Item = &'a Package>,
    ) -> Vec<Self> {
        if selection.is_whole() {
            return packages.map(Self::whole).collect();
        }
        let (mut batches, mut wanted) = (Vec::new(), Vec::new());
        for package in packages {
            let prefix = package.prefix();
            let order = selection.order.iter().flatten();
            let places = first_places(&prefix, order.map(|(name, &place)| (name, place)));
            let only = (selection.only.as_ref())
                .map(|only| first_places(&prefix, only.iter().map(|name| (name, 0))));
            // The package itself stands for its build, for vet and for `TestMain`.
            let is_named = selection.contains(&package.import_path);
            let before = wanted.len();
            for (position, test) in package.tests.iter().enumerate() {
                let (test, name) = (test.name.as_str(), format!("{prefix}{}", test.name));
                if selection.shard.is_none_or(|shard| shard.contains(&name))
                    && (is_named || only.as_ref().is_none_or(|only| only.contains_key(test)))
                    && !selection.skip.contains(&name)
                {
                    wanted.push((
                        places.get(test).copied().unwrap_or(0),
                        package,
                        position,
                        test,
                    ));
                }
            }
            if is_named && wanted.len() == before {
                batches.push(Self {
                    tests: Some(Vec::new()),
                    ..Self::whole(package)
                });
            }
        }
        wanted.sort_by_key(|&(place, ..)| place);
        // One start of a binary runs its tests in source order, whatever it is told.
        for run in wanted.chunk_by(|a, b| std::ptr::eq(a.1, b.1) && a.2 < b.2) {
            let (package, prefix) = (run[0].1, run[0].1.prefix());
            let skipped = selection
                .skip
                .iter()
                .filter_map(|name| name.strip_prefix(&prefix));
            batches.push(Self {
                is_part: true,
                tests: Some(run.iter().map(|&(.., test)| test).collect()),
                skipped: skipped
                    .filter(|name| name.contains('/'))
                    .map(str::to_owned)
                    .collect(),
                ..Self::whole(package)
            });
        }
        batches
    }

    /// If the selection is one subtest, leaves out its siblings, which might do its set-up for it.
    pub(super) fn alone(mut self, selection: &Selection) -> Self {
        let only = selection.only.as_ref().filter(|only| only.len() == 1);
        let name = only.and_then(|only| only.iter().next()?.strip_prefix(&self.package.prefix()));
        self.subtest = name.filter(|name| name.contains('/')).map(str::to_owned);
        self
    }

    /// What is left after a crash, given the tests that have ended and those that caused it.
    pub(super) fn rest(&self, ended: impl Fn(&str) -> bool, culprit: Option<&str>) -> Option<Self> {
        let mut tests = self
            .tests
            .clone()
            .unwrap_or_else(|| self.declared().collect());
        tests.retain(|test| !ended(test) && Some(*test) != culprit);
        let mut rest = Self {
            tests: Some(tests),
            ..self.clone()
        };
        rest.skipped.extend(culprit.map(str::to_owned));
        let is_done = culprit.is_some() && self.subtest.is_some();
        (!is_done && rest.tests.as_ref().is_some_and(|tests| !tests.is_empty())).then_some(rest)
    }

    pub(super) fn is_part(&self) -> bool {
        self.is_part
    }

    /// Whether a test or a subtest is one of its own.
    pub(super) fn holds(&self, test: &str) -> bool {
        let top = test.split('/').next().unwrap_or(test);
        self.tests.as_ref().is_none_or(|tests| tests.contains(&top))
    }

    fn declared(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.package.tests.iter().map(|test| test.name.as_str())
    }

    /// `-run` and `-skip`, within what the user's own choose.
    pub(super) fn filters(&self, arguments: &Arguments) -> Vec<String> {
        let (mut run, mut skip) = (arguments.run.clone(), Vec::new());
        if let Some(subtest) = &self.subtest {
            run = Some(exactly(subtest));
        } else if let Some(tests) = &self.tests {
            let wanted: FxHashSet<_> = tests.iter().copied().collect();
            let others: Vec<_> = self
                .declared()
                .filter(|test| !wanted.contains(test))
                .collect();
            // A command line is short, so the shorter list goes on it.
            if tests.is_empty() || (run.is_none() && tests.len() <= others.len()) {
                run = Some(format!("^({})$", tests.join("|")));
            } else if !others.is_empty() {
                skip.push(format!("^({})$", others.join("|")));
            }
        }
        skip.extend(self.skipped.iter().map(|test| exactly(test)));
        skip.extend(arguments.skip.clone());
        let skip = (!skip.is_empty()).then(|| format!("-skip={}", skip.join("|")));
        run.map(|run| format!("-run={run}"))
            .into_iter()
            .chain(skip)
            .collect()
    }
}

/// The pattern of one test: the testing package matches each level of a name by itself.
fn exactly(test: &str) -> String {
    let levels: Vec<_> = test
        .split('/')
        .map(|level| format!("^{}$", regex::escape(level)))
        .collect();
    levels.join("/")
}

/// For each top-level test of a package, the lowest place among its own name and its subtests'.
fn first_places<'a>(
    prefix: &str,
    places: impl Iterator<Item = (&'a String, usize)>,
) -> FxHashMap<&'a str, usize> {
    let mut first = FxHashMap::default();
    for (name, place) in places {
        if let Some(test) = name
            .strip_prefix(prefix)
            .and_then(|test| test.split('/').next())
        {
            let lowest = first.entry(test).or_insert(place);
            *lowest = place.min(*lowest);
        }
    }
    first
}
