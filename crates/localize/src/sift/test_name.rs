//! The parts of a test's name, however its framework spells it.

use testsift_core::Test;

/// File stems that say where a module starts, not what it is about.
const BLAND_STEMS: [&str; 5] = ["__init__", "index", "lib", "main", "mod"];

#[derive(Debug, PartialEq)]
pub(super) struct TestName<'a> {
    /// Its file, class or modules.
    pub(super) suite: Vec<&'a str>,
    /// Its own name, after any `describe` blocks.
    pub(super) title: &'a str,
    /// The values of a parametrised test.
    pub(super) parameters: &'a str,
}

impl<'a> TestName<'a> {
    pub(super) fn of(test: &'a Test) -> Self {
        let name = test.name.as_str();
        let (name, parameters) = name.split_once('[').unwrap_or((name, ""));
        let (mut suite, title) = if let Some((file, title)) = name.split_once(" > ") {
            (vec![file_stem(file)], title)
        } else if let Some((path, title)) = name.rsplit_once("::") {
            // Cargo's names have the package, which all of the code has in common, before a space.
            let (path, title) = match name.split_once(' ').filter(|_| !path.contains('.')) {
                Some((_, path)) => path.rsplit_once("::").unwrap_or(("", path)),
                None => (path, title),
            };
            (path.split("::").map(file_stem).collect(), title)
        } else if let Some((class, title)) = name.split_once('#') {
            (vec![simple_name(class)], title)
        } else if let Some(dot) = dot_before_title(name) {
            (vec![simple_name(&name[..dot])], &name[dot + 1..])
        } else {
            (Vec::new(), name)
        };
        suite.extend(test.file.as_deref().map(file_stem));
        Self {
            suite,
            title,
            parameters,
        }
    }
}

/// What a file's name says about its content.
pub(super) fn file_stem(path: &str) -> &str {
    let mut parts = path.rsplit('/');
    let name = parts.next().unwrap_or(path);
    let stem = name.split('.').next().unwrap_or(name);
    if BLAND_STEMS.contains(&stem) {
        parts.next().filter(|&folder| folder != "src").unwrap_or("")
    } else {
        stem
    }
}

fn simple_name(qualified: &str) -> &str {
    qualified.rsplit(['.', '/']).next().unwrap_or(qualified)
}

/// As in `host.org/package.TestTitle/case`, `Suite.Title` and `org.Suite.title(int)`.
fn dot_before_title(name: &str) -> Option<usize> {
    let head = name.split([' ', '(']).next()?;
    let of_go = head.find(".Test").filter(|_| head.contains('/'));
    of_go.or_else(|| head.rfind('.'))
}

#[cfg(test)]
mod tests {
    use testsift_core::Outcome;

    use super::*;

    #[test]
    fn understands_each_frameworks_names() {
        for (name, suite, title) in [
            (
                "tests/test_a.py::TestB::test_c[1::2]",
                "test_a TestB",
                "test_c",
            ),
            ("package day::tests::leap", "day tests", "leap"),
            ("package::target leap", "", "leap"),
            ("org.shop.CartTest#adds", "CartTest", "adds"),
            ("org.shop.CartTest.adds(int)", "CartTest", "adds(int)"),
            ("test/url.test.ts > join > a.b", "url", "join > a.b"),
            ("host.org/cart.TestAdd/1.5", "cart", "TestAdd/1.5"),
            ("Cart.Adds", "Cart", "Adds"),
            ("adds up to 1.5", "", "adds up to 1.5"),
        ] {
            let test = Test::new(name, Outcome::Failed);
            let parts = TestName::of(&test);
            assert_eq!(
                (parts.suite.join(" ").as_str(), parts.title),
                (suite, title)
            );
        }
    }
}
