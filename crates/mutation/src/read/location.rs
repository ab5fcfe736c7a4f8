//! A stretch of source, as the JSON formats state it.

use serde::Deserialize;

use crate::mutant::Span;

#[derive(Deserialize)]
pub(super) struct Location {
    start: Position,
    end: Position,
}

#[derive(Deserialize)]
struct Position {
    line: u32,
    column: u32,
}

impl Location {
    pub(super) fn span(&self) -> Span {
        Span {
            start: (self.start.line, self.start.column),
            end: (self.end.line, self.end.column),
        }
    }
}
