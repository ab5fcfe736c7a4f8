//! The real cargo, on projects without dependencies.

use std::num::NonZeroUsize;
use std::time::Duration;

use testsift_collect::{Error, Mode, Options, Request, Runner, Warning};
use testsift_core::Outcome::{self, Failed, Passed, Skipped};
use testsift_core::{Silent, Spectrum};

use crate::project::{Project, collect, covered, frames, names, rows, test, words};
use crate::untouched::Untouched;

const MANIFEST: &str =
    "[package]\nname = 'app'\nversion = '0.1.0'\nedition = '2021'\n[workspace]\n";

fn library(source: &str) -> Project {
    Project::new(&[("Cargo.toml", MANIFEST), ("src/lib.rs", source)])
}

fn run(options: &Options) -> Spectrum {
    let tree = Untouched::of(&options.root);
    let spectrum = collect(options).spectrum;
    tree.check();
    spectrum
}

/// The outcome of each test, by name.
fn outcomes(runner: &Runner<'_>, request: &Request) -> Vec<(String, Outcome)> {
    let spectrum = runner.run(request, &Silent).unwrap().spectrum;
    let tests = spectrum.tests().iter();
    let mut outcomes = Vec::from_iter(tests.map(|test| (test.name.clone(), test.outcome)));
    outcomes.sort_by(|one, other| one.0.cmp(&other.0));
    outcomes
}

/// The user's whole command, and reruns of its failures, agree with the measured run.
fn assert_plain_runs_agree(options: &Options) {
    let tree = Untouched::of(&options.root);
    let runner = Runner::prepare(options, &Silent).unwrap();
    let mut measured = outcomes(&runner, &Request::all(Mode::Measured));
    assert_eq!(outcomes(&runner, &Request::all(Mode::Plain)), measured);
    measured.retain(|(_, outcome)| *outcome == Failed);
    let failing = Vec::from_iter(measured.iter().map(|(name, _)| name.clone()));
    assert_eq!(
        outcomes(&runner, &Request::only(Mode::Plain, &failing)),
        measured
    );
    tree.check();
}

#[test]
fn every_way_of_dividing_the_tests_gives_the_same_rows() {
    let project = Project::copy_of("examples/rust-calendar");
    // Templates and unpacked crates carry this, like the packages that cargo downloads.
    project.write(".cargo-ok", "");
    let whole = run(&project.options());
    assert_eq!((whole.failing().count(), whole.passing().count()), (2, 9));
    assert_eq!(
        covered(
            &whole,
            "calendar month::tests::every_fourth_year_is_a_leap_year"
        ),
        ["src/month.rs:2", "src/month.rs:3", "src/month.rs:6"]
    );

    let mut options = project.options();
    options.jobs = NonZeroUsize::new(3);
    assert_eq!(rows(&run(&options)), rows(&whole));

    let mut shared = Vec::new();
    for shard in ["1/2", "2/2"] {
        options.shard = shard.parse().ok();
        shared.extend(rows(&run(&options)));
    }
    shared.sort();
    assert_eq!(shared, rows(&whole));

    // An order takes a process for each test.
    let backwards: Vec<String> = whole
        .tests()
        .iter()
        .rev()
        .map(|test| test.name.clone())
        .collect();
    let mut options = project.options();
    options.order = Some(backwards.clone());
    let ordered = run(&options);
    assert!(ordered.tests().iter().map(|test| &test.name).eq(&backwards));
    assert_eq!(rows(&ordered), rows(&whole));

    (options.fail_fast, options.coverage) = (true, false);
    let stopped = run(&options);
    assert_eq!(stopped.failing().count(), 1);
    assert!(stopped.tests().last().unwrap().failed());
    assert_eq!(stopped.element_count(), 0);
}

#[test]
fn a_project_that_was_moved_with_its_builds_gives_the_same_rows() {
    let project = Project::copy_of("examples/rust-calendar");
    let mut options = project.options();
    let before = rows(&run(&options));
    options.root = project.root.with_file_name("moved");
    std::fs::rename(&project.root, &options.root).unwrap();
    assert_eq!(rows(&run(&options)), before);
}

const ENDINGS: &str = r#"
pub fn passes() {}
pub fn panics() { panic!("out of range") }
pub fn aborts() { std::process::abort() }
pub fn exits() { std::process::exit(0) }
pub fn hangs() { loop { std::thread::park() } }
pub fn overflows(depth: u64) -> u64 { if depth == 0 { 0 } else { 1 + overflows(depth + 1) } }
pub fn says_ok() { use std::io::Write; let mut out = std::io::stdout(); out.write_all(b"ok").and(out.flush()).unwrap() }
pub fn threads() { std::thread::spawn(passes).join().unwrap() }

#[test] fn a_asserts() { assert!(std::panic::catch_unwind(passes).is_err()) }
#[test] #[should_panic(expected = "range")] fn b_expects_a_panic() { panics() }
#[test] #[should_panic] fn c_does_not_panic() { passes() }
#[test] #[ignore = "slow"] fn d_is_ignored() { passes() }
#[test] fn e_says_ok() { says_ok(); panics() }
#[test] fn f_threads() { threads() }
#[test] fn g_returns_an_error() -> Result<(), String> { Err("no luck".into()) }
#[test] fn h_hangs() { hangs() }
#[test] fn i_aborts() { aborts() }
#[test] fn j_exits() { exits() }
#[test] fn k_overflows() { overflows(1); }
#[test] fn l_passes() { passes() }
"#;

#[test]
#[cfg_attr(
    not(target_os = "linux"),
    ignore = "needs Linux, where counters outlast a crash"
)]
fn each_test_keeps_its_lines_however_it_ends() {
    let project = library(ENDINGS);
    let mut options = project.options();
    (options.time_limit, options.jobs) = (Some(Duration::from_secs(5)), NonZeroUsize::new(1));
    options.confirm = false;
    assert_plain_runs_agree(&options);
    let collection = collect(&options);
    let spectrum = &collection.spectrum;
    for (name, outcome, functions, message) in [
        ("a_asserts", Failed, "passes", "assertion failed"),
        ("b_expects_a_panic", Passed, "panics", ""),
        ("c_does_not_panic", Failed, "passes", "did not panic"),
        ("d_is_ignored", Skipped, "", ""),
        ("e_says_ok", Failed, "panics says_ok", "out of range"),
        ("f_threads", Passed, "passes threads", ""),
        ("g_returns_an_error", Failed, "", "no luck"),
        ("h_hangs", Failed, "hangs", "timed out"),
        ("i_aborts", Failed, "aborts", "SIGABRT"),
        ("j_exits", Failed, "exits", "exited with code 0"),
        ("k_overflows", Failed, "overflows", "overflowed its stack"),
        ("l_passes", Passed, "passes", ""),
    ] {
        let name = format!("app {name}");
        let lines = functions
            .split_whitespace()
            .map(|function| project.line_with("src/lib.rs", &format!("pub fn {function}(")));
        let found = test(spectrum, &name);
        assert_eq!(found.outcome, outcome, "{found:?}");
        assert_eq!(
            covered(spectrum, &name),
            lines.collect::<Vec<_>>(),
            "{name}"
        );
        assert!(
            found
                .failure
                .as_deref()
                .unwrap_or_default()
                .contains(message),
            "{found:?}"
        );
    }
    assert!(matches!(collection.warnings[0], Warning::TimedOut { .. }));

    // A crash in a shared process, and the user's own filters.
    options.command = words("--lib -- --skip hangs --include-ignored --nocapture");
    let filtered = run(&options);
    assert_eq!(
        (filtered.failing().count(), filtered.passing().count()),
        (7, 4)
    );
    assert_eq!(
        covered(&filtered, "app i_aborts"),
        covered(spectrum, "app i_aborts")
    );
}

#[test]
fn measures_a_workspace_and_the_programs_that_tests_start() {
    let package = |name: &str, more: &str| {
        format!("[package]\nname = '{name}'\nversion = '0.1.0'\nedition = '2021'\n{more}")
    };
    let project = Project::new(&[
        (
            "Cargo.toml",
            "[workspace]\nmembers = ['base', 'tool']\nresolver = '2'",
        ),
        (
            ".cargo/config.toml",
            "build.rustflags = ['--cfg=own_flag']\nenv.GREETING = 'hello'",
        ),
        ("base/Cargo.toml", &package("base", "")),
        ("base/build.rs", "fn main() {}"),
        (
            "base/src/lib.rs",
            "pub struct Half;\nimpl Half {\n#[cfg(own_flag)] pub fn of<T: Into<u32>>(n: T) -> u32 {\n\
             100 / n.into()\n}\n}\n#[cfg(test)] mod checks;",
        ),
        (
            "base/src/checks.rs",
            "fn two() -> u8 { 2 }\n#[test] fn halves() { crate::Half::of(two()); }",
        ),
        (
            "base/tests/unit.rs",
            "#[test]\nfn zero() {\nbase::Half::of(0u16);\n}",
        ),
        (
            "tool/Cargo.toml",
            &package(
                "tool",
                "[dependencies]\nbase.path = '../base'\n[[test]]\nname = 'plain'\nharness = false",
            ),
        ),
        ("tool/src/main.rs", "fn main() { base::Half::of(5u32); }"),
        (
            "tool/tests/plain.rs",
            "fn main() { base::Half::of(1u8); std::process::exit(1) }",
        ),
        (
            "tool/tests/unit.rs",
            r#"#[test] fn starts() { std::process::Command::new(env!("CARGO_BIN_EXE_tool")).env_clear().status().unwrap(); }
               #[test] fn sees_what_cargo_gives() {
                   assert_eq!(std::env::var("GREETING").unwrap(), "hello");
                   assert!(std::path::Path::new("src/main.rs").exists());
               }"#,
        ),
    ]);
    let mut options = project.options();
    options.environment = vec![("RUST_BACKTRACE".into(), "0".into())];
    let spectrum = run(&options);
    assert_eq!(
        names(&spectrum, Failed),
        ["base::unit zero", "tool::plain main"]
    );
    assert_eq!(
        names(&spectrum, Passed),
        [
            "base checks::halves",
            "tool::unit sees_what_cargo_gives",
            "tool::unit starts"
        ]
    );
    let all = [
        "base/src/lib.rs:3",
        "base/src/lib.rs:4",
        "tool/src/main.rs:1",
    ];
    assert_eq!(spectrum.element_count(), all.len());
    assert_eq!(covered(&spectrum, "tool::unit starts"), all);
    assert_eq!(covered(&spectrum, "tool::plain main"), all[..2]);
    let first = spectrum.element_ids().next().unwrap();
    assert_eq!(spectrum.element(first).function, Some("Half::of"));

    let zero = test(&spectrum, "base::unit zero");
    assert_eq!(
        (zero.file.as_deref(), zero.line),
        (Some("base/tests/unit.rs"), Some(2))
    );
    assert_eq!(
        frames(zero)[..2],
        ["base/src/lib.rs:4", "base/tests/unit.rs:3"]
    );
    assert_plain_runs_agree(&options);

    options.command = words("cargo test -p base --test unit");
    options.include = words("base/tests");
    let with_tests = run(&options);
    assert_eq!(
        covered(&with_tests, "base::unit zero"),
        ["base/tests/unit.rs:2", "base/tests/unit.rs:3"]
    );
}

#[test]
fn each_test_is_credited_with_a_lazy_static_and_a_flaky_one_is_set_aside() {
    let project = library(
        r#"pub static TABLE: std::sync::LazyLock<u8> = std::sync::LazyLock::new(|| { 2u8.pow(3) - 1 });
        #[test] fn first() { assert_eq!(*TABLE, 7) }
        #[test] fn second() { assert_eq!(*TABLE, 8) }
        #[test] fn flaky() -> Result<(), ()> { std::fs::create_dir("tried").err().map(drop).ok_or(()) }"#,
    );
    let mut options = project.options();
    (options.reruns, options.jobs) = (2, NonZeroUsize::new(1));
    let collection = collect(&options);
    for name in ["app first", "app second"] {
        assert_eq!(covered(&collection.spectrum, name), ["src/lib.rs:1"]);
    }
    assert_eq!(collection.flaky, ["app flaky"]);
    assert_eq!(names(&collection.spectrum, Failed), ["app second"]);
}

#[test]
fn tells_a_build_error_from_a_project_without_tests() {
    let project = library("pub fn broken() -> u8 { \"text\" }");
    let error = testsift_collect::collect(&project.options(), &Silent).unwrap_err();
    assert!(
        matches!(&error, Error::BuildFailed { output, .. } if output.starts_with("error[E0308]")),
        "{error}"
    );
    project.write("src/lib.rs", "pub fn untested() {}");
    let error = testsift_collect::collect(&project.options(), &Silent).unwrap_err();
    assert!(matches!(error, Error::NoTests { .. }), "{error}");
}

const DOCUMENTED: &str = r#"/// ```
/// assert_eq!(app::last(&[1, 2]), 2);
/// ```
/// ```
/// assert_eq!(app::last(&[0]), 0);
/// ```
/// ```compile_fail
/// app::last("text");
/// ```
pub fn last<T: Copy>(items: &[T]) -> T {
    if items.len() == 1 {
        return items[0];
    }
    let item = items[items.len()];
    std::hint::black_box(item)
}
#[test] fn one() { assert_eq!(last(&[1]), 2) }
#[test] #[should_panic] fn none() { last::<u8>(&[]); }
"#;

#[test]
fn a_failing_doctest_is_a_failing_test_with_its_lines() {
    // From 2024 on, rustdoc merges doctests into one program.
    for edition in ["2021", "2024"] {
        let project = library(DOCUMENTED);
        project.write("Cargo.toml", MANIFEST.replace("2021", edition));
        let spectrum = run(&project.options());
        let doctest = "app::doc src/lib.rs - last (line 1)";
        assert_eq!(names(&spectrum, Failed), ["app one", doctest]);
        assert_eq!(spectrum.passing().count(), 3);
        let failure = test(&spectrum, doctest);
        assert_eq!(frames(failure), ["src/lib.rs:14", "src/lib.rs:1"]);
        assert!(!failure.failure.as_ref().unwrap().contains("testsift kept"));
        if cfg!(target_os = "linux") {
            let before_the_panic = ["src/lib.rs:10", "src/lib.rs:11", "src/lib.rs:14"];
            assert_eq!(covered(&spectrum, doctest), before_the_panic);
            assert_eq!(covered(&spectrum, "app none"), before_the_panic);
            assert_eq!(
                covered(&spectrum, "app::doc src/lib.rs - last (line 4)"),
                ["src/lib.rs:10", "src/lib.rs:11", "src/lib.rs:12"]
            );
            assert!(covered(&spectrum, "app::doc src/lib.rs - last (line 7)").is_empty());
        }
        assert_plain_runs_agree(&project.options());
    }
}

#[test]
fn what_does_not_compile_stops_nothing_else() {
    let package = |name| format!("package = {{ name = '{name}', edition = '2021' }}\n");
    let project = Project::new(&[
        ("outside/Cargo.toml", &package("outside")),
        ("outside/src/lib.rs", "pub const ONE: u8 = 1;"),
        ("all/Cargo.toml", "workspace.members = ['good', 'bad']"),
        // Out of date, so that cargo would rewrite it.
        ("all/Cargo.lock", "version = 4"),
        (
            "all/good/Cargo.toml",
            &(package("good") + "dependencies.outside.path = '../../outside'"),
        ),
        ("all/good/src/lib.rs", "pub fn one() -> u8 { outside::ONE }"),
        (
            "all/good/tests/fine.rs",
            "#[test] fn two() { assert_eq!(good::one(), 2) }",
        ),
        (
            "all/good/tests/broken.rs",
            "#[test] fn t() { good::gone() }",
        ),
        ("all/bad/Cargo.toml", &package("bad")),
        ("all/bad/src/lib.rs", "pub fn broken() -> u8 { \"text\" }"),
    ]);
    let options = Options::new(project.root.join("all"));
    let collection = collect(&options);
    let failing = ["bad (build)", "good::broken (build)", "good::fine two"];
    assert_eq!(names(&collection.spectrum, Failed), failing);
    assert_eq!(
        covered(&collection.spectrum, failing[2]),
        ["good/src/lib.rs:1"]
    );
    let is_unbuilt = |it: &&Warning| matches!(it, Warning::PartNotBuilt { .. });
    assert_eq!(collection.warnings.iter().filter(is_unbuilt).count(), 2);
    assert_plain_runs_agree(&options);
    let lock_file = std::fs::read_to_string(options.root.join("Cargo.lock"));
    assert_eq!(lock_file.unwrap(), "version = 4");
}

#[test]
#[cfg(unix)]
fn the_users_wrapper_and_threads_apply_and_own_coverage_is_harmless() {
    use std::os::unix::fs::PermissionsExt;
    let project = library(
        r#"use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
        static IS_USED: AtomicBool = AtomicBool::new(false);
        #[cfg(wrapped)] pub fn take() -> bool { !IS_USED.swap(true, SeqCst) }
        #[test] fn first() { assert!(take()) }
        #[test] fn second() { assert!(take()) }"#,
    );
    project.write("wrap", "#!/bin/sh\nexec \"$@\" --cfg wrapped\n");
    let wrapper = project.root.join("wrap");
    std::fs::set_permissions(&wrapper, PermissionsExt::from_mode(0o755)).unwrap();
    let mut options = project.options();
    options.command =
        words("env RUSTFLAGS=-Cinstrument-coverage cargo test --lib -q -- --test-threads 1");
    (options.command).insert(1, format!("RUSTC_WRAPPER={}", wrapper.display()));
    // It fails only in the process that it shares under cargo.
    let spectrum = run(&options);
    assert_eq!(names(&spectrum, Failed), ["app second"]);
    assert_eq!(covered(&spectrum, "app second"), ["src/lib.rs:3"]);
}

#[test]
#[ignore = "needs cargo-nextest"]
fn nextest_chooses_and_runs_the_tests_by_its_own_settings() {
    let project = library(
        "pub fn double(n: i32) -> i32 { n + 2 }
        #[test] fn two() { assert_eq!(double(2), 4) }
        #[test] fn three() { assert_eq!(double(3), 6) }
        #[test] fn four() { panic!() }
        #[test] fn ten() { panic!() }",
    );
    let settings = "[profile.ci]\ndefault-filter = 'not test(ten)'\njunit.path = 'junit.xml'";
    project.write(".config/nextest.toml", settings);
    let mut options = project.options();
    let [nextest, path] = ["TESTSIFT_NEXTEST", "PATH"].map(|name| std::env::var(name).unwrap());
    options.environment = vec![("PATH".into(), format!("{nextest}:{path}"))];
    options.command = words("cargo nextest run --profile ci --retries 1 -E test(t)");
    let spectrum = run(&options);
    assert_eq!(names(&spectrum, Failed), ["app three"]);
    assert_eq!(names(&spectrum, Passed), ["app two"]);
    assert_eq!(covered(&spectrum, "app three"), ["src/lib.rs:1"]);
    assert_plain_runs_agree(&options);
}

#[test]
#[ignore = "needs the crate `tester`"]
fn a_harness_that_makes_many_tests_is_not_started_for_each() {
    let manifest = format!(
        "{MANIFEST}[dev-dependencies]\ntester = '=0.9.1'\n[[test]]\nname = 'made'\nharness = false"
    );
    let source = "pub static SEEN: std::sync::Mutex<u8> = std::sync::Mutex::new(0);\n\
        pub fn is_small(n: u32) -> bool {\nif n > 117 {\nreturn false;\n}\ntrue\n}";
    let made = r#"use std::io::Write;
        use tester::*;
        fn main() {
            let starts = std::env::var("STARTS").unwrap();
            std::fs::File::options().append(true).open(starts).unwrap().write_all(b".").unwrap();
            let tests = (0..120).map(|n| TestDescAndFn {
                desc: TestDesc {
                    name: DynTestName(format!("case {n}")),
                    ignore: false,
                    should_panic: ShouldPanic::No,
                    allow_fail: false,
                    test_type: TestType::Unknown,
                },
                testfn: DynTestFn(Box::new(move || assert!(app::is_small(n)))),
            });
            test_main(&Vec::from_iter(std::env::args()), tests.collect(), None)
        }"#;
    let project = Project::new(&[
        ("Cargo.toml", &manifest),
        ("src/lib.rs", source),
        ("tests/made.rs", made),
    ]);
    let starts = tempfile::NamedTempFile::new().unwrap();
    let mut options = project.options();
    options.environment = vec![("STARTS".into(), starts.path().display().to_string())];
    let collection = collect(&options);
    assert_eq!(collection.warnings, []);
    let spectrum = &collection.spectrum;
    assert_eq!(
        names(spectrum, Failed),
        ["app::made case 118", "app::made case 119"]
    );
    assert_eq!(names(spectrum, Passed).len(), 118);
    assert!(covered(spectrum, "app::made case 119").contains(&"src/lib.rs:4".to_owned()));
    assert!(!covered(spectrum, "app::made case 12").contains(&"src/lib.rs:4".to_owned()));
    assert!(starts.as_file().metadata().unwrap().len() < 60);
    assert_plain_runs_agree(&options);
}
