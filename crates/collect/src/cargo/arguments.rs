//! The user's words, divided among cargo, nextest and the test programs.

use crate::Error;
use crate::framework::program_name;

const TARGETS: &str = "--lib --bin --bins --example --examples --test --tests --bench --benches \
    --all-targets --doc";
const PACKAGES: &str = "-p --package --workspace --all --exclude";
/// Where things are built and how results are printed is ours to choose. And a ranking needs the
/// tests after the first failure.
const OURS: &str = "--target-dir --message-format --message-format-version --color -q --quiet -v \
    -vv --verbose --fail-fast --ff --no-fail-fast --nff --max-fail --no-capture --nocapture \
    --status-level --final-status-level --failure-output --success-output --no-output-indent \
    --cargo-message-format --cargo-quiet --cargo-verbose";
const WITH_VALUE: &str = "-p --package --exclude --bin --example --test --bench -F --features -j \
    --jobs --profile --target --target-dir --manifest-path --message-format --color --config -Z \
    -P -E --filterset --filter-expr --cargo-profile --build-jobs --run-ignored --partition \
    --platform-filter --test-threads --retries --flaky-result --max-fail --no-tests --stress-count \
    --stress-duration --failure-output --success-output --status-level --final-status-level \
    --show-progress --max-progress-running --message-format-version --cargo-message-format \
    --config-file --user-config-file --tool-config-file";
/// Beside targets and packages, those that nextest hands to cargo under the same name.
const THROUGH_NEXTEST: &str = "-F --features --all-features --no-default-features -r --release \
    --target --frozen --locked --offline --ignore-rust-version --config -Z";
const NEXTEST_FILTERS: &str = "-E --filterset --filter-expr --partition";
/// Those of `nextest run` that `nextest list` knows too.
const NEXTEST_LISTING: &str = "-P --profile --run-ignored --platform-filter \
    --ignore-default-filter --config-file --user-config-file --tool-config-file";
const OUTPUT_FLAGS: &str = "-q --quiet --nocapture --no-capture --show-output";

fn is_among(name: &str, names: &str) -> bool {
    names.split_whitespace().any(|known| known == name)
}

/// A wrapper, such as `env` or `nice`, may come first.
pub(super) fn cargo_position(words: &[String]) -> Option<usize> {
    let at = words
        .iter()
        .position(|word| program_name(word) == "cargo")?;
    let is_wrapped = !words[0].starts_with('-') && words[at..].iter().any(|it| is_subcommand(it));
    (at == 0 || is_wrapped).then_some(at)
}

fn is_subcommand(word: &str) -> bool {
    is_among(word, "test t nextest")
}

/// An option with its value, or a filter, which has no name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Argument {
    name: String,
    value: Option<String>,
}

impl Argument {
    fn words(&self) -> impl Iterator<Item = String> {
        let name = Some(self.name.clone()).filter(|name| !name.is_empty());
        name.into_iter().chain(self.value.clone())
    }
}

fn words<'a>(arguments: impl IntoIterator<Item = &'a Argument>) -> Vec<String> {
    arguments.into_iter().flat_map(Argument::words).collect()
}

/// The test command as the user meant it.
#[derive(Debug, Default)]
pub(super) struct Invocation {
    /// What a leading `env` sets.
    pub(super) variables: Vec<(String, String)>,
    /// All before the subcommand.
    pub(super) cargo: Vec<String>,
    pub(super) manifest: Option<String>,
    pub(super) packages: Vec<String>,
    targets: Vec<Argument>,
    /// The other options of the build.
    pub(super) options: Vec<String>,
    /// The filters, and all after `--`.
    pub(super) filters: Vec<String>,
    pub(super) for_programs: Vec<String>,
    /// Nextest's own options, if it runs the tests.
    nextest: Option<Vec<Argument>>,
}

impl Invocation {
    pub(super) fn parse(typed: &[String]) -> Result<Self, Error> {
        let mut parsed = Self::default();
        let rest = parsed.take_command(typed)?;
        let dashes = rest.iter().position(|word| word == "--");
        let (rest, for_programs) = rest.split_at(dashes.unwrap_or(rest.len()));
        parsed.for_programs = for_programs.iter().skip(1).cloned().collect();
        (parsed.for_programs).retain(|word| !is_among(word, OUTPUT_FLAGS));
        for ours in ["--format", "--color"] {
            take_option(&mut parsed.for_programs, ours);
        }
        for argument in split(rest) {
            let name = argument.name.as_str();
            match &mut parsed.nextest {
                _ if is_among(name, OURS) => {}
                _ if name == "--no-run" => {
                    return Err(Error::Usage("`--no-run` runs no test: leave it out".into()));
                }
                _ if name == "--manifest-path" => parsed.manifest = argument.value,
                _ if name.is_empty() => parsed.filters.extend(argument.value),
                _ if is_among(name, PACKAGES) => parsed.packages.extend(argument.words()),
                _ if is_among(name, TARGETS) => parsed.targets.push(argument),
                Some(own) if !is_among(name, THROUGH_NEXTEST) => own.push(argument),
                _ => parsed.options.extend(argument.words()),
            }
        }
        Ok(parsed)
    }

    /// Returns what follows the subcommand.
    fn take_command<'a>(&mut self, typed: &'a [String]) -> Result<&'a [String], Error> {
        let Some(cargo) = cargo_position(typed) else {
            self.cargo = vec!["cargo".to_owned()];
            return Ok(typed);
        };
        let at = (cargo..typed.len()).find(|&at| is_subcommand(&typed[at]));
        let at = at.ok_or_else(|| {
            let typed = typed.join(" ");
            Error::Usage(format!("`{typed}` is no test command: use `cargo test`"))
        })?;
        self.cargo = typed[..at].to_vec();
        if program_name(&typed[0]) == "env" && !typed[1].starts_with('-') {
            let pairs = typed[1..cargo].iter().map_while(|it| it.split_once('='));
            self.variables = pairs
                .map(|(name, value)| (name.into(), value.into()))
                .collect();
            self.cargo.drain(..=self.variables.len());
        }
        self.nextest = (typed[at] == "nextest").then(Vec::new);
        let length = 1 + usize::from(self.is_nextest());
        Ok(typed.get(at + length..).unwrap_or_default())
    }

    pub(super) fn is_nextest(&self) -> bool {
        self.nextest.is_some()
    }

    pub(super) fn targets(&self) -> Vec<String> {
        words(&self.targets)
    }

    /// Whether cargo makes its own choice of targets, which has the doctests.
    pub(super) fn has_default_targets(&self) -> bool {
        self.targets.is_empty() && self.filters.is_empty() && !self.is_nextest()
    }

    /// Whether a target of this kind (`lib`, `bin`, `test`, `bench` or `example`) is tested.
    pub(super) fn selects(&self, kind: &str, target: &str) -> bool {
        let selects = |Argument { name, value }: &Argument| {
            let is_named = |value: &String| value == target || value.contains('*');
            is_among(name, "--tests --all-targets")
                || (name[2..].trim_end_matches('s') == kind && value.iter().all(is_named))
        };
        self.targets.is_empty() || self.targets.iter().any(selects)
    }

    /// The options of the build that nextest spells otherwise, as cargo does.
    pub(super) fn translated_options(&self) -> Vec<String> {
        let translate = |Argument { name, value }: &Argument| match name.as_str() {
            "--cargo-profile" => Some(format!("--profile={}", value.as_ref()?)),
            "--build-jobs" => Some(format!("--jobs={}", value.as_ref()?)),
            _ => None,
        };
        self.nextest
            .iter()
            .flatten()
            .filter_map(translate)
            .collect()
    }

    /// Nextest's own options, without those that choose tests.
    pub(super) fn nextest_options(&self, is_listing: bool) -> Vec<String> {
        words(self.nextest.iter().flatten().filter(|it| match is_listing {
            true => is_among(&it.name, NEXTEST_LISTING) || it.name == "--cargo-profile",
            false => !is_among(&it.name, NEXTEST_FILTERS),
        }))
    }

    /// All with which the user chooses among nextest's tests. It must come last.
    pub(super) fn nextest_filters(&self) -> Vec<String> {
        let own = self.nextest.iter().flatten();
        let own = words(own.filter(|it| is_among(&it.name, NEXTEST_FILTERS)));
        [own, self.filter_words()].concat()
    }

    /// The filters, `--`, and what is meant for the test programs.
    pub(super) fn filter_words(&self) -> Vec<String> {
        [&self.filters[..], &["--".to_owned()], &self.for_programs].concat()
    }

    /// How many tests nextest is told to run at once.
    pub(super) fn nextest_threads(&self) -> Option<usize> {
        let mut own = self.nextest.iter().flatten();
        let threads = own.rfind(|it| is_among(&it.name, "-j --jobs --test-threads"))?;
        threads.value.as_ref()?.parse().ok()
    }
}

fn split(typed: &[String]) -> Vec<Argument> {
    let mut arguments = Vec::new();
    let mut typed = typed.iter().map(String::as_str);
    while let Some(word) = typed.next() {
        let (name, value) = match (word.split_at_checked(2), word.split_once('=')) {
            _ if !word.starts_with('-') => ("", Some(word)),
            _ if is_among(word, WITH_VALUE) => (word, typed.next()),
            (Some((short, value)), _) if is_among(short, WITH_VALUE) => {
                (short, Some(value.trim_start_matches('=')))
            }
            (_, Some((name, value))) if is_among(name, WITH_VALUE) => (name, Some(value)),
            _ => (word, None),
        };
        arguments.push(Argument {
            name: name.to_owned(),
            value: value.map(String::from),
        });
    }
    arguments
}

/// Removes each `NAME VALUE` and `NAME=VALUE`, and returns the values.
pub(super) fn take_option(words: &mut Vec<String>, name: &str) -> Vec<String> {
    let mut values = Vec::new();
    let is_it = |word: &String| word.split('=').next() == Some(name);
    while let Some(at) = words.iter().position(is_it) {
        values.extend(match words.remove(at).split_once('=') {
            Some((_, value)) => Some(value.to_owned()),
            None => (at < words.len()).then(|| words.remove(at)),
        });
    }
    values
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(typed: &str) -> Result<Invocation, Error> {
        Invocation::parse(&Vec::from_iter(typed.split_whitespace().map(String::from)))
    }

    #[test]
    fn takes_whole_commands_and_bare_arguments() {
        for (typed, meant) in [
            ("", "cargo||||--"),
            ("parser -p cargo", "cargo|-p cargo|||parser --"),
            ("cargo +beta t --test=a -q", "cargo +beta||--test a||--"),
            ("env A=1 nice cargo test -Fx", "nice cargo|||-F x|--"),
            ("cargo nextest run -pa -j 2 -r", "cargo|-p a||-r|--"),
            (
                "--target-dir x --lib -- --skip b",
                "cargo||--lib||-- --skip b",
            ),
        ] {
            let parsed = parse(typed).unwrap();
            let (targets, filters) = (parsed.targets(), parsed.filter_words());
            let parts = [
                parsed.cargo,
                parsed.packages,
                targets,
                parsed.options,
                filters,
            ];
            assert_eq!(parts.map(|part| part.join(" ")).join("|"), meant);
        }
    }

    #[test]
    fn refuses_what_runs_no_test() {
        for typed in ["cargo build", "cargo test --no-run"] {
            assert!(matches!(parse(typed), Err(Error::Usage(_))), "{typed}");
        }
    }
}
