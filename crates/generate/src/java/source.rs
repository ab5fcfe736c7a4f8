//! The package and the test methods of a generated Java file.

use std::ops::Range;

use testsift_syntax::{JavaFile, JavaTest};

#[derive(Debug, PartialEq)]
pub(super) struct TestMethod {
    pub(super) name: String,
    /// From the annotation to the closing brace, counted from 0.
    pub(super) lines: Range<usize>,
}

pub(super) fn package_and_tests(source: &str) -> (Option<String>, Vec<TestMethod>) {
    let file = JavaFile::parse(source).unwrap_or_default();
    let count = source.lines().count();
    let method = |test: JavaTest| TestMethod {
        name: test.name,
        lines: *test.lines.start() as usize - 1..count.min(*test.lines.end() as usize),
    };
    (file.package, file.tests.into_iter().map(method).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn braces_in_strings_and_comments_do_not_end_a_method() {
        let source = r#"/* package wrong;
@Test */
package shop.tests;
class T {
  @Test(timeout = 4000)
  public void test03()  throws Throwable  {
      String s = "}\"}\\"; char c = '}'; // }
      try { f('\''); } catch (E e) {
      }
  }
  @org.junit.Test public void short1() { }
  @TestFactory
  void other() { }
}"#;
        let (package, methods) = package_and_tests(source);
        let found: Vec<_> = methods.into_iter().map(|m| (m.name, m.lines)).collect();
        assert_eq!(
            found,
            [("test03".to_owned(), 4..10), ("short1".to_owned(), 10..11)]
        );
        assert_eq!(package.as_deref(), Some("shop.tests"));
    }
}
