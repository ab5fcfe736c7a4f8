//! Asks git which lines have changed.

use std::path::Path;

use testsift_core::{Change, FileChange};
use testsift_process::Command;

use crate::{Error, SourceTree, diff};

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
    let text = git(
        project,
        &[
            &["diff"],
            &PLAIN_DIFF[..],
            &["--end-of-options", revision, "--"],
        ]
        .concat(),
    )?;
    let mut change = diff::parse(&text);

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
        return Err(Error::Git {
            root: project.to_owned(),
            reason: run.tail(6),
        });
    }
    Ok(run.stdout_text().into_owned())
}
