use std::time::Duration;

use testsift_core::{Change, Element, FileChange, Outcome, Spectrum, SpectrumBuilder, Test};
use testsift_prioritize::{Reason, Strategy, Suite, within_budget};

/// Tests with their seconds and lines. Lines under 100 are of `src/cart.py`, whose functions take
/// ten lines each, and the others of `src/mail.py`. The tests begin at every tenth line of theirs.
fn spectrum(tests: &[(&str, u64, &[u32])]) -> Spectrum {
    let mut builder = SpectrumBuilder::new();
    for (&(name, seconds, lines), number) in tests.iter().zip(1..) {
        let mut test = Test::new(name, Outcome::Passed);
        test.duration = Some(Duration::from_secs(seconds));
        (test.file, test.line) = (Some("checks.py".into()), Some(10 * number));
        let element = |&line: &u32| {
            let file = if line < 100 {
                "src/cart.py"
            } else {
                "src/mail.py"
            };
            builder.element(Element::at(file, line).in_function(&*format!("f{}", line / 10)))
        };
        let covered: Vec<_> = lines.iter().map(element).collect();
        builder.add_test(test, covered);
    }
    builder.build()
}

fn changed<'a>(spectrum: &'a Spectrum, path: &str, lines: &[u32]) -> Suite<'a> {
    let mut file = FileChange::new(path);
    file.old_lines.extend(lines);
    let mut change = Change::default();
    change.files.push(file);
    let mut suite = Suite::new(spectrum);
    suite.change_code(&change);
    suite
}

fn names(suite: &Suite<'_>, strategy: Strategy) -> String {
    let order = suite.order(strategy, 0).into_iter();
    order
        .map(|p| suite.name(p.test))
        .collect::<Vec<_>>()
        .join(" ")
}

fn reasons(suite: &Suite<'_>) -> Vec<Reason> {
    let order = suite.order(Strategy::Risk, 0);
    order.iter().map(|placed| placed.reason).collect()
}

#[test]
fn each_strategy_has_its_order() {
    let spectrum = spectrum(&[
        ("a", 9, &[1, 2, 3, 4, 5]),
        ("b", 2, &[1, 2, 3]),
        ("c", 1, &[1]),
        ("d", 3, &[6, 7]),
    ]);
    let suite = Suite::new(&spectrum);
    assert_eq!(names(&suite, Strategy::Recorded), "a b c d");
    assert_eq!(names(&suite, Strategy::Quickest), "c b d a");
    assert_eq!(names(&suite, Strategy::Total), "a b d c");
    assert_eq!(names(&suite, Strategy::Additional), "b d a c");
    assert_eq!(names(&suite, Strategy::Risk), "b d a c");
}

#[test]
fn the_seed_decides_a_shuffle() {
    let spectrum = spectrum(&[("a", 1, &[][..]); 20]);
    let order = |seed| Suite::new(&spectrum).order(Strategy::Random, seed);
    assert_eq!(order(1), order(1));
    assert_ne!(order(1), order(2));
}

#[test]
fn the_nearer_a_test_comes_to_the_change_the_sooner_it_runs() {
    let spectrum = spectrum(&[
        ("a", 1, &[101]),
        ("b", 1, &[21]),
        ("c", 2, &[11]),
        ("d", 3, &[11, 12]),
    ]);
    // A report may spell a path from another folder than git does.
    for path in ["src/cart.py", "shop/src/cart.py", "cart.py"] {
        let suite = changed(&spectrum, path, &[12]);
        assert_eq!(names(&suite, Strategy::Risk), "d c b a");
        use Reason::{ChangedFile, ChangedFunction, ChangedLine, Coverage};
        assert_eq!(
            reasons(&suite),
            [ChangedLine, ChangedFunction, ChangedFile, Coverage]
        );
    }
    let namesake = changed(&spectrum, "other/cart.py", &[12]);
    assert!(!reasons(&namesake).contains(&Reason::ChangedFile));
}

#[test]
fn a_line_that_few_tests_run_counts_for_more() {
    let common = ("a", 1, &[11][..]);
    let spectrum = spectrum(&[common, common, common, ("b", 2, &[21])]);
    let suite = changed(&spectrum, "src/cart.py", &[11, 21]);
    assert_eq!(names(&suite, Strategy::Risk), "b a a a");
}

#[test]
fn a_line_without_code_belongs_to_the_statement_above() {
    let spectrum = spectrum(&[("a", 1, &[11, 16]), ("b", 2, &[11, 13, 16])]);
    assert_eq!(
        names(&changed(&spectrum, "src/cart.py", &[14]), Strategy::Risk),
        "b a"
    );
}

#[test]
fn names_stand_in_where_coverage_sees_nothing() {
    let spectrum = spectrum(&[
        ("adds", 1, &[1]),
        ("sends", 1, &[2]),
        ("readsTaxRates", 5, &[1]),
    ]);
    let suite = changed(&spectrum, "tax_rates.json", &[1]);
    assert!(names(&suite, Strategy::Risk).starts_with("readsTaxRates"));
    assert_eq!(reasons(&suite)[0], Reason::SimilarName);
}

#[test]
fn new_edited_and_failing_tests_lead() {
    let spectrum = spectrum(&[
        ("a", 1, &[1, 2]),
        ("mended", 2, &[1]),
        ("failing", 3, &[1]),
        ("edited", 4, &[1]),
    ]);
    let mut suite = changed(&spectrum, "checks.py", &[42]);
    suite.add("new");
    suite.record(1, Outcome::Failed, None);
    suite.record(1, Outcome::Passed, None);
    suite.record(2, Outcome::Failed, None);
    suite.record(2, Outcome::Skipped, Some(Duration::ZERO));
    assert_eq!(names(&suite, Strategy::Risk), "new edited failing mended a");
    assert_eq!(
        names(&suite, Strategy::Quickest),
        "new a mended failing edited"
    );
}

#[test]
fn readers_of_a_changed_parameter_lead() {
    let spectrum = spectrum(&[("a", 1, &[]), ("b", 3, &[]), ("c", 2, &[])]);
    let mut suite = Suite::new(&spectrum);
    suite.change_parameter("port", &[1, 2]);
    assert_eq!(names(&suite, Strategy::Risk), "c b a");
}

#[test]
fn a_budget_skips_what_does_not_fit_and_goes_on() {
    let spectrum = spectrum(&[("a", 2, &[]), ("b", 9, &[]), ("c", 3, &[]), ("d", 1, &[])]);
    let order = Suite::new(&spectrum).order(Strategy::Recorded, 0);
    let (kept, left_out) = within_budget(&order, Duration::from_secs(5));
    assert_eq!(kept, [order[0], order[2]]);
    assert_eq!(left_out, [order[1], order[3]]);
}
