//! The parts of a test's name, however its framework spells it.

use std::fmt;

/// How a [`TestName`] is spelled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum NameStyle {
    /// `tests/test_a.py::Class::test[1]`
    Pytest,
    /// `test/a.test.js > group > title`
    JavaScript,
    /// `package module::test`, or `package::target module::test`
    Cargo,
    /// `org.Class#method[1]`, `org.Class::method` or `method[1](org.Class)`
    Jvm,
    /// `host.org/package.TestTitle/case`
    Go,
    /// `Suite.Title`, or `org.Class.method(int)`
    Dotted,
    /// Any other name. All of it is the title.
    Plain,
}

/// A test's name, in parts.
///
/// ```
/// use testsift_core::TestName;
///
/// let name = TestName::parse("tests/test_cart.py::TestTotal::test_adds[2-3]");
/// assert_eq!(name.file(), Some("tests/test_cart.py"));
/// assert_eq!(name.groups().collect::<Vec<_>>(), ["TestTotal"]);
/// assert_eq!((name.title(), name.parameters()), ("test_adds", "[2-3]"));
/// assert_eq!(name.dotted(), "tests.test_cart.TestTotal.test_adds[2-3]");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TestName<'a> {
    text: &'a str,
    style: NameStyle,
    unit: &'a str,
    path: &'a str,
    parameters: &'a str,
}

impl<'a> TestName<'a> {
    /// Any text is a name, if only a [plain](NameStyle::Plain) one.
    pub fn parse(text: &'a str) -> Self {
        let name = |style, (unit, path), parameters| Self {
            text,
            style,
            unit,
            path,
            parameters,
        };
        if let Some(parts) = text.split_once(" > ").filter(|(file, _)| is_script(file)) {
            return name(NameStyle::JavaScript, parts, "");
        }
        if let Some((class, method)) = class_after_method(text) {
            let (method, parameters) = split_parameters(method);
            return name(NameStyle::Jvm, (class, method), parameters);
        }
        if let Some((file, _)) = text.split_once(".py::") {
            let (file, rest) = text.split_at(file.len() + ".py".len());
            let (path, parameters) = split_parameters(&rest["::".len()..]);
            return name(NameStyle::Pytest, (file, path), parameters);
        }
        let (head, parameters) = split_parameters(text);
        let (style, parts) = split_unit(head);
        name(style, parts, parameters)
    }

    /// How it is spelled.
    pub fn style(&self) -> NameStyle {
        self.style
    }

    /// What a runner loads to run the test: its file, class, Go package, Cargo target or suite.
    /// It is empty if the name does not say.
    pub fn unit(&self) -> &'a str {
        self.unit
    }

    /// The [unit](Self::unit), if that is a file.
    pub fn file(&self) -> Option<&'a str> {
        matches!(self.style, NameStyle::Pytest | NameStyle::JavaScript).then_some(self.unit)
    }

    /// The [unit](Self::unit), if that is a class of the JVM.
    pub fn class(&self) -> Option<&'a str> {
        (self.style == NameStyle::Jvm).then_some(self.unit)
    }

    /// The groups and the title, as they are spelled.
    pub fn within_unit(&self) -> &'a str {
        self.path
    }

    /// The classes, modules or `describe` blocks between the unit and the title, outermost first.
    pub fn groups(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let groups = self.split_title().map(|(groups, _)| groups);
        let parts = groups.zip(self.separator());
        (parts.into_iter()).flat_map(|(groups, separator)| groups.split(separator))
    }

    /// The test's own name. That of a Go subtest includes its parents'.
    pub fn title(&self) -> &'a str {
        self.split_title().map_or(self.path, |(_, title)| title)
    }

    /// The values of a parametrised test, with their brackets, or nothing.
    pub fn parameters(&self) -> &'a str {
        self.parameters
    }

    /// One spelling for all styles, by which tools' names can be compared: `a/b.py::C::t[x]`,
    /// `a.b.C#t[x]` and `t[x](a.b.C)` are all `a.b.C.t[x]`.
    pub fn dotted(&self) -> String {
        if self.style == NameStyle::Jvm && !self.text.starts_with(self.unit) {
            return format!("{}.{}{}", self.unit, self.path, self.parameters);
        }
        let text = self.text.trim();
        let (path, parameters) = split_parameters(text.strip_suffix("()").unwrap_or(text));
        let path = path.trim_start_matches("./").replace(".py::", ".");
        path.replace("::", ".").replace(['#', '/', '\\'], ".") + parameters
    }

    fn separator(&self) -> Option<&'static str> {
        match self.style {
            NameStyle::Pytest | NameStyle::Cargo => Some("::"),
            NameStyle::JavaScript => Some(" > "),
            _ => None,
        }
    }

    fn split_title(&self) -> Option<(&'a str, &'a str)> {
        self.path.rsplit_once(self.separator()?)
    }
}

impl fmt::Display for TestName<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.text)
    }
}

fn split_parameters(text: &str) -> (&str, &str) {
    text.split_at(text.find('[').unwrap_or(text.len()))
}

/// Parameters may hold ` > ` too, and a file's name may hold brackets.
fn is_script(file: &str) -> bool {
    let has_ending = |ending: &str| file.trim_end_matches('x').ends_with(ending);
    !file.contains("::") && (!file.contains(['[', '#']) || has_ending("js") || has_ending("ts"))
}

fn is_class(text: &str) -> bool {
    !text.is_empty() && (text.chars()).all(|c| c.is_alphanumeric() || "._$".contains(c))
}

/// JUnit 4's `method(org.Class)`.
fn class_after_method(text: &str) -> Option<(&str, &str)> {
    let (method, class) = text.trim().strip_suffix(')')?.rsplit_once('(')?;
    let function = method.split(['[', '(']).next()?;
    (is_class(class) && !function.contains([':', '#', '.', ' ', '/'])).then_some((class, method))
}

fn split_unit(name: &str) -> (NameStyle, (&str, &str)) {
    let first_word = name.split([' ', '(']).next().unwrap_or(name);
    if let Some(parts) = name.split_once('#').filter(|(class, _)| is_class(class)) {
        return (NameStyle::Jvm, parts);
    }
    if let Some((unit, path)) = name.split_once("::") {
        return match name.split_once(' ') {
            _ if unit.contains('/') && !unit.contains(' ') => (NameStyle::Pytest, (unit, path)),
            _ if unit.contains('.') && is_class(unit) => (NameStyle::Jvm, (unit, path)),
            Some(parts) => (NameStyle::Cargo, parts),
            None => (NameStyle::Cargo, ("", name)),
        };
    }
    let around = |dot: usize| (&name[..dot], &name[dot + 1..]);
    let of_go = [".Test", ".Example", ".Fuzz", ".Benchmark"].map(|start| first_word.find(start));
    match (of_go.into_iter().flatten().min(), first_word.rfind('.')) {
        (Some(dot), _) if first_word.contains('/') => (NameStyle::Go, around(dot)),
        (_, Some(dot)) => (NameStyle::Dotted, around(dot)),
        _ => (NameStyle::Plain, ("", name)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn understands_each_frameworks_names() {
        for (text, parts) in [
            ("t/[a].py::B::c[1::2 > 3]", "Pytest|t/[a].py|B|c|[1::2 > 3]"),
            ("docs/a.rst::a.rst", "Pytest|docs/a.rst||a.rst|"),
            ("package day::tests::leap", "Cargo|package|day,tests|leap|"),
            ("package::target leap", "Cargo|package::target||leap|"),
            ("day::leap", "Cargo||day|leap|"),
            ("org.CartTest#adds[1 > 0]", "Jvm|org.CartTest||adds|[1 > 0]"),
            ("org.CartTest::adds", "Jvm|org.CartTest||adds|"),
            ("adds[1](org.CartTest)", "Jvm|org.CartTest||adds|[1]"),
            ("org.CartTest.adds(int)", "Dotted|org.CartTest||adds(int)|"),
            ("[id].tsx > a > b [1]", "JavaScript|[id].tsx|a|b [1]|"),
            (
                "h.org/cart.TestAdd/1.5#01",
                "Go|h.org/cart||TestAdd/1.5#01|",
            ),
            ("Cart.Adds", "Dotted|Cart||Adds|"),
            ("adds up to 1.5", "Plain|||adds up to 1.5|"),
            ("", "Plain||||"),
        ] {
            let name = TestName::parse(text);
            let (style, unit, title) = (name.style(), name.unit(), name.title());
            let groups = name.groups().collect::<Vec<_>>().join(",");
            let found = format!("{style:?}|{unit}|{groups}|{title}|{}", name.parameters());
            assert_eq!(found, parts);
        }
    }

    #[test]
    fn spells_one_test_alike() {
        for text in ["./a/b.py::C::t[x/y]", "a.b.C#t[x/y]", "t[x/y](a.b.C)"] {
            assert_eq!(TestName::parse(text).dotted(), "a.b.C.t[x/y]");
        }
    }
}
