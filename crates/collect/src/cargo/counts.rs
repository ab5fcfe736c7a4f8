//! How often each region of a function ran.
//!
//! rustc counts only some regions. It derives the others as sums and differences, by the rule that
//! what enters a function also leaves it.

use llvm_profparser::{Counter, CounterMappingRegion, CounterType, ExprKind, Expression};

/// A line, and a column from 1.
pub(super) type Position = (u32, u32);

/// A stretch of one line.
#[derive(Clone, Copy)]
pub(super) struct Region {
    pub(super) start: Position,
    pub(super) end: Position,
    pub(super) counter: Counter,
}

impl Region {
    /// One of rustc's regions can hold a whole block, in the middle of which a call may stop.
    pub(super) fn of_each_line(region: &CounterMappingRegion) -> impl Iterator<Item = Self> {
        let place = &region.loc;
        let start = (place.line_start as u32, place.column_start as u32);
        let end = (place.line_end as u32, place.column_end as u32);
        (start.0..=end.0).map(move |line| Self {
            start: start.max((line, 1)),
            end: end.min((line, u32::MAX)),
            counter: region.count,
        })
    }
}

/// The values of a function's counters and expressions.
pub(super) struct Counts<'a> {
    expressions: &'a [Expression],
    counters: &'a [i64],
    known: Vec<Option<i64>>,
}

impl<'a> Counts<'a> {
    pub(super) fn new(expressions: &'a [Expression], counters: &'a [i64]) -> Self {
        Self {
            expressions,
            counters,
            known: vec![None; expressions.len()],
        }
    }

    pub(super) fn of(&mut self, counter: Counter) -> i64 {
        let id = counter.id as usize;
        match (counter.kind, self.expressions.get(id)) {
            (CounterType::ProfileInstrumentation, _) => self.counters.get(id).copied().unwrap_or(0),
            (CounterType::Expression(kind), Some(expression)) => {
                if let Some(count) = self.known[id] {
                    return count;
                }
                let (left, right) = (self.of(expression.lhs), self.of(expression.rhs));
                *self.known[id].insert(match kind {
                    ExprKind::Add => left.wrapping_add(right),
                    ExprKind::Subtract => left.wrapping_sub(right),
                })
            }
            _ => 0,
        }
    }

    pub(super) fn of_each(mut self, regions: &[Region]) -> Vec<i64> {
        Vec::from_iter(regions.iter().map(|region| self.of(region.counter)))
    }
}
