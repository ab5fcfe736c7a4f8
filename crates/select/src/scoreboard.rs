//! Ranks the same functions again and again, without looking at their names each time.

use testsift_core::{ElementId, Place, Ranks, Spectrum};
use testsift_localize::{Level, Ranking};

/// The lines, functions or files of a spectrum, as entries numbered from 0.
#[derive(Clone, Debug)]
pub struct Scoreboard<'a> {
    /// With equal scores, so that its order is that of the spectrum.
    unscored: Ranking<'a>,
    first_lines: Vec<ElementId>,
    entry_of: Vec<u32>,
}

impl<'a> Scoreboard<'a> {
    /// Fails if the spectrum does not say which function or file a line is in.
    pub fn new(spectrum: &'a Spectrum, level: Level) -> Result<Self, testsift_localize::Error> {
        let unscored = Ranking::new(spectrum, vec![0.0; spectrum.element_count()], level)?;
        let first_lines: Vec<ElementId> =
            unscored.suspects().map(|suspect| suspect.element).collect();
        let suspects = spectrum
            .element_ids()
            .filter_map(|line| unscored.suspect_of(line));
        let entry_of = suspects
            .map(|suspect| first_lines.partition_point(|&first| first < suspect.element) as u32)
            .collect();
        Ok(Self {
            unscored,
            first_lines,
            entry_of,
        })
    }

    /// What the entries are.
    pub fn level(&self) -> Level {
        self.unscored.level()
    }

    /// The number of entries.
    pub fn entries(&self) -> usize {
        self.first_lines.len()
    }

    /// The entry that a line belongs to. Panics if there is no such line.
    pub fn entry_of(&self, line: ElementId) -> usize {
        self.entry_of[line.index()] as usize
    }

    /// The first line of an entry. Panics if there is no such entry.
    pub fn first_line(&self, entry: usize) -> ElementId {
        self.first_lines[entry]
    }

    /// The name of an entry. Panics if there is no such entry.
    pub fn name(&self, entry: usize) -> String {
        let suspect = self.unscored.suspect_of(self.first_line(entry));
        suspect
            .map(|suspect| self.unscored.name(suspect))
            .unwrap_or_default()
    }

    /// Ranks the entries, each by the highest of its lines' `scores`.
    pub fn standings(&self, scores: &[f64]) -> Standings {
        let mut best = vec![f64::NEG_INFINITY; self.entries()];
        for (&entry, &score) in self.entry_of.iter().zip(scores) {
            best[entry as usize] = score.max(best[entry as usize]);
        }
        Standings {
            ranks: Ranks::new(&best),
            scores: best,
        }
    }
}

/// The entries of a [`Scoreboard`] at one moment.
#[derive(Clone, Debug)]
pub struct Standings {
    scores: Vec<f64>,
    ranks: Ranks,
}

impl Standings {
    /// The entries, best first.
    pub fn order(&self) -> impl Iterator<Item = usize> + '_ {
        self.ranks.order()
    }

    /// The score of an entry. Panics if there is no such entry.
    pub fn score(&self, entry: usize) -> f64 {
        self.scores[entry]
    }

    /// How many entries score at least as much as this one. Panics if there is no such entry.
    pub fn rank(&self, entry: usize) -> usize {
        let Place { above, tied, .. } = self.place(entry);
        above + tied
    }

    /// How many entries are above this one, and how many tie. Panics if there is no such entry.
    pub fn place(&self, entry: usize) -> Place {
        self.ranks.place(entry)
    }
}
