//! Go, against the real toolchain.

use testsift_core::Outcome;

use super::project::Project;
use super::{assert_flaky_is_set_aside, ended, named, troubled};

#[test]
#[ignore = "needs Go"]
fn go_example() {
    let project = Project::new("examples/go-shipping");
    project.assert_finds_fault(&[], 6, Some("Parcel.Cents"));
    project.assert_shards_add_up(|_| {});
    let cents = ["light", "express", "ten_kilos", "heavy"]
        .map(|case| format!("example.com/shipping.TestCents/{case}"));
    let mut order = vec!["example.com/shipping/weight.TestRoundsUp"];
    order.extend(cents.iter().map(String::as_str));
    order.push("example.com/shipping/weight.TestNothingWeighsNothing");
    project.assert_runs_in_order(&order);
    project.assert_stops_early(&order);
    project.assert_build_fails("weight/weight.go");
}

#[test]
#[ignore = "needs Go"]
fn go_troubles() {
    let project = Project::new("testdata/troubles/go");
    assert_flaky_is_set_aside(&project, "troubles.TestFlaky", |_| {});
    let spectrum = project.collect(troubled).spectrum;
    assert_eq!(
        ended(&spectrum, Outcome::Failed),
        "TestExits TestHangs panics"
    );
    assert_eq!(
        ended(&spectrum, Outcome::Passed),
        "ExampleRight TestFlaky TestLeft TestRight fine"
    );
    assert_eq!(ended(&spectrum, Outcome::Skipped), "TestSkipped");
    for (test, present, absent) in [
        ("TestCrashes/panics", "before the panic", "after the panic"),
        ("TestExits", "before the exit", "panic"),
        ("TestHangs", "in the hang", "exit"),
        ("TestLeft", "left", "right"),
        ("TestRight", "right", "left"),
        ("ExampleRight", "right", "left"),
    ] {
        project.assert_covers(&spectrum, &format!("troubles.{test}"), present, absent);
    }
    project.assert_fails_at(
        named(&spectrum, "troubles.TestCrashes/panics"),
        "index out of range",
        "list[index]",
    );
}
