//! Which tests run, and in which order.

use std::fmt;
use std::str::FromStr;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use crate::{Error, Options};

/// One of several disjoint shares of a suite, written `K/N` with `K` from 1 to `N`.
///
/// A test belongs to share `crc32(name) % N + 1`, so machines agree without talking to each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Shard {
    number: u32,
    count: u32,
}

impl Shard {
    /// Whether the test of this name belongs to the share.
    pub fn contains(self, test: &str) -> bool {
        crc32fast::hash(test.as_bytes()) % self.count + 1 == self.number
    }

    /// Whether the share gets the item at `index`, for work that is dealt out in turn.
    pub fn contains_index(self, index: usize) -> bool {
        index % self.count as usize + 1 == self.number as usize
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let parse = |part: &str| part.trim().parse::<u32>().ok();
        text.split_once('/')
            .and_then(|(number, count)| {
                Some(Self {
                    number: parse(number)?,
                    count: parse(count)?,
                })
            })
            .filter(|shard| (1..=shard.count).contains(&shard.number))
            .ok_or_else(|| {
                Error::Usage(format!(
                    "`{text}` is no shard: write K/N with K from 1 to N, such as 2/4"
                ))
            })
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}/{}", self.number, self.count)
    }
}

/// The tests wanted from one run of a framework. A plugin inside the runner can take it as JSON.
#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Selection {
    pub(crate) shard: Option<Shard>,
    pub(crate) only: Option<FxHashSet<String>>,
    pub(crate) skip: FxHashSet<String>,
    /// Each named test's place, from 1.
    pub(crate) order: Option<FxHashMap<String, usize>>,
}

impl Selection {
    pub(crate) fn new(options: &Options) -> Self {
        let unordered = Self {
            shard: options.shard,
            skip: options.skip.iter().cloned().collect(),
            ..options.only.as_deref().map(Self::only).unwrap_or_default()
        };
        match &options.order {
            Some(order) => unordered.ordered(order),
            None => unordered,
        }
    }

    pub(crate) fn only(tests: &[String]) -> Self {
        Self {
            only: Some(tests.iter().cloned().collect()),
            ..Self::default()
        }
    }

    pub(crate) fn ordered(self, tests: &[String]) -> Self {
        // Backwards, so that a repeated name keeps its first place.
        let numbered = tests.iter().enumerate().rev();
        let places = numbered.map(|(index, name)| (name.clone(), index + 1));
        Self {
            order: Some(places.collect()),
            ..self
        }
    }

    /// Whether it asks for every test, in the framework's own order.
    pub(crate) fn is_whole(&self) -> bool {
        self.shard.is_none() && self.only.is_none() && self.skip.is_empty() && self.order.is_none()
    }

    pub(crate) fn contains(&self, test: &str) -> bool {
        self.shard.is_none_or(|shard| shard.contains(test)) && self.asks_for(test)
    }

    /// Whether the test is wanted, whatever its shard.
    pub(crate) fn asks_for(&self, test: &str) -> bool {
        self.only.as_ref().is_none_or(|only| only.contains(test)) && !self.skip.contains(test)
    }

    /// Lower runs earlier. It is 0 for a test that the order does not name.
    pub(crate) fn place(&self, test: &str) -> usize {
        self.order
            .as_ref()
            .and_then(|order| order.get(test))
            .copied()
            .unwrap_or(0)
    }

    /// Keeps the wanted tests, in the wanted order.
    pub(crate) fn arrange<T>(&self, tests: &mut Vec<T>, name: impl Fn(&T) -> &str) {
        tests.retain(|test| self.contains(name(test)));
        tests.sort_by_cached_key(|test| self.place(name(test)));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_test_is_in_exactly_one_shard() {
        let shards = ["1/3", "2/3", "3/3"].map(|text| text.parse::<Shard>().unwrap());
        for name in (0..100).map(|number| format!("test_{number}")) {
            assert_eq!(
                shards.iter().filter(|shard| shard.contains(&name)).count(),
                1
            );
        }
    }

    #[test]
    fn refuses_shards_that_do_not_exist() {
        for text in ["0/2", "3/2", "1/0", "2", "a/b", ""] {
            assert!(text.parse::<Shard>().is_err(), "{text}");
        }
    }

    #[test]
    fn new_tests_run_first_and_stale_names_are_ignored() {
        let mut options = Options::new(".");
        options.order = Some(["b", "gone", "a", "b"].map(String::from).to_vec());
        options.skip = vec!["c".to_owned()];
        let mut tests = vec!["a", "b", "c", "new"];
        Selection::new(&options).arrange(&mut tests, |name| name);
        assert_eq!(tests, ["new", "b", "a"]);
    }
}
