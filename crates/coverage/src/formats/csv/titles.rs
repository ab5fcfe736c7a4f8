//! The titles that people give to the columns of a matrix.

use testsift_files::Row;

const TEST_TITLES: [&str; 6] = ["test", "tests", "test name", "test case", "name", "nodeid"];
const OUTCOME_TITLES: [&str; 6] = ["outcome", "result", "status", "verdict", "failed", "passed"];
/// The words in the titles of what people keep beside a matrix.
const REMARK_WORDS: &str = "id index no nr number row duration time runtime elapsed seconds secs sec \
    s ms ns millis in test run total error failure message note notes comment comments";

/// The first column with one of `titles`. Later ones may be functions of those names.
fn first_of(header: &Row, titles: &[&str]) -> Option<usize> {
    titles.iter().filter_map(|title| header.column(title)).min()
}

pub(super) fn test_column(header: &Row) -> Option<usize> {
    first_of(header, &TEST_TITLES)
}

pub(super) fn outcome_column(header: &Row) -> Option<usize> {
    first_of(header, &OUTCOME_TITLES)
}

/// Whether a row starts with the title of the tests, or has that of the outcomes.
pub(super) fn is_header(row: &Row) -> bool {
    let titled_before = |column| row.cells().take(column).filter(|c| !c.is_empty()).count();
    titled_before(usize::MAX) > 1
        && match (test_column(row), outcome_column(row)) {
            (Some(_), Some(_)) => true,
            (Some(test), None) => titled_before(test) == 0,
            (None, Some(outcome)) => titled_before(outcome) < 2,
            (None, None) => false,
        }
}

/// Whether a title is like `id`, `duration_ms` or `Time (s)`.
pub(super) fn is_remark(title: &str) -> bool {
    let words = title.split(|character: char| !character.is_alphanumeric());
    words.filter(|word| !word.is_empty()).all(|word| {
        (REMARK_WORDS.split_ascii_whitespace()).any(|known| known.eq_ignore_ascii_case(word))
    })
}
