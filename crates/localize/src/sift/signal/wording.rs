//! A line of a definition has rare words of a failing test's name or message. The lines of a table
//! share their coverage and their shape; only their words differ.

use std::cell::LazyCell;
use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use testsift_core::{Spectrum, Test, TestName};

use super::evidence::{Case, Evidence, NOTABLE};
use crate::sift::reason::Reason;
use crate::sift::sources::Sources;
use crate::sift::words::{of_suite_and_title, split, stem, stems};

/// The start of a failure is its message; a trace or a dump follows.
const MESSAGE_LENGTH: usize = 300;

pub(super) fn gather(case: &Case<'_>, evidence: &mut Evidence) {
    let vocabulary = LazyCell::new(|| Vocabulary::new(case.spectrum, case.sources));
    for (index, line) in case.lines.lines.iter().enumerate() {
        if case.lines.borrowed(line).is_some()
            && let Some((file, number)) = case.source_of(line)
        {
            let (worth, word) = vocabulary.find_in(file.line(number));
            let word = word.filter(|_| worth >= NOTABLE);
            let reason = word.map(|word| Reason::SharesWord(word.to_owned()));
            evidence.lines.set(index, 1.0 + worth, reason);
        }
    }
}

/// The words of the failing tests' names and messages, each with how telling it is.
struct Vocabulary(FxHashMap<String, f64>);

impl Vocabulary {
    /// A word tells more the fewer lines of source have it, and the fewer tests' names. Its worth
    /// is a mean over the failing tests, since one that prints an object names all its fields.
    fn new(spectrum: &Spectrum, sources: &Sources<'_>) -> Self {
        let title = |test: &Test| {
            let [_, title] = of_suite_and_title(test);
            title
        };
        let named = |test: &Test| {
            let parameters = stems([TestName::parse(&test.name).parameters()]);
            title(test)
                .into_iter()
                .chain(parameters)
                .collect::<BTreeSet<_>>()
        };
        let titles = Frequencies::of(spectrum.tests().iter().map(title));
        let places = spectrum.elements().filter_map(|one| sources.place_of(one));
        let lines = Frequencies::of(places.map(|(file, line)| stems([file.line(line)])));

        let share = 1.0 / spectrum.failing().count() as f64;
        let mut worth = FxHashMap::default();
        for test in spectrum.failing().map(|id| spectrum.test(id)) {
            let text = test.failure.as_deref().unwrap_or_default();
            let in_message = stems([&text[..text.floor_char_boundary(MESSAGE_LENGTH)]]);
            let in_name = named(test)
                .into_iter()
                .map(|word| (titles.rarity(&word), word));
            for (weight, word) in in_name.chain(in_message.into_iter().map(|word| (1.0, word))) {
                let rarity = lines.rarity(&word);
                *worth.entry(word).or_default() += share * weight * rarity;
            }
        }
        Self(worth)
    }

    /// The worth of the words in `text`, and the most telling of them.
    fn find_in<'a>(&self, text: &'a str) -> (f64, Option<&'a str>) {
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
