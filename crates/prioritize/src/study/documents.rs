//! The words of each test, with those that it inherits, as documents to search.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use rustc_hash::FxHashMap;

use super::Fidelity;
use super::records::ByTest;
use crate::bm25::{self, Index};
use crate::json::{self, Lists, Object};
use crate::{Error, text};

const PARENTS_KEY: &str = "extendedClasses";
const SHARED_KEY: &str = "global";
/// Far above any real hierarchy, and it bounds the work for each class.
const MOST_ANCESTORS: usize = 64;

pub(super) struct Documents {
    index: Index,
    numbers: ByTest<usize>,
}

struct Class<'a> {
    name: &'a str,
    parent: Option<&'a str>,
    /// The counts of words, per method and under [`SHARED_KEY`].
    parts: FxHashMap<&'a str, Vec<(&'a str, f64)>>,
}

/// How many times a class holds the words of each class, itself included.
type Copies = BTreeMap<usize, f64>;

impl Documents {
    pub(super) fn read(path: &Path, fidelity: Fidelity) -> Result<Self, Error> {
        let text = text::read(path)?;
        let file: Object<'_, Lists<'_>> = json::parse(&text, path)?;
        let classes = file.0.iter().map(|(name, parts)| Class::new(name, parts));
        let classes: Vec<Class<'_>> = classes.collect();
        let copies = inherit(&classes, fidelity).map_err(|class| Error::Inheritance {
            path: path.to_owned(),
            class: class.to_owned(),
            limit: MOST_ANCESTORS,
        })?;

        let mut index = Index::default();
        let mut numbers = ByTest::default();
        for (class, copies) in classes.iter().zip(&copies) {
            let keys = copies.keys().flat_map(|&owner| classes[owner].parts.keys());
            let methods: BTreeSet<&str> = keys.copied().filter(|&key| key != SHARED_KEY).collect();
            for method in methods {
                let words = copies.iter().flat_map(|(&owner, &times)| {
                    let parts = [method, SHARED_KEY].map(|key| classes[owner].parts.get(key));
                    let words = parts.into_iter().flatten().flatten();
                    words.map(move |&(word, count)| (word, count * times))
                });
                numbers.insert(format!("{}#{method}", class.name), index.push(words));
            }
        }
        Ok(Self { index, numbers })
    }

    /// How well each test matches the words of the parameters; 0 for a test with no document.
    pub(super) fn scores(&self, parameters: &[String], tests: &[String]) -> Vec<f64> {
        let query = parameters.iter().flat_map(|name| bm25::words(name));
        let scores = self.index.scores(query);
        let score = |test| self.numbers.get(test).map_or(0.0, |&number| scores[number]);
        tests.iter().map(score).collect()
    }
}

impl<'a> Class<'a> {
    fn new(name: &'a str, entries: &'a Lists<'a>) -> Self {
        let mut class = Self {
            name,
            parent: None,
            parts: FxHashMap::default(),
        };
        for (key, words) in &entries.0 {
            match (&**key, words.as_slice()) {
                (PARENTS_KEY, [parent]) => class.parent = Some(parent),
                (PARENTS_KEY, _) => {}
                (key, words) => {
                    let mut counts: FxHashMap<&str, f64> = FxHashMap::default();
                    for word in words {
                        *counts.entry(word).or_default() += 1.0;
                    }
                    class.parts.insert(key, counts.into_iter().collect());
                }
            }
        }
        class
    }
}

/// Fails with the name of a class that has too many ancestors, or is its own.
fn inherit<'a>(classes: &[Class<'a>], fidelity: Fidelity) -> Result<Vec<Copies>, &'a str> {
    let parents = parents(classes, fidelity);
    let itself = |class| Copies::from([(class, 1.0)]);
    let mut copies: Vec<Copies> = (0..classes.len()).map(itself).collect();
    for class in 0..classes.len() {
        let upwards = std::iter::successors(Some(class), |&child| parents[child]);
        let chain: Vec<usize> = upwards.take(MOST_ANCESTORS + 2).collect();
        if chain.len() > MOST_ANCESTORS + 1 {
            return Err(classes[class].name);
        }
        match fidelity {
            Fidelity::Corrected => copies[class] = chain.iter().map(|&up| (up, 1.0)).collect(),
            // The whole chain is merged again, from the top, for every class below it.
            Fidelity::AsPublished => {
                for pair in chain.windows(2).rev() {
                    for (owner, times) in copies[pair[1]].clone() {
                        *copies[pair[0]].entry(owner).or_default() += times;
                    }
                }
            }
        }
    }
    Ok(copies)
}

/// The files name a parent without its package. The published rule takes the first class of that
/// name; the corrected one prefers the child's own package, as Java does, and never the child.
fn parents(classes: &[Class<'_>], fidelity: Fidelity) -> Vec<Option<usize>> {
    let mut by_ending: FxHashMap<&str, Vec<usize>> = FxHashMap::default();
    let mut by_name = FxHashMap::default();
    for (number, class) in classes.iter().enumerate() {
        by_name.insert(class.name, number);
        for (dot, _) in class.name.match_indices('.') {
            let ending = &class.name[dot + 1..];
            by_ending.entry(ending).or_default().push(number);
        }
    }
    let parent_of = |(child, class): (usize, &Class<'_>)| {
        let parent = class.parent?;
        let namesakes = by_ending.get(parent).into_iter().flatten();
        let package = class.name.rsplit_once('.').unwrap_or_default().0;
        let nearest = match fidelity {
            Fidelity::AsPublished => [None, None],
            Fidelity::Corrected => [&format!("{package}.{parent}"), parent].map(|n| by_name.get(n)),
        };
        let mut candidates = nearest.into_iter().flatten().chain(namesakes).copied();
        candidates.find(|&candidate| candidate != child)
    };
    classes.iter().enumerate().map(parent_of).collect()
}
