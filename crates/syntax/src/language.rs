//! Parses a text and walks its tree.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use testsift_core::outline::Outline;
use tree_sitter::{Node, ParseOptions, ParseState, Parser, Tree};

use crate::assembly::assemble;
use crate::dialect::Dialect;
use crate::joined_lines::joined_lines;
use crate::marks::{Mark, Marks};
use crate::place::Place;
use crate::recent;
use crate::tokens::{self, Descent};

/// A tree takes some fifty times the memory of its text.
const LONGEST_TEXT: usize = 8 << 20;
/// Only the recovery from very many errors takes this long.
const LONGEST_PARSE: Duration = Duration::from_secs(20);
/// Real code nests far less. Deeper nodes give their tokens to what is around them.
const DEEPEST_MARK: usize = 500;

/// Each named child of these is a statement, in whichever language has them.
const BLOCKS: [&str; 15] = [
    "block",
    "class_body",
    "compound_statement",
    "constructor_body",
    "declaration_list",
    "field_declaration_list",
    "match_block",
    "module",
    "program",
    "source_file",
    "statement_block",
    "statement_list",
    "switch_block_statement_group",
    "switch_body",
    "translation_unit",
];
/// So are these, and all kinds that end in `_statement`.
const CLAUSES: [&str; 16] = [
    "catch_clause",
    "communication_case",
    "const_spec",
    "declaration",
    "decorator",
    "default_case",
    "elif_clause",
    "else_clause",
    "enum_constant",
    "except_clause",
    "expression_case",
    "finally_clause",
    "lexical_declaration",
    "switch_rule",
    "type_case",
    "var_spec",
];

/// A grammar, and what its nodes mean.
#[derive(Clone, Copy, Debug)]
pub struct Language {
    pub(crate) grammar: fn() -> tree_sitter::Language,
    pub(crate) dialect: &'static Dialect,
    pub(crate) mark: fn(&Place<'_>, &mut Marks),
}

impl Language {
    /// The outline of `text`, unless it is too long or too slow to parse.
    pub fn outline(self, text: &str) -> Option<Outline> {
        self.read(text, self.mark)
    }

    /// The same for the file `path`, which is in this language. It is not parsed again while its
    /// text stays the same.
    pub fn outline_of_file(self, path: &str, text: &str) -> Option<Outline> {
        recent::outline(path, text, || self.outline(text))
    }

    /// Whether `text` has no syntax error, unless it is too long or too slow to parse.
    pub fn is_well_formed(self, text: &str) -> Option<bool> {
        Some(!self.parse(text)?.root_node().has_error())
    }

    /// `mark` is shown each named node, parents first.
    pub(crate) fn read(
        self,
        text: &str,
        mut mark: impl FnMut(&Place<'_>, &mut Marks),
    ) -> Option<Outline> {
        let tree = self.parse(text)?;
        let (mut marks, mut tokens) = (Marks::default(), Vec::new());
        let mut templates = Vec::new();
        let mut cursor = tree.walk();
        // No recursion, so that no nesting overflows the stack.
        let mut ancestors: Vec<Node<'_>> = Vec::new();
        loop {
            let place = Place {
                node: cursor.node(),
                ancestors: &ancestors,
                text,
            };
            if place.node.is_named() && ancestors.len() < DEEPEST_MARK {
                if is_statement(&place) {
                    marks.add(place.node.byte_range(), Mark::Statement);
                }
                mark(&place, &mut marks);
            }
            let node = cursor.node();
            if tokens::read(&place, &mut tokens) == Descent::Enter && cursor.goto_first_child() {
                templates.extend(tokens::template_lines(node));
                ancestors.push(node);
                continue;
            }
            while !cursor.goto_next_sibling() {
                if !cursor.goto_parent() {
                    let outline = assemble(marks, tokens);
                    return Some(Outline {
                        templates,
                        ..outline
                    });
                }
                ancestors.pop();
            }
        }
    }

    fn parse(self, text: &str) -> Option<Tree> {
        if text.len() > LONGEST_TEXT {
            return None;
        }
        let mut parser = Parser::new();
        parser.set_language(&(self.grammar)()).ok()?;
        let started = Instant::now();
        let mut keep_time = |_: &ParseState| {
            if started.elapsed() > LONGEST_PARSE {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        };
        let mut parse = |parser: &mut Parser| {
            parser.parse_with_options(
                &mut |at, _| text.as_bytes().get(at..).unwrap_or_default(),
                None,
                Some(ParseOptions::new().progress_callback(&mut keep_time)),
            )
        };
        let tree = parse(&mut parser)?;
        if self.dialect.is_python()
            && tree.root_node().has_error()
            && parser.set_included_ranges(&joined_lines(&tree)).is_ok()
            && let Some(joined) = parse(&mut parser).filter(|tree| !tree.root_node().has_error())
        {
            return Some(joined);
        }
        Some(tree)
    }
}

fn is_statement(place: &Place<'_>) -> bool {
    let kind = place.node.kind();
    kind.ends_with("_statement") || CLAUSES.contains(&kind) || BLOCKS.contains(&place.above(1))
}
