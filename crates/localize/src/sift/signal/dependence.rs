//! How directly a failure depends on a statement: through the names that statements write and read,
//! the conditions around them, and the values that functions return.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};

use super::evidence::Evidence;
use crate::sift::case::Case;
use crate::sift::reason::Reason;
use crate::sift::steps::{Kind, Name, Step};
use crate::sift::words::identifiers;

const DEEPEST_CALL: u32 = 6;

pub(super) fn gather(case: &Case<'_>, evidence: &mut Evidence) {
    let graph = Graph::new(case);
    let step_of = |line: &usize| case.steps.of_lines[*line];
    let raising = case.failures.iter().filter_map(|it| it.stack.first());
    let from_raise = graph.nearness(raising.filter_map(step_of));

    let (asserted, used) = (names(case, true), names(case, false));
    let results = asserted.keys().flat_map(|&text| {
        let returns = case.calls.named(text).flat_map(|it| &graph.results[it]);
        let fields = graph.writers.get(&(None, text)).into_iter().flatten();
        returns.chain(fields).copied()
    });
    let from_assertion = graph.nearness(results);

    let is_best = |index: &usize| case.lines.lines[*index].ochiai == case.best;
    let best = (0..case.lines.lines.len()).filter(is_best);
    let from_best = graph.nearness(best.filter_map(|line| step_of(&line)));

    let called = |names: &FxHashMap<&str, f64>| {
        let mut shares = vec![0.0_f64; case.lines.functions.len()];
        for (name, &share) in names {
            (case.calls.named(name)).for_each(|it| shares[it] = share.max(shares[it]));
        }
        shares
    };
    let (by_assertion, by_test) = (called(&asserted), called(&used));
    let depths = case.calls.reached(
        used.keys().flat_map(|it| case.calls.named(it)),
        DEEPEST_CALL,
    );
    let shared = |names: &[Name<'_>], with: &FxHashMap<&str, f64>| {
        let shares = names.iter().filter_map(|name| with.get(name.text));
        Some(shares.copied().fold(0.0, f64::max))
    };

    let is_direct = |step: &Step<'_>| from_raise[step.index] == Some(0.5);
    evidence.explain(case.by_step(|step| is_direct(step).then_some(Reason::FeedsFailure)));
    let [of_raise, of_assertion, of_best] =
        [&from_raise, &from_assertion, &from_best].map(|from| case.by_step(|it| from[it.index]));
    evidence.raises("of_raise_on_use", case.best_of_uses(&of_raise));
    evidence.raises("of_assertion_on_use", case.best_of_uses(&of_assertion));
    evidence.raises("of_best_on_use", case.best_of_uses(&of_best));
    evidence.raises("of_raise", of_raise);
    evidence.raises("of_assertion", of_assertion);
    evidence.informs("of_best", of_best);
    evidence.raises("asserted", case.by_function(|it| by_assertion[it]));
    evidence.raises("called_by_test", case.by_function(|it| by_test[it]));
    evidence.informs(
        "calls_from_test",
        case.by_function(|it| depths.get(&it).copied()),
    );
    evidence.raises(
        "writes_asserted",
        case.by_step(|it| shared(&it.writes, &asserted)),
    );
}

/// The names in the failing assertions or the failing tests, each with the share that have it.
fn names<'a>(case: &Case<'a>, of_assertions: bool) -> FxHashMap<&'a str, f64> {
    let mut shares = FxHashMap::default();
    for failure in &case.failures {
        let lines = if of_assertions {
            &failure.assertion
        } else {
            &failure.body
        };
        for name in FxHashSet::from_iter(lines.iter().flat_map(|line| identifiers(line))) {
            *shares.entry(name).or_default() += 1.0 / case.failures.len() as f64;
        }
    }
    shares
}

/// A name, with the first statement of its function unless it is a field.
type Variable<'a> = (Option<usize>, &'a str);

/// The statements that failing tests ran.
struct Graph<'a> {
    case: &'a Case<'a>,
    writers: FxHashMap<Variable<'a>, Vec<usize>>,
    /// By function, the statements that give its value.
    results: Vec<Vec<usize>>,
}

fn variable<'a>(step: &Step<'_>, name: &Name<'a>) -> Variable<'a> {
    ((!name.is_field).then_some(step.scope.start), name.text)
}

impl<'a> Graph<'a> {
    fn new(case: &'a Case<'a>) -> Self {
        let mut writers: FxHashMap<_, Vec<_>> = FxHashMap::default();
        let mut results = vec![Vec::new(); case.lines.functions.len()];
        for step in case.steps.all.iter().filter(|step| step.has_failed()) {
            for name in &step.writes {
                writers
                    .entry(variable(step, name))
                    .or_default()
                    .push(step.index);
            }
            if step.kind == Kind::Return || step.next.is_none() && step.children.is_empty() {
                results[case.lines.lines[step.suspects[0]].function].push(step.index);
            }
        }
        Self {
            case,
            writers,
            results,
        }
    }

    /// By statement, 1 for the `starts`, a half for what they depend on, and so on.
    fn nearness(&self, starts: impl Iterator<Item = usize>) -> Vec<Option<f64>> {
        let steps = &self.case.steps.all;
        let mut nearness = vec![None; steps.len()];
        let (mut variables, mut functions) = (FxHashSet::default(), FxHashSet::default());
        let mut waiting = VecDeque::from_iter(starts.map(|index| (index, 1_u32)));
        while let Some((index, distance)) = waiting.pop_front() {
            if nearness[index].is_some() {
                continue;
            }
            nearness[index] = Some(1.0 / f64::from(distance));
            let step = &steps[index];
            let read = step.reads.iter().map(|name| variable(step, name));
            let writers = read.filter(|it| variables.insert(*it));
            let writers = writers.filter_map(|it| self.writers.get(&it)).flatten();
            let callees = self.case.calls.of(step).filter(|it| functions.insert(*it));
            let results = callees.flat_map(|callee| &self.results[callee]);
            let guard = (step.parent.iter()).filter(|&&it| steps[it].kind != Kind::Head);
            let causes = writers
                .chain(results)
                .chain(guard.filter(|it| step.scope.contains(it)));
            waiting.extend(causes.map(|&cause| (cause, distance + 1)));
        }
        nearness
    }
}
