//! The user's words, divided between cargo and the test programs.

use crate::Error;
use crate::framework::program_name;

const TARGET_OPTIONS: [&str; 10] = [
    "--lib",
    "--bin",
    "--bins",
    "--example",
    "--examples",
    "--test",
    "--tests",
    "--bench",
    "--benches",
    "--all-targets",
];

pub(super) fn is_cargo_command(words: &[String]) -> bool {
    words
        .first()
        .is_some_and(|first| program_name(first) == "cargo")
}

/// `cargo test` as the user meant it, in three parts, so that our options can go between them.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct CargoTest {
    /// From the program's name to `test`.
    pub(super) command: Vec<String>,
    pub(super) options: Vec<String>,
    /// From `--` on.
    pub(super) for_programs: Vec<String>,
}

impl CargoTest {
    pub(super) fn parse(words: &[String]) -> Result<Self, Error> {
        let (mut command, rest) = if is_cargo_command(words) {
            let at = words
                .iter()
                .position(|word| matches!(word.as_str(), "test" | "t" | "nextest"))
                .ok_or_else(|| {
                    let typed = words.join(" ");
                    Error::Usage(format!("`{typed}` is no test command: use `cargo test`"))
                })?;
            let length = if words[at] == "nextest" { 2 } else { 1 };
            (&words[..at], words.get(at + length..).unwrap_or_default())
        } else {
            (&[][..], words)
        };
        let cargo = ["cargo".to_owned()];
        if command.is_empty() {
            command = &cargo;
        }
        let dashes = rest.iter().position(|word| word == "--");
        let (options, for_programs) = rest.split_at(dashes.unwrap_or(rest.len()));
        if options.iter().any(|word| word == "--doc") {
            return Err(Error::Usage(
                "stable Rust cannot measure the coverage of doctests: leave out --doc".to_owned(),
            ));
        }
        let mut options = options.to_vec();
        for ours in ["--target-dir", "--message-format", "--color"] {
            take_option(&mut options, ours);
        }
        // Without a choice of targets, cargo would run the doctests too.
        if !options
            .iter()
            .any(|word| TARGET_OPTIONS.contains(&name_of(word)))
        {
            options.push("--tests".to_owned());
        }
        Ok(Self {
            command: [command, &["test".to_owned()]].concat(),
            options,
            for_programs: for_programs.to_vec(),
        })
    }
}

fn name_of(option: &str) -> &str {
    option.split_once('=').map_or(option, |(name, _)| name)
}

/// Removes each `NAME VALUE` and `NAME=VALUE`, and returns the last value.
pub(super) fn take_option(words: &mut Vec<String>, name: &str) -> Option<String> {
    let mut value = None;
    while let Some(at) = words.iter().position(|word| name_of(word) == name) {
        value = match words.remove(at).split_once('=') {
            Some((_, value)) => Some(value.to_owned()),
            None => (at < words.len()).then(|| words.remove(at)),
        };
    }
    value
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rewritten(typed: &str) -> Result<String, Error> {
        let words: Vec<String> = typed.split_whitespace().map(String::from).collect();
        let parsed = CargoTest::parse(&words)?;
        let parts = [parsed.command, parsed.options, parsed.for_programs];
        Ok(parts.map(|part| part.join(" ")).join("|"))
    }

    #[test]
    fn takes_whole_commands_and_bare_arguments() {
        for (typed, meant) in [
            ("", "cargo test|--tests|"),
            ("parser", "cargo test|parser --tests|"),
            ("cargo +beta t --test=a", "cargo +beta test|--test=a|"),
            ("cargo nextest run -p a", "cargo test|-p a --tests|"),
            (
                "--target-dir x --lib -- --skip b",
                "cargo test|--lib|-- --skip b",
            ),
        ] {
            assert_eq!(rewritten(typed).unwrap(), meant);
        }
    }

    #[test]
    fn refuses_what_runs_no_measurable_test() {
        for typed in ["cargo build", "cargo test --doc"] {
            assert!(matches!(rewritten(typed), Err(Error::Usage(_))), "{typed}");
        }
    }
}
