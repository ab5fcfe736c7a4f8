//! Which function each line of a Python file belongs to, told from its indentation.

use std::ops::RangeInclusive;

/// The functions and methods of a file. One nested in another counts as part of the outermost.
pub(super) struct Functions(Vec<(RangeInclusive<u32>, String)>);

struct Statement<'a> {
    lines: RangeInclusive<u32>,
    indent: usize,
    /// Its first line, without the indentation.
    text: &'a str,
}

impl Functions {
    pub(super) fn of(source: &str) -> Self {
        let mut functions: Vec<(RangeInclusive<u32>, String)> = Vec::new();
        let mut classes: Vec<(usize, &str)> = Vec::new();
        let mut function_indent = None;
        let mut first_decorator = None;
        for Statement {
            lines,
            indent,
            text,
        } in statements(source)
        {
            if let (Some(outer), Some((span, _))) = (function_indent, functions.last_mut())
                && indent > outer
            {
                *span = *span.start()..=*lines.end();
                continue;
            }
            function_indent = None;
            classes.retain(|&(outer, _)| outer < indent);
            let start = first_decorator.take().unwrap_or(*lines.start());
            let text = after_keyword(text, "async").unwrap_or(text);
            if text.starts_with('@') {
                first_decorator = Some(start);
            } else if let Some(rest) = after_keyword(text, "class") {
                classes.push((indent, identifier(rest)));
            } else if let Some(rest) = after_keyword(text, "def") {
                let path: Vec<&str> = classes
                    .iter()
                    .map(|&(_, name)| name)
                    .chain([identifier(rest)])
                    .collect();
                functions.push((start..=*lines.end(), path.join(".")));
                function_indent = Some(indent);
            }
        }
        Self(functions)
    }

    pub(super) fn at(&self, line: u32) -> Option<&str> {
        let index = self.0.partition_point(|(span, _)| *span.end() < line);
        let (span, name) = self.0.get(index)?;
        span.contains(&line).then_some(name)
    }
}

fn after_keyword<'a>(text: &'a str, keyword: &str) -> Option<&'a str> {
    let rest = text.strip_prefix(keyword)?;
    rest.starts_with([' ', '\t']).then(|| rest.trim_start())
}

fn identifier(text: &str) -> &str {
    text.split(['(', '[', ':', ' ', '\t'])
        .next()
        .unwrap_or(text)
}

/// The logical lines: brackets, strings and backslashes carry one over several physical lines.
fn statements(source: &str) -> Vec<Statement<'_>> {
    let mut statements: Vec<Statement<'_>> = Vec::new();
    let mut lexer = Lexer::default();
    for (number, line) in (1..).zip(source.trim_start_matches('\u{feff}').lines()) {
        let text = line.trim_start();
        match statements.last_mut() {
            Some(open) if lexer.continues() => open.lines = *open.lines.start()..=number,
            _ if text.is_empty() || text.starts_with('#') => continue,
            _ => statements.push(Statement {
                lines: number..=number,
                indent: line.len() - text.len(),
                text,
            }),
        }
        lexer.read(text.as_bytes());
    }
    statements
}

#[derive(Default)]
struct Lexer<'a> {
    brackets: usize,
    /// What will close the open string.
    quote: Option<&'a [u8]>,
    backslash: bool,
}

impl<'a> Lexer<'a> {
    fn continues(&self) -> bool {
        self.brackets > 0 || self.quote.is_some() || self.backslash
    }

    fn read(&mut self, mut rest: &'a [u8]) {
        self.backslash = false;
        while let Some(&byte) = rest.first() {
            let mut length = 1;
            match (self.quote, byte) {
                (_, b'\\') => (length, self.backslash) = (2, rest.len() == 1),
                (Some(quote), _) if rest.starts_with(quote) => {
                    (length, self.quote) = (quote.len(), None)
                }
                (None, b'#') => break,
                (None, b'"' | b'\'') => {
                    length = if rest.starts_with(&[byte; 3]) { 3 } else { 1 };
                    self.quote = Some(&rest[..length]);
                }
                (None, b'(' | b'[' | b'{') => self.brackets += 1,
                (None, b')' | b']' | b'}') => self.brackets = self.brackets.saturating_sub(1),
                _ => {}
            }
            rest = rest.get(length..).unwrap_or_default();
        }
        // Quotes nested in an f-string can leave one open that Python has closed.
        self.quote
            .take_if(|quote| quote.len() == 1 && !self.backslash);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_line_gets_its_outermost_function() {
        let lines = [
            ("\u{feff}class Outer:", None),
            ("    limit = '(' # )", None),
            ("    class Inner(Base):", None),
            ("        @cached(", Some("Outer.Inner.get")),
            ("    1)", Some("Outer.Inner.get")),
            ("        async def get(self):", Some("Outer.Inner.get")),
            ("# a comment", Some("Outer.Inner.get")),
            (
                "            def nested(): return '''\\'''",
                Some("Outer.Inner.get"),
            ),
            ("def text():'''", Some("Outer.Inner.get")),
            ("    def put[T](self): return \\", Some("Outer.put")),
            ("1", Some("Outer.put")),
            ("if default:", None),
            ("    def free(): pass", Some("free")),
            ("    definition = 1", None),
        ];
        let functions = Functions::of(&lines.map(|(text, _)| text).join("\r\n"));
        for (number, (text, function)) in (1..).zip(lines) {
            assert_eq!(functions.at(number), function, "{text}");
        }
    }
}
