//! What the verdicts do to the spectrum and to the ranking.

use rustc_hash::{FxHashMap, FxHashSet};
use testsift_core::{Element, ElementId, Outcome, Spectrum, SpectrumBuilder, TestId};
use testsift_experiment::{Cause, Place, Verdict};
use testsift_localize::sift::Reason;
use testsift_localize::{Diagnosis, Error, Ranking};

use crate::localize::subject::Subject;

/// Among the lines of a change that is to blame: the weights of those in a hunk whose undoing
/// cures, and of those whose undoing alone does. A cure may only bypass the fault, so neither
/// outranks all others.
const IN_HUNK: f64 = 2.0;
const CURING: f64 = 4.0;
/// The weight of a line of which an edit cures.
const PROBED: f64 = 4.0;
/// A cure of more lines than this says no more of each than its hunk does.
const MOST_CURING_LINES: usize = 3;
/// How many lines of a place that has no coverage get ranked.
const MOST_ADDED_LINES: usize = 12;
/// The share of its earlier score that a promoted line keeps, to break ties.
const TIE_BREAK: f64 = 1e-3;

/// The reasons that experiments have given.
pub(in crate::localize) type Shown = FxHashMap<ElementId, Reason>;

/// Brings the subject into line with the verdicts, before it is ranked again.
pub(in crate::localize) fn amend(subject: &mut Subject, verdicts: &[Verdict]) {
    // Where a change is to blame its lines are promoted, and otherwise it has been cleared.
    let is_settled = |verdict: &Verdict| match &verdict.cause {
        Cause::Change(undoing) => !undoing.is_in_tests,
        cause => matches!(cause, Cause::Old { .. }),
    };
    if verdicts.iter().any(is_settled) {
        subject.change = None;
    }
    let spectrum = &subject.spectrum;
    let mut builder = SpectrumBuilder::new();
    for element in spectrum.elements() {
        builder.element(element);
    }
    let counts = spectrum.counts();
    let run = spectrum
        .element_ids()
        .filter(|&id| counts.failed_at(id) > 0);
    let run = FxHashSet::from_iter(run.filter_map(|id| place_of(spectrum, id)));
    for place in verdicts.iter().flat_map(Verdict::places) {
        if !place
            .lines
            .iter()
            .any(|&line| run.contains(&(&place.file, line)))
        {
            let text = subject.sources.text(&place.file).unwrap_or_default();
            let outline = testsift_syntax::outline(&place.file, &text);
            let texts = Vec::from_iter(text.lines());
            let has_code = |line: &&u32| match &outline {
                Some(outline) => outline.has_code(**line),
                None => (texts.get(**line as usize - 1)).is_some_and(|it| !it.trim().is_empty()),
            };
            for &line in place.lines.iter().filter(has_code).take(MOST_ADDED_LINES) {
                let function = outline.as_ref().and_then(|it| it.function_at(line));
                let function = function.map(|it| it.path("."));
                builder.element(Element::at(&place.file, line).in_function(function.as_deref()));
            }
        }
    }
    let ids = FxHashMap::from_iter(spectrum.test_ids().map(|id| (&spectrum.test(id).name, id)));
    let mut tests = spectrum.tests().to_vec();
    let mut borrowed = FxHashMap::<TestId, Vec<TestId>>::default();
    for verdict in verdicts {
        let concerned = verdict.tests.iter().filter_map(|test| ids.get(test));
        match &verdict.cause {
            Cause::Flaky { .. } => {
                concerned.for_each(|id| tests[id.index()].outcome = Outcome::Skipped)
            }
            // What those tests ran is part of the failure, and their passing clears none of it.
            Cause::Order {
                after,
                passes_after: false,
            } => {
                let others = Vec::from_iter(after.iter().filter_map(|test| ids.get(test).copied()));
                for other in others.iter().filter(|id| spectrum.test(**id).passed()) {
                    tests[other.index()].outcome = Outcome::Skipped;
                }
                borrowed.extend(concerned.map(|&id| (id, others.clone())));
            }
            _ => {}
        }
    }
    for (id, test) in spectrum.test_ids().zip(tests) {
        let others = borrowed.get(&id).into_iter().flatten();
        let rows = others.chain([&id]).flat_map(|&id| spectrum.row(id).runs());
        builder.add_test_runs(test, rows);
    }
    let mut amended = builder.build();
    amended.provenance_mut().clone_from(spectrum.provenance());
    subject.spectrum = amended;
}

/// Puts the lines of a change that is to blame before all others, by the coverage of the failing
/// tests that no other verdict explains.
pub(in crate::localize) fn promote(
    diagnosis: &mut Diagnosis<'_>,
    verdicts: &[Verdict],
) -> Result<Shown, Error> {
    if !verdicts
        .iter()
        .any(|it| !it.places().is_empty() || matches!(it.cause, Cause::Order { .. }))
    {
        return Ok(Shown::default());
    }
    let spectrum = diagnosis.ranking.spectrum();
    let located = spectrum
        .element_ids()
        .filter_map(|id| Some((place_of(spectrum, id)?, id)));
    let located = FxHashMap::from_iter(located);
    let find = |(file, line): &(String, u32)| located.get(&(file.as_str(), *line)).copied();
    let lines_of = |place: &Place| {
        Vec::from_iter(
            place
                .lines
                .iter()
                .filter_map(|&line| find(&(place.file.clone(), line))),
        )
    };
    let mut scores = diagnosis.ranking.scores().to_vec();
    let (mut shown, mut promoted) = (Shown::default(), FxHashMap::<ElementId, f64>::default());
    for verdict in verdicts {
        // A search that was cut short names one test, but the others are evidence too.
        let mut elsewhere = FxHashSet::from_iter(verdicts.iter().flat_map(|it| &it.tests));
        elsewhere.retain(|test| !verdict.tests.contains(test));
        let cured = spectrum
            .failing()
            .filter(|&id| !elsewhere.contains(&spectrum.test(id).name));
        let (count, ran) = (
            cured.clone().count().max(1) as f64,
            spectrum.cover_counts(cured),
        );
        let ochiai = |id: ElementId| {
            let (failed, passed) = (ran[id.index()], diagnosis.counts.passed_at(id));
            f64::from(failed) / (count * f64::from((failed + passed).max(1))).sqrt()
        };
        let mut raise = |id: ElementId, score: f64, reason: Reason| {
            if score > promoted.get(&id).copied().unwrap_or(0.0) {
                promoted.insert(id, score);
                shown.insert(id, reason);
            }
        };
        match &verdict.cause {
            Cause::Change(undoing) => {
                let changed = Vec::from_iter(undoing.changed_lines.iter().filter_map(find));
                // An edit of the tests may well be right, and the code that was written for it wrong.
                if undoing.is_in_tests && changed.iter().any(|&id| ochiai(id) > 0.0) {
                    continue;
                }
                changed
                    .iter()
                    .for_each(|&id| raise(id, ochiai(id), Reason::Changed));
                for id in undoing.hunk_lines.iter().filter_map(find) {
                    raise(id, IN_HUNK * ochiai(id), Reason::InCuringHunk);
                }
                let places = Vec::from_iter(undoing.places.iter().map(lines_of));
                let is_narrow = places.iter().map(Vec::len).sum::<usize>() <= MOST_CURING_LINES;
                let is_any_run = places.iter().flatten().any(|&id| ochiai(id) > 0.0);
                for &id in places.iter().flatten() {
                    // Coverage has nothing to say of constants and data.
                    let base = if is_any_run { ochiai(id) } else { 1.0 };
                    match is_narrow {
                        true => raise(id, IN_HUNK * CURING * base, Reason::Curing),
                        false => raise(id, IN_HUNK * base, Reason::InCuringHunk),
                    }
                }
            }
            Cause::Order {
                after,
                passes_after: false,
            } => {
                let others = spectrum
                    .test_ids()
                    .filter(|&id| after.contains(&spectrum.test(id).name));
                for id in others.flat_map(|id| spectrum.row(id).iter()) {
                    raise(id, ochiai(id), Reason::RunBefore);
                }
            }
            Cause::Probe { places, .. } => {
                for id in places.iter().flat_map(lines_of) {
                    if shown.insert(id, Reason::EditCures).is_none() {
                        scores[id.index()] *= PROBED;
                    }
                }
            }
            _ => {}
        }
    }
    let ceiling = scores.iter().copied().fold(1.0, f64::max);
    for (id, score) in promoted {
        scores[id.index()] = ceiling * (1.0 + score) + TIE_BREAK * scores[id.index()].max(0.0);
    }
    diagnosis.ranking = Ranking::new(spectrum, scores, diagnosis.ranking.level())?;
    Ok(shown)
}

fn place_of(spectrum: &Spectrum, id: ElementId) -> Option<(&str, u32)> {
    let element = spectrum.element(id);
    element.file.zip(element.line)
}
