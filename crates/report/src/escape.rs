//! Keeps users' text from acting as anything but text.

use std::borrow::Cow;

/// `text` with control characters spelled out, so that it cannot drive a terminal.
///
/// Tabs and line feeds stay.
pub fn terminal_text(text: &str) -> Cow<'_, str> {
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

/// `text` behind an apostrophe if a spreadsheet would take it for a formula. Numbers stay numbers.
pub fn spreadsheet_text(text: &str) -> Cow<'_, str> {
    let is_formula = text.len() > 1 && text.starts_with(['=', '+', '-', '@', '\t', '\r']);
    if is_formula && text.parse::<f64>().is_err() {
        format!("'{text}").into()
    } else {
        text.into()
    }
}
