//! The small edits that fit a line, to try whether one makes a failing test pass.

use std::ops::Range;

use tree_sitter::Node;

use crate::dialect::Dialect;
use crate::languages::language_of;
use crate::place::{Place, children, first_line};

const MOST_EDITS: usize = 6;
/// Each with what it becomes.
const OPERATORS: [(&str, &str); 21] = [
    ("==", "!="),
    ("!=", "=="),
    ("===", "!=="),
    ("!==", "==="),
    ("<", "<="),
    ("<=", "<"),
    (">", ">="),
    (">=", ">"),
    ("and", "or"),
    ("or", "and"),
    ("&&", "||"),
    ("||", "&&"),
    ("+", "-"),
    ("-", "+"),
    ("+=", "-="),
    ("-=", "+="),
    ("*", "/"),
    ("/", "*"),
    ("//", "*"),
    ("&", "|"),
    ("|", "&"),
];
const PYTHON_OPERATORS: [(&str, &str); 5] = [
    ("*", "//"),
    ("in", "not in"),
    ("not in", "in"),
    ("is", "is not"),
    ("is not", "is"),
];

/// A stretch of a text, and what to put there.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Edit {
    /// A few words, such as "replace `<` by `<=`".
    pub description: String,
    /// What is replaced.
    pub bytes: Range<usize>,
    /// What replaces it.
    pub replacement: String,
}

impl Edit {
    /// The text that the edit was made for, edited.
    pub fn apply(&self, text: &str) -> String {
        let (before, after) = (text.get(..self.bytes.start), text.get(self.bytes.end..));
        [
            before.unwrap_or(text),
            &self.replacement,
            after.unwrap_or(""),
        ]
        .concat()
    }
}

/// At most six edits of what starts on a line inside a function, likeliest first.
///
/// The edited text parses, but types are unknown here, so it may not compile.
pub fn edits(path: &str, text: &str, line: u32) -> Vec<Edit> {
    let Some(language) = language_of(path) else {
        return Vec::new();
    };
    let mut found = Found {
        dialect: language.dialect,
        edits: Vec::new(),
    };
    let outline = language.read(text, |place, marks| {
        (language.mark)(place, marks);
        if first_line(place.node) == line {
            found.look_at(place);
        }
    });
    if outline.is_none_or(|outline| outline.function_at(line).is_none()) {
        return Vec::new();
    }
    // The first of each kind, then the second of each, and so on.
    let mut counts = [0; Kind::Unwrap as usize + 1];
    let mut turn = |kind: Kind| {
        counts[kind as usize] += 1;
        (counts[kind as usize], kind)
    };
    let edits = found.edits.into_iter();
    let mut edits: Vec<_> = edits.map(|(kind, edit)| (turn(kind), edit)).collect();
    edits.sort_by_key(|(turn, _)| *turn);
    let edits = edits.into_iter().map(|(_, edit)| edit);
    edits.take(MOST_EDITS).collect()
}

/// Likeliest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    True,
    False,
    Skip,
    Negate,
    Operand,
    Operator,
    Return,
    Constant,
    Unwrap,
}

struct Found {
    dialect: &'static Dialect,
    edits: Vec<(Kind, Edit)>,
}

impl Found {
    fn look_at(&mut self, place: &Place<'_>) {
        let (node, dialect) = (place.node, self.dialect);
        if let Some(condition) = dialect.condition_of(place) {
            self.force(place, condition);
        }
        if let Some(skipped) = dialect.skipped(place) {
            self.add(Kind::Skip, node, "skip the statement".into(), skipped);
        }
        let spelling = place.spelling(node);
        match node.kind() {
            "binary_expression"
            | "binary_operator"
            | "boolean_operator"
            | "comparison_operator"
            | "augmented_assignment"
            | "augmented_assignment_expression"
            | "assignment_expression"
            | "assignment_statement"
            | "compound_assignment_expr" => self.change_operation(place),
            "return_statement" if dialect.negates_any_value => {
                let value = node.named_child(0);
                let is_constant = |value: &Node<'_>| {
                    matches!(value.kind(), "none" | "null" | "true" | "false" | "comment")
                };
                if let Some(value) = value.filter(|value| !is_constant(value)) {
                    let negated = dialect.negated(place.spelling(value));
                    self.add(Kind::Return, value, "negate the result".into(), negated);
                }
            }
            "call" | "call_expression" | "method_invocation" => self.unwrap(place),
            "true" | "false" | "boolean_literal" => {
                let is_true = spelling.eq_ignore_ascii_case("true");
                self.replace(Kind::Constant, place, node, dialect.truth(!is_true));
            }
            "string" | "string_literal" | "interpreted_string_literal"
                if spelling.starts_with(['"', '\''])
                    && !matches!(
                        place.above(1),
                        "expression_statement" | "concatenated_string"
                    ) =>
            {
                let quote = &spelling[..1];
                let content = if spelling.len() == 2 { "x" } else { "" };
                self.replace(
                    Kind::Constant,
                    place,
                    node,
                    &[quote, content, quote].concat(),
                );
            }
            _ => {
                if let Ok(number) = spelling.parse::<u32>().map(i64::from)
                    && node.child_count() == 0
                {
                    self.replace(Kind::Constant, place, node, &(number + 1).to_string());
                    let less = if number == 0 {
                        "(-1)".into()
                    } else {
                        (number - 1).to_string()
                    };
                    self.replace(Kind::Constant, place, node, &less);
                }
            }
        }
    }

    fn force(&mut self, place: &Place<'_>, condition: Node<'_>) {
        let (dialect, spelling) = (self.dialect, place.spelling(condition));
        let mut add = |kind, what: &str, replacement| {
            self.add(
                kind,
                condition,
                format!("{what} the condition"),
                replacement,
            );
        };
        add(Kind::False, "never meet", dialect.forced(spelling, false));
        // A loop that goes on for ever shows nothing.
        if !["while", "for", "do"]
            .iter()
            .any(|word| place.node.kind().starts_with(word))
        {
            add(Kind::True, "always meet", dialect.forced(spelling, true));
            add(Kind::Negate, "negate", dialect.negated(spelling));
        }
    }

    fn change_operation(&mut self, place: &Place<'_>) {
        let [left, operator, right] = children(place.node)[..] else {
            return;
        };
        if let "and" | "&&" | "or" | "||" = operator.kind() {
            for operand in [left, right] {
                let neutral = matches!(operator.kind(), "and" | "&&");
                let forced = self.dialect.forced(place.spelling(operand), neutral);
                let description = format!("ignore `{}`", short(place.spelling(operand)));
                self.add(Kind::Operand, operand, description, format!("({forced})"));
            }
        }
        let own = PYTHON_OPERATORS.iter().filter(|_| self.dialect.is_python());
        let mut swaps = own.chain(&OPERATORS);
        if let Some((_, other)) = swaps.find(|(one, _)| *one == operator.kind()) {
            self.replace(Kind::Operator, place, operator, other);
        }
    }

    /// A call whose value is used becomes its first argument, or else its receiver.
    fn unwrap(&mut self, place: &Place<'_>) {
        let argument = place
            .field("arguments")
            .and_then(|list| list.named_child(0));
        let is_plain = |argument: &Node<'_>| {
            !["splat", "spread", "keyword", "variadic", "comment"]
                .iter()
                .any(|kind| argument.kind().contains(kind))
        };
        let method = place.field("function").unwrap_or(place.node);
        let fields = ["object", "operand", "value"].into_iter();
        let receiver =
            (fields.filter_map(|field| method.child_by_field_name(field))).find(|receiver| {
                !matches!(place.spelling(*receiver), "self" | "cls" | "this" | "super")
            });
        if let Some(inner) = argument.filter(is_plain).or(receiver)
            && !matches!(
                place.above(1),
                "expression_statement" | "go_statement" | "defer_statement"
            )
        {
            let inner = format!("({})", place.spelling(inner));
            self.replace(Kind::Unwrap, place, place.node, &inner);
        }
    }

    fn replace(&mut self, kind: Kind, place: &Place<'_>, node: Node<'_>, replacement: &str) {
        let (old, new) = (short(place.spelling(node)), short(replacement));
        self.add(
            kind,
            node,
            format!("replace `{old}` by `{new}`"),
            replacement.to_owned(),
        );
    }

    fn add(&mut self, kind: Kind, node: Node<'_>, description: String, replacement: String) {
        // A line of minified code has very many.
        if self
            .edits
            .iter()
            .filter(|(other, _)| *other == kind)
            .count()
            < MOST_EDITS
        {
            let edit = Edit {
                description,
                bytes: node.byte_range(),
                replacement,
            };
            self.edits.push((kind, edit));
        }
    }
}

fn short(code: &str) -> String {
    let line = code.lines().next().unwrap_or_default();
    match &line[..line.floor_char_boundary(40)] {
        start if start.len() < code.len() => format!("{start}…"),
        whole => whole.to_owned(),
    }
}
