//! Matches the names in a test report to those in a coverage file.
//!
//! Names are brought to one dotted spelling, then compared by ever looser rules. A rule sees only
//! what the stricter ones left over, and a name that fits two tests matches neither.

use std::borrow::Cow;

use rustc_hash::FxHashMap;
use testsift_core::{Outcome, TestName};

use super::TestCase;

/// Longer names are shortened by this many parts at most.
const MOST_PARTS: usize = 16;

/// What [`TestReport::match_names`](super::TestReport::match_names) found.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Matches {
    /// For each test asked about, its result in the report.
    pub cases: Vec<Option<TestCase>>,
    /// The report's entries that belong to none of those tests.
    pub unmatched: Vec<TestCase>,
}

/// The forms of a name under which one rule looks it up.
type Keys = for<'n> fn(&'n str) -> Vec<Cow<'n, str>>;

struct Rule {
    test_keys: Keys,
    case_keys: Keys,
    /// Whether a test takes all the entries that fit it, as a function does its parameter sets.
    gathers: bool,
}

const RULES: [Rule; 11] = [
    pairing(whole, tails),
    pairing(tails, whole),
    pairing(sentence, whole),
    pairing(whole, sentence),
    pairing(squashed, squashed_tails),
    pairing(squashed_tails, squashed),
    pairing(squashed_sentence, squashed),
    pairing(squashed, squashed_sentence),
    gathering(whole, function),
    gathering(whole, function_tails),
    gathering(tails, function),
];

const fn pairing(test_keys: Keys, case_keys: Keys) -> Rule {
    Rule {
        test_keys,
        case_keys,
        gathers: false,
    }
}

const fn gathering(test_keys: Keys, case_keys: Keys) -> Rule {
    Rule {
        gathers: true,
        ..pairing(test_keys, case_keys)
    }
}

/// The distinct names of both sides, and which of them belong together.
struct Pairing {
    tests: Vec<String>,
    cases: Vec<(String, TestCase)>,
    results: Vec<Option<TestCase>>,
    claimed: Vec<bool>,
}

pub(super) fn match_names(report: &[TestCase], tests: &[&str]) -> Matches {
    let mut cases: Vec<(String, TestCase)> = Vec::new();
    let mut case_by_name: FxHashMap<String, usize> = FxHashMap::default();
    for case in report {
        let name = dotted(&case.full_name());
        match case_by_name.get(&name) {
            Some(&known) => cases[known].1.unite(case),
            None => {
                case_by_name.insert(name.clone(), cases.len());
                cases.push((name, case.clone()));
            }
        }
    }
    let mut pairing = Pairing {
        tests: tests.iter().map(|test| dotted(test)).collect(),
        results: vec![None; tests.len()],
        claimed: vec![false; cases.len()],
        cases,
    };
    for test in 0..tests.len() {
        if let Some(&case) = case_by_name.get(&pairing.tests[test]) {
            pairing.join(test, case);
        }
    }
    for rule in &RULES {
        for (test, case) in pairing.pairs_by(rule) {
            pairing.join(test, case);
        }
    }
    for test in 0..tests.len() {
        let name = &pairing.tests[test];
        let classes = name
            .rmatch_indices('.')
            .take(MOST_PARTS)
            .filter_map(|(dot, _)| case_by_name.get(&name[..dot]));
        if let Some(&class) = classes
            .into_iter()
            .find(|&&case| fails_whole_class(&pairing.cases[case].1))
        {
            pairing.join(test, class);
        }
    }
    let unclaimed = pairing
        .cases
        .into_iter()
        .zip(pairing.claimed)
        .filter(|(_, claimed)| !claimed);
    Matches {
        cases: pairing.results,
        unmatched: unclaimed.map(|((_, case), _)| case).collect(),
    }
}

/// The indices of the names in two lists that stand for one test, sorted.
///
/// Names are compared as by [`TestReport::match_names`](super::TestReport::match_names). Either
/// list may have a test once for each set of its parameters.
pub fn pair_names(ours: &[&str], theirs: &[&str]) -> Vec<(usize, usize)> {
    let mut pairs = partners(ours, theirs);
    pairs.extend(partners(theirs, ours).into_iter().map(|(a, b)| (b, a)));
    pairs.sort_unstable();
    pairs.dedup();
    pairs
}

/// For each of `names` that has any, one partner among `others`.
fn partners(names: &[&str], others: &[&str]) -> Vec<(usize, usize)> {
    let index_of: FxHashMap<&str, usize> = others.iter().copied().zip(0..).collect();
    let case = |name: &&str| TestCase::new("", name, Outcome::Unknown);
    let cases = match_names(&Vec::from_iter(others.iter().map(case)), names).cases;
    (cases.into_iter().enumerate())
        .filter_map(|(index, case)| Some((index, *index_of.get(&*case?.name)?)))
        .collect()
}

fn fails_whole_class(case: &TestCase) -> bool {
    case.name.is_empty() && case.outcome == Outcome::Failed
}

impl Pairing {
    fn join(&mut self, test: usize, case: usize) {
        self.claimed[case] = true;
        match &mut self.results[test] {
            Some(result) => result.unite(&self.cases[case].1),
            none => *none = Some(self.cases[case].1.clone()),
        }
    }

    fn pairs_by(&self, rule: &Rule) -> Vec<(usize, usize)> {
        if self.claimed.iter().all(|&claimed| claimed) {
            return Vec::new();
        }
        // A key that two tests share leads to neither.
        let mut test_by_key: FxHashMap<Cow<'_, str>, Option<usize>> = FxHashMap::default();
        for (test, name) in self
            .tests
            .iter()
            .enumerate()
            .filter(|&(test, _)| self.results[test].is_none())
        {
            for key in (rule.test_keys)(name) {
                test_by_key
                    .entry(key)
                    .and_modify(|only| *only = only.filter(|&only| only == test))
                    .or_insert(Some(test));
            }
        }
        let open_cases = self
            .cases
            .iter()
            .enumerate()
            .filter(|&(case, _)| !self.claimed[case]);
        let mut pairs: Vec<(usize, usize)> = open_cases
            .filter_map(|(case, (name, _))| {
                let test = (rule.case_keys)(name)
                    .iter()
                    .find_map(|key| test_by_key.get(key).copied())??;
                Some((test, case))
            })
            .collect();
        pairs.sort_unstable();
        let is_one_test = |fits: &&[(usize, usize)]| {
            let function_of = |&(_, case): &(usize, usize)| without_parameters(&self.cases[case].0);
            fits.len() == 1
                || rule.gathers
                    && fits
                        .iter()
                        .all(|pair| function_of(pair) == function_of(&fits[0]))
        };
        pairs
            .chunk_by(|one, next| one.0 == next.0)
            .filter(is_one_test)
            .flatten()
            .copied()
            .collect()
    }
}

fn dotted(name: &str) -> String {
    TestName::parse(name).dotted()
}

fn without_parameters(name: &str) -> &str {
    &name[..name.find(['[', '(']).unwrap_or(name.len())]
}

fn whole(name: &str) -> Vec<Cow<'_, str>> {
    vec![name.into()]
}

/// The name, then what remains as its leading parts are dropped.
fn tails(name: &str) -> Vec<Cow<'_, str>> {
    let starts = without_parameters(name)
        .match_indices('.')
        .take(MOST_PARTS)
        .map(|(dot, _)| dot + 1);
    [0].into_iter()
        .chain(starts)
        .map(|start| name[start..].into())
        .collect()
}

/// Letters and digits joined by `_`, which is what LCOV and file names leave of a name.
fn squashed(name: &str) -> Vec<Cow<'_, str>> {
    let words = name
        .split(|character: char| !character.is_alphanumeric())
        .filter(|word| !word.is_empty());
    vec![words.collect::<Vec<_>>().join("_").into()]
}

fn squashed_tails(name: &str) -> Vec<Cow<'_, str>> {
    tails(name)
        .iter()
        .map(|tail| squashed(tail).concat().into())
        .collect()
}

/// The `describe` blocks and the title without the file, which is Jest's full name of a test.
fn sentence(name: &str) -> Vec<Cow<'_, str>> {
    let titles = name.split_once(" > ").map(|(_file, titles)| titles);
    Vec::from_iter(titles.map(|titles| titles.replace(" > ", " ").into()))
}

fn squashed_sentence(name: &str) -> Vec<Cow<'_, str>> {
    let sentences = sentence(name).into_iter();
    sentences.map(|it| squashed(&it).concat().into()).collect()
}

fn function(name: &str) -> Vec<Cow<'_, str>> {
    whole(without_parameters(name))
}

fn function_tails(name: &str) -> Vec<Cow<'_, str>> {
    tails(without_parameters(name))
}
