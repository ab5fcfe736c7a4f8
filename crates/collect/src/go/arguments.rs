//! The user's arguments for `go test`, and `GOFLAGS`, sorted by who needs them.

use crate::Error;

const BUILD_VALUES: [&str; 15] = [
    "asmflags",
    "buildmode",
    "compiler",
    "gccgoflags",
    "gcflags",
    "installsuffix",
    "ldflags",
    "mod",
    "modfile",
    "p",
    "pgo",
    "pkgdir",
    "tags",
    "toolexec",
    "vet",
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
const TEST_VALUES: [&str; 7] = [
    "count", "cpu", "parallel", "run", "shuffle", "skip", "timeout",
];
const TEST_SWITCHES: [&str; 4] = ["benchmem", "failfast", "fullpath", "short"];
/// These change no outcome, and most would write files into the project.
const IGNORED_VALUES: [&str; 13] = [
    "blockprofile",
    "blockprofilerate",
    "covermode",
    "coverpkg",
    "coverprofile",
    "cpuprofile",
    "memprofile",
    "memprofilerate",
    "mutexprofile",
    "mutexprofilefraction",
    "o",
    "outputdir",
    "trace",
];
const IGNORED_SWITCHES: [&str; 4] = ["cover", "json", "v", "x"];
const REFUSED: [&str; 7] = ["C", "bench", "c", "exec", "fuzz", "list", "overlay"];

/// Each flag is one word, `-name` or `-name=value`.
#[derive(Debug, Default, PartialEq)]
pub(super) struct Arguments {
    pub(super) packages: Vec<String>,
    /// For the compiler and vet.
    pub(super) build: Vec<String>,
    /// For the testing package, without `-run` and `-skip`.
    pub(super) test: Vec<String>,
    pub(super) run: Option<String>,
    pub(super) skip: Option<String>,
    /// The words that the tests read themselves.
    pub(super) own: Vec<String>,
    /// `GOFLAGS`, without the flags that are ignored.
    pub(super) defaults: Vec<String>,
}

fn name_of(flag: &str) -> &str {
    let flag = flag.trim_start_matches('-');
    let flag = flag.strip_prefix("test.").unwrap_or(flag);
    flag.split('=').next().unwrap_or(flag)
}

impl Arguments {
    pub(super) fn parse(defaults: Vec<String>, words: &[String]) -> Result<Self, Error> {
        let mut parsed = Self::default();
        for flag in defaults {
            let name = name_of(&flag);
            if TEST_VALUES.contains(&name) || TEST_SWITCHES.contains(&name) {
                parsed.add_test_flag(name, flag.split_once('=').map(|(_, value)| value));
            }
            if !IGNORED_VALUES.contains(&name) && !IGNORED_SWITCHES.contains(&name) {
                parsed.defaults.push(flag);
            }
        }
        let mut words = words.iter().peekable();
        while let Some(word) = words.next() {
            if !word.starts_with('-') {
                parsed.packages.push(word.clone());
                continue;
            }
            let name = name_of(word);
            let takes_value = [&BUILD_VALUES[..], &TEST_VALUES, &IGNORED_VALUES]
                .iter()
                .any(|list| list.contains(&name));
            let mut value = word.split_once('=').map(|(_, value)| value);
            if takes_value && value.is_none() {
                let missing = || Error::Usage(format!("`{word}` needs a value"));
                value = Some(words.next().ok_or_else(missing)?);
            }
            if REFUSED.contains(&name) {
                return Err(Error::Usage(format!(
                    "testsift cannot pass `{word}` to go test: leave it out"
                )));
            } else if name == "args" {
                parsed.own.extend(words.by_ref().cloned());
            } else if BUILD_VALUES.contains(&name) || BUILD_SWITCHES.contains(&name) {
                parsed.build.push(flag(name, value));
            } else if TEST_VALUES.contains(&name) || TEST_SWITCHES.contains(&name) {
                parsed.add_test_flag(name, value);
            } else if !takes_value && !IGNORED_SWITCHES.contains(&name) {
                let is_its_value =
                    |next: &&String| value.is_none() && !next.starts_with(['-', '.']);
                parsed.own.push(word.clone());
                parsed.own.extend(words.next_if(is_its_value).cloned());
            }
        }
        Ok(parsed)
    }

    fn add_test_flag(&mut self, name: &str, value: Option<&str>) {
        let pattern = value.filter(|value| !value.is_empty()).map(str::to_owned);
        match name {
            "run" => self.run = pattern,
            "skip" => self.skip = pattern,
            _ => self.test.push(flag(name, value)),
        }
    }

    /// The build flags that `go list` knows.
    pub(super) fn for_listing(&self) -> impl Iterator<Item = &String> {
        self.build.iter().filter(|flag| name_of(flag) != "vet")
    }

    /// How many packages the user lets run side by side.
    pub(super) fn packages_at_once(&self) -> Option<usize> {
        let mut flags = self.defaults.iter().chain(&self.build);
        let flag = flags.rfind(|flag| name_of(flag) == "p")?;
        flag.split_once('=')?.1.parse().ok()
    }
}

fn flag(name: &str, value: Option<&str>) -> String {
    match value {
        Some(value) => format!("-{name}={value}"),
        None => format!("-{name}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(defaults: &str, line: &str) -> Result<Arguments, Error> {
        let words = |text: &str| {
            text.split_whitespace()
                .map(String::from)
                .collect::<Vec<_>>()
        };
        Arguments::parse(words(defaults), &words(line))
    }

    #[test]
    fn flags_go_to_the_compiler_or_to_the_tests() {
        let line = "-v -tags slow --race ./a/... -count 3 -run=X -short ./b -golden dir -args -v";
        let parsed = parse("-p=1 -coverprofile=c.out -run=Y -parallel=4", line).unwrap();
        assert_eq!(parsed.packages, ["./a/...", "./b"]);
        assert_eq!(parsed.build, ["-tags=slow", "-race"]);
        assert_eq!(parsed.test, ["-parallel=4", "-count=3", "-short"]);
        assert_eq!(parsed.run.as_deref(), Some("X"));
        assert_eq!(parsed.own, ["-golden", "dir", "-v"]);
        assert_eq!(parsed.defaults, ["-p=1", "-run=Y", "-parallel=4"]);
        assert_eq!(parsed.packages_at_once(), Some(1));
    }

    #[test]
    fn refuses_what_would_run_no_tests() {
        assert!(parse("", "-bench .").is_err());
        assert!(parse("", "-run").is_err());
    }
}
