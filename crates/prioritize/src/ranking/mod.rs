//! The one loop behind every technique: take the best test left, drawing evenly among ties.
//!
//! A test's gain only falls as others are chosen, so a score computed earlier is an upper bound,
//! and only a test that claims to be the best is scored again (Minoux's lazy greedy method).

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use crate::sets::{Covered, Rows};

/// What a ranking does with the tests' durations.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum TimeUse {
    /// Nothing.
    Ignore,
    /// Ranks by score per second: the `_div` techniques.
    Divide,
    /// Puts the quicker of two equal tests first: the `_bt` techniques.
    BreakTies,
}

/// Tests sorted by score, from which any number of orders can be drawn.
///
/// Every constructor takes one positive duration per test.
pub(crate) struct Ranking<'a> {
    /// Best last.
    sorted: Vec<(Key, usize)>,
    seconds: &'a [f64],
    time_use: TimeUse,
    /// Present when choosing a test lowers the scores of the others.
    sets: Option<&'a dyn Rows>,
}

impl<'a> Ranking<'a> {
    /// The highest score first.
    pub(crate) fn by_scores(
        scores: impl IntoIterator<Item = f64>,
        seconds: &'a [f64],
        time_use: TimeUse,
    ) -> Self {
        let scored = scores.into_iter().zip(seconds);
        let keys = scored.map(|(score, &seconds)| Key::new(score, seconds, time_use));
        let mut sorted: Vec<_> = keys.zip(0..).collect();
        sorted.sort_unstable();
        Self {
            sorted,
            seconds,
            time_use,
            sets: None,
        }
    }

    /// The quickest first, or with [`TimeUse::Ignore`] a shuffle.
    pub(crate) fn unscored(seconds: &'a [f64], time_use: TimeUse) -> Self {
        Self::by_scores(seconds.iter().map(|_| 0.0), seconds, time_use)
    }

    /// The largest set first.
    pub(crate) fn total(sets: &dyn Rows, seconds: &'a [f64], time_use: TimeUse) -> Self {
        let sizes = (0..seconds.len()).map(|test| sets.size(test) as f64);
        Self::by_scores(sizes, seconds, time_use)
    }

    /// Again and again, the test that adds most to what earlier tests cover.
    pub(crate) fn additional(sets: &'a dyn Rows, seconds: &'a [f64], time_use: TimeUse) -> Self {
        Self {
            sets: Some(sets),
            ..Self::total(sets, seconds, time_use)
        }
    }

    /// All tests, best first. Each is found when it is asked for, so the start of an order is cheap.
    pub(crate) fn picks(&self, rng: ChaCha8Rng) -> Picks<'_> {
        Picks {
            ranking: self,
            untouched: &self.sorted,
            demoted: BinaryHeap::new(),
            tied: Vec::new(),
            best: Key::default(),
            covered: self.sets.map(Covered::nothing),
            rng,
        }
    }
}

/// A test, with the score that it had when it was chosen.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pick {
    pub(crate) test: usize,
    pub(crate) score: f64,
}

pub(crate) struct Picks<'a> {
    ranking: &'a Ranking<'a>,
    untouched: &'a [(Key, usize)],
    demoted: BinaryHeap<(Key, usize)>,
    /// The tests whose last known key is `best`.
    tied: Vec<usize>,
    best: Key,
    covered: Option<Covered<'a>>,
    rng: ChaCha8Rng,
}

impl Picks<'_> {
    fn gather_ties(&mut self) -> Option<()> {
        self.best = self.untouched.last().max(self.demoted.peek())?.0;
        while let [rest @ .., (key, test)] = self.untouched
            && *key == self.best
        {
            self.tied.push(*test);
            self.untouched = rest;
        }
        while let Some(&(key, test)) = self.demoted.peek()
            && key == self.best
        {
            self.tied.push(test);
            self.demoted.pop();
        }
        Some(())
    }
}

impl Iterator for Picks<'_> {
    type Item = Pick;

    fn next(&mut self) -> Option<Pick> {
        loop {
            if self.tied.is_empty() {
                self.gather_ties()?;
            }
            // Rejecting the stale tests leaves the draw even among those that are truly best.
            let drawn = self.rng.random_range(0..self.tied.len());
            let test = self.tied.swap_remove(drawn);
            let score = self.best.score;
            if let Some(covered) = &mut self.covered
                && score > 0.0
            {
                let gain = covered.consider(test) as f64;
                let key = Key::new(gain, self.ranking.seconds[test], self.ranking.time_use);
                if key < self.best {
                    self.demoted.push((key, test));
                    continue;
                }
                covered.accept();
            }
            return Some(Pick { test, score });
        }
    }
}

/// The greater key goes first.
#[derive(Clone, Copy, Debug, Default)]
struct Key {
    score: f64,
    tie_break: f64,
}

impl Key {
    fn new(score: f64, seconds: f64, time_use: TimeUse) -> Self {
        let (score, tie_break) = match time_use {
            TimeUse::Ignore => (score, 0.0),
            TimeUse::Divide => (score / seconds.max(f64::MIN_POSITIVE), 0.0),
            TimeUse::BreakTies => (score, -seconds),
        };
        // Adding zero turns −0 into 0, which `total_cmp` would tell apart.
        let score = score + 0.0;
        Self { score, tie_break }
    }
}

impl Ord for Key {
    fn cmp(&self, other: &Self) -> Ordering {
        let by_score = self.score.total_cmp(&other.score);
        by_score.then_with(|| self.tie_break.total_cmp(&other.tie_break))
    }
}

impl PartialOrd for Key {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Key {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Key {}

#[cfg(test)]
mod tests;
