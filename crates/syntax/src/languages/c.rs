//! C and C++.

use tree_sitter::Node;

use crate::dialect::Dialect;
use crate::language::Language;
use crate::marks::{Mark, Marks};
use crate::place::{Place, fields};
use crate::targets::bound;

/// Those of GoogleTest and Check, which look like functions.
const TEST_MACROS: [&str; 5] = ["START_TEST", "TEST", "TEST_F", "TEST_P", "TYPED_TEST"];

impl Language {
    /// C.
    pub const C: Self = Self {
        grammar: || tree_sitter_c::LANGUAGE.into(),
        dialect: &Dialect::C,
        mark,
    };
    /// C++, and the headers of both.
    pub const CPP: Self = Self {
        grammar: || tree_sitter_cpp::LANGUAGE.into(),
        dialect: &Dialect::C,
        mark,
    };
}

fn mark(place: &Place<'_>, marks: &mut Marks) {
    let (node, bytes) = (place.node, place.node.byte_range());
    match node.kind() {
        "function_definition" => {
            let Some(path) = function_name(node) else {
                return;
            };
            let parts = place.spelling(path).split("::");
            let mut owners: Vec<String> = parts.map(|part| part.trim().to_owned()).collect();
            let name = owners.pop().unwrap_or_default();
            if TEST_MACROS.contains(&name.as_str()) {
                marks.add(bytes.clone(), Mark::Test);
            }
            let function = Mark::Function {
                name,
                owners,
                initializes: false,
            };
            marks.add(bytes, function);
        }
        // Macros can hide a function's head from the parser, but not its body.
        "compound_statement" if is_body(place) => marks.add(bytes, Mark::Closure),
        "class_specifier" | "struct_specifier" => marks.class(place),
        "preproc_def" | "preproc_function_def" | "enumerator" => {
            marks.define(bytes, [place.name()]);
        }
        "declaration" if place.above(1) != "ERROR" => {
            let mut declarators = fields(node, "declarator");
            declarators.retain(|declarator| declarator.kind() == "init_declarator");
            marks.define(bytes, bound(place, declarators));
        }
        "field_declaration" if place.field("default_value").is_some() => {
            marks.define(bytes, bound(place, fields(node, "declarator")));
        }
        _ => {}
    }
}

/// Whether a block holds statements. With a macro in its head, a class or a namespace parses as a
/// function without parameters.
fn is_body(place: &Place<'_>) -> bool {
    place.ancestor(1).is_none_or(|parent| {
        parent.kind() != "function_definition" || function_name(parent).is_some()
    })
}

/// What stands before the innermost list of parameters.
fn function_name(definition: Node<'_>) -> Option<Node<'_>> {
    let (mut node, mut name) = (definition, None);
    loop {
        let inner = match node.kind() {
            "parenthesized_declarator" | "reference_declarator" | "attributed_declarator" => {
                node.named_child(0)
            }
            "operator_cast" => return Some(node),
            _ => node.child_by_field_name("declarator"),
        };
        let Some(inner) = inner else {
            return name.map(|_| node);
        };
        // C reads `TEST(name) {` as a type and a name in brackets.
        if node == definition && inner.kind() == "parenthesized_declarator" {
            return definition.child_by_field_name("type");
        }
        if node.kind() == "function_declarator" {
            name = Some(inner);
        }
        node = inner;
    }
}
