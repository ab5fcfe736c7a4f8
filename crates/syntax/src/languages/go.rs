//! Go.

use crate::dialect::Dialect;
use crate::language::Language;
use crate::marks::{Mark, Marks};
use crate::place::{Place, fields};
use crate::targets::{assigned, bound};

const TEST_PREFIXES: [&str; 3] = ["Test", "Benchmark", "Fuzz"];

impl Language {
    /// Go.
    pub const GO: Self = Self {
        grammar: || tree_sitter_go::LANGUAGE.into(),
        dialect: &Dialect::BARE_CONDITIONS,
        mark,
    };
}

fn mark(place: &Place<'_>, marks: &mut Marks) {
    let (node, bytes) = (place.node, place.node.byte_range());
    match node.kind() {
        "function_declaration" | "method_declaration" => {
            let (name, owner) = (place.name(), receiver_type(place));
            let parameters = place.field("parameters");
            if TEST_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
                && parameters.is_some_and(|list| place.spelling(list).contains("testing."))
            {
                marks.add(bytes.clone(), Mark::Test);
            }
            let function = Mark::Function {
                name: name.to_owned(),
                owners: owner.map(str::to_owned).into_iter().collect(),
                initializes: name == "init" && owner.is_none(),
            };
            marks.add(bytes, function);
        }
        "func_literal" => marks.add(bytes, Mark::Closure),
        "const_spec" | "var_spec" if defines_for_package(place) => {
            marks.define(bytes, bound(place, fields(node, "name")));
        }
        "assignment_statement" => marks.define(bytes, assigned(place, node)),
        _ => {}
    }
}

/// A name declared in `init` is local. A constant without a value repeats the one before.
fn defines_for_package(place: &Place<'_>) -> bool {
    let is_at_top = place.above(2) == "source_file" || place.above(3) == "source_file";
    is_at_top && (place.node.kind() == "const_spec" || place.field("value").is_some())
}

fn receiver_type<'a>(place: &Place<'a>) -> Option<&'a str> {
    let receiver = place.field("receiver")?.named_child(0)?;
    let spelling = place.spelling(receiver.child_by_field_name("type")?);
    spelling.trim_start_matches('*').split('[').next()
}
