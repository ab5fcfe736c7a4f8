//! Default values in a function's head are worked out at load, for every test that runs the function.

use testsift_core::Counts;
use testsift_core::outline::TokenKind;

use super::lines::{Borrowed, Function, Line, Lines};
use super::sources::Sources;

pub(super) fn credit_defaults<'a>(counts: &Counts, sources: &Sources<'a>, lines: &mut Lines<'a>) {
    let tests = |id| (counts.failed_at(id), counts.passed_at(id));
    let mut added = Vec::new();
    for (path, file, outline) in sources.outlines() {
        for function in &outline.functions {
            let elements = file.elements_in(&function.lines);
            let entry = elements.iter().position(|it| tests(it.1) != (0, 0));
            let Some((at, body)) = entry.and_then(|at| Some((at, lines.position(elements[at].1)?)))
            else {
                continue;
            };
            let has_default = |number: u32| {
                let mut tokens = outline.tokens_on(number).iter();
                tokens.any(|it| it.kind == TokenKind::Other && it.text(&file.text) == "=")
            };
            let (body, unseen) = (lines.lines[body], lines.functions.len());
            let heads = elements[..at].iter().filter(|it| has_default(it.0));
            let before = added.len();
            added.extend(heads.map(|&(_, element)| Line {
                element,
                function: unseen,
                ..body
            }));
            if added.len() > before {
                lines.functions.push(Function {
                    file: path,
                    name: function.path(".").into(),
                    borrowed: Some(Box::new(Borrowed {
                        name: function.name.clone(),
                        opens_class: false,
                        users: Some(body.tests),
                        best_user: Some(body.function),
                        uses: vec![body.element],
                    })),
                });
            }
        }
    }
    lines.add(added);
}
