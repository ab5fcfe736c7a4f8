//! The real Make, Automake and Meson, and programs of GoogleTest, Catch2 and doctest.
#![cfg(target_os = "linux")]

use testsift_collect::{Error, Warning};
use testsift_core::Outcome::{Failed, Passed, Skipped};
use testsift_core::Silent;

use crate::ctest::{CHECK_FEE, FEE, run, succeeds};
use crate::project::{Project, covered, frames, names, test, words};

const HEAVY: [&str; 3] = ["fee.c:1", "fee.c:2", "fee.c:3"];

#[test]
#[ignore = "needs Make, GCC, GoogleTest, Catch2 and doctest"]
fn each_frameworks_program_is_split_into_its_cases() {
    let project = Project::copy_of("testdata/cpp-frameworks");
    let collection = run(&project.options());
    let spectrum = &collection.spectrum;
    assert_eq!(collection.warnings, []);
    assert_eq!(
        (names(spectrum, Failed).len(), names(spectrum, Passed).len()),
        (6, 5)
    );
    assert_eq!(
        names(spectrum, Skipped),
        ["tests/googletest/Fee.DISABLED_hidden"]
    );
    for (start, light) in [
        ("tests/catch2/", "light, [small] *"),
        ("tests/doctest/", "light, [small] *"),
        ("tests/googletest/Fee.", "light"),
    ] {
        let [light, heavy, crashes] = [light, "heavy", "crashes"].map(|it| format!("{start}{it}"));
        assert_eq!(
            covered(spectrum, &light),
            ["fee.c:1", "fee.c:2", "fee.c:5"],
            "{light}"
        );
        assert_eq!(covered(spectrum, &heavy), HEAVY);
        assert!(
            test(spectrum, &heavy)
                .failure
                .as_ref()
                .unwrap()
                .contains("60")
        );
        assert_eq!(covered(spectrum, &crashes), HEAVY[..2]);
        assert_eq!(frames(test(spectrum, &crashes))[0], "fee.c:2", "{crashes}");
    }

    let mut options = project.options();
    options.command = words("tests/catch2 [large]");
    let collection = run(&options);
    assert_eq!(collection.spectrum.test_count(), 1);
    let rerun = collection.rerun.unwrap();
    assert_eq!(rerun, "make tests/catch2 && tests/catch2 heavy");
}

#[test]
#[ignore = "needs Make, GCC and Catch2 3"]
fn catch2_3_is_split_also_as_a_shared_library() {
    let project = Project::copy_of("testdata/cpp-frameworks");
    let tests = std::fs::read_to_string(project.root.join("tests/catch2.cpp")).unwrap();
    let tests = tests.replace("catch.hpp", "catch_test_macros.hpp");
    project.write(
        "tests/catch2.cpp",
        tests + "TEST_CASE(\"skips\") { SKIP(); }\n",
    );
    let prefix = std::env::var("TESTSIFT_CATCH2").expect("Catch2 3 is not installed");
    let makefile = format!(
        "check: tests/catch2\n\t$<\ntests/catch2: tests/catch2.cpp fee.o\n\
        \t$(CXX) $^ -I{prefix}/include -L{prefix}/lib -Wl,-rpath,{prefix}/lib -lCatch2Main -lCatch2 -o $@\n"
    );
    project.write("Makefile", makefile);
    let spectrum = run(&project.options()).spectrum;
    let mut failed = names(&spectrum, Failed);
    failed.sort_unstable();
    assert_eq!(failed, ["tests/catch2/crashes", "tests/catch2/heavy"]);
    assert_eq!(names(&spectrum, Skipped), ["tests/catch2/skips"]);
    assert_eq!(covered(&spectrum, "tests/catch2/heavy"), HEAVY);
    assert_eq!(
        covered(&spectrum, "tests/catch2/light, [small] *"),
        ["fee.c:1", "fee.c:2", "fee.c:5"]
    );
}

#[test]
#[ignore = "needs Make and GCC"]
fn a_script_that_compares_output_names_its_failures() {
    let makefile = "show: show.c fee.o\ncheck: show\n\tsh tests/all.sh\n";
    let show = "#include <stdio.h>\nint fee(int);\n\
        int main(void) { int n; scanf(\"%d\", &n); printf(\"%d\", fee(n)); return n < 0; }\n";
    let script = r#"for it in tests/*.in; do
          ./show /tmp/$$ < $it > got
          cmp -s got ${it%in}out || { echo "FAIL: $it"; code=1; }
        done
        echo "3 tests, ${code:-0} failed"; exit ${code:-0}"#;
    let project = Project::new(&[
        ("Makefile", makefile),
        ("fee.c", FEE),
        ("show.c", show),
        ("tests/all.sh", script),
    ]);
    for (name, given, expected) in [
        ("large", "20", "40"),
        ("negative", "-1", "-1"),
        ("small", "1", "1"),
    ] {
        project.write(format!("tests/{name}.in"), given);
        project.write(format!("tests/{name}.out"), expected);
    }
    // The user's own objects have no counters.
    assert!(!succeeds(&project, "make check"));
    let spectrum = run(&project.options()).spectrum;
    assert_eq!(names(&spectrum, Failed), ["show TMP < tests/large.in"]);
    assert_eq!(names(&spectrum, Passed).len(), 2);
    assert_eq!(covered(&spectrum, "show TMP < tests/large.in")[..3], HEAVY);

    project.write("tests/all.sh", "./show < tests/small.in\ntest -f licence");
    assert_eq!(
        names(&run(&project.options()).spectrum, Failed),
        ["(make check)"]
    );
}

#[test]
#[ignore = "needs Make and GCC"]
fn a_rule_that_runs_its_own_program_runs_each_time() {
    let makefile = "all: smoke\nsmoke: tests/one.c fee.c\n\t$(CC) $^ -o $@\n\t./$@ 20 40\n";
    let project = Project::new(&[
        ("Makefile", makefile),
        ("fee.c", FEE),
        ("tests/one.c", CHECK_FEE),
    ]);
    for _ in 0..2 {
        let spectrum = run(&project.options()).spectrum;
        assert_eq!(names(&spectrum, Failed), ["smoke 20 40"]);
        assert_eq!(covered(&spectrum, "smoke 20 40"), HEAVY);
    }
}

#[test]
#[ignore = "needs CMake, GCC and GoogleTest"]
fn a_test_program_that_ctest_does_not_know_is_found() {
    let project = Project::copy_of("testdata/cpp-frameworks");
    let lists = "cmake_minimum_required(VERSION 3.21)\nproject(app C CXX)
        add_executable(unit fee.c tests/googletest.cpp)
        target_link_libraries(unit gtest_main gtest)";
    project.write("CMakeLists.txt", lists);
    let mut options = project.options();
    options.confirm = false;
    assert_eq!(
        names(&run(&options).spectrum, Failed),
        ["unit/Fee.heavy", "unit/Fee.crashes"]
    );
}

#[test]
#[ignore = "needs Make and GCC"]
fn what_a_failing_test_guards_stays_undone_and_a_ready_library_is_kept() {
    let makefile = "install: one\n\tcp one $(HOME)/\ntest: one\n\t./one 20 40 && cp one $(HOME)/\n\
        one: tests/one.c\n\t$(CC) $^ lib/libfee.a -o $@\n";
    let project = Project::new(&[
        ("Makefile", makefile),
        ("lib/fee.c", FEE),
        ("tests/one.c", CHECK_FEE),
        ("tests/test_data.py", "def test_data(): pass"),
    ]);
    assert!(
        succeeds(&project, "cc -c lib/fee.c") && succeeds(&project, "ar rc lib/libfee.a fee.o")
    );
    let home = tempfile::tempdir_in("/var/tmp").unwrap();
    let mut options = project.options();
    options.environment = vec![("HOME".into(), home.path().to_str().unwrap().into())];
    let collection = run(&options);
    assert_eq!(names(&collection.spectrum, Failed), ["one 20 40"]);
    assert!(collection.warnings.contains(&Warning::TestsBehindFailure));
    assert_eq!(home.path().read_dir().unwrap().count(), 0);
}

#[test]
#[ignore = "needs Make and GCC"]
fn an_unknown_step_never_runs_behind_a_failure() {
    let project = Project::new(&[("fee.c", FEE), ("tests/one.c", CHECK_FEE)]);
    let outside = tempfile::tempdir_in("/var/tmp").unwrap();
    let shipped = outside.path().join("shipped");
    let mut options = project.options();
    options.environment = vec![("SHIPPED".into(), shipped.to_str().unwrap().into())];
    let rule = "one: tests/one.c fee.c\n\t$(CC) $^ -o $@\n";
    for (steps, passing) in [
        (
            "test: one\n\t./one 20 40\n\tperl -e 'mkdir $$ENV{SHIPPED}'\n",
            0,
        ),
        (
            "test: run ship\nrun: one\n\t./one 20 40\nship:\n\tcat one > $$SHIPPED\n",
            0,
        ),
        ("test: one\n\t./one 20 40\n\t./one 1 1 | sort > result\n", 1),
    ] {
        project.write("Makefile", format!("{rule}{steps}"));
        let spectrum = run(&options).spectrum;
        assert_eq!(names(&spectrum, Failed), ["one 20 40"]);
        assert_eq!(names(&spectrum, Passed).len(), passing, "{steps}");
        assert!(!shipped.exists(), "{steps}");
    }
}

#[test]
#[ignore = "needs Make and GCC"]
fn a_build_beside_the_project_leaves_the_neighbours_alone() {
    let project = Project::new(&[
        ("fee.c", FEE),
        ("tests/one.c", CHECK_FEE),
        ("../common/flags.mk", "include ../further/flags.mk\n"),
        ("../further/flags.mk", "CFLAGS = -O1\n"),
        ("../linked/log", "mine"),
        ("../out/log", "mine"),
        ("../notes/log", "mine"),
    ]);
    let top = project.root.parent().unwrap().canonicalize().unwrap();
    let makefile = format!(
        "include ../common/flags.mk\n../out/one: tests/one.c fee.c\n\t$(CC) $^ -o $@\n\
        test: ../out/one\n\tdate > ../out/log; date > link/log; date > {}/notes/log\n\t../out/one 20 40\n",
        top.display()
    );
    project.write("Makefile", [b"# \xe9\n", makefile.as_bytes()].concat());
    std::os::unix::fs::symlink("../linked", project.root.join("link")).unwrap();
    assert!(succeeds(&project, "make"));
    let users = std::fs::read(top.join("out/one")).unwrap();
    let spectrum = run(&project.options()).spectrum;
    assert_eq!(covered(&spectrum, "../out/one 20 40"), HEAVY);
    assert_eq!(std::fs::read(top.join("out/one")).unwrap(), users);
    for log in ["out/log", "notes/log", "linked/log"] {
        assert_eq!(std::fs::read_to_string(top.join(log)).unwrap(), "mine");
    }
}

#[test]
#[ignore = "needs Automake and GCC"]
fn automakes_verdicts_hold_in_a_tree_that_the_user_has_configured() {
    let configure = "AC_INIT([app],[1])\nAM_INIT_AUTOMAKE([foreign subdir-objects no-dependencies])\nAC_PROG_CC\nAC_CONFIG_FILES([Makefile])\nAC_OUTPUT\n";
    let makefile = "check_PROGRAMS = tests/large tests/known tests/skips tests/small\nTESTS = $(check_PROGRAMS)\nXFAIL_TESTS = tests/known\n\
        LDADD = $(abs_builddir)/fee.o\n$(check_PROGRAMS): fee.o\n";
    let project = Project::new(&[
        ("configure.ac", configure),
        ("Makefile.am", makefile),
        ("fee.c", FEE),
    ]);
    for (name, code) in [
        ("large", "fee(20) != 40"),
        ("known", "1"),
        ("skips", "77"),
        ("small", "fee(1) != 1"),
    ] {
        project.write(
            format!("tests/{name}.c"),
            format!("int fee(int);\nint main(void) {{ return {code}; }}\n"),
        );
    }
    // The Autotools do not bear a space in the path.
    let project = project.renamed("app");
    assert!(succeeds(&project, "autoreconf --install") && succeeds(&project, "./configure"));
    assert!(!succeeds(&project, "make check"));
    let spectrum = run(&project.options()).spectrum;
    assert_eq!(names(&spectrum, Failed), ["tests/large"]);
    assert_eq!(names(&spectrum, Passed), ["tests/known", "tests/small"]);
    assert_eq!(names(&spectrum, Skipped), ["tests/skips"]);
    assert_eq!(covered(&spectrum, "tests/large"), HEAVY);
}

#[test]
#[ignore = "needs Meson and GCC"]
fn meson_takes_over_the_users_build_and_suites() {
    let build = "project('app', 'c')
        one = executable('one', 'fee.c', 'tests/one.c')
        test('large', one, args: ['20', get_option('fare')], suite: 'unit')
        test('small', one, args: ['1', '1'], suite: 'unit')
        test('slow', executable('other', 'fee.c', 'tests/other.c'), args: ['1', '1'])";
    let project = Project::new(&[
        ("meson.build", build),
        (
            "meson_options.txt",
            "option('fare', type: 'string', value: '60')",
        ),
        ("fee.c", FEE),
        ("tests/one.c", CHECK_FEE),
        ("tests/other.c", CHECK_FEE),
    ]);
    assert!(succeeds(&project, "meson setup out -Dfare=40"));
    let mut options = project.options();
    options.command = words("meson test -C out --suite unit");
    let spectrum = run(&options).spectrum;
    assert_eq!(
        (names(&spectrum, Failed), names(&spectrum, Passed)),
        (vec!["large"], vec!["small"])
    );
    assert_eq!(covered(&spectrum, "large"), HEAVY);

    project.write("tests/other.c", "no C");
    let collection = run(&project.options());
    assert_eq!(names(&collection.spectrum, Failed), ["large", "(build)"]);
    assert!(matches!(
        &collection.warnings[..],
        [Warning::PartNotBuilt { .. }]
    ));
}

#[test]
#[ignore = "needs Make"]
fn another_languages_makefile_is_refused_before_it_runs() {
    let project = Project::new(&[
        ("Makefile", "test:\n\truby t.rb\n"),
        ("Gemfile", ""),
        ("ext/fee.c", FEE),
    ]);
    let mut options = project.options();
    options.command = words("make test");
    let refusal = testsift_collect::collect(&options, &Silent).map(drop);
    assert!(matches!(refusal, Err(Error::Usage(_))), "{refusal:?}");
}

#[test]
#[ignore = "needs Make and GCC"]
fn a_green_program_that_counts_failures_is_quoted() {
    for (count, quoted) in [(0, vec![]), (2, vec!["Tests failed: 2"])] {
        let main =
            format!("int puts(const char *);\nint main() {{ puts(\"Tests failed: {count}\"); }}");
        let project = Project::new(&[
            ("Makefile", "test: tests\n\t./tests\ntests: tests.c fee.c\n"),
            ("tests.c", &main),
            ("fee.c", FEE),
        ]);
        let warnings = run(&project.options()).warnings.into_iter();
        let lines = warnings.filter_map(|warning| match warning {
            Warning::PrintsFailure { line } => Some(line),
            _ => None,
        });
        assert_eq!(Vec::from_iter(lines), quoted);
    }
}
