use proptest::prelude::*;
use testsift_core::{
    Change, Element, ElementId, FileChange, Frame, Outcome, Silent, Spectrum, SpectrumBuilder, Test,
};
use testsift_localize::sift::{Certainty, Model, Signals};
use testsift_localize::{Diagnosis, Formula, Level, Method, Project, Sift};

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

fn diagnose<'a>(
    spectrum: &'a Spectrum,
    source: &str,
    change: Option<&Change>,
    level: Level,
) -> Diagnosis<'a> {
    let text_of = |_: &str| Some(source.to_owned());
    let project = Project::new(&text_of, testsift_syntax::outline).with_change(change);
    Method::default()
        .diagnose(spectrum, level, project, &Silent)
        .unwrap()
}

/// The ranked lines, as `line: reasons`.
fn ranked(spectrum: &Spectrum, source: &str, change: Option<&Change>) -> Vec<String> {
    let diagnosis = diagnose(spectrum, source, change, Level::Line);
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
fn a_function_named_like_the_test_rises() {
    let share = |name: &str| {
        let spectrum = python_shop(failing(name), &BOTH);
        let diagnosis = diagnose(&spectrum, SHOP, None, Level::Line);
        let scores = diagnosis.ranking.scores();
        scores[10] / scores[6]
    };
    assert!(share("test_ships") > 1.1 * share("t"));
    let lines = ranked(&python_shop(failing("test_ships"), &BOTH), SHOP, None);
    assert!(lines.contains(&"12: named like a failing test".to_owned()));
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
                "8: function on the failure's stack; the line that fails depends on it"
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
        "3: defines RATES, which 1 failing and 0 passing tests use; shares \"cheese\" with the failure",
        "{lines:?}"
    );
    assert_eq!(
        lines.last().unwrap(),
        "6: defines UNUSED before the tests run"
    );
    assert_eq!(Formula::OCHIAI.scores(&spectrum)[2], 0.0);
}

#[test]
fn a_constant_that_only_tests_name_is_credited_to_them() {
    let source = "UP = 'up'\nDOWN = 'dwn'\ndef show(way):\n    return way\n";
    let tests = "def test_a():\n    assert show(UP)\ndef test_b():\n    assert show(DOWN) == 'x'\n";
    let mut builder = SpectrumBuilder::new();
    let ids = [1, 2, 3, 4].map(|line| builder.element(Element::at("ways.py", line)));
    for (line, outcome) in [(1, Outcome::Passed), (3, Outcome::Failed)] {
        let mut test = Test::new(format!("t{line}"), outcome);
        (test.file, test.line) = (Some("test_ways.py".into()), Some(line));
        builder.add_test(test, [ids[3]]);
    }
    let spectrum = builder.build();
    let text_of = |file: &str| Some(if file == "ways.py" { source } else { tests }.to_owned());
    let project = Project::new(&text_of, testsift_syntax::outline);
    let diagnosis = Method::default().diagnose(&spectrum, Level::Line, project, &Silent);
    let diagnosis = diagnosis.unwrap();
    let first = diagnosis.ranking.suspects().next().unwrap().element;
    assert_eq!(spectrum.element(first).line, Some(2));
    let reason = diagnosis.reasons(first)[0].to_string();
    assert_eq!(
        reason,
        "defines DOWN, which 1 failing and 0 passing tests use"
    );
}

#[test]
fn an_address_in_a_message_changes_no_measure() {
    let measures = |address: &str| {
        let mut test = failing("t");
        test.failure = Some(format!("<function tax at {address}> is wrong"));
        let (spectrum, source) = (python_shop(test, &BOTH), SHOP.replace("cost", "c"));
        let text_of = |_: &str| Some(source.clone());
        let project = Project::new(&text_of, testsift_syntax::outline);
        let signals = Signals::new(&spectrum, &spectrum.counts(), project);
        format!("{:?}", Vec::from_iter(signals.measures()))
    };
    assert_eq!(measures("0x7f3c21904450"), measures("0x7f9985d04450"));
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
    assert_eq!([first(20), first(60), first(600)], ["2: "; 3]);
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
fn a_function_has_the_odds_of_all_its_lines() {
    let spectrum = python_shop(failing("t"), &BOTH);
    let [lines, functions] = [Level::Line, Level::Function].map(|level| {
        let signals = Signals::new(
            &spectrum,
            &spectrum.counts(),
            Project::new(&|_| Some(SHOP.to_owned()), testsift_syntax::outline),
        );
        Vec::from_iter(
            signals
                .scores(&Sift::default(), level)
                .iter()
                .map(|it| it.powf(Model::POWER)),
        )
    });
    let (all, best) = (lines[6] + lines[7], functions[6].max(functions[7]));
    assert!((all / best - 1.0).abs() < 1e-9);
}

#[test]
fn it_is_confident_of_one_function_and_flat_among_many() {
    let certainty = |count: u32, change: Option<&Change>| {
        let mut builder = SpectrumBuilder::new();
        let names = Vec::from_iter((1..=20).map(|line| format!("f{line}")));
        let ids = (1..).zip(&names).map(|(line, name)| {
            builder.element(Element::at("a.c", line).in_function(name.as_str()))
        });
        let ids = Vec::from_iter(ids);
        builder.add_test(failing("t"), ids[..count as usize].iter().copied());
        builder.add_test(Test::new("p", Outcome::Passed), [ids[19]]);
        let confidence = diagnose(&builder.build(), "", change, Level::Line).confidence;
        confidence.unwrap().certainty
    };
    assert_eq!(certainty(1, None), Certainty::Confident);
    assert_eq!(certainty(19, None), Certainty::Flat);
    assert_eq!(certainty(19, Some(&changed("a.c", 3))), Certainty::Unsure);
}

#[test]
fn the_model_asks_only_about_measures_that_a_signal_gives() {
    let spectrum = python_shop(failing("t"), &BOTH);
    let signals = Signals::new(
        &spectrum,
        &spectrum.counts(),
        Project::new(&|_| Some(SHOP.to_owned()), testsift_syntax::outline),
    );
    let given = Vec::from_iter(signals.measures().map(|(name, _)| name));
    for question in Model::fitted()
        .trees
        .iter()
        .flat_map(|tree| &tree.questions)
    {
        assert!(given.contains(&question.measure), "{question:?}");
    }
}

#[test]
fn a_default_value_is_credited_to_the_tests_of_its_function() {
    let source = format!("{}def tax(rate=7):\n a = rate\n return a\n", "\n".repeat(6));
    let lines = ranked(&shop("a.py", failing("t"), &TAX, &[7]), &source, None);
    let head = "7: defines tax, which 1 failing and 0 passing tests use";
    assert!(lines.iter().any(|line| line.starts_with(head)), "{lines:?}");
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn with_no_weight_it_is_ochiai_unless_most_tests_fail(runs in runs()) {
        let mut sift = Sift::default();
        for (signal, _) in Sift::default().weights() {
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
