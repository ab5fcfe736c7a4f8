//! The stacks that Python's `faulthandler` prints for a crash or a signal.

use std::path::Path;

use super::events::Stack;

/// The stack that Python's `faulthandler` printed last, which is innermost first.
pub(super) fn dumped_frames(output: &str) -> Stack {
    let start = output
        .rfind("Current thread ")
        .max(output.rfind("Stack (most recent call first)"));
    let lines = start
        .into_iter()
        .flat_map(|start| output[start..].lines().skip(1));
    let frame = |line: &str| {
        let (file, rest) = line.strip_prefix("  File \"")?.rsplit_once("\", line ")?;
        Some((
            Path::new(&unescape(file)).to_owned(),
            rest.split(' ').next()?.parse().ok()?,
        ))
    };
    lines
        .take_while(|line| line.starts_with("  "))
        .filter_map(frame)
        .collect()
}

/// `faulthandler` writes each character outside ASCII as `\xe9`, `\u20ac` or `\U0001f600`.
fn unescape(path: &str) -> String {
    let mut pieces = path.split('\\');
    let mut plain = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let escape = [('x', 2), ('u', 4), ('U', 8)]
            .into_iter()
            .find_map(|(letter, digits)| {
                let (code, rest) = piece.strip_prefix(letter)?.split_at_checked(digits)?;
                Some((char::from_u32(u32::from_str_radix(code, 16).ok()?)?, rest))
            });
        let (character, rest) = escape.unwrap_or(('\\', piece));
        plain.push(character);
        plain.push_str(rest);
    }
    plain
}
