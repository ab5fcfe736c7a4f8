use testsift_core::{Element, ElementId, Outcome, SpectrumBuilder, Test, TestId};
use testsift_localize::{Formula, Level, Project};
use testsift_select::{
    Error, Evidence, Metric, Oracle, Rater, Scoreboard, Selection, Session, sift_priors,
};

use crate::spectrum;

const FIRST: TestId = TestId::new(0);

struct Constant(f64);

impl Metric for Constant {
    fn rater<'a>(&'a self, _: &'a Evidence<'a>) -> Rater<'a> {
        Box::new(|_| self.0)
    }
}

/// A failing test that covers everything, and a passing test for each number below `tests`.
fn binary_numbers(tests: usize, lines: usize) -> testsift_core::Spectrum {
    let numbers = (0..tests).map(|number| format!("{number:0lines$b}+"));
    spectrum(
        &std::iter::once("1".repeat(lines) + "-")
            .chain(numbers)
            .collect::<Vec<_>>(),
    )
}

#[test]
fn the_first_of_equal_candidates_wins_whatever_their_fitness() {
    let spectrum = spectrum(&["11-", "10+", "01+"]);
    let session = Session::new(&spectrum, [FIRST]).unwrap();
    for fitness in [0.0, f64::NAN, f64::INFINITY, f64::NEG_INFINITY] {
        assert_eq!(session.pick(&Constant(fitness)).unwrap().test.index(), 1);
    }
}

#[test]
fn a_session_needs_lines_and_a_failure_and_takes_each_answer_once() {
    let rows = spectrum(&["11-", "10+"]);
    assert!(matches!(
        Session::new(&rows, [TestId::new(1)]),
        Err(Error::NoFailingTest)
    ));
    assert!(matches!(
        Session::new(&rows, [TestId::new(2)]),
        Err(Error::NotCandidate(2))
    ));
    assert!(matches!(
        Session::new(&spectrum(&["-"]), [FIRST]),
        Err(Error::NoLines)
    ));
    let mut session = Session::new(&rows, [FIRST]).unwrap();
    assert!(session.answer(FIRST, Outcome::Passed).is_err());
    session.answer(TestId::new(1), Outcome::Skipped).unwrap();
    assert!(session.answer(TestId::new(1), Outcome::Passed).is_err());
    assert_eq!(session.scores(Formula::OCHIAI), [1.0, 1.0]);
}

#[test]
fn a_matrix_past_the_limit_is_refused_before_it_is_made() {
    let mut builder = SpectrumBuilder::new();
    for line in 1..=190_000 {
        let line = builder.push_element(Element::at("a.rs", line));
        builder.add_test(Test::new("", Outcome::Failed), [line]);
    }
    assert!(matches!(
        Session::new(&builder.build(), [FIRST]),
        Err(Error::TooLarge { .. })
    ));
}

#[test]
fn groups_do_not_merge_beyond_256() {
    let bit = |bit: usize| {
        (0..1024)
            .map(|line| if line >> bit & 1 == 1 { '1' } else { '0' })
            .collect::<String>()
            + "-"
    };
    let spectrum = spectrum(&(0..10).map(bit).collect::<Vec<_>>());
    let session = Session::new(&spectrum, spectrum.test_ids().take(9)).unwrap();
    assert_eq!(session.pick(&Selection::Tfd).unwrap().fitness, 1024.0);
    assert!((session.pick(&Selection::Split).unwrap().fitness - 1.0).abs() < 1e-12);
}

#[test]
fn rounding_does_not_part_equal_scores() {
    let spectrum = spectrum(&[
        "11-", "01-", "01-", "01+", "01+", "01+", "01+", "01+", "01+",
    ]);
    let scores = Session::new(&spectrum, spectrum.test_ids())
        .unwrap()
        .scores(Formula::OCHIAI);
    let standings = Scoreboard::new(&spectrum, Level::Line)
        .unwrap()
        .standings(&scores);
    assert_eq!((standings.rank(0), standings.rank(1)), (2, 2));
}

#[test]
fn every_formula_gives_usable_weights() {
    let spectrum = spectrum(&["1110-", "0111+", "0011+", "1000+", "0001+"]);
    let mut session = Session::new(&spectrum, spectrum.test_ids().take(3)).unwrap();
    for &formula in Formula::all() {
        session.weigh_by(formula);
        let fitness = session.pick(&Selection::Fdg(0.5)).unwrap().fitness;
        assert!(
            fitness.is_finite() && fitness >= 0.0,
            "{}: {fitness}",
            formula.name()
        );
    }
}

#[test]
fn noise_is_seeded_and_as_frequent_as_asked() {
    let spectrum = binary_numbers(1000, 10);
    let wrong_answers = |noise, seed| {
        let oracle =
            Oracle::new(spectrum.tests().iter().map(|test| test.outcome)).with_noise(noise, seed);
        let mut session = Session::new(&spectrum, [FIRST]).unwrap();
        while oracle
            .answer_next(&mut session, &Selection::Total)
            .is_some()
        {}
        let wrong = session
            .answers()
            .iter()
            .filter(|(_, verdict)| *verdict == Outcome::Failed);
        wrong.map(|(test, _)| *test).collect::<Vec<_>>()
    };
    assert_eq!(
        (wrong_answers(0.0, 1).len(), wrong_answers(1.0, 1).len()),
        (0, 1000)
    );
    assert!((250..350).contains(&wrong_answers(0.3, 1).len()));
    assert_eq!(wrong_answers(0.3, 1), wrong_answers(0.3, 1));
    assert_ne!(wrong_answers(0.3, 1), wrong_answers(0.3, 2));
}

#[test]
fn picks_are_the_same_on_any_number_of_threads() {
    let spectrum = binary_numbers(20_000, 15);
    let picks = |threads| {
        let oracle = Oracle::new(spectrum.tests().iter().map(|test| test.outcome));
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap();
        pool.install(|| {
            let mut session = Session::new(&spectrum, [FIRST]).unwrap();
            Selection::PUBLISHED
                .iter()
                .map(|metric| oracle.answer_next(&mut session, metric).unwrap())
                .collect::<Vec<_>>()
        })
    };
    assert_eq!(picks(1), picks(4));
}

#[test]
fn a_function_has_the_score_of_its_best_line() {
    let mut builder = SpectrumBuilder::new();
    for (line, function) in (1..).zip(["f", "g", "f", "h"]) {
        builder.push_element(Element::at("a.rs", line).in_function(function));
    }
    let spectrum = builder.build();
    let scoreboard = Scoreboard::new(&spectrum, Level::Function).unwrap();
    let standings = scoreboard.standings(&[0.1, 0.5, 0.9, 0.5]);
    let ranks: Vec<_> = standings
        .order()
        .map(|entry| (scoreboard.name(entry), standings.rank(entry)))
        .collect();
    assert_eq!(
        ranks,
        [
            ("a.rs::f".into(), 1),
            ("a.rs::g".into(), 3),
            ("a.rs::h".into(), 3)
        ]
    );
    assert_eq!(scoreboard.entry_of(ElementId::new(2)), 0);
}

#[test]
fn metrics_parse_from_a_fixed_list() {
    for &metric in Selection::PUBLISHED {
        assert_eq!(
            metric
                .to_string()
                .to_lowercase()
                .parse::<Selection>()
                .unwrap(),
            metric
        );
    }
    assert_eq!("FDG".parse::<Selection>().unwrap(), Selection::Fdg(0.5));
    for text in ["FDG:1.5", "FDG:nan", "Prox:1", "exit()"] {
        assert!(text.parse::<Selection>().is_err(), "{text}");
    }
}

#[test]
fn doubt_turns_part_of_an_answered_failure_into_a_pass() {
    let spectrum = spectrum(&["110-", "011+"]);
    let mut session = Session::new(&spectrum, [FIRST]).unwrap();
    session.doubt(0.75);
    session.answer(TestId::new(1), Outcome::Failed).unwrap();
    let expected =
        [(1.0, 0.0), (1.25, 0.75), (0.25, 0.75)].map(|(ef, ep)| ef / f64::sqrt(1.25 * (ef + ep)));
    for (score, expected) in session.scores(Formula::OCHIAI).iter().zip(expected) {
        assert!((score - expected).abs() < 1e-12, "{score} for {expected}");
    }
}

#[test]
fn sift_priors_come_from_the_initial_tests_alone() {
    let mut builder = SpectrumBuilder::new();
    let lines = [(1, "surcharge"), (5, "discount")]
        .map(|(line, function)| builder.element(Element::at("a.py", line).in_function(function)));
    builder.add_test(Test::new("test_surcharge", Outcome::Failed), lines);
    builder.add_test(Test::new("test_discount", Outcome::Failed), lines);
    let spectrum = builder.build();
    let priors = sift_priors(&spectrum, &[FIRST], Level::Line, Project::unknown());
    assert!(priors[0] == 1.0 && priors[1] < 1.0, "{priors:?}");
}
