//! A function, its class or its file is named like a failing test.
//!
//! A test that is named after a function or a class also tests what that calls. So a callee shares
//! the caller's factor, if coverage speaks more against it than against the caller.

use rustc_hash::{FxHashMap, FxHashSet};
use testsift_core::outline::TokenKind;

use super::evidence::{Case, Evidence, NOTABLE};
use super::resemblance::{FailingNames, Resemblance, class_and_name};
use crate::sift::reason::Reason;
use crate::sift::words::file_stem;

/// How many of the functions that are most like the tests are followed, and through how many calls.
const MOST_CALLERS: usize = 64;
const DEEPEST_CALL: usize = 3;

pub(super) fn gather(case: &Case<'_>, evidence: &mut Evidence) {
    let mut names = FailingNames::new(case.spectrum);
    let mut likeness: Vec<Resemblance> = Vec::with_capacity(case.lines.functions.len());
    for (index, function) in case.lines.functions.iter().enumerate() {
        let mut own = names.resemblance(function.file, &function.name);
        if let Some(user) = function.borrowed.as_ref().and_then(|from| from.best_user) {
            own = own.best(likeness[user]);
        }
        let reason = (own.name >= NOTABLE).then_some(Reason::NamedLikeTest);
        let reason = reason.or((own.owner >= NOTABLE).then_some(Reason::NamedLikeSuite));
        evidence.functions.set(index, own.factor(), reason);
        likeness.push(own);
    }
    share_with_callees(case, &likeness, evidence);
}

fn share_with_callees(case: &Case<'_>, likeness: &[Resemblance], evidence: &mut Evidence) {
    let functions = &case.lines.functions;
    let is_caller = |&at: &usize| {
        likeness[at].name.max(likeness[at].owner) >= NOTABLE && functions[at].borrowed.is_none()
    };
    let mut callers: Vec<usize> = (0..functions.len()).filter(is_caller).collect();
    if callers.is_empty() || case.sources.files.is_empty() {
        return;
    }
    callers.sort_by(|&a, &b| likeness[b].factor().total_cmp(&likeness[a].factor()));
    let mut ochiai = vec![0.0_f64; functions.len()];
    for line in &case.lines.lines {
        ochiai[line.function] = ochiai[line.function].max(line.ochiai);
    }

    let calls = calls(case);
    let mut served = FxHashSet::default();
    for caller in callers.into_iter().take(MOST_CALLERS) {
        let factor = likeness[caller].factor();
        for callee in reached(&calls, caller) {
            if ochiai[callee] > ochiai[caller]
                && likeness[callee].factor() < factor
                && served.insert(callee)
            {
                let name = match class_and_name(&functions[caller].name) {
                    (_, name) if likeness[caller].name >= NOTABLE => name,
                    ("", _) => file_stem(functions[caller].file),
                    (class, _) => class.trim_end_matches(')'),
                };
                let reason = Reason::CalledByNamed(name.to_owned());
                evidence.functions.set(callee, factor, Some(reason));
            }
        }
    }
}

/// By function, the functions that it names on lines which a failing test ran. Those that no failing
/// test ran are left out, which settles most names that several functions have.
fn calls(case: &Case<'_>) -> FxHashMap<usize, FxHashSet<usize>> {
    let mut named: FxHashMap<&str, Vec<usize>> = FxHashMap::default();
    for (index, function) in case.lines.functions.iter().enumerate() {
        if function.borrowed.is_none() {
            let (class, name) = class_and_name(&function.name);
            let called_as = if name.is_empty() { class } else { name };
            named.entry(called_as).or_default().push(index);
        }
    }
    // A name that many have, such as `new`, says nothing.
    named.retain(|_, functions| functions.len() <= 3);
    let mut calls: FxHashMap<_, FxHashSet<_>> = FxHashMap::default();
    for line in &case.lines.lines {
        if let Some((file, number)) = case.source_of(line)
            && let Some(outline) = &file.outline
        {
            let tokens = outline.tokens_on(number).iter();
            let names = tokens.filter(|token| token.kind == TokenKind::Name);
            let callees = names.filter_map(|name| named.get(name.text(&file.text)));
            calls
                .entry(line.function)
                .or_default()
                .extend(callees.flatten());
        }
    }
    calls
}

fn reached(calls: &FxHashMap<usize, FxHashSet<usize>>, caller: usize) -> FxHashSet<usize> {
    let (mut reached, mut latest) = (FxHashSet::default(), vec![caller]);
    for _ in 0..DEEPEST_CALL {
        let callees = latest
            .iter()
            .filter_map(|caller| calls.get(caller))
            .flatten();
        latest = callees
            .copied()
            .filter(|&callee| reached.insert(callee))
            .collect();
    }
    reached
}
