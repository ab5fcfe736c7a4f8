//! What the user should know about a run.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use testsift_core::wording::named;

/// Something about a run that bears on its result.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum Warning {
    #[error("ran the {ran} tests, but the project has {other} tests too")]
    OtherFramework { ran: String, other: String },
    #[error("the tests of these projects in subfolders did not run: {}", projects.join(", "))]
    OtherProjects { projects: Vec<String> },
    #[error("shard {shard} has no tests")]
    EmptyShard { shard: String },
    #[error("no test ran a line of the project's own code")]
    NoLines,
    #[error("{test} was stopped after {limit:?} and counts as failed")]
    TimedOut { test: String, limit: Duration },
    #[error("the run was stopped after {finished} tests, so this result is partial")]
    Partial { finished: usize },
    #[error("set aside as flaky, having passed in a rerun: {}", named(tests))]
    Flaky { tests: Vec<String> },
    #[error("set aside, because they fail only when measured: {}", named(tests))]
    FailsOnlyMeasured { tests: Vec<String> },
    #[error(
        "measured another way, because the usual one makes them fail: {}",
        named(tests)
    )]
    MeasuredOtherwise { tests: Vec<String> },
    #[error(
        "these fail under the project's own command, but not when measured: {}",
        named(tests)
    )]
    FailsOnlyPlain { tests: Vec<String> },
    #[error("the outcomes could not be confirmed by a plain run: {cause}")]
    Unconfirmed { cause: String },
    #[error(
        "the failing tests use what an earlier test has cached, and it is not known which passing \
         tests do too, so these may rank too high: {}",
        named(places)
    )]
    CacheUsersUnknown { places: Vec<String> },
    #[error("{part} does not build, so its tests did not run: {message}")]
    PartNotBuilt { part: String, message: String },
    // cargo
    #[error("{file} could not be read as Rust, and is not measured")]
    UnreadableRust { file: String },
    #[error(
        "lines after a panic may count as run, since finding where a test stops needs Linux and a C compiler"
    )]
    StopsUnknown,
    #[error(
        "{test} ended or jumped without showing where it stood, so lines after that place may count as run"
    )]
    StopUnseen { test: String },
    #[error(
        "what the procedural macros of {} run in the compiler is not measured, so a fault there is not ranked by its lines",
        named(crates)
    )]
    RunsInCompiler { crates: Vec<String> },
    #[error(
        "before Rust 1.79, lines after a panic inside a macro, and those that word a failure, may count as run"
    )]
    MacroPanicsUnplaced,
    #[error("before Rust 1.89, doctests have no lines")]
    DoctestsNotMeasured,

    // C and C++
    #[error("a program of {test} was killed or left running, so its lines are missing")]
    LinesLost { test: String },
    #[error(
        "the project builds no tests by default, so it was configured with {}",
        settings.join(" ")
    )]
    TestsSwitchedOn { settings: Vec<String> },
    #[error("the program of {test} was not built, so the test fails, as it does under ctest")]
    ProgramMissing { test: String },
    #[error("the crash handler could not be compiled, so tests that crash lose their lines")]
    NoCrashHandler,
    #[error(
        "{} got no counters, and cannot be ranked: name the compiler without its folder",
        named(files)
    )]
    CompiledWithoutCounters { files: Vec<String> },
    #[error("a failure ends the command, so the tests behind it may not have run")]
    TestsBehindFailure,
    #[error(
        "the command exits with 0, so its tests count as passed, although it prints \"{line}\""
    )]
    PrintsFailure { line: String },
    // Go
    #[error("{package} does not compile with probes, so its tests ran without: {message}")]
    PackageNotMeasured { package: String, message: String },

    // JavaScript
    #[error("`{command}` ended before it started {runner}, which was then started by itself")]
    RunnerNotReached { command: String, runner: String },
    #[error("{file} ran without probes, because it could not be parsed as JavaScript")]
    ScriptNotMeasured { file: String },
    #[error(
        "the test script writes {}, and no source map leads from there to your files, so those \
         lines are not ranked",
        named(files)
    )]
    WrittenByScript { files: Vec<String> },
    #[error("before Node 20.6, ES modules run without probes, so their lines are not ranked")]
    ModulesNotMeasured,
    #[error("the tests ran an older build of {file}, so its lines may be wrong: build it again")]
    StaleBuild { file: String },
    #[error("the other packages of the workspace are measured only from its top, {top}")]
    SiblingsNotMeasured { top: String },
    // JVM
    #[error("some tests did not run, because others keep ending the JVM")]
    JvmKeepsEnding,
    #[error("the remaining tests of {class} did not run: one ends the JVM")]
    ClassCutShort { class: String },
    #[error("each class runs in one piece, so the order was followed as far as that allows")]
    OrderedByClass,
    #[error("some classes were compiled without line numbers and are left out: compile with -g")]
    NoLineNumbers,
    #[error("the JVM crashed or was killed under {test}, so its lines are missing")]
    JvmLost { test: String },
    #[error(
        "the tests ran in a JVM of their own, though `forkCount` is 0, so Maven's own options did not reach them"
    )]
    JvmForked,
    #[error("some tests ran side by side in one JVM, so their lines are mixed")]
    SharedJvm,
    #[error(
        "this version of JUnit or TestNG is not fully understood, so tests may be missing: {cause}"
    )]
    UnknownJvmFramework { cause: String },
    #[error("JaCoCo cannot measure {cause}")]
    ClassNotMeasured { cause: String },
    #[error(
        "`defects4j` is not on the PATH, so the checkout was built without it and its tests may differ"
    )]
    WithoutDefects4j,
    // pytest
    #[error("{file} does not load, so it counts as one failing test: {message}")]
    NotLoaded { file: String, message: String },
    #[error(
        "the tests ran an installed copy of the project, which differs from {}, so those are not \
         ranked: install the project again",
        named(files)
    )]
    StaleInstall { files: Vec<String> },
    #[error(
        "these run as machine code and have no lines, so a fault in them is not ranked: {}",
        named(names)
    )]
    MachineCode { names: Vec<String> },
    #[error(
        "if {program} starts Python, it hides the recorder from it, and those lines are missing for {}",
        named(tests)
    )]
    ChildUnheard { program: String, tests: Vec<String> },
    #[error("no test fails, but the test command does, which counts as one failure: {}", Vec::from_iter(output.split_whitespace()).join(" "))]
    RedWithoutTest { output: String },
    // Any other command
    #[error("the tests write their coverage to one place, so they ran one at a time")]
    SharedCoverageFile,
    #[error("{test} failed and left no coverage, so it blames no line: {cause}")]
    NoCoverage { test: String, cause: String },
}
