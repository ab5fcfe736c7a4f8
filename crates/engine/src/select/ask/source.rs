//! Cuts one test out of its file.

use std::ops::RangeInclusive;

use testsift_core::outline::{Outline, TokenKind};
use testsift_core::{Test, TestName};

use crate::shown_sources::ShownSources;

const MOST_LINES: usize = 200;

pub(super) fn of(test: &Test, sources: &mut ShownSources<'_>) -> Option<String> {
    let name = TestName::parse(&test.name);
    let outer_class = name.class().and_then(|class| class.split('$').next());
    let java_file = outer_class.map(|class| format!("{}.java", class.replace('.', "/")));
    let files = [test.file.as_deref(), name.file(), java_file.as_deref()];
    files.into_iter().flatten().find_map(|file| {
        let text = sources.file(file).lines.as_ref()?.join("\n");
        excerpt(file, &text, test.line, name)
    })
}

fn excerpt(file: &str, text: &str, line: Option<u32>, name: TestName<'_>) -> Option<String> {
    let outline = testsift_syntax::outline(file, text).unwrap_or_default();
    let namesakes = outline
        .functions
        .iter()
        .filter(|it| it.name == name.title());
    let own = namesakes.min_by_key(|function| {
        let is_at_line = line.is_some_and(|line| function.lines.contains(&line));
        let is_in_group = name.groups().last() == function.owners.last().map(String::as_str);
        (!is_at_line, !is_in_group)
    });
    let span = match own {
        Some(function) => function.lines.clone(),
        None => bracketed(&outline, text, line?),
    };
    let numbered = text
        .lines()
        .zip(1..)
        .filter(|(_, number)| span.contains(number));
    let lines = Vec::from_iter(numbered.map(|(line, _)| line.trim_end()).take(MOST_LINES));
    let indent = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let margin = indent(lines.first()?);
    Some(Vec::from_iter(lines.iter().map(|line| &line[indent(line).min(margin)..])).join("\n"))
}

/// From `first` to the line that closes its brackets, for a test that is a call or a macro.
fn bracketed(outline: &Outline, text: &str, first: u32) -> RangeInclusive<u32> {
    let (mut depth, mut last) = (0, first);
    for token in outline.tokens.iter().filter(|token| token.line >= first) {
        if depth <= 0 && token.line > last && token.text(text) != "{" {
            break;
        }
        depth += match token.text(text) {
            _ if token.kind == TokenKind::Literal => 0,
            "(" | "[" | "{" | "${" => 1,
            ")" | "]" | "}" => -1,
            _ => 0,
        };
        last = token.last_line;
    }
    first..=last
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_test_is_cut_out_whole_in_each_style() {
        for (file, name, line, before, test, after) in [
            (
                "t.py",
                "t.py::B::test_a[1]",
                None,
                "class A:\n def test_a(): pass\nclass B:\n",
                " @mark\n def test_a():\n  f('''\nx''')",
                "\nz = 1",
            ),
            (
                "T.java",
                "p.T#adds",
                None,
                "class T {\n",
                " @Test\n void adds() {\n  f();\n }",
                "\n void g() {}\n}",
            ),
            (
                "a.test.js",
                "a.test.js > g > adds",
                Some(2),
                "describe('g', () => {\n",
                " it('adds', () => {\n  f(')');\n });",
                "\n it('b', f);\n});",
            ),
        ] {
            let text = format!("{before}{test}{after}");
            let expected = test[1..].replace("\n ", "\n");
            assert_eq!(
                excerpt(file, &text, line, TestName::parse(name)),
                Some(expected)
            );
        }
    }
}
