//! Which function each line of a Python file belongs to.

use std::ops::RangeInclusive;

use testsift_syntax::Language;

/// The functions and methods of a file. One nested in another counts as part of the outermost.
pub(super) struct Functions(Vec<(RangeInclusive<u32>, String)>);

impl Functions {
    pub(super) fn of(file: &str, source: &str) -> Self {
        let outline = Language::PYTHON.outline_of_file(file, source);
        let outline = outline.unwrap_or_default();
        let functions = outline.functions.iter();
        let outermost = functions.filter(|function| function.parent.is_none());
        let named = outermost.map(|function| (function.lines.clone(), function.path(".")));
        Self(named.collect())
    }

    pub(super) fn at(&self, line: u32) -> Option<&str> {
        let index = self.0.partition_point(|(span, _)| *span.end() < line);
        let (span, name) = self.0.get(index)?;
        span.contains(&line).then_some(name)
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
        let functions = Functions::of("a.py", &lines.map(|(text, _)| text).join("\r\n"));
        for (number, (text, function)) in (1..).zip(lines) {
            assert_eq!(functions.at(number), function, "{text}");
        }
    }
}
