//! How each language spells truth values, conditions and a statement that does nothing.

use tree_sitter::Node;

use crate::place::{Place, children};

/// The statements that can be left out without leaving a name undeclared.
const SKIPPABLE: [&str; 11] = [
    "assert_statement",
    "assignment_statement",
    "break_statement",
    "continue_statement",
    "dec_statement",
    "delete_statement",
    "expression_statement",
    "inc_statement",
    "raise_statement",
    "return_statement",
    "throw_statement",
];

#[derive(Debug)]
pub(crate) struct Dialect {
    /// False, then true.
    truths: [&'static str; 2],
    /// And, then or.
    joints: [&'static str; 2],
    not: &'static str,
    /// What goes around a statement so that it compiles and never runs. Python has `pass` instead.
    dead_branch: Option<[&'static str; 2]>,
    pub(crate) negates_any_value: bool,
}

impl Dialect {
    pub(crate) const PYTHON: Self = Self {
        truths: ["False", "True"],
        joints: ["and", "or"],
        not: "not ",
        dead_branch: None,
        negates_any_value: true,
    };
    pub(crate) const JAVA: Self = Self {
        truths: ["false", "true"],
        joints: ["&&", "||"],
        not: "!",
        // The outer braces keep an `else` with its own `if`.
        dead_branch: Some(["{ if (false) { ", " } }"]),
        negates_any_value: false,
    };
    pub(crate) const JAVASCRIPT: Self = Self {
        negates_any_value: true,
        ..Self::JAVA
    };
    pub(crate) const C: Self = Self {
        truths: ["0", "1"],
        dead_branch: Some(["{ if (0) { ", " } }"]),
        ..Self::JAVASCRIPT
    };
    /// Rust's and Go's.
    pub(crate) const BARE_CONDITIONS: Self = Self {
        dead_branch: Some(["if false { ", " }"]),
        ..Self::JAVA
    };

    pub(crate) fn is_python(&self) -> bool {
        self.dead_branch.is_none()
    }

    pub(crate) fn truth(&self, value: bool) -> &'static str {
        self.truths[usize::from(value)]
    }

    /// The condition stays, unevaluated, since Go refuses a variable that is not used.
    pub(crate) fn forced(&self, condition: &str, value: bool) -> String {
        let joint = self.joints[usize::from(value)];
        format!("{} {joint} ({condition})", self.truth(value))
    }

    pub(crate) fn negated(&self, condition: &str) -> String {
        format!("{}({condition})", self.not)
    }

    /// The condition of a branch or a loop, inside any brackets that the language demands.
    pub(crate) fn condition_of<'a>(&self, place: &Place<'a>) -> Option<Node<'a>> {
        let condition = match place.node.kind() {
            "conditional_expression" if self.is_python() => *children(place.node).get(2)?,
            "if_clause" => *children(place.node).get(1)?,
            kind if kind.starts_with("switch") => return None,
            _ => place.field("condition")?,
        };
        let inner = match condition.kind() {
            "parenthesized_expression" => *children(condition).get(1)?,
            "condition_clause" => condition.child_by_field_name("value")?,
            _ => condition,
        };
        let binds_or_ends = ["let_", "declaration", "statement", ";"];
        (!binds_or_ends.iter().any(|kind| inner.kind().contains(kind))).then_some(inner)
    }

    /// What replaces a statement that is left out, if the node is one that can be.
    pub(crate) fn skipped(&self, place: &Place<'_>) -> Option<String> {
        let spelling = place.spelling(place.node);
        // Go has statements in the heads of others, and in Rust an `if` is an expression.
        let is_in_head = place.ancestor(1).is_some_and(|parent| {
            let parts = ["initializer", "update", "condition"].into_iter();
            (parts.filter_map(|part| parent.child_by_field_name(part)))
                .any(|part| part == place.node)
        });
        let first = place.node.named_child(0).map_or("", |first| first.kind());
        let is_compound = matches!(first, "if_expression" | "match_expression" | "string");
        if !SKIPPABLE.contains(&place.node.kind()) || is_in_head || is_compound {
            return None;
        }
        Some(match self.dead_branch {
            Some([before, after]) => [before, spelling, after].concat(),
            None => "pass".to_owned(),
        })
    }
}
