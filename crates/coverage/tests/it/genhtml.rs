//! Our LCOV, as `genhtml` 2 reads it.

use std::path::PathBuf;
use std::process::Command;

use testsift_core::{Element, ElementId, Outcome, SpectrumBuilder, Test};
use testsift_coverage::{Format, write_spectrum};

use crate::files::{Scratch, rows, spectrum_at};

#[test]
#[ignore = "needs genhtml 2"]
fn genhtml_has_no_complaint() {
    let mut builder = SpectrumBuilder::new();
    // One runs only in a later test, one only by a function within it, and one never.
    let functions = ["first", "later", "outer", "inner", "outer", "never"];
    for (function, line) in functions.into_iter().zip(1..) {
        builder.element(Element::at("calc.py", line).in_function(Some(function)));
    }
    let tests: [(&str, &[usize]); 4] = [
        ("test_calc.py::test[1, é]", &[0]),
        ("test_calc.py::test[1; é]", &[0, 1]),
        ("a.js > b", &[3]),
        ("idle", &[]),
    ];
    for (name, covered) in tests {
        let covered = covered.iter().copied().map(ElementId::new);
        builder.add_test(Test::new(name, Outcome::Passed), covered);
    }
    let (spectrum, scratch) = (builder.build(), Scratch::new());
    scratch.write("calc.py", "pass\n".repeat(functions.len()));
    write_spectrum(&spectrum, &scratch.path("a.info"), Format::Lcov).unwrap();
    let copy = spectrum_at(&scratch.path("a.info"));
    assert!(rows(&copy) == rows(&spectrum) && copy.elements().eq(spectrum.elements()));

    let lcov = PathBuf::from(std::env::var_os("TESTSIFT_LCOV").expect("TESTSIFT_LCOV is not set"));
    let run = Command::new(lcov.join("bin/genhtml"))
        .env("PERL5LIB", lcov.join("lib/lcov"))
        .current_dir(scratch.path(""))
        .args(["a.info", "--show-details", "-o", "html"])
        .output()
        .unwrap();
    assert_eq!(String::from_utf8_lossy(&run.stderr), "");
    let totals = String::from_utf8_lossy(&run.stdout);
    assert!(run.status.success(), "{totals}");
    assert!(
        totals.contains("(3 of 6 lines)") && totals.contains("(4 of 5 functions)"),
        "{totals}"
    );
}
