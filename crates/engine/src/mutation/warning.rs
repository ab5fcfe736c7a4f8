use std::path::PathBuf;

use serde::Serialize;
use testsift_mutation::Tool;

/// Something that bears on the result of a mutation task.
#[derive(Clone, Debug, Serialize, thiserror::Error)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum Warning {
    #[error("{report}: the run is unfinished, so its score is partial")]
    Unfinished { report: String },
    #[error("`defects4j` is not on the PATH, so the project and the bug are not checked")]
    BugNotChecked,
    #[error("{tool} lists only live mutants, and counts the killed ones")]
    OnlyLive { tool: Tool },
    #[error("the base suite leaves no mutant live, so effectiveness is undefined")]
    NoneLiveInBase,
    #[error(
        "the runs have different mutants in {first}{}; those are matched by kind and order",
        if *others == 0 { String::new() } else { format!(" and {others} more") }
    )]
    Edited { first: String, others: usize },
    #[error(
        "{count} source file(s), such as {first}, are not under {} or are ignored by git: the \
         viewer will show only their line numbers",
        root.display()
    )]
    SourcesMissing {
        count: usize,
        first: String,
        root: PathBuf,
    },
    #[error("{count} killed mutant(s) name no test, as after a timeout, and are left out")]
    Unattributed { count: usize },
    #[error("{cause}")]
    Spectrum { cause: crate::Warning },
    #[error("the suite is empty, so no mutant is killed")]
    EmptySuite,
    #[error(
        "the project's own tests were taken from {}, which differs from {}",
        backup.display(), tests.display()
    )]
    TestsFromBackup { backup: PathBuf, tests: PathBuf },
    #[error("the tests that were in place had been edited, and are now in {}", kept.display())]
    EditsKept { kept: PathBuf },
    #[error(
        "the project cannot be written to, so the reports are in the cache, which does not keep them for ever"
    )]
    ReportsInCache,
}
