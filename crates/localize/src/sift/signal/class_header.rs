//! The head of a class only borrows the coverage of lines that are ranked themselves.

use super::evidence::{Case, Evidence};

pub(super) fn gather(case: &Case<'_>, evidence: &mut Evidence) {
    for (index, function) in case.lines.functions.iter().enumerate() {
        if (function.borrowed.as_ref()).is_some_and(|borrowed| borrowed.opens_class) {
            evidence.functions.set(index, 2.0, None);
        }
    }
}
