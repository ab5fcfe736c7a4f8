//! Rust.

mod items;

use std::ops::Range;

use testsift_core::outline::Outline;
use tree_sitter::Node;

use self::items::{Item, is_in_braces, is_tokens, items_in};
use crate::dialect::Dialect;
use crate::language::Language;
use crate::marks::{Mark, Marks};
use crate::place::{Place, first_line};

const TEST_ATTRIBUTES: [&str; 5] = ["test", "bench", "rstest", "test_case", "quickcheck"];

impl Language {
    /// Rust.
    pub const RUST: Self = Self {
        grammar: || tree_sitter_rust::LANGUAGE.into(),
        dialect: &Dialect::BARE_CONDITIONS,
        mark: |place, marks| Reader::default().mark(place, marks),
    };
}

/// A Rust file's outline, with its modules, tests and statics. Those inside macros count too.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct RustFile {
    /// What files of every language have.
    pub outline: Outline,
    /// The modules whose items are in other files.
    pub modules: Vec<RustModule>,
    /// Each test function's path within the file, and its line.
    pub tests: Vec<(String, u32)>,
    /// Where each `static` is in the text, from its keyword on.
    pub statics: Vec<Range<usize>>,
    /// Whether a test has the attribute `serial`.
    pub has_serial_tests: bool,
}

/// A `mod NAME;`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RustModule {
    /// The inline modules around it, then its name.
    pub names: Vec<String>,
    /// The value of `#[path]`.
    pub path: Option<String>,
    /// Whether it is compiled for tests alone.
    pub is_test: bool,
}

impl RustFile {
    /// `None` if the text is too long or too slow to parse.
    pub fn parse(text: &str) -> Option<Self> {
        let mut reader = Reader::default();
        let outline = Language::RUST.read(text, |place, marks| reader.mark(place, marks))?;
        Some(Self {
            outline,
            ..reader.file
        })
    }
}

#[derive(Default)]
struct Reader {
    file: RustFile,
    /// The inline modules so far. A parent's items are read before a child's.
    modules: Vec<(Range<usize>, String)>,
    test_code: Vec<Range<usize>>,
}

impl Reader {
    fn mark(&mut self, place: &Place<'_>, marks: &mut Marks) {
        let node = place.node;
        match node.kind() {
            "closure_expression" => marks.add(node.byte_range(), Mark::Closure),
            "enum_variant" if place.field("value").is_some() => {
                marks.define(node.byte_range(), [place.name()]);
            }
            // So that it is the same statement with braces around it and without.
            "match_arm" => {
                if let Some(value) = place.field("value") {
                    marks.add(value.byte_range(), Mark::Statement);
                }
            }
            _ => {}
        }
        if node.child_count() == 0 {
            return;
        }
        let has_statements = is_tokens(node) && is_in_braces(node);
        for item in items_in(place) {
            if has_statements {
                marks.add(item.bytes.clone(), Mark::Statement);
            }
            self.mark_item(place, &item, marks);
        }
    }

    fn mark_item<'a>(&mut self, place: &Place<'a>, item: &Item<'a>, marks: &mut Marks) {
        let attribute = |names: &[&str]| {
            let mut attributes = item.attributes.iter();
            attributes.find(|attribute| names.contains(&attribute.name(place)))
        };
        let is_test_function = attribute(&TEST_ATTRIBUTES).is_some();
        if is_test_function || item.attributes.iter().any(|one| one.needs_test(place)) {
            marks.add(item.bytes.clone(), Mark::Test);
            self.test_code.push(item.bytes.clone());
        }
        self.file.has_serial_tests |= attribute(&["serial"]).is_some();

        let Some((keyword, rest @ [first, ..])) = item.head() else {
            return;
        };
        let (start, name) = (keyword.start_byte(), name_of(place, *first));
        let bytes = start..item.bytes.end;
        let has_body = rest.last().is_some_and(|last| is_in_braces(*last));
        match keyword.kind() {
            "fn" if has_body => {
                if is_test_function {
                    let path = self.path_at(start, name).join("::");
                    self.file.tests.push((path, first_line(keyword)));
                }
                marks.add(bytes, Mark::function(name));
            }
            "mod" if has_body => self.modules.push((bytes, name.to_owned())),
            "mod" => self.file.modules.push(RustModule {
                names: self.path_at(start, name),
                path: attribute(&["path"]).and_then(|path| path.value(place)),
                is_test: self.test_code.iter().any(|code| code.contains(&start)),
            }),
            "trait" => marks.add(bytes, Mark::Owner(name.to_owned())),
            "impl" => {
                if let Some(name) = implemented_type(place, rest).filter(|_| has_body) {
                    marks.add(bytes, Mark::Owner(name.to_owned()));
                }
            }
            "static" | "const" => {
                let mut words = rest.iter().map(|part| name_of(place, *part));
                let name = words.find(|word| !matches!(*word, "mut" | "ref"));
                marks.define(bytes.clone(), name);
                if keyword.kind() == "static" {
                    self.file.statics.push(bytes);
                }
            }
            _ => {}
        }
    }

    fn path_at(&self, byte: usize, name: &str) -> Vec<String> {
        let around = (self.modules.iter()).filter(|(bytes, _)| bytes.contains(&byte));
        let names = around.map(|(_, module)| module.as_str()).chain([name]);
        names.map(str::to_owned).collect()
    }
}

fn name_of<'a>(place: &Place<'a>, node: Node<'_>) -> &'a str {
    match place.spelling(node) {
        name if name.starts_with('$') => "{macro}",
        name => name.trim_start_matches("r#"),
    }
}

/// `Parser` in `<T> fmt::Debug for crate::Parser<T> where T: Read {..}`.
fn implemented_type<'a>(place: &Place<'a>, rest: &[Node<'a>]) -> Option<&'a str> {
    let (mut depth, mut found) = (0, None);
    for &part in rest.split_last()?.1 {
        match part.kind() {
            "where" | "where_clause" => break,
            // In a macro, the brackets of generics are loose tokens.
            "<" => depth += 1,
            ">" => depth -= 1,
            ">>" => depth -= 2,
            _ if depth == 0 && part.is_named() => found = Some(part),
            _ => {}
        }
    }
    let inner = |node: &Node<'a>| {
        let mut fields = ["type", "name", "trait"].into_iter();
        fields.find_map(|field| node.child_by_field_name(field))
    };
    let innermost = std::iter::successors(found, inner).last()?;
    Some(name_of(place, innermost))
}
