//! Small numbers that stand for names.

use rustc_hash::FxHashMap;

#[derive(Debug, Default)]
pub(crate) struct Numbering(FxHashMap<String, u32>);

impl Numbering {
    /// The name's number; a new name gets the next one.
    pub(crate) fn number(&mut self, name: &str) -> u32 {
        self.get(name).unwrap_or_else(|| {
            let next = self.0.len() as u32;
            self.0.insert(name.to_owned(), next);
            next
        })
    }

    pub(crate) fn get(&self, name: &str) -> Option<u32> {
        self.0.get(name).copied()
    }

    /// The names' numbers, sorted and each once.
    pub(crate) fn set<'n>(&mut self, names: impl IntoIterator<Item = &'n str>) -> Vec<u32> {
        let mut numbers: Vec<u32> = names.into_iter().map(|name| self.number(name)).collect();
        numbers.sort_unstable();
        numbers.dedup();
        numbers
    }
}
