//! The functions of a file and the definitions outside them, found by indentation.

use std::ops::RangeInclusive;

use super::lexer::{identifiers, is_in_name};

const FUNCTION_WORDS: [&str; 4] = ["def", "fn", "func", "function"];
const TYPE_WORDS: [&str; 6] = ["class", "struct", "enum", "interface", "impl", "trait"];
const BRANCH_WORDS: [&str; 8] = [
    "if", "elif", "else", "for", "while", "with", "switch", "assert",
];

#[derive(Debug, Default)]
pub(super) struct Outline {
    /// The outermost functions, as `Class.name`.
    functions: Vec<(RangeInclusive<u32>, String)>,
    pub(super) definitions: Vec<Definition>,
}

/// A statement outside functions that gives a name its meaning.
#[derive(Debug, PartialEq)]
pub(in crate::sift) struct Definition {
    pub(in crate::sift) lines: RangeInclusive<u32>,
    /// At least one: `a = b = 1` has two.
    pub(in crate::sift) names: Vec<String>,
    /// The class around it, or an empty string.
    pub(in crate::sift) class: String,
    /// Whether it is the first line of a class.
    pub(in crate::sift) opens_class: bool,
}

/// What the lines that are indented under a line belong to.
enum Scope {
    Class(String),
    Function,
    Definition,
}

impl Outline {
    pub(super) fn of<'a>(code: impl Iterator<Item = &'a str>) -> Self {
        let mut outline = Self::default();
        let mut open: Vec<(usize, Scope)> = Vec::new();
        for (number, line) in (1..).zip(code).filter(|(_, line)| !line.trim().is_empty()) {
            let statement = line.trim_start();
            let indent = line.len() - statement.len();
            if !statement.starts_with([')', ']', '}', '{']) {
                while open.pop_if(|(outer, _)| *outer >= indent).is_some() {}
            }
            let continued = match open.last() {
                Some((_, Scope::Function)) => {
                    outline.functions.last_mut().map(|function| &mut function.0)
                }
                Some((_, Scope::Definition)) => {
                    outline.definitions.last_mut().map(|known| &mut known.lines)
                }
                _ => None,
            };
            if let Some(lines) = continued {
                *lines = *lines.start()..=number;
                continue;
            }
            let class = match open.last() {
                Some((_, Scope::Class(name))) => name.as_str(),
                _ => "",
            };
            open.extend(
                outline
                    .begin(statement, number, class)
                    .map(|scope| (indent, scope)),
            );
        }
        outline
    }

    pub(super) fn function_at(&self, line: u32) -> Option<&str> {
        let index = self
            .functions
            .partition_point(|(lines, _)| *lines.end() < line);
        let (lines, name) = self.functions.get(index)?;
        lines.contains(&line).then_some(name)
    }

    fn begin(&mut self, statement: &str, number: u32, class: &str) -> Option<Scope> {
        let mut define = |names, opens_class| {
            self.definitions.push(Definition {
                lines: number..=number,
                names,
                class: class.to_owned(),
                opens_class,
            });
        };
        let head = statement.split(['(', '=']).next().unwrap_or(statement);
        if BRANCH_WORDS.contains(&identifiers(head).next()?) || statement.starts_with('@') {
            return None;
        }
        if let Some(name) = word_after(&TYPE_WORDS, head).filter(|_| !is_declaration(statement)) {
            define(vec![name.to_owned()], true);
            return Some(Scope::Class(name.to_owned()));
        }
        if let Some(name) = function_name(statement, head) {
            let dot = if class.is_empty() { "" } else { "." };
            self.functions
                .push((number..=number, format!("{class}{dot}{name}")));
            return Some(Scope::Function);
        }
        define(
            Some(defined_names(statement)).filter(|names| !names.is_empty())?,
            false,
        );
        Some(Scope::Definition)
    }
}

fn word_after<'a>(keywords: &[&str], head: &'a str) -> Option<&'a str> {
    identifiers(head)
        .skip_while(|word| !keywords.contains(word))
        .nth(1)
}

/// C's `struct point origin = {` and `struct point *origin(void)` open no type.
fn is_declaration(statement: &str) -> bool {
    !statement.contains("class") && statement.contains(['=', '('])
}

fn function_name<'a>(statement: &'a str, head: &'a str) -> Option<&'a str> {
    let (rest, end) = (&statement[head.len()..], statement.trim_end());
    let is_closure = || {
        rest.contains("=>") && !rest.contains('"') || identifiers(rest).next() == Some("function")
    };
    // `int total(`, `total() {` and Go's `func (cart *Cart) Total(`, but not a call.
    let is_signature = || {
        let has_type = head.trim_end().contains(' ') && !head.contains('.');
        rest.starts_with('(') && !end.ends_with(';') && (has_type || end.ends_with(") {"))
    };
    match head.trim_end() {
        "func" => identifiers(rest.split_once(')')?.1).next(),
        _ => word_after(&FUNCTION_WORDS, head).or_else(|| {
            let is_function = if rest.starts_with('=') {
                is_closure()
            } else {
                is_signature()
            };
            identifiers(head).next_back().filter(|_| is_function)
        }),
    }
}

/// The names in `a = b = 1`, `const A: u8 = 1`, `A[k] = 1`, `A.update(b)` and `#define A 1`.
fn defined_names(statement: &str) -> Vec<String> {
    if statement.starts_with('#') {
        return word_after(&["define"], statement)
            .map(str::to_owned)
            .into_iter()
            .collect();
    }
    let head = statement.split(['(', '{']).next().unwrap_or(statement);
    let head = head.split("==").next().unwrap_or(head);
    let Some((targets, _)) = head.rsplit_once('=') else {
        let receiver = head.split_once('.').map(|(receiver, _)| receiver);
        let receiver = receiver.filter(|name| !name.is_empty() && name.chars().all(is_in_name));
        return receiver.map(str::to_owned).into_iter().collect();
    };
    let name_of = |target: &str| {
        let target = target.replace("[]", "");
        let declared = target.split([':', '[']).next()?;
        identifiers(declared).next_back().map(str::to_owned)
    };
    targets.split('=').filter_map(name_of).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn outline(code: &str) -> String {
        let outline = Outline::of(code.lines());
        let definitions = outline
            .definitions
            .iter()
            .map(|known| format!("{:?} {}", known.lines, known.names.join("=")));
        let functions = outline
            .functions
            .iter()
            .map(|(lines, name)| format!("{lines:?} {name}()"));
        definitions.chain(functions).collect::<Vec<_>>().join(", ")
    }

    #[test]
    fn outlines_python() {
        let code = "T: X = [\n  1,\n]\nT.extend(U)\nif a == b:\n  V = f(x=1)\nclass C(D):\n  a = b = c\n  def f(x=1):\n    y = 2\n";
        assert_eq!(
            outline(code),
            "1..=3 T, 4..=4 T, 6..=6 V, 7..=7 C, 8..=8 a=b, 9..=10 C.f()"
        );
    }

    #[test]
    fn outlines_languages_with_braces() {
        for (code, expected) in [
            (
                "pub const A: [u8; 1] = [1];\nfn f() {\n  let b = 1;\n}",
                "1..=1 A, 2..=4 f()",
            ),
            (
                "class C {\n  static int[] A = {1};\n  int f() {\n    int b = 1;\n  }",
                "1..=1 C, 2..=2 A, 3..=5 C.f()",
            ),
            (
                "var a = 1\nfunc (c *C) F() {\n\tb = 1\n}",
                "1..=1 a, 2..=4 F()",
            ),
            (
                "export const A = /a/;\nconst f = (x) => {\n  let b = 1;\n};",
                "1..=1 A, 2..=4 f()",
            ),
            (
                "#define A 1\nstruct p *f(void)\n{\n  int b = 1;\n}",
                "1..=1 A, 2..=5 f()",
            ),
        ] {
            assert_eq!(outline(code), expected);
        }
    }
}
