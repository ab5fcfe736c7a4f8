//! How much a function's name resembles that of a failing test.

use rustc_hash::FxHashMap;
use testsift_core::Spectrum;

use super::test_name::{TestName, file_stem};
use super::words::stems;

/// The words of the failing tests' names.
pub(super) struct FailingNames {
    suites: WordSets,
    titles: WordSets,
}

/// Both shares go from 0 to 1, and each is a mean over the distinct names of the failing tests.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Resemblance {
    /// The Jaccard index of the words of its file and class with those of a test's.
    pub(super) owner: f64,
    /// The share of the words of its own name that a test's title has.
    pub(super) name: f64,
}

impl Resemblance {
    pub(super) fn strength(self) -> f64 {
        self.owner.ln_1p() + self.name.ln_1p()
    }

    pub(super) fn best(self, other: Self) -> Self {
        Self {
            owner: self.owner.max(other.owner),
            name: self.name.max(other.name),
        }
    }
}

impl FailingNames {
    pub(super) fn new(spectrum: &Spectrum) -> Self {
        let names = || spectrum.failing().map(|id| TestName::of(spectrum.test(id)));
        Self {
            suites: WordSets::new(names().map(|name| stems(name.suite))),
            titles: WordSets::new(names().map(|name| stems([name.title]))),
        }
    }

    /// For a name such as `Cart.add(int)`, `Cart::add` or `add`.
    pub(super) fn resemblance(&self, file: &str, function: &str) -> Resemblance {
        let (class, name) = class_and_name(function);
        let (owner, name) = (stems([file_stem(file), class]), stems([name]));
        Resemblance {
            owner: (self.suites).mean(&owner, |shared, size| {
                shared / (size + owner.len() as f64 - shared)
            }),
            name: (self.titles).mean(&name, |shared, _| shared / name.len() as f64),
        }
    }
}

/// The outermost class, and the function's own name, which is empty for a constructor.
fn class_and_name(function: &str) -> (&str, &str) {
    // Parameter types follow the name, but Go puts a receiver in brackets before it.
    let function = function.trim_start_matches(['(', '*']);
    let path = function.split(['(', '<']).next().unwrap_or(function);
    let Some((owners, name)) = path.rsplit_once(['.', ':']) else {
        return ("", path);
    };
    let mut classes = owners
        .split(['.', ':', '$'])
        .filter(|class| !class.is_empty());
    let outermost = classes.next().unwrap_or("");
    let constructs = matches!(name, "__init__" | "constructor")
        || name == classes.next_back().unwrap_or(outermost);
    (outermost, if constructs { "" } else { name })
}

/// Sets of words, indexed so that a query costs only as much as it matches.
struct WordSets {
    sizes: Vec<usize>,
    sets_with: FxHashMap<String, Vec<usize>>,
}

impl WordSets {
    fn new(sets: impl Iterator<Item = Vec<String>>) -> Self {
        let mut sets: Vec<Vec<String>> = sets.collect();
        sets.sort_unstable();
        sets.dedup();
        let sizes = sets.iter().map(Vec::len).collect();
        let mut sets_with: FxHashMap<String, Vec<usize>> = FxHashMap::default();
        for (index, set) in sets.into_iter().enumerate() {
            for word in set {
                sets_with.entry(word).or_default().push(index);
            }
        }
        Self { sizes, sets_with }
    }

    /// The mean `measure` of a set, from the number of `words` in it and its size. The best set
    /// would not do: among many failing tests, some are named like any function.
    fn mean(&self, words: &[String], measure: impl Fn(f64, f64) -> f64) -> f64 {
        let matches = words.iter().filter_map(|word| self.sets_with.get(word));
        let mut matches: Vec<usize> = matches.flatten().copied().collect();
        matches.sort_unstable();
        let total: f64 = (matches.chunk_by(|left, right| left == right))
            .map(|shared| measure(shared.len() as f64, self.sizes[shared[0]] as f64))
            .sum();
        total / self.sizes.len().max(1) as f64
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_class_and_the_name_in_each_languages_functions() {
        for (function, parts) in [
            ("Cart$Line.total(java.util.List)", ("Cart", "total")),
            ("Cart$Line.Line(int)", ("Cart", "")),
            ("Cart.<init><>", ("Cart", "")),
            ("Cart.__init__", ("Cart", "")),
            ("Cart::total", ("Cart", "total")),
            ("(*Cart).Total", ("Cart)", "Total")),
            ("total", ("", "total")),
        ] {
            assert_eq!(class_and_name(function), parts);
        }
    }
}
