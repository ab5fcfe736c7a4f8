//! Tells which variables hold secrets, and finds them in text.

use std::ops::Range;

/// Endings of a word of a name, as in `PGPASSWORD`.
const ENDINGS: [&str; 11] = [
    "TOKEN",
    "SECRET",
    "SECRETS",
    "PASSWORD",
    "PASSWD",
    "PASSPHRASE",
    "CREDENTIAL",
    "CREDENTIALS",
    "APIKEY",
    "ACCESSKEY",
    "SECRETKEY",
];
/// Whole words. Programs use them for much else, so they count only in capitals.
const WORDS: [&str; 9] = [
    "KEY",
    "PASS",
    "PWD",
    "PAT",
    "AUTH",
    "AUTHORIZATION",
    "COOKIE",
    "DSN",
    "WEBHOOK",
];
/// A name that ends in one of these is about a secret, and holds none.
const ABOUT: [&str; 12] = [
    "FILE", "PATH", "DIR", "SOCK", "NAME", "USER", "USERNAME", "TYPE", "METHOD", "MODE", "HOST",
    "ENABLED",
];
/// Values that guard nothing, and that ordinary text is full of.
const PLACEHOLDERS: [&str; 18] = [
    "true",
    "false",
    "none",
    "null",
    "undefined",
    "enabled",
    "disabled",
    "default",
    "required",
    "password",
    "secret",
    "token",
    "test",
    "testing",
    "example",
    "postgres",
    "root",
    "admin",
];
const QUOTES: [char; 3] = ['"', '\'', '`'];

pub(super) fn is_named_like_a_secret(name: &str) -> bool {
    let capitals = name.to_ascii_uppercase();
    let words = || capitals.split(|c: char| !c.is_ascii_alphabetic());
    let is_telling = |word: &str| {
        ENDINGS.iter().any(|ending| word.ends_with(ending))
            || (WORDS.contains(&word) && name == capitals)
    };
    let last = words().rfind(|word| !word.is_empty()).unwrap_or_default();
    name != "PWD"
        && !ABOUT.contains(&last)
        && (words().any(is_telling) || capitals.ends_with("API_KEY"))
}

pub(super) fn is_placeholder(value: &str) -> bool {
    (PLACEHOLDERS.iter()).any(|word| word.eq_ignore_ascii_case(value))
}

/// The passwords of the addresses in `text`, as in `postgres://user:password@host`.
pub(super) fn passwords_in_addresses(text: &str) -> impl Iterator<Item = &str> {
    text.split("://").skip(1).filter_map(|rest| {
        let authority = rest.split(|c: char| c == '/' || c.is_whitespace()).next()?;
        Some(authority.rsplit_once('@')?.0.split_once(':')?.1)
    })
}

/// Each `NAME=value`, `NAME = "value"` or `'NAME': 'value'` whose name is like a secret's: the
/// name, and where the value is. In `settings`, a bare value may follow a space, as in YAML.
pub(super) fn assignments(
    text: &str,
    settings: bool,
) -> impl Iterator<Item = (&str, Range<usize>)> {
    text.match_indices(['=', ':'])
        .filter_map(move |(at, sign)| {
            let before = text[..at].trim_end_matches(' ').trim_end_matches(QUOTES);
            let is_in_name = |c: char| c.is_ascii_alphanumeric() || c == '_';
            let name = &before[before.trim_end_matches(is_in_name).len()..];
            if !is_named_like_a_secret(name) {
                return None;
            }
            let rest = text[at + 1..].trim_start_matches(' ');
            let start = text.len() - rest.len();
            if let Some(quote) = rest.chars().next().filter(|c| QUOTES.contains(c)) {
                let mut is_escaped = false;
                let length = rest[1..].find(|c| {
                    let ends = c == '\n' || (c == quote && !is_escaped);
                    is_escaped = c == '\\' && !is_escaped;
                    ends
                });
                return Some((
                    name,
                    start + 1..length.map_or(text.len(), |n| start + 1 + n),
                ));
            }
            // In a file of variables, all of a bare value counts, unless it only names another.
            let word = rest.split(char::is_whitespace).next()?;
            let is_reference = word.starts_with(['$', '{', '=', ':']);
            if settings && sign == "=" && start == at + 1 && !is_reference {
                return Some((name, start..start + word.len()));
            }
            let value = rest
                .split(|c: char| c.is_whitespace() || ",;)]}\"'".contains(c))
                .next()?;
            let is_code = value.contains(['(', '[', '{', '$']) || value.starts_with(['=', ':']);
            let is_assigned = settings || (sign == "=" && start == at + 1);
            (is_assigned && !is_code).then_some((name, start..start + value.len()))
        })
}
