//! What one start of a test binary has printed, test by test.

use std::time::Duration;

use rustc_hash::FxHashMap;
use testsift_core::Outcome;

/// Stands before each line that the testing package writes for tools.
const MARKER: char = '\x16';

#[derive(Debug, Default)]
pub(super) struct Log {
    /// In the order in which they began.
    pub(super) tests: Vec<Entry>,
    /// All that was printed after the last marked line: after a crash, its report.
    pub(super) last_words: String,
    positions: FxHashMap<String, usize>,
    /// Whether the binary got as far as its verdict on the package.
    pub(super) complete: bool,
}

#[derive(Debug)]
pub(super) struct Entry {
    pub(super) name: String,
    pub(super) outcome: Option<Outcome>,
    pub(super) duration: Option<Duration>,
    pub(super) output: String,
}

impl Entry {
    /// Under `-count`, one failure is enough.
    pub(super) fn end(&mut self, outcome: Outcome, seconds: Option<f64>) {
        if self.outcome != Some(Outcome::Failed) {
            self.outcome = Some(outcome);
        }
        self.duration = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    }
}

impl Log {
    pub(super) fn entry(&mut self, name: &str) -> &mut Entry {
        let position = *self.positions.entry(name.to_owned()).or_insert_with(|| {
            self.tests.push(Entry {
                name: name.to_owned(),
                outcome: None,
                duration: None,
                output: String::new(),
            });
            self.tests.len() - 1
        });
        &mut self.tests[position]
    }

    /// Reads the output of `-test.v=test2json`.
    pub(super) fn parse(text: &str) -> Self {
        let mut log = Self::default();
        let mut pieces = text.split(MARKER);
        let mut last_words = pieces.next().unwrap_or_default();
        for piece in pieces {
            let (line, output) = piece.split_once('\n').unwrap_or((piece, ""));
            last_words = output;
            let mut words = line.split_whitespace();
            let (verb, name) = match (words.next(), words.next(), words.next()) {
                (Some("PASS" | "FAIL"), None, _) => {
                    log.complete = true;
                    continue;
                }
                (Some("===" | "---"), Some(verb), Some(name)) => (verb, name),
                _ => continue,
            };
            let entry = log.entry(name);
            entry.output.push_str(&plain(output));
            let outcome = match verb {
                "PASS:" => Outcome::Passed,
                "FAIL:" => Outcome::Failed,
                "SKIP:" => Outcome::Skipped,
                _ => continue,
            };
            let seconds = words
                .next()
                .and_then(|time| time.trim_matches(['(', 's', ')']).parse().ok());
            entry.end(outcome, seconds);
        }
        log.last_words = plain(last_words);
        log
    }
}

/// Newer versions mark errors with control characters.
fn plain(output: &str) -> String {
    output.replace(['\x0e', '\x0f'], "")
}

/// The lines of a failure that name its places, innermost first: a crash's stack, then the tests'
/// own messages.
pub(super) fn trace(failure: &str) -> String {
    let first_stack = failure
        .lines()
        .skip_while(|line| !line.starts_with("goroutine "))
        .take_while(|line| !line.is_empty());
    let frames = first_stack.filter(|line| line.starts_with('\t'));
    let messages = failure.lines().filter(|line| line.starts_with("    "));
    frames.chain(messages).collect::<Vec<_>>().join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn output_goes_to_the_test_that_printed_it_even_without_a_newline() {
        let log = Log::parse(
            "\x16=== RUN   TestA\n\x16=== RUN   TestA/x\n    a_test.go:7: no\n--- PASS: TestFake (0.00s)\x16--- FAIL: TestA/x (0.25s)\n\
             \x16=== NAME  TestA\n\x16--- FAIL: TestA (0.25s)\n\x16=== NAME  \n\x16FAIL\n",
        );
        assert!(log.complete);
        assert_eq!(log.tests.len(), 2);
        assert_eq!(log.tests[1].duration, Some(Duration::from_millis(250)));
        assert_eq!(trace(&log.tests[1].output), "    a_test.go:7: no");
    }

    #[test]
    fn only_the_crashing_goroutine_gives_frames() {
        let failure = "panic: no\n\ngoroutine 6 [running]:\nm.f()\n\t/my code/f.go:3 +0x1d\n\ngoroutine 1:\n\t/x/g.go:9\n";
        assert_eq!(trace(failure), "\t/my code/f.go:3 +0x1d");
    }
}
