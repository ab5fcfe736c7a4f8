//! Rust's items with their attributes, also inside macros, where the grammar sees only tokens.

use std::ops::Range;

use tree_sitter::Node;

use crate::place::{Place, children};

const KEYWORDS: [&str; 6] = ["fn", "mod", "impl", "trait", "static", "const"];
/// The attributes among their children are their own.
const HOLDING_ATTRIBUTES: [&str; 3] = [
    "match_arm",
    "field_initializer",
    "shorthand_field_initializer",
];
const DEEPEST_CONDITION: usize = 20;

/// An item, a statement, a field or an arm.
pub(super) struct Item<'a> {
    pub(super) attributes: Vec<Attribute<'a>>,
    /// With its attributes.
    pub(super) bytes: Range<usize>,
    /// Its children or, in a macro, its tokens.
    parts: Vec<Node<'a>>,
}

/// What stands between `#[` and `]`.
pub(super) struct Attribute<'a>(Vec<Node<'a>>);

/// The items that are children of the node. An inner attribute makes the node itself one.
pub(super) fn items_in<'a>(place: &Place<'a>) -> Vec<Item<'a>> {
    let parts = children(place.node);
    if is_tokens(place.node) {
        return items_among_tokens(&parts);
    }
    let (mut items, mut attributes, mut start) = (Vec::new(), Vec::new(), None);
    for part in parts.into_iter().filter(Node::is_named) {
        let is_attribute = part.kind().ends_with("attribute_item");
        let attribute = || Attribute(part.named_child(0).map(children).unwrap_or_default());
        if part.kind() == "inner_attribute_item"
            || is_attribute && HOLDING_ATTRIBUTES.contains(&place.node.kind())
        {
            items.push(Item {
                attributes: vec![attribute()],
                bytes: place.node.byte_range(),
                parts: Vec::new(),
            });
        } else if is_attribute {
            start.get_or_insert(part.start_byte());
            attributes.push(attribute());
        } else if part.kind().ends_with("_item") || start.is_some() {
            items.push(Item {
                attributes: std::mem::take(&mut attributes),
                bytes: start.take().unwrap_or(part.start_byte())..part.end_byte(),
                parts: children(part),
            });
        }
    }
    items
}

/// Each ends with a semicolon or a group in braces, or with a comma if no keyword began it.
fn items_among_tokens<'a>(group: &[Node<'a>]) -> Vec<Item<'a>> {
    let open = group.iter().position(|token| token.kind() != "$");
    let inside = open.and_then(|open| group.get(open + 1..group.len() - 1));
    let mut rest = inside.unwrap_or_default();
    let mut items = Vec::new();
    while let Some(first) = rest.first() {
        let mut attributes = Vec::new();
        while let [hash, brackets, after @ ..] = rest
            && hash.kind() == "#"
            && let [_, inside @ .., _] = children(*brackets).as_slice()
        {
            attributes.push(Attribute(inside.to_vec()));
            rest = after;
        }
        let mut has_keyword = false;
        let last = rest.iter().position(|token| {
            has_keyword |= KEYWORDS.contains(&token.kind());
            token.kind() == ";" || is_in_braces(*token) || token.kind() == "," && !has_keyword
        });
        let parts;
        (parts, rest) = rest.split_at(last.map_or(rest.len(), |last| last + 1));
        items.extend(parts.last().map(|last| Item {
            attributes,
            bytes: first.start_byte()..last.end_byte(),
            parts: parts.to_vec(),
        }));
    }
    items
}

pub(super) fn is_tokens(node: Node<'_>) -> bool {
    matches!(node.kind(), "token_tree" | "token_repetition")
}

pub(super) fn is_in_braces(node: Node<'_>) -> bool {
    node.child(0).is_some_and(|first| first.kind() == "{")
}

impl<'a> Item<'a> {
    /// Its keyword and what follows. `'static`, `fn(u8)` and `x: impl Read` begin no item.
    pub(super) fn head(&self) -> Option<(Node<'a>, &[Node<'a>])> {
        let begins = |&at: &usize| {
            let kind = |at: usize| self.parts.get(at).map_or("", |part| part.kind());
            let is_type = at > 0 && matches!(kind(at - 1), "'" | ":" | "&" | "*" | "->" | "<");
            let has_name = matches!(kind(at + 1), "identifier" | "metavariable");
            match kind(at) {
                "fn" | "const" => !is_type && has_name,
                keyword => !is_type && KEYWORDS.contains(&keyword),
            }
        };
        let at = (0..self.parts.len()).find(begins)?;
        Some((self.parts[at], &self.parts[at + 1..]))
    }
}

impl<'a> Attribute<'a> {
    /// The last word of its path.
    pub(super) fn name(&self, place: &Place<'a>) -> &'a str {
        let path = self.0.iter().take_while(|part| !is_tokens(**part));
        let last = path.take_while(|part| part.kind() != "=").last();
        let spelling = last.map_or("", |last| place.spelling(*last));
        spelling.rsplit(':').next().unwrap_or(spelling)
    }

    /// The string after `=`.
    pub(super) fn value(&self, place: &Place<'a>) -> Option<String> {
        let string = self.0.last()?;
        let piece = |part: Node<'a>| match part.kind() {
            "string_content" => place.spelling(part),
            "escape_sequence" => place.spelling(part).get(1..).unwrap_or_default(),
            _ => "",
        };
        (string.kind().ends_with("string_literal"))
            .then(|| children(*string).into_iter().map(piece).collect())
    }

    /// Whether it is a condition that holds only in tests: `cfg(test)`, or `cfg(all(test, ..))`.
    pub(super) fn needs_test(&self, place: &Place<'a>) -> bool {
        let condition = self.0.last().filter(|_| self.name(place) == "cfg");
        condition.is_some_and(|terms| has_test_term(place, *terms, 0))
    }
}

fn has_test_term(place: &Place<'_>, terms: Node<'_>, depth: usize) -> bool {
    let tokens = children(terms);
    let mut terms = tokens.split(|token| matches!(token.kind(), "(" | "," | ")"));
    terms.any(|term| match term {
        [word] => place.spelling(*word) == "test",
        [word, terms] if place.spelling(*word) == "all" && depth < DEEPEST_CONDITION => {
            has_test_term(place, *terms, depth + 1)
        }
        _ => false,
    })
}
