//! The user's arguments for `go test`, sorted by who needs them.

use crate::Error;

const BUILD_VALUES: [&str; 12] = [
    "asmflags",
    "buildmode",
    "compiler",
    "gccgoflags",
    "gcflags",
    "installsuffix",
    "ldflags",
    "mod",
    "modfile",
    "pgo",
    "tags",
    "toolexec",
];
const BUILD_SWITCHES: [&str; 8] = [
    "a",
    "asan",
    "buildvcs",
    "linkshared",
    "modcacherw",
    "msan",
    "race",
    "trimpath",
];
const TEST_VALUES: [&str; 4] = ["run", "shuffle", "skip", "timeout"];
const TEST_SWITCHES: [&str; 3] = ["failfast", "fullpath", "short"];
/// These are about output, repetition and parallelism, which are ours to decide.
const IGNORED_VALUES: [&str; 9] = [
    "count",
    "covermode",
    "coverpkg",
    "coverprofile",
    "cpu",
    "o",
    "p",
    "parallel",
    "vet",
];
const IGNORED_SWITCHES: [&str; 4] = ["cover", "json", "v", "x"];
const REFUSED: [&str; 7] = ["C", "bench", "c", "exec", "fuzz", "list", "overlay"];

#[derive(Debug, Default, PartialEq)]
pub(super) struct Arguments {
    pub(super) go: String,
    pub(super) packages: Vec<String>,
    /// For `go list` and the compiler.
    pub(super) build: Vec<String>,
    /// For the test binaries.
    pub(super) test: Vec<String>,
}

impl Arguments {
    pub(super) fn parse(go: &str, words: &[String]) -> Result<Self, Error> {
        let mut parsed = Self {
            go: go.to_owned(),
            ..Self::default()
        };
        let mut words = words.iter().peekable();
        while let Some(word) = words.next() {
            let Some(flag) = word.strip_prefix("--").or_else(|| word.strip_prefix('-')) else {
                parsed.packages.push(word.clone());
                continue;
            };
            let mut flag = flag.strip_prefix("test.").unwrap_or(flag).to_owned();
            let name = flag.split('=').next().unwrap_or_default().to_owned();
            let name = name.as_str();
            let takes_value = [&BUILD_VALUES[..], &TEST_VALUES, &IGNORED_VALUES]
                .iter()
                .any(|list| list.contains(&name));
            if takes_value && flag == name {
                let value = words
                    .next()
                    .ok_or_else(|| Error::Usage(format!("`{word}` needs a value")))?;
                flag = format!("{name}={value}");
            }
            if REFUSED.contains(&name) {
                return Err(Error::Usage(format!(
                    "testsift cannot pass `{word}` to go test: leave it out"
                )));
            } else if name == "args" {
                parsed.test.extend(words.by_ref().cloned());
            } else if BUILD_VALUES.contains(&name) || BUILD_SWITCHES.contains(&name) {
                parsed.build.push(format!("-{flag}"));
            } else if TEST_VALUES.contains(&name) || TEST_SWITCHES.contains(&name) {
                parsed.test.push(format!("-test.{flag}"));
            } else if !takes_value && !IGNORED_SWITCHES.contains(&name) {
                // As for go test, a flag of the tests' own ends the list of packages.
                parsed.test.push(word.clone());
                parsed.test.extend(
                    words
                        .next_if(|next| !word.contains('=') && !next.starts_with(['-', '.']))
                        .cloned(),
                );
            }
        }
        Ok(parsed)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(line: &str) -> Result<Arguments, Error> {
        Arguments::parse("go", &line.split(' ').map(String::from).collect::<Vec<_>>())
    }

    #[test]
    fn flags_go_to_the_compiler_or_to_the_tests() {
        let parsed =
            parse("-v -tags slow --race ./a/... -count 3 -run=X -short ./b -golden dir -args -v")
                .unwrap();
        assert_eq!(parsed.packages, ["./a/...", "./b"]);
        assert_eq!(parsed.build, ["-tags=slow", "-race"]);
        assert_eq!(
            parsed.test,
            ["-test.run=X", "-test.short", "-golden", "dir", "-v"]
        );
    }

    #[test]
    fn refuses_what_would_run_no_tests() {
        assert!(parse("-bench .").is_err());
        assert!(parse("-run").is_err());
    }
}
