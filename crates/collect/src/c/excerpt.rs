//! The part of a program's output that tells of its failure.

use std::collections::VecDeque;
use std::sync::LazyLock;

use regex::Regex;

/// How many of the first and last lines are kept. A sanitizer's report starts with what matters.
const KEPT_LINES: usize = 100;

/// How Unity, TAP and most home-made frameworks report one of many checks.
static PASSED: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^\s*(?:\[(?i:pass|passed|ok)\]|PASS(?:ED)?[: ]|ok \d)|(?::PASS|: OK|\.\.\. ?(?i:ok|passed))\s*$")
        .expect("the pattern is valid")
});
static TROUBLE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new("(?i)fail|error|assert|expect|not ok").expect("the pattern is valid")
});

/// It leaves out the checks that pass, and all that those before the first trouble have printed.
#[derive(Default)]
pub(super) struct Excerpt {
    lines: VecDeque<String>,
    has_trouble: bool,
}

impl Excerpt {
    pub(super) fn push(&mut self, line: &str) {
        if PASSED.is_match(line) {
            self.lines.retain(|_| self.has_trouble);
            return;
        }
        self.has_trouble = self.has_trouble || TROUBLE.is_match(line);
        self.lines.push_back(line.to_owned());
        if self.lines.len() > 2 * KEPT_LINES {
            self.lines.remove(KEPT_LINES);
        }
    }

    pub(super) fn text(&self) -> String {
        Vec::from_iter(self.lines.iter().map(String::as_str)).join("\n")
    }
}

pub(super) fn excerpt(output: &[u8]) -> String {
    let mut excerpt = Excerpt::default();
    String::from_utf8_lossy(output)
        .lines()
        .for_each(|line| excerpt.push(line));
    excerpt.text()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failure_among_many_passing_checks_comes_first() {
        let passing =
            "hello\nt.c:1:should_fail:PASS\n[pass] two\nTesting three: OK\n".repeat(KEPT_LINES);
        let output = format!("{passing}got 3\nt.c:9:sum:FAIL\nok 7 - last\n1 Failures");
        assert_eq!(
            excerpt(output.as_bytes()),
            "got 3\nt.c:9:sum:FAIL\n1 Failures"
        );
    }
}
