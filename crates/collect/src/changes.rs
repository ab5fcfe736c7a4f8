//! Asks git which lines have changed.

use std::collections::BTreeSet;
use std::path::Path;

use testsift_core::{Change, FileChange};
use testsift_process::Command;

use crate::{Error, SourceTree};

/// The most of a diff that is read.
const DIFF_LIMIT: usize = 1 << 30;
/// Options that override whatever the user's configuration would change about a diff's form.
const PLAIN_DIFF: [&str; 9] = [
    "--unified=0",
    "--inter-hunk-context=0",
    "--no-color",
    "--no-ext-diff",
    "--no-textconv",
    "--no-prefix",
    "--find-renames",
    "--ignore-space-at-eol",
    "--relative",
];

/// How the files under `project` differ from `revision`, such as `HEAD` or `origin/main`.
///
/// Uncommitted edits count, and so do new files that git does not ignore. A renamed file appears
/// under both of its names.
pub fn changed_lines(project: &Path, revision: &str) -> Result<Change, Error> {
    // Outside a repository, `git diff` would compare paths instead, and print its whole usage.
    git(project, &["rev-parse", "--git-dir"])?;
    let diff = git(
        project,
        &[
            &["diff"],
            &PLAIN_DIFF[..],
            &["--end-of-options", revision, "--"],
        ]
        .concat(),
    )?;
    let mut change = parse_diff(&diff);

    let sources = SourceTree::new(project);
    for path in git(
        project,
        &["ls-files", "-z", "--others", "--exclude-standard"],
    )?
    .split_terminator('\0')
    {
        let mut file = FileChange::new(path);
        file.new_lines
            .extend((1..).take(sources.text(path).map_or(0, |text| text.lines().count())));
        change.files.push(file);
    }
    Ok(change)
}

fn git(project: &Path, arguments: &[&str]) -> Result<String, Error> {
    let command = Command::new("git")
        .args(["-c", "core.quotePath=false"])
        .args(arguments);
    let run = command
        .env("GIT_OPTIONAL_LOCKS", "0")
        .current_dir(project)
        .output_limit(DIFF_LIMIT)
        .run()?;
    if !run.success() {
        return Err(Error::Usage(format!(
            "git cannot say what has changed in {}: {}",
            project.display(),
            run.tail(3)
        )));
    }
    Ok(run.stdout_text().into_owned())
}

fn parse_diff(diff: &str) -> Change {
    let mut change = Change::default();
    // Every line of a hunk starts with a mark, so none can be mistaken for these two beginnings.
    for section in diff.split("\ndiff --git ") {
        let mut parts = section.split("\n@@ -");
        let header = parts.next().unwrap_or_default();
        let side = |mark: &str| {
            header
                .lines()
                .find_map(|line| line.strip_prefix(mark))
                .filter(|path| *path != "/dev/null")
        };
        let [mut old, mut new] =
            ["--- ", "+++ "].map(|mark| side(mark).map(|path| FileChange::new(unquote(path))));
        for hunk in parts {
            let mut ranges = hunk
                .split(' ')
                .map(|range| lines_of(range.trim_start_matches('+')));
            let (old_lines, new_lines) = (ranges.next().flatten(), ranges.next().flatten());
            old.iter_mut()
                .for_each(|file| file.old_lines.extend(old_lines.iter().flatten()));
            new.iter_mut()
                .for_each(|file| file.new_lines.extend(new_lines.iter().flatten()));
        }
        if let Some(new) = &mut new
            && let Some(old) = old.take_if(|old| old.path == new.path)
        {
            new.old_lines = old.old_lines;
        }
        change.files.extend(old.into_iter().chain(new));
    }
    change
}

/// The lines of `start[,count]`; for a count of 0, the two around the gap after `start`.
fn lines_of(range: &str) -> Option<BTreeSet<u32>> {
    let (start, count) = range.split_once(',').unwrap_or((range, "1"));
    let (start, count): (u32, u32) = (start.parse().ok()?, count.parse().ok()?);
    Some((start.max(1)..start.saturating_add(if count == 0 { 2 } else { count })).collect())
}

/// Git ends a name that has a space with a tab, and quotes one that has a quote, backslash or tab.
fn unquote(path: &str) -> String {
    let path = path.trim_end_matches('\t');
    serde_json::from_str(path).unwrap_or_else(|_| path.to_owned())
}
