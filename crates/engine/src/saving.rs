//! The spectrum that a project keeps of its last run.

use std::path::{Path, PathBuf};
use std::thread;

use rustc_hash::FxHashSet;
use testsift_collect::{Collection, Error, Options};
use testsift_core::{Caveat, Element, Progress, Spectrum, Test};
use testsift_coverage::sift;
use testsift_project::{SourceTree, WorkFolder, align_with_sources};

use crate::affected::{self, Affected, Manner, Whole};
use crate::past_outcomes::{PastOutcomes, clean_commit};
use crate::splice::splice;
use crate::warning::Warning;

const FILE: &str = "spectrum.sift";

/// A run of a project's tests, and what became of its spectrum.
#[derive(Debug)]
#[non_exhaustive]
pub struct SavedRun {
    /// The run.
    pub collection: Collection,
    /// Where the spectrum is kept, unless it could not be.
    pub file: Option<PathBuf>,
    /// How many tests have run, if only the affected ones were to.
    pub affected: Option<Affected>,
    /// Those of the run, and of saving it.
    pub warnings: Vec<Warning>,
}

/// Where the project in `root` keeps the spectrum of its last run.
pub fn saved_spectrum(root: &Path) -> PathBuf {
    root.join(WorkFolder::NAME).join(FILE)
}

/// Runs a project's tests, and keeps the spectrum in the project so that other tasks need no second
/// run. A run of some tests leaves the others in it. If the tests cannot be run, the spectrum of an
/// earlier run is marked as out of date.
pub fn run_and_save(options: &Options, progress: &dyn Progress) -> Result<SavedRun, Error> {
    run_and_save_in(Manner::default(), options, progress)
}

pub(crate) fn run_and_save_in(
    manner: Manner<'_>,
    options: &Options,
    progress: &dyn Progress,
) -> Result<SavedRun, Error> {
    let (root, outputs) = (&options.root, manner.outputs);
    // Beside a suite of a second, the wait for git and the disk would show.
    let (commit, whole) = thread::scope(|scope| {
        let commit = scope.spawn(|| clean_commit(root));
        let whole = affected::run(options, manner, progress);
        (commit.join().ok().flatten(), whole)
    });
    let whole = whole.inspect_err(|error| {
        if !matches!(error, Error::Usage(_) | Error::Project(_)) {
            mark_as_outdated(&saved_spectrum(root), "gave no result", |_| true);
        }
    })?;
    let collection = &whole.collection;
    let mut warnings = Vec::from_iter(collection.warnings.iter().cloned().map(Warning::Run));
    let file = thread::scope(|scope| {
        scope.spawn(|| PastOutcomes::keep(root, commit?, &collection.spectrum));
        scope.spawn(|| whole.remember(options, outputs));
        keep_spectrum(&whole, options, &mut warnings)
    });
    Ok(SavedRun {
        collection: whole.collection,
        affected: whole.affected,
        file,
        warnings,
    })
}

/// Returns the file in which it is kept.
fn keep_spectrum(whole: &Whole, options: &Options, warnings: &mut Vec<Warning>) -> Option<PathBuf> {
    let (file, collection) = (saved_spectrum(&options.root), &whole.collection);
    if !whole.is_measured {
        let is_red = |earlier: &Spectrum| earlier.failing().next().is_some();
        mark_as_outdated(&file, "was not measured", is_red);
        return None;
    }
    let may_be_part = !(options.command.is_empty() && options.skip.is_empty())
        || options.framework.is_some()
        || options.only.is_some()
        || options.shard.is_some()
        || options.fail_fast
        || collection.is_partial;
    let (spectrum, mut joined) = (&collection.spectrum, None);
    if let Some(earlier) = may_be_part.then(|| sift::read(&file).ok()).flatten() {
        let (before, now) = (earlier.test_count(), spectrum.test_count());
        // A stopped run does not show which tests have gone.
        let former = if collection.is_partial {
            &[]
        } else {
            &*whole.former
        };
        // Without the hashes of its sources, nobody knows where its lines are today.
        if !earlier.provenance().sources.is_empty() {
            joined = with_others(spectrum, earlier, former, &options.root);
        } else if before > now {
            warnings.push(Warning::FewerTestsSaved { before, now });
        }
    }
    let saved = save(joined.as_ref().unwrap_or(spectrum), &options.root);
    if let Err(cause) = &saved {
        let cause = cause.to_string();
        warnings.push(Warning::NotSaved { cause });
    }
    saved.ok().map(|()| file)
}

/// Adds the earlier tests that still exist, if any do. The `former` tests of the same command no longer do.
fn with_others(
    fresh: &Spectrum,
    mut earlier: Spectrum,
    former: &[String],
    root: &Path,
) -> Option<Spectrum> {
    let ran = FxHashSet::from_iter(fresh.tests().iter().map(|test| &test.name));
    (earlier.tests().iter()).find(|test| !ran.contains(&test.name))?;
    let placed = earlier.tests().iter().filter(|test| test.line.is_some());
    let placed = FxHashSet::from_iter(placed.map(|test| test.name.clone()));
    let former = FxHashSet::from_iter(former);
    align_with_sources(&mut earlier, &SourceTree::new(root));
    let exists = |test: &Test| {
        // A failure without a place stands for a file, a target or the command of that run.
        let has_place = test.line.is_some() || !(placed.contains(&test.name) || test.failed());
        has_place && test.file.iter().all(|file| root.join(file).exists())
    };
    let is_kept = |test: &Test| !former.contains(&test.name) && exists(test);
    (earlier.tests().iter()).find(|test| !ran.contains(&test.name) && is_kept(test))?;
    let files = FxHashSet::from_iter(earlier.files().filter(|file| root.join(file).exists()));
    let is_listed =
        |it: Element<'_>| it.line.is_some() && it.file.is_some_and(|file| files.contains(file));
    let mut whole = splice(&earlier, fresh, is_kept, is_listed);
    let kept = whole.test_count() - fresh.test_count();
    let provenance = whole.provenance_mut();
    for (file, lines) in &earlier.provenance().sources {
        (provenance.sources.entry(file.clone())).or_insert_with(|| lines.clone());
    }
    let message = format!(
        "the last run left out {kept} tests, whose outcomes and lines are an earlier run's"
    );
    provenance.caveats.push(Caveat::new("kept", message));
    Some(whole)
}

fn save(spectrum: &Spectrum, root: &Path) -> Result<(), Box<dyn std::error::Error>> {
    Ok(sift::write(
        spectrum,
        &WorkFolder::create(root)?.join(FILE),
    )?)
}

fn mark_as_outdated(file: &Path, how: &str, is_misleading: fn(&Spectrum) -> bool) {
    let Some(mut spectrum) = sift::read(file).ok().filter(is_misleading) else {
        return;
    };
    let caveat = Caveat::new(
        "outdated",
        format!("this coverage is out of date: a later run of the tests {how}"),
    );
    let caveats = &mut spectrum.provenance_mut().caveats;
    if !caveats.contains(&caveat) {
        caveats.push(caveat);
        // The error of the run matters more, and changed sources are noticed all the same.
        let _ = sift::write(&spectrum, file);
    }
}
