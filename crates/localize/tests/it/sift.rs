use proptest::prelude::*;
use testsift_core::{
    Change, Element, ElementId, FileChange, Frame, Outcome, Silent, Spectrum, SpectrumBuilder, Test,
};
use testsift_localize::{Formula, Level, Method, Project, Sift};

use crate::{runs, seeded, spectrum_of};

const SHOP: &str = "\
RATES = {
    'books': 7,
    'cheese': 19,
}
DEFAULTS = dict(RATES)
UNUSED = 1
def tax(kind):
    rate = DEFAULTS[kind]
    return rate
def ship(weight):
    cost = weight
    return cost * 2 + 1 if weight > 3 else cost
";
const TAX: [u32; 2] = [8, 9];
const SHIP: [u32; 2] = [11, 12];
const BOTH: [u32; 4] = [8, 9, 11, 12];

/// One failing test that runs `failing`, and three passing ones that run the shipping alone.
fn shop(file: &str, test: Test, failing: &[u32], lines: &[u32]) -> Spectrum {
    let mut builder = SpectrumBuilder::new();
    let mut ids = |lines: &[u32]| -> Vec<ElementId> {
        (lines
            .iter()
            .map(|&line| builder.element(Element::at(file, line))))
        .collect()
    };
    let (_, failing, passing) = (ids(lines), ids(failing), ids(&SHIP));
    builder.add_test(test, failing);
    for name in ["a", "b", "c"] {
        builder.add_test(Test::new(name, Outcome::Passed), passing.clone());
    }
    builder.build()
}

fn python_shop(test: Test, failing: &[u32]) -> Spectrum {
    shop(
        "shop.py",
        test,
        failing,
        &[1, 2, 3, 5, 6, 7, 8, 9, 10, 11, 12],
    )
}

fn failing(name: &str) -> Test {
    Test::new(name, Outcome::Failed)
}

/// The ranked lines, as `line: reasons`.
fn ranked(spectrum: &Spectrum, source: &str, change: Option<&Change>) -> Vec<String> {
    let text_of = |_: &str| Some(source.to_owned());
    let project = Project::new(&text_of, testsift_syntax::outline).with_change(change);
    let diagnosis = Method::default()
        .diagnose(spectrum, Level::Line, project, &Silent)
        .unwrap();
    let suspects = diagnosis
        .ranking
        .suspects()
        .filter(|suspect| suspect.score > 0.0);
    let describe = |id: ElementId| {
        let reasons: Vec<String> = diagnosis
            .reasons(id)
            .iter()
            .map(ToString::to_string)
            .collect();
        format!(
            "{}: {}",
            spectrum.element(id).line.unwrap(),
            reasons.join("; ")
        )
    };
    suspects.map(|suspect| describe(suspect.element)).collect()
}

fn changed(path: &str, line: u32) -> Change {
    let (mut change, mut file) = (Change::default(), FileChange::new(path));
    file.new_lines.insert(line);
    change.files.push(file);
    change
}

#[test]
fn of_lines_that_tie_the_one_that_does_more_comes_first() {
    assert_eq!(
        ranked(&python_shop(failing("t"), &SHIP), SHOP, None)[0],
        "12: "
    );
}

#[test]
fn a_function_named_like_the_test_outranks_better_coverage() {
    let lines = ranked(&python_shop(failing("test_ships"), &BOTH), SHOP, None);
    assert_eq!(lines[0], "12: named like a failing test");
}

#[test]
fn the_frames_come_from_the_collector_or_from_the_text() {
    let (mut collected, mut printed) = (failing("t"), failing("t"));
    collected.frames = vec![Frame::new("shop.py", 9), Frame::new("test_shop.py", 9)];
    printed.failure = Some("  File \"/ci/shop.py\", line 9, in f".into());
    for test in [collected, printed] {
        let lines = ranked(&python_shop(test, &BOTH), SHOP, None);
        assert_eq!(
            lines[..2],
            [
                "9: the failure is raised here",
                "8: function on the failure's stack"
            ]
        );
    }
}

#[test]
fn a_table_built_at_import_is_credited_to_the_tests_that_use_it() {
    let spectrum = python_shop(failing("test_cheese"), &TAX);
    let lines = ranked(&spectrum, SHOP, None);
    assert_eq!(
        lines[0],
        "3: defines RATES, which 1 failing and 0 passing tests use; shares \"cheese\" with the failure"
    );
    assert_eq!(
        lines.last().unwrap(),
        "6: defines UNUSED before the tests run"
    );
    assert_eq!(Formula::OCHIAI.scores(&spectrum)[2], 0.0);
}

#[test]
fn a_changed_line_comes_first_under_any_root() {
    let spectrum = python_shop(failing("t"), &BOTH);
    assert_eq!(
        ranked(&spectrum, SHOP, Some(&changed("src/shop.py", 9)))[0],
        "9: changed"
    );
    assert!(
        !ranked(&spectrum, SHOP, Some(&changed("workshop.py", 9)))
            .join("")
            .contains("changed")
    );
}

#[test]
fn a_changed_constant_without_coverage_is_blamed_through_its_users() {
    let source = format!(
        "const RATE: u32 = 7;{}fn tax() -> u32 {{\n    let rate = RATE;\n    rate + 1\n}}",
        "\n".repeat(6)
    );
    let spectrum = shop("shop.rs", failing("t"), &TAX, &[]);
    assert_eq!(
        ranked(&spectrum, &source, Some(&changed("shop.rs", 1)))[0],
        "8: uses RATE, which changed"
    );
}

#[test]
fn with_many_failures_coverage_outweighs_a_name() {
    let first = |failures: usize| {
        let mut builder = SpectrumBuilder::new();
        let ids = [(1, "ship"), (2, "tax")]
            .map(|(line, name)| builder.element(Element::at("a.c", line).in_function(name)));
        for case in 0..failures {
            builder.add_test(failing(&format!("test_ship[{case}]")), ids);
            builder.add_test(Test::new(format!("p{case}"), Outcome::Passed), [ids[0]]);
        }
        ranked(&builder.build(), "", None).remove(0)
    };
    assert_eq!(first(2), "1: named like a failing test");
    assert_eq!(first(60), "2: ");
}

#[test]
fn where_most_tests_fail_a_line_that_all_run_is_not_first() {
    let mut builder = SpectrumBuilder::new();
    let [entry, upper, lower] = [1, 2, 3].map(|line| builder.element(Element::at("a.c", line)));
    for case in 0..96 {
        let faults = [[upper, upper], [lower, lower], [upper, lower]][case % 3];
        builder.add_test(failing("t"), faults.into_iter().chain([entry]));
    }
    for _ in 0..4 {
        builder.add_test(Test::new("p", Outcome::Passed), [entry]);
    }
    assert_eq!(ranked(&builder.build(), "", None), ["2: ", "3: ", "1: "]);
}

#[test]
fn size_counts_for_functions_and_not_for_lines() {
    let mut builder = SpectrumBuilder::new();
    let lines = [(1, "small"), (2, "large"), (3, "large"), (4, "large")];
    let ids = lines
        .map(|(line, function)| builder.element(Element::at("a.c", line).in_function(function)));
    builder.add_test(failing("t"), ids);
    let spectrum = builder.build();
    let scores = |level| {
        let diagnosis = Method::default().diagnose(&spectrum, level, Project::unknown(), &Silent);
        diagnosis.unwrap().ranking.scores().to_vec()
    };
    assert_eq!(scores(Level::Line)[0], scores(Level::Line)[1]);
    assert!(scores(Level::Function)[0] < scores(Level::Function)[1]);
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn with_no_weight_it_is_ochiai_unless_most_tests_fail(runs in runs()) {
        let mut sift = Sift::default();
        for signal in ["complexity", "name"] {
            *sift.weight_mut(signal).unwrap() = 0.0;
        }
        let spectrum = spectrum_of(&runs);
        let diagnosis = Method::Sift(sift).diagnose(&spectrum, Level::Line, Project::unknown(), &Silent).unwrap();
        let is_balanced = diagnosis.counts.failing() <= diagnosis.counts.passing();
        for (score, ochiai) in diagnosis.ranking.scores().iter().zip(Formula::OCHIAI.scores(&spectrum)) {
            prop_assert!(*score < ochiai + 1e-12 && (!is_balanced || *score > ochiai - 1e-12));
        }
    }

    #[test]
    fn any_source_and_any_failure_keep_every_run_line_ranked(
        runs in runs(),
        source in r#"(def |fn |func|class |#define |[a-cÉ_]|[ \n=(){}\[\]:.'"`\\#/*]){0,120}"#,
        text in r#"(File "|", line |\.py:|a\.rs:|::| > |[aÉ1 \n(.:#\[]){0,20}"#,
    ) {
        let mut spectrum = spectrum_of(&runs);
        let test = &mut spectrum.tests_mut()[0];
        (test.name, test.failure) = (text.clone(), Some(text));
        let run = Formula::OCHIAI.scores(&spectrum).iter().filter(|&&score| score > 0.0).count();
        prop_assert!(ranked(&spectrum, &source, Some(&changed("a.rs", 1))).len() >= run);
    }
}
