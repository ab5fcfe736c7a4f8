//! A line or its function is on the stack of a failure.
//!
//! Only frames on a line under suspicion count, which leaves out the test and its framework.

use super::evidence::Evidence;
use crate::sift::case::Case;
use crate::sift::reason::Reason;

pub(super) fn gather(case: &Case<'_>, evidence: &mut Evidence) {
    let (lines, share) = (&case.lines.lines, 1.0 / case.failures.len() as f64);
    let functions = case.lines.functions.len();
    // The least depth, from 1, of each line, and of each function with its line.
    let (mut depths, mut frames) = (vec![None; lines.len()], vec![None; functions]);
    let (mut line_shares, mut shares) = (vec![0.0; lines.len()], vec![0.0; functions]);
    for failure in &case.failures {
        for (depth, &index) in (1_u32..).zip(&failure.stack) {
            let function = lines[index].function;
            depths[index] = Some(depth.min(depths[index].unwrap_or(depth)));
            frames[function] = Some((depth, index).min(frames[function].unwrap_or((depth, index))));
            line_shares[index] += share / f64::from(depth);
            shares[function] += share / f64::from(depth);
        }
    }
    let crashes = case
        .failures
        .iter()
        .filter(|it| !it.stack.is_empty())
        .count();
    let before_frame = (lines.iter().enumerate())
        .map(|(index, line)| frames[line.function]?.1.checked_sub(index))
        .map(|distance| distance.map(|lines| 1.0 / (1.0 + lines as f64)));

    evidence.raises("use", case.best_of_uses(&line_shares));
    evidence.raises("line", line_shares);
    evidence.raises("function", case.by_function(|it| shares[it]));
    evidence.raises("nearness", before_frame.collect());
    evidence.informs("crashes", case.by_line(|_| crashes as f64 * share));
    evidence.explain(depths.into_iter().map(|depth| depth.map(Reason::OnStack)));
    evidence.explain(case.by_function(|it| frames[it].map(|_| Reason::FunctionOnStack)));
}
