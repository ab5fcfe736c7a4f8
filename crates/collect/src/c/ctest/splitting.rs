//! Which of CTest's tests are whole programs that can be split into their cases.

use rustc_hash::FxHashMap;

use super::build::Build;
use crate::Error;
use crate::c::cases::{Kind, Listing};
use crate::session::Session;

/// These make the verdict on the whole differ from those on its cases.
const VERDICTS: [&str; 3] = ["DISABLED", "SKIP_RETURN_CODE", "WILL_FAIL"];
/// So does this, unless it looks for the framework's own summary, which says what its exit code does.
pub(super) const PASS_PATTERN: &str = "PASS_REGULAR_EXPRESSION";
const SUMMARIES: [&str; 4] = ["All tests passed", "Passed all", "PASSED", "SUCCESS"];

/// The cases of each test that can be split, by its name.
pub(super) type Cases = FxHashMap<String, Listing>;

pub(super) fn cases(session: &Session<'_>, build: &Build) -> Result<Cases, Error> {
    let awaited = Vec::from_iter(build.tests.iter().flat_map(|test| test.property("DEPENDS")));
    let mut kinds = FxHashMap::default();
    let mut cases = Cases::default();
    for test in &build.tests {
        let is_summary = |pattern: &String| SUMMARIES.iter().any(|it| pattern.contains(it));
        let is_whole = !test.is_fixture()
            && !awaited.contains(&&test.name)
            && test.property(PASS_PATTERN).iter().all(is_summary)
            && VERDICTS.iter().all(|name| test.property(name).is_empty());
        let Some((program, arguments)) = test.command.split_first().filter(|_| is_whole) else {
            continue;
        };
        let kind = *kinds
            .entry(program)
            .or_insert_with(|| Kind::of(program.as_ref()));
        let Some(kind) = kind.filter(|kind| !kind.is_choosing(arguments)) else {
            continue;
        };
        let variables = test.property("ENVIRONMENT").iter();
        let mut command =
            (session.command(program)).envs(variables.filter_map(|entry| entry.split_once('=')));
        if let [folder] = test.property("WORKING_DIRECTORY") {
            command = command.current_dir(folder);
        }
        let listing = kind.list(session, &build.tree, command, arguments)?;
        cases.extend(listing.map(|listing| (test.name.clone(), listing)));
    }
    Ok(cases)
}
