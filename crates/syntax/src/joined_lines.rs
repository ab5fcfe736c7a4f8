//! Python ignores indentation inside brackets, but its grammar ends a block there when a line is
//! indented too little. Hiding those line ends from it mends that.

use tree_sitter::{Point, Range, Tree};

use crate::place::is_comment;

/// All of the text of `tree` but the line ends and comments inside brackets.
pub(crate) fn joined_lines(tree: &Tree) -> Vec<Range> {
    let from = |start_byte, start_point| Range {
        start_byte,
        start_point,
        end_byte: u32::MAX as usize,
        end_point: Point::new(u32::MAX as usize, 0),
    };
    let (mut ranges, mut open) = (Vec::new(), from(0, Point::default()));
    let (mut depth, mut previous) = (0_usize, (0, Point::default()));
    let mut cursor = tree.walk();
    loop {
        let node = cursor.node();
        if node.kind() != "string" && cursor.goto_first_child() {
            continue;
        }
        if !is_comment(node) && !node.byte_range().is_empty() {
            let start = node.start_position();
            if depth > 0 && start.row > previous.1.row {
                (open.end_byte, open.end_point) = previous;
                ranges.push(open);
                // The indentation stays, to keep two words apart.
                open = from(node.start_byte() - start.column, Point::new(start.row, 0));
            }
            match node.kind() {
                "(" | "[" | "{" => depth += 1,
                ")" | "]" | "}" => depth = depth.saturating_sub(1),
                _ => {}
            }
            previous = (node.end_byte(), node.end_position());
        }
        while !cursor.goto_next_sibling() {
            if !cursor.goto_parent() {
                ranges.push(open);
                return ranges;
            }
        }
    }
}
