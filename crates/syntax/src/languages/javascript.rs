//! JavaScript and TypeScript.

use tree_sitter::Node;

use crate::dialect::Dialect;
use crate::language::Language;
use crate::marks::{Mark, Marks};
use crate::place::Place;
use crate::targets::{assigned, bound};

const TEST_CALLS: [&str; 4] = ["describe", "it", "suite", "test"];

impl Language {
    /// TypeScript.
    pub const TYPESCRIPT: Self = Self {
        grammar: || tree_sitter_typescript::LANGUAGE_TYPESCRIPT.into(),
        dialect: &Dialect::JAVASCRIPT,
        mark,
    };
    /// TypeScript with JSX, which reads JavaScript too.
    pub const TSX: Self = Self {
        grammar: || tree_sitter_typescript::LANGUAGE_TSX.into(),
        dialect: &Dialect::JAVASCRIPT,
        mark,
    };
}

fn mark(place: &Place<'_>, marks: &mut Marks) {
    let (node, bytes) = (place.node, place.node.byte_range());
    match node.kind() {
        "function_declaration" | "generator_function_declaration" | "method_definition" => {
            marks.add(bytes, Mark::function(place.name()));
        }
        _ if is_function(node) => match given_name(place) {
            Some((holder, name)) => marks.add(holder.byte_range(), Mark::function(name)),
            None if place.name().is_empty() => marks.add(bytes, Mark::Closure),
            None => marks.add(bytes, Mark::function(place.name())),
        },
        "class" | "class_declaration" | "abstract_class_declaration" => marks.class(place),
        "variable_declarator" | "public_field_definition" | "enum_assignment" => {
            if let Some((name, value)) = place.field("name").zip(place.field("value"))
                && !is_function(value)
                && !is_import(place, value)
            {
                marks.define(bytes, bound(place, vec![name]));
            }
        }
        "expression_statement" => {
            let Some(expression) = node.named_child(0) else {
                return;
            };
            if is_test(place, expression) {
                marks.add(bytes, Mark::Test);
            } else if !(expression.child_by_field_name("right")).is_some_and(is_function) {
                marks.define(bytes, assigned(place, expression));
            }
        }
        _ => {}
    }
}

fn is_function(node: Node<'_>) -> bool {
    matches!(
        node.kind(),
        "arrow_function" | "function_expression" | "generator_function"
    )
}

/// The variable, field or property whose value a function is, and its name.
fn given_name<'a>(place: &Place<'a>) -> Option<(Node<'a>, &'a str)> {
    let holder = place.ancestor(1)?;
    let target = holder.child_by_field_name(match holder.kind() {
        "variable_declarator" | "public_field_definition" => "name",
        "pair" => "key",
        "assignment_expression" => "left",
        _ => return None,
    })?;
    Some((holder, bound(place, vec![target]).pop()?))
}

fn is_import(place: &Place<'_>, value: Node<'_>) -> bool {
    let called = value.child_by_field_name("function");
    called.is_some_and(|function| place.spelling(function) == "require")
}

/// `test(..)`, `it.only(..)` or `describe.each(..)(..)`.
fn is_test(place: &Place<'_>, expression: Node<'_>) -> bool {
    let start = place.spelling(expression).split(['(', '.', '`']).next();
    expression.kind() == "call_expression" && start.is_some_and(|name| TEST_CALLS.contains(&name))
}
