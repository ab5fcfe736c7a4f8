//! The names to which a statement gives a value. The grammars' kinds do not clash, so one reading
//! serves all.

use tree_sitter::Node;

use crate::place::{Place, children, fields};

/// The names in `a = b = 1`, `a, b = f()`, `A[k] = 1`, `o.a += 1` and `A.update(b)`.
pub(crate) fn assigned<'a>(place: &Place<'a>, expression: Node<'a>) -> Vec<&'a str> {
    let mut targets = Vec::new();
    let mut rest = Some(expression);
    while let Some(assignment) = rest.filter(|node| node.kind().contains("assignment")) {
        rest = assignment.child_by_field_name("right");
        targets.extend(rest.and(assignment.child_by_field_name("left")));
    }
    targets.extend(receiver(expression));
    bound(place, targets)
}

/// The names in targets, patterns and declarators.
pub(crate) fn bound<'a>(place: &Place<'a>, mut waiting: Vec<Node<'a>>) -> Vec<&'a str> {
    let mut names = Vec::new();
    waiting.reverse();
    while let Some(node) = waiting.pop() {
        let field = match node.kind() {
            kind if node.child_count() == 0 && kind.contains("identifier") => {
                names.push(place.spelling(node));
                continue;
            }
            "attribute" => "attribute",
            "member_expression" => "property",
            "field_access" | "selector_expression" => "field",
            "subscript" | "pair_pattern" => "value",
            "subscript_expression" => "object",
            "index_expression" => "operand",
            "array_access" => "array",
            "assignment_pattern" | "object_assignment_pattern" => "left",
            "variable_declarator" | "qualified_identifier" => "name",
            _ if node.child_by_field_name("declarator").is_some() => "declarator",
            _ => {
                waiting.extend(children(node).into_iter().rev());
                continue;
            }
        };
        waiting.extend(fields(node, field));
    }
    names
}

/// The plain name on which a chain of methods is called.
fn receiver(call: Node<'_>) -> Option<Node<'_>> {
    if !matches!(
        call.kind(),
        "call" | "call_expression" | "method_invocation"
    ) {
        return None;
    }
    let (mut node, mut is_method) = (call, false);
    loop {
        let object = node.child_by_field_name("object");
        let object = object.or_else(|| node.child_by_field_name("operand"));
        is_method |= object.is_some();
        match object.or_else(|| node.child_by_field_name("function")) {
            Some(inner) => node = inner,
            None => return (is_method && node.kind() == "identifier").then_some(node),
        }
    }
}
