//! Keeps users' text from acting as anything but text.

use std::borrow::Cow;

/// `text` such that it can drive neither a terminal nor a CI service that reads the log.
///
/// Control characters are spelled out, but for tabs and line feeds. A backslash defuses `::` at the
/// start of a line, and `##[` or `##vso[` anywhere.
pub fn terminal_text(text: &str) -> Cow<'_, str> {
    let text = visible_text(text);
    let is_command = |line: &str| line.trim_start().starts_with("::");
    if !text.contains("##") && !text.lines().any(is_command) {
        return text;
    }
    let defused = text
        .split_inclusive('\n')
        .map(|line| match is_command(line) {
            true => line.replacen("::", "\\::", 1),
            false => line.to_owned(),
        });
    (String::from_iter(defused)
        .replace("##[", "##\\[")
        .replace("##vso[", "##vso\\["))
    .into()
}

/// Like [`terminal_text`], on one line: for a name.
pub fn one_line(text: &str) -> String {
    terminal_text(&visible_text(text).replace('\n', " ")).into_owned()
}

/// `text` with control characters spelled out. Tabs and line feeds stay.
pub(crate) fn visible_text(text: &str) -> Cow<'_, str> {
    let is_active = |c: char| {
        let reorders_text = matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        reorders_text || (c.is_control() && c != '\t' && c != '\n')
    };
    if !text.contains(is_active) {
        return text.into();
    }
    let mut inert = String::with_capacity(text.len());
    for c in text.replace("\r\n", "\n").chars() {
        if is_active(c) {
            inert.extend(c.escape_default())
        } else {
            inert.push(c)
        }
    }
    inert.into()
}
