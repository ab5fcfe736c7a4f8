//! The rare words that a line has in common with the failures.

use rustc_hash::FxHashMap;
use testsift_core::Spectrum;

use super::source::Sources;
use super::test_name::TestName;
use super::words::{split, stem, stems};

/// The start of a failure is its message; a trace or a dump follows.
const MESSAGE_LENGTH: usize = 300;

/// The words of the failing tests' names and messages, each with how telling it is.
#[derive(Default)]
pub(super) struct Vocabulary(FxHashMap<String, f64>);

impl Vocabulary {
    /// A word tells more the fewer lines of source have it, and the fewer tests' names.
    pub(super) fn new(spectrum: &Spectrum, sources: &Sources<'_>) -> Self {
        let named = |test| {
            let name = TestName::of(test);
            stems([name.title, name.parameters])
        };
        let titles = Frequencies::of(
            spectrum
                .tests()
                .iter()
                .map(|test| stems([TestName::of(test).title])),
        );
        let lines = spectrum
            .elements()
            .filter_map(|element| sources.line(element));
        let lines = Frequencies::of(lines.map(|line| stems([line.text.as_str()])));

        let failing = || spectrum.failing().map(|id| spectrum.test(id));
        let mut worth = FxHashMap::default();
        for word in failing().flat_map(named) {
            worth.insert(word.clone(), titles.rarity(&word) * lines.rarity(&word));
        }
        let messages = failing().filter_map(|test| test.failure.as_deref());
        for word in stems(messages.map(|text| &text[..text.floor_char_boundary(MESSAGE_LENGTH)])) {
            let rarity = lines.rarity(&word);
            *worth.entry(word).or_default() += rarity;
        }
        Self(worth)
    }

    /// The worth of the words in `text`, and the most telling of them.
    pub(super) fn find_in<'a>(&self, text: &'a str) -> (f64, Option<&'a str>) {
        let mut found: Vec<(String, f64, &str)> = split(text)
            .filter_map(|word| {
                let stem = stem(word)?;
                let worth = *self.0.get(&stem)?;
                Some((stem, worth, word))
            })
            .collect();
        found.sort_by(|left, right| left.0.cmp(&right.0));
        found.dedup_by(|left, right| left.0 == right.0);
        let best = found
            .iter()
            .max_by(|left, right| left.1.total_cmp(&right.1));
        (
            found.iter().map(|word| word.1).sum(),
            best.map(|word| word.2),
        )
    }
}

/// In how many of some texts each word is.
#[derive(Default)]
struct Frequencies {
    texts: usize,
    texts_with: FxHashMap<String, usize>,
}

impl Frequencies {
    fn of(texts: impl Iterator<Item = Vec<String>>) -> Self {
        let mut all = Self::default();
        for words in texts {
            all.texts += 1;
            for word in words {
                *all.texts_with.entry(word).or_default() += 1;
            }
        }
        all
    }

    /// From near 0 for a word that all texts have, to 1 for a word that one has at most.
    fn rarity(&self, word: &str) -> f64 {
        let having = self.texts_with.get(word).copied().unwrap_or(1) as f64;
        1.0 - having.ln() / (self.texts as f64 + 2.0).ln()
    }
}
