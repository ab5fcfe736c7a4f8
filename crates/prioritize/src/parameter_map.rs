//! Which tests read which configuration parameters.

use std::path::Path;

use rustc_hash::FxHashMap;

use crate::json::{self, Lists};
use crate::numbering::Numbering;
use crate::{Error, text};

/// The parameters that each test reads.
#[derive(Debug, Default)]
pub struct ParameterMap {
    pub(crate) parameters: Numbering,
    /// Sorted.
    by_test: FxHashMap<String, Vec<u32>>,
}

impl ParameterMap {
    /// Reads a JSON object that gives each parameter its list of tests.
    pub fn read(path: &Path) -> Result<Self, Error> {
        let text = text::read(path)?;
        let mut map = Self::default();
        for (parameter, tests) in json::parse::<Lists<'_>>(&text, path)?.0 {
            let parameter = map.parameters.number(&parameter);
            for test in tests {
                let read = map.by_test.entry(test.to_owned()).or_default();
                if let Err(place) = read.binary_search(&parameter) {
                    read.insert(place, parameter);
                }
            }
        }
        Ok(map)
    }

    pub(crate) fn read_by(&self, test: &str) -> &[u32] {
        self.by_test.get(test).map_or(&[], Vec::as_slice)
    }

    /// Every test that reads some parameter, sorted.
    pub fn tests(&self) -> Vec<&str> {
        let mut tests: Vec<&str> = self.by_test.keys().map(String::as_str).collect();
        tests.sort_unstable();
        tests
    }

    /// The tests that read `parameter`, in no particular order.
    pub fn readers(&self, parameter: &str) -> impl Iterator<Item = &str> {
        let number = self.parameters.get(parameter);
        let reads = move |read: &[u32]| number.is_some_and(|n| read.binary_search(&n).is_ok());
        let readers = self.by_test.iter().filter(move |(_, read)| reads(read));
        readers.map(|(test, _)| test.as_str())
    }
}
