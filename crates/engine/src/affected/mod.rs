//! Runs only the tests that a change can reach, and keeps what an earlier run found of the others.
//!
//! Every run leaves a `record` in the cache: the files as they were, and the spectrum. `reach`
//! compares that with today's files, function by function (`shape`), and says which tests ran what
//! has changed. What has changed outside functions (`items`) is followed by its `names`, and some
//! files are `unread`. `keeping` looks for caches, through which a change reaches tests that never
//! ran it. A `plan` runs those tests and joins the two spectra. Whatever is not understood runs
//! every test.

mod account;
mod columns;
mod doctests;
mod habits;
mod items;
mod keeping;
mod names;
mod pioneers;
mod plan;
mod reach;
mod record;
mod shape;
mod stores;
mod unread;

use std::path::PathBuf;
use std::time::SystemTime;

use testsift_collect::{Collection, Error, Glance, Options, collect_with_preview, run_until_red};
use testsift_core::Progress;
use testsift_project::Snapshot;

pub use self::account::{Affected, Untraced};
use self::plan::Plan;
use self::record::Record;

/// How a run goes about the earlier ones.
#[derive(Clone, Copy, Default)]
pub(crate) struct Manner<'a> {
    /// Whether only the affected tests run.
    pub(crate) is_affected: bool,
    /// Whether a plain run comes first, and is the only one if no test fails.
    pub(crate) is_plain_first: bool,
    /// The files that the caller writes, on which no test depends. Their paths are canonical.
    pub(crate) outputs: &'a [PathBuf],
    /// It gets the result before its failures are confirmed.
    pub(crate) early: Option<&'a dyn Fn(Collection, Option<Affected>)>,
}

/// Every test of the command, whether it has run now or before.
pub(crate) struct Whole {
    pub(crate) collection: Collection,
    pub(crate) affected: Option<Affected>,
    /// The tests that the same command had the last time.
    pub(crate) former: Vec<String>,
    /// Whether the tests have run as the options say, and not only plain.
    pub(crate) is_measured: bool,
    /// The files as the run found them.
    before: Option<Snapshot>,
    is_confirmed: bool,
}

impl Whole {
    /// Leaves a record for the next run. If this fails, that only has more tests to run.
    pub(crate) fn remember(&self, options: &Options, outputs: &[PathBuf]) -> Option<()> {
        let before = self.before.as_ref()?;
        remember(
            &self.collection,
            before,
            self.is_confirmed,
            options,
            outputs,
        )
    }
}

pub(crate) fn is_source(path: &str) -> bool {
    testsift_syntax::language_of(path).is_some()
}

pub(crate) fn run(
    options: &Options,
    manner: Manner<'_>,
    progress: &dyn Progress,
) -> Result<Whole, Error> {
    let mut seen_failing = Vec::new();
    if manner.is_plain_first && !manner.is_affected && options.confirm && options.coverage {
        match run_until_red(options, progress)? {
            Glance::Red(tests) => seen_failing = tests,
            Glance::Whole(collection) => {
                return Ok(Whole {
                    collection: *collection,
                    affected: None,
                    former: Vec::new(),
                    is_measured: false,
                    before: None,
                    is_confirmed: true,
                });
            }
        }
    }
    // A folder that is no project may be anyone's home, and is not worth reading.
    let is_project = testsift_collect::detect(options).is_ok();
    let (began, record) = (SystemTime::now(), Record::read(options));
    let earlier = record.as_ref().map(|record| &record.tree);
    let look = || Snapshot::take(&options.root, manner.outputs, earlier, is_source);
    let before = is_project.then(look).flatten();
    let mut affected = Affected::default();
    let mut collection = None;
    if manner.is_affected {
        let plan = match (&record, &before) {
            (_, None) => Err(Untraced::TooManyFiles),
            (None, _) => Err(Untraced::NoEarlierRun),
            (Some(record), Some(today)) => {
                affected.changed = record.tree.differences(today);
                Plan::new(record, today, &affected.changed, options)
            }
        };
        let part = match plan {
            Ok(plan) => run_part(&plan, &mut affected, began, manner, progress)?,
            Err(why) => Err(why),
        };
        (affected.untraced, collection) = (part.as_ref().err().cloned(), part.ok());
    }
    let told = |collection: &Collection| {
        let (mut affected, all) = (affected.clone(), collection.spectrum.test_count());
        affected.ran = all - affected.kept;
        manner.is_affected.then_some(affected)
    };
    let was_confirmed = collection.is_some() && record.as_ref().is_some_and(|it| it.is_confirmed);
    let mut collection = match collection {
        Some(collection) => collection,
        None => {
            let early = manner.early.map(|early| {
                let (told, before) = (&told, &before);
                move |collection: Collection| {
                    // A save may cancel the confirmation, and must not cost the whole run.
                    if let Some(before) = before {
                        remember(&collection, before, false, options, manner.outputs);
                    }
                    let affected = told(&collection);
                    early(collection, affected);
                }
            });
            let early = early.as_ref().map(|it| it as &dyn Fn(Collection));
            collect_with_preview(options, progress, early)?
        }
    };
    collection.recall_failures(seen_failing);
    let is_green = collection.spectrum.failing().next().is_none();
    let former = record.iter().flat_map(|record| record.spectrum.tests());
    Ok(Whole {
        former: former.map(|test| test.name.clone()).collect(),
        affected: told(&collection),
        is_measured: true,
        is_confirmed: was_confirmed || is_green,
        before,
        collection,
    })
}

fn remember(
    collection: &Collection,
    before: &Snapshot,
    is_confirmed: bool,
    options: &Options,
    outputs: &[PathBuf],
) -> Option<()> {
    (options.coverage && !options.fail_fast && !collection.is_partial).then_some(())?;
    let after = Snapshot::take(&options.root, outputs, Some(before), is_source)?;
    let mut new = record_of(collection, before.clone(), &after, options)?;
    new.is_confirmed = is_confirmed;
    new.write(options)
}

/// The inner error says why every test has to run after all.
fn run_part(
    plan: &Plan<'_>,
    affected: &mut Affected,
    began: SystemTime,
    manner: Manner<'_>,
    progress: &dyn Progress,
) -> Result<Result<Collection, Untraced>, Error> {
    let early = manner.early.map(|early| {
        |mut fresh: Collection| {
            if plan.surprise(&fresh).is_none() {
                let mut affected = affected.clone();
                affected.ran = fresh.spectrum.test_count();
                affected.kept = plan.complete(&mut fresh, began);
                early(fresh, Some(affected));
            }
        }
    });
    let early = early.as_ref().map(|it| it as &dyn Fn(Collection));
    let collected = match plan.is_idle() {
        true => Ok(Collection::empty(plan.framework)),
        false => collect_with_preview(&plan.options, progress, early),
    };
    let mut fresh = match collected {
        // To such a runner, a few files that do not load look like a project that does not build.
        Err(Error::BuildFailed { .. } | Error::RunnerFailed { .. })
            if plan.habits.loads_files || plan.habits.records_loading =>
        {
            let what = "they did not load".to_owned();
            return Ok(Err(Untraced::Unexpected { what }));
        }
        collected => collected?,
    };
    if let Some(why) = plan.surprise(&fresh).filter(|_| !fresh.is_partial) {
        return Ok(Err(why));
    }
    affected.kept = plan.complete(&mut fresh, began);
    Ok(Ok(fresh))
}

/// `None` if a source was saved during the run, so that nobody knows which version was measured.
fn record_of(
    collection: &Collection,
    mut tree: Snapshot,
    after: &Snapshot,
    options: &Options,
) -> Option<Record> {
    // Any other file stays as it was before the run, since the user may have saved it.
    for path in tree.differences(after) {
        if tree.is_ignored(&path) || (after.is_ignored(&path) && !tree.contains(&path)) {
            tree.adopt(&path, after);
        } else if is_source(&path) && tree.contains(&path) {
            return None;
        }
    }
    let foreign = record::tools(options).chain(collection.foreign.iter().cloned());
    let stamped = |path: PathBuf| {
        let stamp = Snapshot::stamp_of(&path);
        (path, stamp)
    };
    let unsettled = collection.flaky.iter().chain(&collection.disturbed);
    Some(Record {
        foreign: foreign.map(stamped).collect(),
        outside: collection.outside.iter().cloned().collect(),
        unsettled: unsettled.cloned().collect(),
        pass_alone: collection.pass_alone.clone(),
        spectrum: collection.spectrum.clone(),
        is_confirmed: false,
        checksum: 0,
        tree,
    })
}
