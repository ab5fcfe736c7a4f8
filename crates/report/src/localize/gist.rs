//! The few lines of a failure's message that say what went wrong.

use super::wording::dedented;

const MOST_LINES: usize = 3;
/// What runners print before the message.
const HEADINGS: [&str; 4] = ["=== ", "--- FAIL", "---- ", "Error Trace:"];
/// What they print after it.
const STACKS: [&str; 4] = ["at ", "stack backtrace:", "note: run with", "goroutine "];
/// How Jest, Vitest, AVA, Mocha and Node say what the signs of a diff mean.
const LEGENDS: [&str; 5] = [
    "- Expected",
    "+ Received",
    "Difference (",
    "+ expected - actual",
    "+ actual - expected",
];

pub(super) fn gist(message: &str) -> Vec<String> {
    // GoogleTest has a value on the line after its expression.
    let message = message.replace("\n    Which is: ", ", which is ");
    let lines = message.lines().map(str::trim_end);
    let lines = Vec::from_iter(lines.filter(|line| !line.is_empty()));
    let starts =
        |line: &str, marks: &[&str]| marks.iter().any(|it| line.trim_start().starts_with(it));

    let of_pytest = Vec::from_iter(lines.iter().filter_map(|line| line.strip_prefix("E  ")));
    let after_traceback = || {
        let frame = lines
            .iter()
            .rposition(|line| line.starts_with("  File \""))?;
        Some(
            frame
                + lines[frame..]
                    .iter()
                    .position(|line| !line.starts_with(' '))?,
        )
    };
    let after_panic = || {
        let is_panic = |line: &&str| line.contains("panicked at ") && line.ends_with(':');
        Some(lines.iter().position(is_panic)? + 1)
    };
    let rest = lines[after_traceback().or_else(after_panic).unwrap_or(0)..]
        .iter()
        .copied();
    let rest = rest.filter(|line| !starts(line, &HEADINGS) && !is_place(line));
    let rest = Vec::from_iter(rest.take_while(|line| !starts(line, &STACKS)));
    if let Some(difference) = first_difference(&rest) {
        return difference;
    }

    let telling = [&of_pytest, &rest, &lines]
        .into_iter()
        .find(|it| !it.is_empty());
    dedented(telling.into_iter().flatten().copied().take(MOST_LINES))
}

/// As GoogleTest's `a_test.cc:9: Failure`.
fn is_place(line: &str) -> bool {
    let place = line.strip_suffix(": Failure");
    place.is_some_and(|place| place.ends_with(|last: char| last.is_ascii_digit()))
}

/// A diff begins with what is the same, so this gives the headline, the legend, and a line of each sign.
fn first_difference(lines: &[&str]) -> Option<Vec<String>> {
    let is_legend = |line: &&str| LEGENDS.iter().any(|it| line.trim_start().starts_with(it));
    let (before, rest) = lines.split_at(lines.iter().position(is_legend)?);
    let (legend, diff) = rest.split_at(rest.iter().position(|line| !is_legend(line))?);
    // Jest counts the lines of each sign there.
    let legend = legend
        .iter()
        .flat_map(|line| line.trim().split("  ").next());
    let first_with = |sign| diff.iter().position(|it| it.trim_start().starts_with(sign));
    let mut firsts = Vec::from_iter(['-', '+'].into_iter().filter_map(first_with));
    firsts.sort_unstable();
    let differing = firsts.iter().map(|&at| {
        let (sign, text) = diff[at].trim_start().split_at(1);
        format!("{sign} {}", text.trim_start())
    });
    let headline = before.first().map(|line| line.trim().to_owned());
    let opening = headline
        .into_iter()
        .chain([Vec::from_iter(legend).join(", ")]);
    (!firsts.is_empty()).then(|| opening.chain(differing).collect())
}

/// The same on one line.
pub(super) fn gist_line(message: &str) -> String {
    Vec::from_iter(gist(message).iter().map(|line| line.trim())).join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_runners_message_is_found_among_its_other_output() {
        for (message, expected) in [
            (
                ">   assert f() == 1\nE   assert 2 == 1\n\nt.py:3: AssertionError",
                "assert 2 == 1",
            ),
            (
                "Traceback (most recent call last):\n  File \"t.py\", line 3\n    f()\nKeyError: 'a'",
                "KeyError: 'a'",
            ),
            (
                "noise\n\nthread 't' panicked at a.rs:3:5:\nno\nnote: run with `RUST_BACKTRACE=1`",
                "no",
            ),
            (
                "=== RUN   TestA\n    a_test.go:9: got 2\n--- FAIL: TestA (0.00s)",
                "a_test.go:9: got 2",
            ),
            (
                "AssertionError: 2 != 1\n\tat T.t(T.java:9)",
                "AssertionError: 2 != 1",
            ),
            ("at last", "at last"),
        ] {
            assert_eq!(gist(message), [expected]);
        }
        assert!(gist("").is_empty());
    }

    #[test]
    fn both_values_of_googletest_are_shown() {
        let message = "t.cc:9: Failure\nExpected equality of these values:\n  a\n    Which is: 1\n  f()\n    Which is: 2";
        assert_eq!(gist(message)[1..], ["  a, which is 1", "  f(), which is 2"]);
    }

    #[test]
    fn a_diff_shows_where_it_first_differs() {
        let of_ava =
            "AssertionError\n\nDifference (- actual, + expected):\n\n  [\n    1,\n+   2,\n  ]";
        assert_eq!(
            gist(of_ava),
            [
                "AssertionError",
                "Difference (- actual, + expected):",
                "+ 2,"
            ]
        );
        let of_jest = "Error: toEqual\n\n- Expected  - 2\n+ Received  + 1\n\n  Object {\n-   a: 1,\n-   b: 1,\n+   a: 2,\n  }\n    at t.js:3";
        assert_eq!(
            gist(of_jest),
            [
                "Error: toEqual",
                "- Expected, + Received",
                "- a: 1,",
                "+ a: 2,"
            ]
        );
    }
}
