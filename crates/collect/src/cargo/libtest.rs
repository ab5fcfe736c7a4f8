//! What Rust's test harness prints.

use testsift_core::Outcome;

/// The tests in the output of `--list`.
pub(super) fn listed(output: &str) -> impl Iterator<Item = &str> {
    output.lines().filter_map(|line| {
        line.strip_suffix(": test")
            .or_else(|| line.strip_suffix(": benchmark"))
    })
}

/// Whether a list ends with its totals, which harnesses that merely resemble libtest leave out.
pub(super) fn has_totals(list: &str) -> bool {
    let last = list.trim_end().lines().next_back().unwrap_or_default();
    last.starts_with(|first: char| first.is_ascii_digit())
        && last.contains(" test")
        && last.trim_end_matches('s').ends_with(" benchmark")
}

/// The test that a write announces.
pub(super) fn announced(write: &str) -> Option<&str> {
    let name = write.strip_prefix("test ")?.strip_suffix(" ... ")?;
    Some(without_mode(name))
}

fn without_mode(name: &str) -> &str {
    let mut modes = [" - should panic", " - compile fail", " - compile"].into_iter();
    (modes.find_map(|mode| name.strip_suffix(mode))).unwrap_or(name)
}

/// A whole line of a test's name and its verdict. Other harnesses pad the name.
pub(super) fn reported(line: &str) -> Option<(&str, Outcome)> {
    let (name, said) = line.strip_prefix("test ")?.split_once(" ... ")?;
    Some((without_mode(name.trim_end()), verdict(said)?))
}

/// The tests in the lists of failures that come before the totals.
pub(super) fn failed(output: &str) -> impl Iterator<Item = &str> {
    let ends = output.match_indices("\n\ntest result: FAILED");
    let lists = ends.filter_map(|(end, _)| output[..end].rsplit_once("\nfailures:\n"));
    lists.flat_map(|(_, list)| list.lines().filter_map(|line| line.strip_prefix("    ")))
}

pub(super) fn verdict(write: &str) -> Option<Outcome> {
    match write {
        "ok" => Some(Outcome::Passed),
        "FAILED" => Some(Outcome::Failed),
        _ => (write == "ignored" || write.starts_with("ignored, ")).then_some(Outcome::Skipped),
    }
}

/// The numbers of passed and of failed tests. Without them, the harness did not reach its end.
pub(super) fn totals(output: &str) -> Option<(u64, u64)> {
    let (_, summary) = output.rsplit_once("test result: ")?;
    let number = |label: &str| {
        summary
            .split_once(label)?
            .0
            .rsplit(' ')
            .next()?
            .parse()
            .ok()
    };
    Some((number(" passed;")?, number(" failed;")?))
}

/// What a failed test printed, from the report at the end of a run.
pub(super) fn captured<'a>(output: &'a str, test: &str) -> Option<&'a str> {
    let (_, rest) = output.split_once(&format!("\n---- {test} stdout ----\n"))?;
    let next_test = rest.match_indices("\n---- ").find(|(at, _)| {
        rest[at + 1..]
            .lines()
            .next()
            .is_some_and(|line| line.ends_with(" stdout ----"))
    });
    // rustdoc prints two reports, one for the doctests that it has merged.
    let report = rest.find("\n\ntest result: FAILED").unwrap_or(rest.len());
    let list_of_failures = rest[..report].rfind("\nfailures:\n");
    let end = next_test
        .map(|(at, _)| at)
        .into_iter()
        .chain(list_of_failures)
        .min();
    Some(&rest[..end.unwrap_or(rest.len())])
}

/// A failure's text, with no backtrace, no advice on backtraces and no thread id.
pub(super) fn message(printed: &str) -> String {
    let mut in_backtrace = false;
    let mut kept = Vec::new();
    for line in printed.lines() {
        in_backtrace = line == "stack backtrace:" || (in_backtrace && line.starts_with(' '));
        if in_backtrace || (line.starts_with("note: ") && line.contains("RUST_BACKTRACE")) {
            continue;
        }
        kept.push(match line.split_once(" panicked at ") {
            Some((thread, place)) if thread.starts_with("thread '") => {
                format!("panicked at {place}")
            }
            _ => line.to_owned(),
        });
    }
    kept.join("\n").trim().to_owned()
}

/// The files and lines of the panics and their backtraces, innermost first.
pub(super) fn places(printed: &str) -> impl Iterator<Item = (&str, u32)> {
    printed.lines().filter_map(|line| {
        let place = match line.split_once(" panicked at ") {
            Some((_, place)) => place.strip_suffix(':')?,
            None => line.trim_start().strip_prefix("at ")?,
        };
        let (file, line) = place.rsplit_once(':')?.0.rsplit_once(':')?;
        Some((file, line.parse().ok()?))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const REPORT: &str = "
failures:

---- a stdout ----
---- not a test ----

thread 'a' (71) panicked at app/src/lib.rs:3:5:
too large
stack backtrace:
   0: app::add
             at ./src/lib.rs:3:5
   1: app::a
             at C:\\app\\src\\lib.rs:9:1
note: Some details are omitted, run with `RUST_BACKTRACE=full` for a verbose backtrace.

---- b stdout ----
note: test did not panic as expected

failures:
    a
    b

test result: FAILED. 7 passed; 2 failed; 0 ignored; 0 measured; 0 filtered out
";

    #[test]
    fn reads_the_report_of_failures() {
        assert_eq!(totals(REPORT), Some((7, 2)));
        let [a, b] = ["a", "b"].map(|test| captured(REPORT, test).unwrap());
        assert_eq!(message(b), "note: test did not panic as expected");
        assert_eq!(
            message(a),
            "---- not a test ----\n\npanicked at app/src/lib.rs:3:5:\ntoo large"
        );
        let expected = [
            ("app/src/lib.rs", 3),
            ("./src/lib.rs", 3),
            (r"C:\app\src\lib.rs", 9),
        ];
        assert_eq!(places(a).collect::<Vec<_>>(), expected);
    }
}
