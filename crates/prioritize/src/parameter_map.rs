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

    /// In no particular order.
    pub(crate) fn tests(&self) -> impl Iterator<Item = &str> {
        self.by_test.keys().map(String::as_str)
    }
}
