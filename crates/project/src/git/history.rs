//! Commits: where a branch began, which came before, and which wrote a line.

use serde::Serialize;

use super::repository::Repository;
use crate::Error;

/// The branches that others usually start from.
const TRUNKS: [&str; 6] = [
    "origin/HEAD",
    "origin/main",
    "origin/master",
    "main",
    "master",
    "trunk",
];

/// One commit.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Commit {
    /// Its full hash.
    pub hash: String,
    /// The day on which it was committed, as `2024-01-31`.
    pub date: String,
    /// The first line of its message.
    pub subject: String,
    /// The hashes of its parents.
    #[serde(skip)]
    pub parents: Vec<String>,
    /// The project's files that differ from its first parent.
    #[serde(skip)]
    pub files: Vec<String>,
}

impl Repository {
    /// The hash of the commit that is checked out; `None` before the first commit.
    pub fn head(&self) -> Option<String> {
        self.text(&["rev-parse", "-q", "--verify", "HEAD"]).ok()
    }

    /// The commit at which the checkout parted from `revision`.
    pub fn merge_base(&self, revision: &str) -> Result<String, Error> {
        let named = format!("{revision}^{{commit}}");
        let refuse = |reason| Error::Git {
            root: self.root().to_owned(),
            reason,
        };
        let hint = match self.is_shallow() {
            true => ", and the clone is shallow: `git fetch --unshallow` gets the rest",
            false => "",
        };
        let commit = (self.text(&["rev-parse", "--verify", "--end-of-options", &named]))
            .map_err(|_| refuse(format!("`{revision}` names no commit{hint}")))?;
        (self.text(&["merge-base", &commit, "HEAD"]))
            .map_err(|_| refuse(format!("`{revision}` shares no history with HEAD{hint}")))
    }

    /// The commit at which this branch left the trunk, or its upstream; `None` if it has not.
    pub fn branch_base(&self) -> Option<String> {
        let head = self.head()?;
        let bases = TRUNKS
            .iter()
            .filter_map(|trunk| self.text(&["merge-base", trunk, "HEAD"]).ok());
        bases.take(1).find(|base| *base != head)
    }

    /// Whether the history has been cut off.
    pub fn is_shallow(&self) -> bool {
        (self.text(&["rev-parse", "--is-shallow-repository"])).is_ok_and(|answer| answer == "true")
    }

    /// The newest `count` commits that touch the project, from `tip` back along first parents, and
    /// no further than `base`. Both are hashes.
    pub fn commits(
        &self,
        tip: &str,
        base: Option<&str>,
        count: usize,
    ) -> Result<Vec<Commit>, Error> {
        let range = base.map_or_else(|| tip.to_owned(), |base| format!("{base}..{tip}"));
        let log = self.text(&[
            "log",
            "--first-parent",
            "-m",
            "--no-renames",
            "--no-follow",
            "--name-only",
            "--relative",
            "--format=%x01%H %cs %P%n%s",
            &format!("--max-count={count}"),
            &range,
            "--",
            ".",
        ])?;
        let parse = |entry: &str| {
            let mut lines = entry.lines();
            let mut fields = lines.next()?.split_whitespace().map(str::to_owned);
            Some(Commit {
                hash: fields.next()?,
                date: fields.next()?,
                parents: fields.collect(),
                subject: lines.next().unwrap_or_default().to_owned(),
                files: lines
                    .filter(|it| !it.is_empty())
                    .map(str::to_owned)
                    .collect(),
            })
        };
        Ok(log.split('\u{1}').filter_map(parse).collect())
    }

    /// For each line of a file as it is today, the hash of the commit after `base` that wrote it.
    /// An older line has the hash of `base`.
    pub fn blame(&self, file: &str, base: Option<&str>) -> Result<Vec<String>, Error> {
        let boundary = base.map(|base| format!("^{base}"));
        let mut words = vec!["blame", "--porcelain", "--first-parent", "-w"];
        words.extend(boundary.as_deref().into_iter().chain(["--", file]));
        let (mut hashes, mut opens_entry) = (Vec::new(), true);
        for line in self.text(&words)?.split('\n') {
            if opens_entry {
                hashes.push(line.split(' ').next().unwrap_or_default().to_owned());
            }
            opens_entry = line.starts_with('\t');
        }
        Ok(hashes)
    }
}
