//! Whose turn it is in a Go or JavaScript test process, and for how long it has been.

use std::time::{Duration, Instant};

use rustc_hash::FxHashSet;
use serde::Deserialize;

use crate::session::Session;

/// Who is credited with a line, and blamed for a crash.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Turn {
    /// The process is starting, or is between tests.
    Nobody,
    /// Set-up that several tests share, such as that of a file or a group.
    Suite(String),
    Test(String),
}

impl Turn {
    pub(crate) fn test(&self) -> Option<&str> {
        match self {
            Self::Test(name) => Some(name),
            _ => None,
        }
    }

    fn has_subtest(&self, other: &Self) -> bool {
        let rest = (self.test().zip(other.test())).and_then(|(own, name)| name.strip_prefix(own));
        rest.is_some_and(|rest| rest.starts_with('/'))
    }
}

/// For a test, a time after which it is stopped even within its limit.
pub(crate) type Patience<'a> = &'a dyn Fn(&Turns, &str) -> Option<Duration>;

/// The turns that have begun and not ended.
pub(crate) struct Turns {
    /// What makes a test's name here its name in the session.
    prefix: String,
    open: Vec<(Turn, Instant)>,
    paused: Vec<Turn>,
    /// The tests that have ever paused.
    parallel: FxHashSet<String>,
    shown: Vec<String>,
}

impl Turns {
    pub(crate) fn new(prefix: &str) -> Self {
        Self {
            prefix: prefix.to_owned(),
            open: vec![(Turn::Nobody, Instant::now())],
            paused: Vec::new(),
            parallel: FxHashSet::default(),
            shown: Vec::new(),
        }
    }

    /// A turn begins, or goes on after a pause.
    pub(crate) fn begin(&mut self, turn: Turn) {
        self.paused.retain(|paused| *paused != turn);
        self.open.push((turn, Instant::now()));
    }

    pub(crate) fn pause(&mut self, turn: Turn) {
        self.end(&turn);
        self.parallel.extend(turn.test().map(str::to_owned));
        self.paused.push(turn);
    }

    /// Whether the test, or one around it, runs beside others.
    pub(crate) fn is_parallel(&self, test: &str) -> bool {
        let around = test.match_indices('/').map(|(slash, _)| &test[..slash]);
        around
            .chain([test])
            .any(|name| self.parallel.contains(name))
    }

    pub(crate) fn end(&mut self, turn: &Turn) {
        if let Some(position) = self.open.iter().rposition(|(open, _)| open == turn) {
            self.open.remove(position);
        }
        // Whatever has been waiting for it starts afresh.
        for (open, since) in &mut self.open {
            let waits = self.paused.iter().any(|paused| open.has_subtest(paused));
            if open.test().is_none() || open.has_subtest(turn) || waits {
                *since = Instant::now();
            }
        }
    }

    /// The tests that are running and not waiting for a subtest, or else the innermost suite.
    pub(crate) fn current(&self) -> Vec<(&Turn, Duration)> {
        let is_innermost = |turn: &Turn| !self.open.iter().any(|(open, _)| turn.has_subtest(open));
        let tests = self.open.iter();
        let tests = tests.filter(|(turn, _)| turn.test().is_some() && is_innermost(turn));
        let (waiting, mut current): (Vec<_>, Vec<_>) =
            tests.partition(|(turn, _)| self.paused.iter().any(|paused| turn.has_subtest(paused)));
        if current.is_empty() {
            current = waiting;
        }
        if current.is_empty() {
            current.extend(self.open.last());
        }
        let timed = current.into_iter();
        timed.map(|(turn, since)| (turn, since.elapsed())).collect()
    }

    /// A turn that has had its time, or a test that has had what `patience` allows it.
    pub(crate) fn overdue(&self, session: &Session<'_>, patience: Patience<'_>) -> Option<Turn> {
        let limit = |turn: &Turn| match turn.test() {
            Some(name) => session
                .time_limit(&format!("{}{name}", self.prefix))
                .min(patience(self, name).unwrap_or(Duration::MAX)),
            None => session.setup_limit(),
        };
        let mut current = self.current().into_iter();
        let overdue = current.find(|(turn, length)| *length > limit(turn));
        overdue.map(|(turn, _)| turn.clone())
    }

    /// Tells the session which tests are running, so that it can show a slow one.
    pub(crate) fn show(&mut self, session: &Session<'_>) {
        let tests = self.current().into_iter();
        let names = tests.filter_map(|(turn, _)| Some(format!("{}{}", self.prefix, turn.test()?)));
        let names: Vec<_> = names.collect();
        let gone = self.shown.iter().filter(|name| !names.contains(name));
        gone.for_each(|name| session.end(name));
        let new = names.iter().filter(|name| !self.shown.contains(name));
        new.for_each(|name| session.begin(name));
        self.shown = names;
    }

    /// The process is gone, and no test of it is running.
    pub(crate) fn hide(&mut self, session: &Session<'_>) {
        self.shown.drain(..).for_each(|name| session.end(&name));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn test(name: &str) -> Turn {
        Turn::Test(name.to_owned())
    }

    fn current(turns: &Turns) -> Vec<Turn> {
        let current = turns.current().into_iter();
        current.map(|(turn, _)| turn.clone()).collect()
    }

    #[test]
    fn a_test_that_waits_for_its_subtests_is_not_running() {
        let mut turns = Turns::new("");
        assert_eq!(current(&turns), [Turn::Nobody]);
        for name in ["A", "A/x", "AB"] {
            turns.begin(test(name));
        }
        assert_eq!(current(&turns), [test("A/x"), test("AB")]);
        turns.pause(test("A/x"));
        assert_eq!(current(&turns), [test("AB")]);
        turns.end(&test("AB"));
        assert_eq!(current(&turns), [test("A")]);
    }
}
