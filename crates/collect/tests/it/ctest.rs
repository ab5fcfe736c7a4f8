//! The real CMake and CTest, on projects that test their edges.
#![cfg(target_os = "linux")]

use std::fs;
use std::process::Command;
use std::time::Duration;

use testsift_collect::{Collection, Mode, Options, Request, Runner, Warning};
use testsift_core::Outcome::{Failed, Passed, Skipped};
use testsift_core::Silent;

use crate::project::{Project, collect, covered, frames, names, test, words};
use crate::untouched::Untouched;

const START: &str = "cmake_minimum_required(VERSION 3.21)\nproject(app C)\n";
pub(crate) const FEE: &str = "int fee(int n) {\n  if (n > 10)\n    return n * 3;\n  return n;\n}\n";
pub(crate) const CHECK_FEE: &str = "#include <stdlib.h>\nint fee(int);\n\
    int main(int c, char **v) { return fee(atoi(v[1])) != atoi(v[2]); }\n";

pub(crate) fn run(options: &Options) -> Collection {
    let tree = Untouched::of(&options.root);
    let collection = collect(options);
    tree.check();
    collection
}

pub(crate) fn succeeds(project: &Project, line: &str) -> bool {
    let words = words(line);
    let mut command = Command::new(&words[0]);
    let output = command
        .args(&words[1..])
        .current_dir(&project.root)
        .output();
    output.unwrap().status.success()
}

#[test]
#[ignore = "needs CMake, Make and GCC"]
fn a_build_that_writes_among_the_sources_leaves_the_users_alone() {
    let lists = "set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_SOURCE_DIR}/bin)
        set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${CMAKE_SOURCE_DIR}/lib)
        configure_file(where.in ${CMAKE_SOURCE_DIR}/where.txt)
        add_library(fee fee.c)
        add_subdirectory(tests)";
    let tests = "enable_testing()
        foreach(name one other)
          add_executable(${name} ${name}.c)
          target_link_libraries(${name} fee)
        endforeach()
        add_test(NAME small COMMAND one 1 1)
        add_test(NAME large COMMAND one 20 40)
        add_test(NAME other COMMAND other 2 2)";
    let project = Project::new(&[
        ("CMakeLists.txt", &format!("{START}{lists}")),
        ("where.in", "${CMAKE_BINARY_DIR}"),
        ("fee.c", FEE),
        ("tests/CMakeLists.txt", tests),
        ("tests/one.c", CHECK_FEE),
        ("tests/other.c", CHECK_FEE),
    ]);
    assert!(succeeds(&project, "cmake -S . -B build") && succeeds(&project, "cmake --build build"));
    let mut options = project.options();
    options.command = words("ctest --test-dir build/tests");
    // The second run finds the user's programs newer than its objects.
    for _ in 0..2 {
        let spectrum = run(&options).spectrum;
        assert_eq!(names(&spectrum, Failed), ["large"]);
        assert_eq!(
            covered(&spectrum, "large"),
            ["fee.c:1", "fee.c:2", "fee.c:3"]
        );
        assert!(succeeds(&project, "cmake --build build --clean-first"));
    }

    project.write("tests/other.c", "no C");
    let collection = run(&options);
    assert_eq!(
        names(&collection.spectrum, Failed),
        ["(build)", "large", "other"]
    );
    assert_eq!(names(&collection.spectrum, Passed), ["small"]);
    assert!(
        matches!(&collection.warnings[..], [Warning::PartNotBuilt { part, .. }] if part == "other")
    );
}

#[test]
#[ignore = "needs CMake and GCC"]
fn a_test_preset_chooses_the_build_and_the_tests() {
    let lists = r#"enable_testing()
        add_executable(one fee.c tests/one.c)
        add_test(NAME unit COMMAND sh -c "./one $FARE ${EXPECTED}")
        add_test(NAME slow COMMAND one 1 2)"#;
    let presets = r#"{"version": 3,
        "configurePresets": [{"name": "dev", "binaryDir": "${sourceDir}/build",
            "cacheVariables": {"EXPECTED": "60"}, "environment": {"FARE": "20"}}],
        "testPresets": [{"name": "base", "hidden": true, "configurePreset": "dev"},
            {"name": "quick", "inherits": "base", "filter": {"exclude": {"name": "slow"}}}]}"#;
    let project = Project::new(&[
        ("CMakeLists.txt", &format!("{START}{lists}")),
        ("CMakePresets.json", presets),
        ("fee.c", FEE),
        ("tests/one.c", CHECK_FEE),
    ]);
    let mut options = project.options();
    options.command = words("ctest --preset quick");
    let spectrum = run(&options).spectrum;
    assert_eq!(
        (spectrum.test_count(), names(&spectrum, Passed)),
        (1, vec!["unit"])
    );
}

const ENDINGS: &str = "#include <stdlib.h>
#include <unistd.h>
int finish(int how, int *nothing) {
  int *freed = malloc(sizeof *freed);
  free(freed);
  if (how == 'f')
    how = *freed;
  if (how == 'e')
    _exit(1);
  if (how == 's')
    how = *nothing;
  while (how == 'h')
    pause();
  return 0;
}
";

const HANDLERS: &str = r#"#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
int finish(int how, int *nothing);
static void leave(int number) { _exit(2); }
static void again(int number) { signal(number, SIG_DFL); raise(number); }
static void tear_down(int number) { fclose(fopen(getenv("TORN_DOWN"), "w")); again(number); }
int main(int count, char **words) {
  if (words[1][1] == 'l') signal(SIGSEGV, leave);
  if (words[1][1] == 'a') signal(SIGSEGV, again);
  if (words[1][1] == 't') signal(SIGINT, tear_down);
  return finish(words[1][0], NULL);
}
"#;

fn each_ending_keeps_its_lines_and_stack(compiler: &str) {
    let lists = r#"enable_testing()
        add_compile_options(-g -fsanitize=address)
        add_link_options(-fsanitize=address)
        add_library(end SHARED end.c)
        target_link_options(end PRIVATE "-Wl,--version-script=${CMAKE_SOURCE_DIR}/end.map")
        add_executable(run tests/run.c)
        target_link_libraries(run end)
        foreach(name freed exit segv slipping same ht passes)
          add_test(NAME ${name} COMMAND run ${name})
        endforeach()
        add_test(NAME cleared COMMAND sh -c "env -i ./run f; exit $?")
        add_test(NAME limited COMMAND run h)
        set_tests_properties(limited PROPERTIES TIMEOUT 2)"#;
    let project = Project::new(&[
        ("CMakeLists.txt", &format!("{START}{lists}")),
        ("end.map", "{ global: finish; local: *; };"),
        ("end.c", ENDINGS),
        ("tests/run.c", HANDLERS),
    ]);
    let torn_down = project.root.with_file_name("torn down");
    let mut options = project.options();
    options.environment = vec![
        ("CC".into(), compiler.into()),
        ("TORN_DOWN".into(), torn_down.display().to_string()),
    ];
    (options.time_limit, options.confirm) = (Some(Duration::from_secs(5)), false);
    let spectrum = run(&options).spectrum;
    assert_eq!(names(&spectrum, Passed), ["passes"]);
    for (name, lines) in [
        ("freed", &[7][..]),
        ("cleared", &[7]),
        ("exit", &[8, 9]),
        ("segv", &[8, 10, 11]),
        ("slipping", &[8, 10, 11]),
        ("same", &[8, 10, 11]),
        ("ht", &[8, 10, 12, 13]),
        ("limited", &[8, 10, 12, 13]),
    ] {
        let lines = Vec::from_iter(
            [3, 4, 5, 6]
                .iter()
                .chain(lines)
                .map(|it| format!("end.c:{it}")),
        );
        assert_eq!(covered(&spectrum, name), lines, "{name}");
        let mut frames = frames(test(&spectrum, name)).into_iter();
        assert_eq!(
            frames.find(|it| it.starts_with("end.c")).as_ref(),
            lines.last(),
            "{name}"
        );
    }
    assert!(fs::exists(torn_down).unwrap());
}

#[test]
#[ignore = "needs CMake and GCC"]
fn with_gcc_each_ending_keeps_its_lines_and_stack() {
    each_ending_keeps_its_lines_and_stack("gcc");
}

#[test]
#[ignore = "needs CMake and Clang"]
fn with_clang_each_ending_keeps_its_lines_and_stack() {
    each_ending_keeps_its_lines_and_stack("clang-14");
}

#[test]
#[ignore = "needs CMake, GCC and GoogleTest"]
fn plain_cases_share_their_program_as_they_do_under_ctest() {
    let lists = "enable_language(CXX)
        enable_testing()
        find_package(GTest REQUIRED)
        add_executable(cases tests/cases.cpp)
        target_link_libraries(cases GTest::gtest_main)
        add_test(NAME all COMMAND cases)";
    let cases = "#include <gtest/gtest.h>
        static int uses;
        TEST(S, First) { EXPECT_EQ(++uses, 1); }
        TEST(S, Second) { EXPECT_EQ(++uses, 1); }
        TEST(S, Skips) { GTEST_SKIP(); }
        TEST(S, Aborts) { abort(); }
        TEST(S, DISABLED_Waits) {}
        TEST(S, Last) {}";
    let project = Project::new(&[
        ("CMakeLists.txt", &format!("{START}{lists}")),
        ("tests/cases.cpp", cases),
    ]);
    let mut options = project.options();
    options.coverage = false;
    let runner = Runner::prepare(&options, &Silent).unwrap();
    let run = |request| runner.run(&request, &Silent).unwrap().spectrum;
    let whole = run(Request::all(Mode::Plain));
    assert_eq!(names(&whole, Failed), ["all/S.Second", "all/S.Aborts"]);
    assert_eq!(names(&whole, Passed), ["all/S.First", "all/S.Last"]);
    assert_eq!(
        names(&whole, Skipped),
        ["all/S.Skips", "all/S.DISABLED_Waits"]
    );
    assert!(
        test(&whole, "all/S.Second")
            .failure
            .as_ref()
            .unwrap()
            .contains("++uses")
    );
    let alone = run(Request::only(Mode::Plain, &words("all/S.Aborts")));
    let message = test(&alone, "all/S.Aborts").failure.as_ref().unwrap();
    assert!(!message.contains("Running main()"), "{message}");
    let second = words("all/S.Second");
    assert_eq!(
        names(&run(Request::only(Mode::Plain, &second)), Passed),
        second
    );
    let both = words("all/S.First all/S.Second");
    assert_eq!(
        names(&run(Request::in_order(Mode::Plain, &both)), Failed),
        second
    );
}

/// Each line that is measured ends with the letters of the tests that run it.
const LEAVING: &str = r#"#include <csetjmp>
#include <csignal>
#include <string>
#include <sys/wait.h>
#include <unistd.h>
static std::jmp_buf back;
static volatile int steps;
static void leave(char how) { // a b c d e f g
  if (how == 'a') // a b c d e f g
    throw 1; // a
  if (how == 'b') // b c d e f g
    std::stoi("none"); // b
  if (how == 'c') // c d e f g
    std::longjmp(back, 1); // c
  if (how == 'd') // d e f g
    kill(getpid(), SIGKILL); // d
  while (how != 'g') // e f g
    pause(); // e f
}
static void between(char how) { // a b c d e f g
  leave(how); // a b c d e f g
  steps++; // g
}
static void with_destructor(char how) { // a b d e f g
  std::string text(40, how); // a b d e f g
  between(how); // a b d e f g
  steps++; // g
}
void with_other_handler(char how) { // a b d e f g
  try {
    with_destructor(how); // a b d e f g
    steps++; // g
  } catch (double) {
    steps--; //
  }
}
void with_setjmp(char how) { // c
  if (setjmp(back)) { // c
    steps--; // c
    return; // c
  }
  between(how); // c
  steps++; //
}
"#;

const LEAVING_TESTS: &str = r#"#include <csignal>
#include <cstdlib>
#include <sys/wait.h>
#include <unistd.h>
void with_other_handler(char), with_setjmp(char);
int main(int, char **words) {
  const char how = words[1][0];
  if (how == 'e') signal(SIGINT, SIG_IGN);
  if (how == 'h') system("kill -9 $PPID");
  if (int child = how == 'f' ? fork() : 0) { sleep(1); kill(child, SIGKILL); wait(&child); return child != SIGKILL; }
  try { how == 'c' ? with_setjmp(how) : with_other_handler(how); } catch (...) { return 1; }
}
"#;

fn jumps_and_kills_keep_the_right_lines(compiler: &str) {
    let lists = "cmake_minimum_required(VERSION 3.21)
        project(app CXX)
        enable_testing()
        add_executable(run leaving.cpp tests/run.cpp)
        target_link_options(run PRIVATE -static-libstdc++)
        foreach(name a b c d e f g h)
          add_test(NAME ${name} COMMAND run ${name})
        endforeach()
        set_tests_properties(e PROPERTIES TIMEOUT 1)";
    let project = Project::new(&[
        ("CMakeLists.txt", lists),
        ("leaving.cpp", LEAVING),
        ("tests/run.cpp", LEAVING_TESTS),
    ]);
    let mut options = project.options();
    (options.environment, options.confirm) = (vec![("CXX".into(), compiler.into())], false);
    let collection = run(&options);
    assert_eq!(names(&collection.spectrum, Passed), ["c", "f", "g"]);
    // Compilers differ on whether a `try` or a `catch` is a line.
    let handler = ["try {", "catch ("].map(|it| project.line_with("leaving.cpp", it));
    for test in 'a'..='g' {
        let runs = |line: &str| line.split_once(" //").is_some_and(|it| it.1.contains(test));
        let lines = (1..).zip(LEAVING.lines()).filter(|it| runs(it.1));
        let lines = Vec::from_iter(lines.map(|it| format!("leaving.cpp:{}", it.0)));
        let mut found = covered(&collection.spectrum, &test.to_string());
        found.retain(|line| !handler.contains(line));
        assert_eq!(found, lines, "{test}");
    }
    let test = "h".to_owned();
    assert_eq!(collection.warnings, [Warning::LinesLost { test }]);
}

#[test]
#[ignore = "needs CMake and GCC"]
fn with_gcc_jumps_and_kills_keep_the_right_lines() {
    jumps_and_kills_keep_the_right_lines("g++");
}

#[test]
#[ignore = "needs CMake and Clang"]
fn with_clang_jumps_and_kills_keep_the_right_lines() {
    jumps_and_kills_keep_the_right_lines("clang++-14");
}

#[test]
#[ignore = "needs CMake and GCC"]
fn the_projects_own_hooks_and_resources_apply_to_measured_tests() {
    let project = Project::new(&[
        ("fee.c", FEE),
        ("tests/one.c", CHECK_FEE),
        ("first.cmake", "set(FARE 60)"),
        (
            "custom.in",
            r#"set(CTEST_CUSTOM_PRE_TEST "touch ready")
            set(CTEST_CUSTOM_POST_TEST "rm ready")"#,
        ),
        (
            "gpus.json",
            r#"{"version": {"major": 1, "minor": 0}, "local": [{"gpus": [{"id": "0", "slots": 2}]}]}"#,
        ),
    ]);
    let lists = format!(
        r#"set(CTEST_RESOURCE_SPEC_FILE "${{CMAKE_SOURCE_DIR}}/gpus.json")
        enable_testing()
        configure_file(custom.in CTestCustom.cmake)
        file(WRITE "{}/written" "")
        add_executable(one fee.c tests/one.c)
        add_test(NAME hooked COMMAND sh -c "test -f ready && ./one 20 ${{FARE}}")
        add_test(NAME served COMMAND sh -c "test $CTEST_RESOURCE_GROUP_0_GPUS = id:0,slots:2")
        set_tests_properties(served PROPERTIES RESOURCE_GROUPS gpus:2 TIMEOUT_AFTER_MATCH "9;go")"#,
        project.root.display()
    );
    project.write("CMakeLists.txt", format!("{START}{lists}"));
    let mut options = project.options();
    options.command = words("-DCMAKE_PROJECT_INCLUDE=first.cmake");
    let collection = run(&options);
    assert_eq!(collection.warnings, []);
    assert_eq!(names(&collection.spectrum, Passed), ["hooked", "served"]);

    options.command = words("./build/one 20 40");
    let spectrum = run(&options).spectrum;
    assert_eq!(names(&spectrum, Failed), ["one 20 40"]);
    assert_eq!(
        covered(&spectrum, "one 20 40"),
        ["fee.c:1", "fee.c:2", "fee.c:3"]
    );
}

#[test]
#[ignore = "needs CMake, GCC and Catch2"]
fn a_program_that_is_judged_by_its_own_summary_is_split_too() {
    let project = Project::copy_of("testdata/cpp-frameworks");
    let lists = r#"enable_language(CXX)
        enable_testing()
        add_executable(cases tests/catch2.cpp fee.c)
        target_link_libraries(cases Catch2WithMain)
        add_test(NAME summed COMMAND cases "-r compact")
        set_tests_properties(summed PROPERTIES PASS_REGULAR_EXPRESSION "Passed all.*")
        add_test(NAME worded COMMAND cases)
        set_tests_properties(worded PROPERTIES PASS_REGULAR_EXPRESSION "words of its own")"#;
    project.write("CMakeLists.txt", format!("{START}{lists}"));
    let mut options = project.options();
    (options.command, options.confirm) = (words("ctest"), false);
    let spectrum = run(&options).spectrum;
    let light = ["summed/light, [small] *", "summed/light, [small] or not"];
    assert_eq!(names(&spectrum, Passed), light);
    assert_eq!(
        names(&spectrum, Failed),
        ["summed/heavy", "summed/crashes", "worded"]
    );
}
