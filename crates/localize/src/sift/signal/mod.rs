//! A module per signal, and the table that lists them.

mod change;
mod class_header;
mod complexity;
pub(super) mod evidence;
mod name;
mod resemblance;
mod size;
mod stack;
mod wording;

use self::evidence::{Case, Evidence};

/// A line's reasons are given in this order.
pub(super) const SIGNALS: [Signal; 7] = [
    Signal::new("change", 2.0, Role::Fact, change::gather),
    Signal::new("stack", 2.3, Role::Hint, stack::gather),
    Signal::new("name", 1.6, Role::Hint, name::gather),
    Signal::new("complexity", 0.9, Role::Hint, complexity::gather),
    Signal::new("wording", 2.3, Role::Hint, wording::gather),
    Signal::new("class_header", -1.7, Role::Hint, class_header::gather),
    Signal::new("size", 0.4, Role::FunctionHint, size::gather),
];

pub(super) struct Signal {
    pub(super) name: &'static str,
    /// The default exponent of its factors.
    pub(super) weight: f64,
    pub(super) role: Role,
    pub(super) gather: fn(&Case<'_>, &mut Evidence),
}

/// How a signal stands to coverage.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    /// It counts like coverage.
    Fact,
    /// It fades as more tests fail, and within a function it only breaks ties.
    Hint,
    /// A hint that counts only for ranking functions.
    FunctionHint,
}

impl Signal {
    const fn new(
        name: &'static str,
        weight: f64,
        role: Role,
        gather: fn(&Case<'_>, &mut Evidence),
    ) -> Self {
        Self {
            name,
            weight,
            role,
            gather,
        }
    }
}
