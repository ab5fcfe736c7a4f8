//! Tells code from comments and strings, and counts what a line of code does.

const HASH_COMMENTED: [&str; 7] = ["py", "pyx", "rb", "sh", "pl", "r", "jl"];
const DECIDING_WORDS: [&str; 13] = [
    "if", "elif", "while", "and", "or", "not", "in", "is", "return", "true", "false", "True",
    "False",
];

/// Takes the lines of one file in order.
pub(super) struct Lexer {
    comment: &'static str,
    /// In Rust an apostrophe may start a lifetime instead of a character.
    has_lifetimes: bool,
    /// What ends the string or comment that an earlier line left open.
    awaited: Option<&'static str>,
}

impl Lexer {
    pub(super) fn for_file(path: &str) -> Self {
        let extension = path.rsplit('.').next().unwrap_or("").to_ascii_lowercase();
        Self {
            comment: if HASH_COMMENTED.contains(&extension.as_str()) {
                "#"
            } else {
                "//"
            },
            has_lifetimes: extension == "rs",
            awaited: None,
        }
    }

    /// The line without its comments, and with `""` for each string.
    pub(super) fn code_of(&mut self, line: &str) -> String {
        // What follows the end of a long string continues the statement that it began in.
        let mut code = String::from(if self.awaited.is_some_and(|end| end != "*/") {
            ")"
        } else {
            ""
        });
        let mut rest = line;
        loop {
            if let Some(end) = self.awaited {
                match after(rest, end) {
                    Some(after) => (rest, self.awaited) = (after, None),
                    None => {
                        // Only some strings span lines. A stray quote must not swallow the file.
                        self.awaited.take_if(|end| matches!(*end, "\"" | "'"));
                        return if rest.len() == line.len() {
                            String::new()
                        } else {
                            code
                        };
                    }
                }
            }
            let Some(next) = rest
                .chars()
                .next()
                .filter(|_| !rest.starts_with(self.comment))
            else {
                return code;
            };
            self.awaited = self.opened_by(rest);
            match self.awaited {
                Some("*/") => {}
                Some(_) => code.push_str("\"\""),
                None => code.push(next),
            }
            rest = &rest[self.awaited.map_or(next.len_utf8(), str::len)..];
        }
    }

    /// The end of the string or comment that `text` starts with. It is as long as its start.
    fn opened_by(&self, text: &str) -> Option<&'static str> {
        let is_lifetime =
            || self.has_lifetimes && !text.starts_with("'\\") && text.chars().nth(2) != Some('\'');
        match text.as_bytes() {
            [b'/', b'*', ..] if self.comment == "//" => Some("*/"),
            [b'"', b'"', b'"', ..] => Some("\"\"\""),
            [b'\'', b'\'', b'\'', ..] => Some("'''"),
            [b'"', ..] => Some("\""),
            [b'\'', ..] if !is_lifetime() => Some("'"),
            [b'`', ..] if text[1..].contains('`') || text.trim_end().len() == 1 => Some("`"),
            _ => None,
        }
    }
}

/// The text after the first `end` that no backslash escapes.
fn after<'a>(text: &'a str, end: &str) -> Option<&'a str> {
    let mut characters = text.char_indices();
    while let Some((index, character)) = characters.next() {
        if character == '\\' {
            characters.next();
        } else if let Some(rest) = text[index..].strip_prefix(end) {
            return Some(rest);
        }
    }
    None
}

pub(super) fn is_in_name(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// The names, keywords and numbers in code.
pub(in crate::sift) fn identifiers(code: &str) -> impl DoubleEndedIterator<Item = &str> {
    code.split(|character| !is_in_name(character))
        .filter(|name| !name.is_empty())
}

/// The number of places where a line of code can be wrong: its decisions, operators, calls,
/// subscripts and constants.
pub(in crate::sift) fn operations(code: &str) -> u32 {
    let is_counted = |word: &&str| {
        DECIDING_WORDS.contains(word) || word.starts_with(|first: char| first.is_ascii_digit())
    };
    let is_operator = |token: &&str| {
        token.bytes().all(|byte| b"=!<>&|+-*/%^".contains(&byte))
            && !matches!(*token, "=" | "->" | "=>")
    };
    let is_call = |pair: &&[u8]| is_in_name(pair[0].into()) && matches!(pair[1], b'(' | b'[');
    let count = identifiers(code).filter(is_counted).count()
        + code.split_whitespace().filter(is_operator).count()
        + code.as_bytes().windows(2).filter(is_call).count()
        + code.matches("\"\"").count();
    count as u32
}

#[cfg(test)]
mod tests {
    use super::*;

    fn code(path: &str, text: &str) -> Vec<String> {
        let mut lexer = Lexer::for_file(path);
        text.lines().map(|line| lexer.code_of(line)).collect()
    }

    #[test]
    fn strings_and_comments_are_not_code() {
        let python = "a = '#\\'' // 2  # b\nc = \"\"\"\nd = 1\n\"\"\" + e";
        assert_eq!(
            code("a.py", python),
            ["a = \"\" // 2  ", "c = \"\"", "", ") + e"]
        );
        let rust = "fn f<'a>(x: &'a u8) /* y\n z */ { '\"' } // w";
        assert_eq!(code("a.rs", rust), ["fn f<'a>(x: &'a u8) ", " { \"\" } "]);
    }

    #[test]
    fn a_quote_in_a_regular_expression_ends_with_its_line() {
        assert_eq!(code("a.js", "a = /['`]/;\nb = /`/;\nc = 1")[2], "c = 1");
    }

    #[test]
    fn counts_decisions_operators_calls_and_constants() {
        assert_eq!(operations("if len(a) > 1 && b[c] != \"\" {"), 8);
        assert_eq!(operations("let a: Vec<T> = b;"), 0);
    }
}
