//! The more lines of a function the failing tests ran, the more places it has to be wrong.

use super::evidence::{Case, Evidence};

pub(super) fn gather(case: &Case<'_>, evidence: &mut Evidence) {
    let mut sizes = vec![0_u32; case.lines.functions.len()];
    for line in &case.lines.lines {
        sizes[line.function] += u32::from(case.lines.borrowed(line).is_none());
    }
    for (index, size) in sizes.into_iter().enumerate() {
        evidence.functions.set(index, size.max(1).into(), None);
    }
}
