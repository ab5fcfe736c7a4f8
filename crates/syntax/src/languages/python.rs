//! Python.

use crate::dialect::Dialect;
use crate::language::Language;
use crate::marks::{Mark, Marks};
use crate::place::Place;
use crate::targets::assigned;

impl Language {
    /// Python.
    pub const PYTHON: Self = Self {
        grammar: || tree_sitter_python::LANGUAGE.into(),
        dialect: &Dialect::PYTHON,
        mark,
    };
}

fn mark(place: &Place<'_>, marks: &mut Marks) {
    let with_decorators = || {
        let parent = place.ancestor(1);
        let decorated = parent.filter(|parent| parent.kind() == "decorated_definition");
        decorated.unwrap_or(place.node).byte_range()
    };
    match place.node.kind() {
        "function_definition" => {
            marks.add(with_decorators(), Mark::function(place.name()));
            if place.name().starts_with("test_") {
                marks.add(with_decorators(), Mark::Test);
            }
        }
        "class_definition" => marks.class(place),
        "lambda" => marks.add(place.node.byte_range(), Mark::Closure),
        "expression_statement" => {
            if let Some(expression) = place.node.named_child(0) {
                marks.define(place.node.byte_range(), assigned(place, expression));
            }
        }
        _ => {}
    }
}
