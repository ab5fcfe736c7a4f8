//! Ways through a function, found from its counters alone, since rustc keeps no graph of it.
//!
//! A way gives each counter a 0 or a 1, such that no region's count is negative. It is a path from
//! the start to the end if it has the first region, and otherwise a round of a loop.

use std::ops::RangeInclusive;

use llvm_profparser::Expression;

use super::counts::{Counts, Region};

/// Real functions need a few steps for each loop.
const MOST_STEPS: usize = 2000;
/// How many ways are looked at for one that hangs together.
const MOST_TRIES: usize = 64;
/// How many of the regions before a loop are tried as the way into it.
const MOST_ENTRANCES: usize = 8;

/// A region's index. The indices after those of the regions stand for the counters.
pub(super) type Point = usize;
type Bounds<'a> = &'a dyn Fn(Point) -> RangeInclusive<i64>;

/// Each region's count, as a weighted sum of counters.
pub(super) struct Flows {
    /// For each region, the counters and their weights.
    pub(super) terms: Vec<Vec<(usize, i64)>>,
    /// For each counter, the regions and its weight in them.
    pub(super) effects: Vec<Vec<(usize, i64)>>,
}

pub(super) struct Way {
    pub(super) regions: Vec<i64>,
    pub(super) counters: Vec<i64>,
}

impl Way {
    pub(super) fn add(&mut self, other: &Self, times: i64) {
        let sums = self.counters.iter_mut().chain(&mut self.regions);
        for (sum, part) in sums.zip(other.counters.iter().chain(&other.regions)) {
            *sum += part * times;
        }
    }

    fn count(&self, point: Point) -> i64 {
        match point.checked_sub(self.regions.len()) {
            Some(counter) => self.counters[counter],
            None => self.regions[point],
        }
    }
}

impl Flows {
    pub(super) fn new(expressions: &[Expression], regions: &[Region], counters: usize) -> Self {
        let mut terms = vec![Vec::new(); regions.len()];
        let mut effects = vec![Vec::new(); counters];
        for counter in 0..counters {
            let mut unit = vec![0; counters];
            unit[counter] = 1;
            let weights = Counts::new(expressions, &unit).of_each(regions);
            for (region, weight) in weights.into_iter().enumerate().filter(|it| it.1 != 0) {
                terms[region].push((counter, weight));
                effects[counter].push((region, weight));
            }
        }
        Self { terms, effects }
    }

    pub(super) fn no_way(&self) -> Way {
        Way {
            counters: vec![0; self.effects.len()],
            regions: vec![0; self.terms.len()],
        }
    }

    pub(super) fn point_of(&self, counter: usize) -> Point {
        self.terms.len() + counter
    }

    pub(super) fn are_alike(&self, one: usize, other: usize) -> bool {
        self.terms[one] == self.terms[other]
    }

    /// The last regions before a loop, one of which may lead into it.
    pub(super) fn entrances(&self, start: usize) -> impl Iterator<Item = usize> {
        let before = (1..start).rev().filter(|&it| !self.are_alike(it, it + 1));
        before.take(MOST_ENTRANCES)
    }

    pub(super) fn path_through(&self, region: usize, avoided: &[Point]) -> Option<Way> {
        self.connected(1, &[region], avoided, &mut { MOST_TRIES })
    }

    pub(super) fn round_through(&self, region: usize, avoided: &[Point]) -> Option<Way> {
        self.shortest(&bounds(0, &[region], avoided))
    }

    /// A round that passes `entrance`, and from there comes to the loop that has this `start`.
    pub(super) fn outer_round(
        &self,
        entrance: usize,
        start: usize,
        avoided: &[Point],
    ) -> Option<Way> {
        self.connected(0, &[start, entrance], avoided, &mut { MOST_TRIES })
    }

    /// Counts alone also allow a way that passes the first of the `needed` regions by, together with
    /// a round through it. A true way lacks some region of that round.
    fn connected(
        &self,
        calls: i64,
        needed: &[usize],
        avoided: &[Point],
        tries: &mut usize,
    ) -> Option<Way> {
        *tries = tries.checked_sub(1)?;
        let way = self.shortest(&bounds(calls, needed, avoided))?;
        let apart = self.way(&|point| match point {
            _ if point == 0 || needed[1..].contains(&point) => 0..=0,
            _ if point == needed[0] => 1..=1,
            _ => 0..=way.count(point),
        });
        let Some(round) = apart.filter(|_| needed[0] > 0) else {
            return Some(way);
        };
        let regions = (0..self.terms.len())
            .rev()
            .filter(|&it| round.regions[it] > 0);
        let mut regions = Vec::from_iter(regions.filter(|&it| !self.are_alike(it, needed[0])));
        regions.dedup_by(|one, other| self.are_alike(*one, *other));
        (regions.into_iter())
            .find_map(|it| self.connected(calls, needed, &[avoided, &[it]].concat(), tries))
    }

    /// A way that can do without none of its counters.
    pub(super) fn shortest(&self, bounds: Bounds<'_>) -> Option<Way> {
        let mut way = self.way(bounds)?;
        for spared in (0..self.effects.len()).map(|counter| self.point_of(counter)) {
            if way.count(spared) > *bounds(spared).start() {
                let shorter = self.way(&|point| match point >= self.terms.len() {
                    true if point == spared || way.count(point) == 0 => 0..=0,
                    _ => bounds(point),
                });
                way = shorter.unwrap_or(way);
            }
        }
        Some(way)
    }

    pub(super) fn way(&self, bounds: Bounds<'_>) -> Option<Way> {
        let bounds = Vec::from_iter((0..self.point_of(self.effects.len())).map(bounds));
        let mut way = self.no_way();
        for counter in 0..self.effects.len() {
            self.raise(&mut way, counter, *bounds[self.point_of(counter)].start());
        }
        (self.mend(&mut way, &bounds, &mut { MOST_STEPS })).then_some(way)
    }

    /// Raises one counter at a time, for the region that is out of bounds with the least choice.
    fn mend(&self, way: &mut Way, bounds: &[RangeInclusive<i64>], steps: &mut usize) -> bool {
        let is_free =
            |counter: usize| way.counters[counter] < *bounds[self.point_of(counter)].end();
        let choices = |region: usize| {
            let is_low = way.regions[region] < *bounds[region].start();
            let terms = self.terms[region].iter();
            let helpful = terms.filter(|it| (it.1 > 0) == is_low && is_free(it.0));
            Vec::from_iter(helpful.map(|it| it.0))
        };
        let wrong = (0..self.terms.len()).filter(|&it| !bounds[it].contains(&way.regions[it]));
        let Some(choices) = wrong.map(choices).min_by_key(Vec::len) else {
            return true;
        };
        for counter in choices {
            let Some(left) = steps.checked_sub(1) else {
                return false;
            };
            *steps = left;
            self.raise(way, counter, 1);
            if self.mend(way, bounds, steps) {
                return true;
            }
            self.raise(way, counter, -1);
        }
        false
    }

    fn raise(&self, way: &mut Way, counter: usize, by: i64) {
        way.counters[counter] += by;
        for &(region, weight) in &self.effects[counter] {
            way.regions[region] += weight * by;
        }
    }
}

/// The first region comes once for each call, and none comes twice.
fn bounds(
    calls: i64,
    needed: &[usize],
    avoided: &[Point],
) -> impl Fn(Point) -> RangeInclusive<i64> {
    move |point| match point {
        0 => calls..=calls,
        _ if needed.contains(&point) => 1..=1,
        _ if avoided.contains(&point) => 0..=0,
        _ => 0..=1,
    }
}
