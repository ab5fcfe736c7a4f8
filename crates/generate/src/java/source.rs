//! Finds the test methods of a generated Java file.
//!
//! Generators put `@Test` at the start of a line and each method on lines of its own, so matching
//! braces outside strings and comments is all the parsing that is needed.

use std::ops::Range;

#[derive(Debug, PartialEq)]
pub(super) struct TestMethod {
    pub(super) name: String,
    /// From the annotation to the closing brace, counted from 0.
    pub(super) lines: Range<usize>,
}

pub(super) fn package(source: &str) -> Option<String> {
    let code = code_only(source);
    let declaration = code
        .lines()
        .find_map(|line| line.trim().strip_prefix("package "))?;
    Some(declaration.split(';').next()?.trim().to_owned())
}

pub(super) fn test_methods(source: &str) -> Vec<TestMethod> {
    let code = code_only(source);
    let lines: Vec<&str> = code.lines().collect();
    (0..lines.len())
        .filter(|&first| is_test_annotation(lines[first]))
        .filter_map(|first| method_at(&lines, first))
        .collect()
}

fn is_test_annotation(line: &str) -> bool {
    let name = line
        .trim_start()
        .split(['(', ' '])
        .next()
        .unwrap_or_default();
    name == "@Test" || name.starts_with('@') && name.ends_with(".Test")
}

fn method_at(lines: &[&str], first: usize) -> Option<TestMethod> {
    let (mut name, mut depth) = (None, 0_isize);
    for (index, line) in lines.iter().enumerate().skip(first) {
        let mut body = *line;
        if name.is_none() {
            let Some((_, signature)) = line.split_once("void ") else {
                continue;
            };
            name = Some(signature.split('(').next()?.trim().to_owned());
            body = signature;
        }
        depth += body.matches('{').count().cast_signed() - body.matches('}').count().cast_signed();
        if depth <= 0 && body.contains('}') {
            return name.map(|name| TestMethod {
                name,
                lines: first..index + 1,
            });
        }
    }
    // A method that never closes reaches to the end of the file.
    name.map(|name| TestMethod {
        name,
        lines: first..lines.len(),
    })
}

/// The source without the contents of its strings, characters and comments, line breaks kept.
fn code_only(source: &str) -> String {
    let mut code = String::with_capacity(source.len());
    let mut characters = source.chars().peekable();
    while let Some(character) = characters.next() {
        match (character, characters.peek()) {
            ('"' | '\'', _) => {
                while let Some(inner) = characters.next_if(|&inner| inner != '\n') {
                    if inner == character {
                        break;
                    } else if inner == '\\' {
                        characters.next_if(|&escaped| escaped != '\n');
                    }
                }
            }
            ('/', Some('/')) => while characters.next_if(|&inner| inner != '\n').is_some() {},
            ('/', Some('*')) => {
                characters.next();
                while let Some(inner) = characters.next() {
                    if inner == '\n' {
                        code.push(inner);
                    } else if inner == '*' && characters.next_if_eq(&'/').is_some() {
                        break;
                    }
                }
            }
            _ => code.push(character),
        }
    }
    code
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
        let found: Vec<_> = test_methods(source)
            .into_iter()
            .map(|m| (m.name, m.lines))
            .collect();
        assert_eq!(
            found,
            [("test03".to_owned(), 4..10), ("short1".to_owned(), 10..11)]
        );
        assert_eq!(package(source).as_deref(), Some("shop.tests"));
    }
}
