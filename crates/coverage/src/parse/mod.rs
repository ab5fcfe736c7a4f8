//! What the formats are written in: lines, rows of cells, XML and JSON.

pub(crate) mod cells;
pub(crate) mod head;
pub(crate) mod json;
pub(crate) mod lines;
pub(crate) mod xml;

use std::borrow::Cow;

use crate::{ErrorKind, limits};

/// Counts this large are negative ones that wrapped round, as LLVM's do after a panic.
const WRAPPED_COUNT: f64 = i64::MAX as f64;

/// Whether an execution count says that the code ran.
pub(crate) fn ran(count: f64) -> bool {
    count > 0.0 && count < WRAPPED_COUNT
}

/// Reads an execution count. Tools write `-3` and `1.0e+19` as well as plain integers.
pub(crate) fn count(text: &str) -> Result<f64, ErrorKind> {
    let count = text
        .trim()
        .parse()
        .ok()
        .filter(|count: &f64| !count.is_nan());
    count.ok_or_else(|| expected("a count", text))
}

pub(crate) fn line_number(text: &str) -> Result<u32, ErrorKind> {
    let number: u64 = text
        .trim()
        .parse()
        .map_err(|_| expected("a line number", text))?;
    limits::LINE_NUMBER.check(number)?;
    Ok(number as u32)
}

/// The error for text that is not what the format has in its place.
pub(crate) fn expected(what: &str, found: &str) -> ErrorKind {
    let shown = &found[..found.floor_char_boundary(60)];
    let more = if shown.len() < found.len() { "…" } else { "" };
    ErrorKind::Malformed(format!("expected {what}, found {shown:?}{more}"))
}

/// The text with its control characters made spaces, for formats that have no way to escape them.
pub(crate) fn one_line(text: &str) -> Cow<'_, str> {
    if text.contains(char::is_control) {
        Cow::Owned(text.replace(char::is_control, " "))
    } else {
        Cow::Borrowed(text)
    }
}

/// A field without the quotes that a spreadsheet may have put around it.
pub(crate) fn unquote(field: &str) -> Cow<'_, str> {
    let field = field.trim();
    match field
        .strip_prefix('"')
        .and_then(|field| field.strip_suffix('"'))
    {
        Some(quoted) => quoted.replace("\"\"", "\"").into(),
        None => field.into(),
    }
}

/// A line of a log without the codes that colour it on a terminal.
pub(crate) fn without_colours(text: &str) -> Cow<'_, str> {
    let Some((plain, rest)) = text.split_once("\x1b[") else {
        return text.into();
    };
    let after_code = |part| {
        let end = str::trim_start_matches(part, |c: char| c.is_ascii_digit() || c == ';');
        end.strip_prefix('m').unwrap_or(part)
    };
    let parts = rest.split("\x1b[").map(after_code);
    [plain].into_iter().chain(parts).collect()
}
