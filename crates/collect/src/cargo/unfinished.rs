//! Corrects the counts of a function for the calls of it that never returned.
//!
//! Derived counts take such a call to have gone on by some way of their own. So the call is
//! finished on paper, by a way that is known: then every count is right, and what that way ran
//! after the stop can be taken off again.

use llvm_profparser::Expression;

use super::counts::{Counts, Region};
use super::flow::{Flows, Way};
use super::sites::{Site, part_of, round_around};
use super::stop::{Stop, Stopped, is_in_pattern};

/// How often each region ran. Each of the `rests` comes with its place and its number of calls.
pub(super) fn counts(
    expressions: &[Expression],
    regions: &[Region],
    counters: &[i64],
    rests: &[(Stopped, &Way, i64)],
) -> Vec<i64> {
    let mut unrun = Way {
        counters: vec![0; counters.len()],
        regions: vec![0; regions.len()],
    };
    rests
        .iter()
        .for_each(|&(_, rest, calls)| unrun.add(rest, calls));
    let finished =
        (counters.iter().zip(unrun.counters)).map(|(count, more)| count.wrapping_add(more));
    let counts = Counts::new(expressions, &Vec::from_iter(finished)).of_each(regions);
    let counts =
        (counts.into_iter().zip(unrun.regions)).map(|(count, unrun)| count.wrapping_sub(unrun));
    let mut counts = Vec::from_iter(counts);
    // Then a branch without a region has hidden the true way, and derived counts can be too high.
    if counts.iter().any(|&count| count < 0) {
        for (region, count) in regions.iter().zip(&mut counts) {
            let before = rests.iter().filter(|it| it.0.position.0 < region.start.0);
            if region.counter.is_expression() {
                *count = count.wrapping_sub(before.map(|it| it.2).sum());
            }
        }
    }
    counts
}

/// What a call that has `stopped` would still have run, on one way to the function's end. The
/// regions are in the order of the source, and `text` has its lines.
pub(super) fn rest_of_call(
    expressions: &[Expression],
    regions: &[Region],
    counters: usize,
    stopped: Stopped,
    text: &[&str],
) -> Way {
    // A pattern stands before its value, and is bound after it, with what follows.
    let (kept, ordered): (Vec<usize>, Vec<Region>) = (regions.iter().copied().enumerate())
        .filter(|it| !is_in_pattern(&it.1, text))
        .unzip();
    let flows = Flows::new(expressions, &ordered, counters);
    let mut rest = flows.no_way();
    if let Some(stop) = Stop::at(stopped, &ordered, text) {
        // Without a way, it is better to miss a line that ran than to blame one that did not.
        rest.regions[stop.first_after..].fill(1);
        rest = rest_of_way(&flows, &stop).unwrap_or(rest);
    }
    let count = |(index, region): (usize, &Region)| {
        let mut later = kept.partition_point(|&it| it < index)..kept.len();
        let alike = later.find(|&it| ordered[it].counter == region.counter);
        alike.map_or(0, |it| rest.regions[it])
    };
    Way {
        regions: regions.iter().enumerate().map(count).collect(),
        counters: rest.counters,
    }
}

/// On to the head of each loop that cannot be left otherwise, and then out.
///
/// Each part is the later half of a round of a loop, or of a way from the start to the end. Within
/// those, no region comes twice, so that the order of the source tells the halves apart.
fn rest_of_way(flows: &Flows, stop: &Stop) -> Option<Way> {
    let through = |region| {
        (flows.path_through(region, &stop.exits_passed))
            .or_else(|| flows.round_through(region, &stop.exits_passed))
    };
    let mut part = through(stop.region)?;
    let mut rest = part_of(flows, &part, |site| match site {
        // The head's counter comes before its call of `next`.
        Site::Head(body) if stop.is_in_loop_head => body > stop.first_after,
        Site::At(region) | Site::Entering(region) | Site::Head(region) => {
            region >= stop.first_after
        }
    });
    let mut inner_start = usize::MAX;
    while part.regions[0] == 0 {
        let start = part.regions.iter().position(|&count| count > 0);
        let start = start.filter(|&start| start < inner_start)?;
        if let Some(round) = round_around(flows, &part, start) {
            let is_later = |site| match site {
                Site::At(_) => true,
                Site::Entering(other) | Site::Head(other) => other > start,
            };
            rest.add(&part_of(flows, &round, is_later), 1);
        }
        let outer = (flows.path_through(start, &[]))
            .or_else(|| (flows.entrances(start)).find_map(|it| flows.outer_round(it, start, &[])))
            // The head of a `for` loop has no region, but what it iterates over leads there.
            .or_else(|| through(start - 1))?;
        let is_later = |site| match site {
            Site::Entering(other) => other > start,
            Site::At(region) | Site::Head(region) => region >= start,
        };
        rest.add(&part_of(flows, &outer, is_later), 1);
        (part, inner_start) = (outer, start);
    }
    Some(rest)
}
