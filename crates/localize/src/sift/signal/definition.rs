//! A line runs at load, and only borrows the coverage of the lines that use what it defines.

use testsift_core::outline::TokenKind;

use super::evidence::Evidence;
use crate::sift::case::Case;
use crate::sift::lines::{Borrowed, Line};
use crate::sift::reason::Reason;

pub(super) fn gather(case: &Case<'_>, evidence: &mut Evidence) {
    let is = |holds: fn(&Borrowed) -> bool| {
        case.by_line(|line| case.lines.borrowed(line).is_some_and(holds))
    };
    evidence.informs("is_one", is(|_| true));
    evidence.lowers("opens_class", is(|it| it.opens_class));
    evidence.lowers("is_unused", is(|it| it.users.is_none()));
    let standings = case.by_line(|line| line.ochiai / case.best);
    evidence.raises("best_use", case.best_of_uses(&standings));
    let uses = case.by_line(|line| Some(case.lines.borrowed(line)?.uses.len()));
    evidence.informs("uses", uses);
    evidence.raises("data", case.by_line(|line| data_on(case, line)));
    evidence.explain(case.by_line(|line| {
        let Borrowed { name, users, .. } = case.lines.borrowed(line)?;
        let (name, users) = (name.clone(), *users);
        Some(Reason::Defines { name, users })
    }));
}

/// How many bytes of literals a definition has on this line. A long pattern has many ways to be wrong.
fn data_on(case: &Case<'_>, line: &Line) -> Option<usize> {
    case.lines.borrowed(line)?;
    let (file, number) = case.source_of(line)?;
    let tokens = file.outline.as_ref()?.tokens_on(number).iter();
    let literals = tokens.filter(|token| token.kind == TokenKind::Literal);
    Some(literals.map(|token| token.bytes.len()).sum())
}
