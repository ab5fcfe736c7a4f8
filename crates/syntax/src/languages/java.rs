//! Java.

use std::ops::RangeInclusive;

use testsift_core::outline::Outline;
use tree_sitter::Node;

use crate::dialect::Dialect;
use crate::language::Language;
use crate::marks::{Mark, Marks};
use crate::place::{Place, children, fields, first_line};
use crate::targets::{assigned, bound};

const TEST_ANNOTATIONS: [&str; 3] = ["Test", "ParameterizedTest", "RepeatedTest"];

impl Language {
    /// Java.
    pub const JAVA: Self = Self {
        grammar: || tree_sitter_java::LANGUAGE.into(),
        dialect: &Dialect::JAVA,
        mark,
    };
}

/// A Java file's outline, with its package, classes and tests.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct JavaFile {
    /// What files of every language have.
    pub outline: Outline,
    /// The package that it declares.
    pub package: Option<String>,
    /// The classes that are in no other.
    pub classes: Vec<JavaClass>,
    /// The methods that are annotated as tests.
    pub tests: Vec<JavaTest>,
}

/// A class of a [`JavaFile`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct JavaClass {
    /// Its simple name.
    pub name: String,
    /// Such as `public` and `abstract`.
    pub modifiers: Vec<String>,
    /// The class that it extends, as it is spelled.
    pub parent: Option<String>,
}

/// A test method of a [`JavaFile`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct JavaTest {
    /// The method's name.
    pub name: String,
    /// From its first annotation to its end, counted from 1.
    pub lines: RangeInclusive<u32>,
}

impl JavaFile {
    /// `None` if the text is too long or too slow to parse.
    pub fn parse(text: &str) -> Option<Self> {
        let mut file = Self::default();
        file.outline = Language::JAVA.read(text, |place, marks| {
            mark(place, marks);
            file.note(place);
        })?;
        Some(file)
    }

    fn note(&mut self, place: &Place<'_>) {
        let spelled = |node| place.spelling(node).to_owned();
        match place.node.kind() {
            "package_declaration" => {
                let mut parts = children(place.node).into_iter();
                let name = parts.find(|part| part.kind().ends_with("identifier"));
                self.package = name.map(|name| place.spelling(name).split_whitespace().collect());
            }
            "class_declaration" if place.ancestors.len() == 1 => self.classes.push(JavaClass {
                name: place.name().to_owned(),
                modifiers: modifiers(place).into_iter().map(spelled).collect(),
                parent: (place.field("superclass"))
                    .and_then(|clause| children(clause).pop())
                    .map(spelled),
            }),
            "method_declaration" if is_test(place) => self.tests.push(JavaTest {
                name: place.name().to_owned(),
                lines: first_line(place.node)..=place.node.end_position().row as u32 + 1,
            }),
            _ => {}
        }
    }
}

fn mark(place: &Place<'_>, marks: &mut Marks) {
    let (node, bytes) = (place.node, place.node.byte_range());
    match node.kind() {
        "method_declaration" | "constructor_declaration" | "compact_constructor_declaration" => {
            if is_test(place) {
                marks.add(bytes.clone(), Mark::Test);
            }
            marks.add(bytes, Mark::function(place.name()));
        }
        "lambda_expression" => marks.add(bytes, Mark::Closure),
        // It runs for each object, like a constructor.
        "block" if place.above(1) == "class_body" => marks.add(bytes, Mark::Closure),
        "class_declaration"
        | "enum_declaration"
        | "interface_declaration"
        | "record_declaration" => marks.class(place),
        "field_declaration" | "constant_declaration" => {
            let mut declarators = fields(node, "declarator");
            declarators.retain(|declarator| declarator.child_by_field_name("value").is_some());
            marks.define(bytes, bound(place, declarators));
        }
        "enum_constant" => marks.define(bytes, [place.name()]),
        // Outside methods, only a static initialiser has these.
        "expression_statement" => {
            if let Some(expression) = node.named_child(0) {
                marks.define(bytes, assigned(place, expression));
            }
        }
        _ => {}
    }
}

fn modifiers<'a>(place: &Place<'a>) -> Vec<Node<'a>> {
    let first = place.node.named_child(0);
    let list = first.filter(|first| first.kind() == "modifiers");
    list.map(children).unwrap_or_default()
}

fn is_test(place: &Place<'_>) -> bool {
    let annotations = modifiers(place).into_iter();
    annotations
        .filter_map(|annotation| annotation.child_by_field_name("name"))
        .filter_map(|name| place.spelling(name).rsplit('.').next())
        .any(|name| TEST_ANNOTATIONS.contains(&name))
}
