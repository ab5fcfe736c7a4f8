//! Where among a function's regions each counter stands. Not every counter has a region.

use super::flow::{Flows, Point, Way};

#[derive(Clone, Copy)]
pub(super) enum Site {
    /// It is passed together with this region.
    At(usize),
    /// It counts the entries into the loop that starts with this region.
    Entering(usize),
    /// It is the head of the `for` loop whose body starts with this region.
    Head(usize),
}

/// The part of a way at some sites.
pub(super) fn part_of(flows: &Flows, way: &Way, has: impl Fn(Site) -> bool) -> Way {
    let regions = way.regions.iter().enumerate();
    let counters = way.counters.iter().enumerate();
    let has_counter = |counter| site(flows, counter).is_some_and(&has);
    Way {
        regions: (regions.map(|(at, &count)| i64::from(count > 0 && has(Site::At(at))))).collect(),
        counters: (counters.map(|(at, &count)| i64::from(count > 0 && has_counter(at)))).collect(),
    }
}

/// The round of a `for` loop whose body starts with the loop of the `inner` round, at `start`.
pub(super) fn round_around(flows: &Flows, inner: &Way, start: usize) -> Option<Way> {
    let others = (0..inner.counters.len()).filter(|&it| inner.counters[it] == 0);
    let mut unplaced = others
        .filter(|&it| own_region(flows, it).is_none())
        .map(|it| flows.point_of(it));
    let head = unplaced.find(|&it| loop_of_head(flows, it) == Some(start))?;
    flows.shortest(&|it| i64::from(it == head || it == start)..=i64::from(it >= start))
}

fn own_region(flows: &Flows, counter: usize) -> Option<usize> {
    let mut regions = flows.effects[counter].iter().map(|it| it.0);
    regions.find(|&region| flows.terms[region] == [(counter, 1)])
}

fn site(flows: &Flows, counter: usize) -> Option<Site> {
    let (effects, point) = (&flows.effects[counter], flows.point_of(counter));
    let own = own_region(flows, counter);
    // A loop is left as often as it is entered, and rustc counts at the earliest place that will do.
    let mut starts = 1..own.unwrap_or(flows.terms.len());
    let entering = || {
        starts
            .find(|&start| counts_entries(flows, point, start))
            .map(Site::Entering)
    };
    let head = own.is_none().then(|| loop_of_head(flows, point)).flatten();
    let first = || Some(effects.iter().find(|it| it.1 > 0).or(effects.first())?.0);
    (head.map(Site::Head).or_else(entering)).or_else(|| own.or_else(first).map(Site::At))
}

/// Whether the loop is entered if and only if the counter is passed.
fn counts_entries(flows: &Flows, counter: Point, start: usize) -> bool {
    let is_loop = || {
        let in_loop = |it: Point| i64::from(it == start)..=i64::from(it >= start && it != counter);
        flows.terms[start].len() == 1 && flows.way(&in_loop).is_some()
    };
    let is_outside = || {
        let needed = |it: Point| i64::from(it == start || it == counter);
        flows
            .way(&|it| needed(it)..=i64::from(it >= start))
            .is_none()
    };
    let needs_loop =
        || (flows.way(&|it| i64::from(it == counter)..=i64::from(it != start))).is_none();
    let is_needed = || {
        flows.path_through(start, &[counter]).is_none()
            && (flows.entrances(start)).all(|it| flows.outer_round(it, start, &[counter]).is_none())
    };
    !flows.are_alike(start - 1, start) && is_loop() && is_outside() && needs_loop() && is_needed()
}

/// The start of the innermost loop that has the counter, if a way can pass the counter and not that.
fn loop_of_head(flows: &Flows, counter: Point) -> Option<usize> {
    let mut start = 0;
    while let Some(round) = flows.shortest(&|it| i64::from(it == counter)..=i64::from(it > start)) {
        start = round.regions.iter().position(|&count| count > 0)?;
    }
    let passing = || flows.way(&|it| i64::from(it == counter)..=i64::from(it != start));
    (start > 0 && passing().is_some()).then_some(start)
}
