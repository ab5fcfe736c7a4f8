//! Jest and Vitest, against the real runners.

use testsift_collect::{Collection, Options, Warning};
use testsift_core::Outcome;

use super::project::Project;
use super::{assert_flaky_is_set_aside, ended, named, troubled};
use crate::untouched::Untouched;

#[test]
#[ignore = "needs Jest"]
fn jest_example() {
    let project = Project::with_packages("examples/jest-cart", "TESTSIFT_NODE_NEW");
    project.assert_finds_fault(&["--", "npm", "test"], 5, Some("Cart.total"));
    project.assert_shards_add_up(|_| {});
    let order = [
        "test/total.test.js > total > of nothing",
        "test/total.test.js > total > of a few",
        "test/total.test.js > total > of many",
        "test/add.test.js > keeps an item",
        "test/add.test.js > refuses a count of zero",
    ];
    project.assert_runs_in_order(&order);
    project.assert_stops_early(&order);
    project.assert_build_fails("src/cart.js");
}

#[test]
#[ignore = "needs Vitest"]
fn vitest_example() {
    let project = Project::with_packages("examples/vitest-duration", "TESTSIFT_NODE_NEW");
    project.assert_finds_fault(&[], 5, Some("format"));
    project.assert_shards_add_up(|_| {});
    let order = [
        "test/format.test.ts > format > seconds",
        "test/format.test.ts > format > minutes",
        "test/format.test.ts > format > hours",
        "test/parts.test.ts > carries over",
        "test/parts.test.ts > refuses negative durations",
    ];
    project.assert_runs_in_order(&order);
    project.assert_stops_early(&order);
    project.assert_build_fails("src/duration.ts");
}

fn javascript_troubles(runner: &str) {
    let project = Project::with_packages("testdata/troubles/javascript", "TESTSIFT_NODE_OLD");
    let choose = |options: &mut Options| options.framework = Some(runner.to_owned());
    assert_flaky_is_set_aside(&project, "test/mild.test.ts > flaky", choose);
    let collection = project.collect(|options| {
        choose(options);
        troubled(options);
    });
    let spectrum = collection.spectrum;
    assert_eq!(ended(&spectrum, Outcome::Failed), "exits hangs throws");
    assert_eq!(
        ended(&spectrum, Outcome::Passed),
        "flaky left right survives up"
    );
    assert_eq!(ended(&spectrum, Outcome::Skipped), "skipped");
    for (test, present, absent) in [
        (
            "mild.test.ts > throws",
            "before the throw",
            "after the throw",
        ),
        ("mild.test.ts > left", "// left", "// right"),
        ("mild.test.ts > right", "// right", "// left"),
        ("fatal.test.ts > exits", "before the exit", "in the hang"),
        ("fatal.test.ts > hangs", "in the hang", "before the exit"),
    ] {
        project.assert_covers(&spectrum, &format!("test/{test}"), present, absent);
    }
    project.assert_fails_at(
        named(&spectrum, "test/mild.test.ts > throws"),
        "TypeError",
        "box!.content",
    );
}

#[test]
#[ignore = "needs Jest"]
fn jest_troubles() {
    javascript_troubles("jest");
}

#[test]
#[ignore = "needs Vitest"]
fn vitest_troubles() {
    javascript_troubles("vitest");
}

fn follows_the_script(runner: &str, command: &str) {
    let project =
        Project::with_packages("testdata/troubles/javascript-script", "TESTSIFT_NODE_NEW");
    let untouched = Untouched::of(&project.root);
    let collect = |variable: &str| {
        project.collect(|options| {
            options.framework = Some(runner.to_owned());
            options.command = command.split(' ').map(String::from).collect();
            // On a CI, a snapshot that is not written yet fails.
            let variables = [("CI", "false"), ("UPDATE_SNAPSHOT", "new"), (variable, "1")];
            options.environment = variables
                .map(|(name, value)| (name.to_owned(), value.to_owned()))
                .to_vec();
        })
    };
    let Collection {
        spectrum, warnings, ..
    } = collect("NOTHING_FAILS");
    assert_eq!(ended(&spectrum, Outcome::Failed), "large");
    assert_eq!(
        ended(&spectrum, Outcome::Passed),
        "again currency elsewhere left program right small snapshot text"
    );
    let tests = vec!["checks/fee.check.js > text".to_owned()];
    assert_eq!(warnings, [Warning::MeasuredOtherwise { tests }]);
    for (test, present, absent) in [
        ("fee.check.js > large", "The fault", "return count;"),
        ("fee.check.js > small", "return count;", "The fault"),
        ("fee.check.js > text", "its own text", "expect"),
        (
            "offspring.check.js > program",
            "in the program",
            "after the exit",
        ),
        (
            "offspring.check.js > thread > right",
            "thread, right",
            "thread, left",
        ),
        (
            "offspring.check.js > thread > again",
            "thread, left",
            "thread, right",
        ),
    ] {
        project.assert_covers(&spectrum, &format!("checks/{test}"), present, absent);
    }

    let spectrum = collect("LINT_FAILS").spectrum;
    project.assert_fails_at(named(&spectrum, command), "is untidy", "import");
    assert!(named(&spectrum, "checks/fee.check.js > large").failed());
    untouched.check();
}

#[test]
#[ignore = "needs Jest"]
fn jest_follows_the_script() {
    follows_the_script("jest", "npm test");
}

#[test]
#[ignore = "needs Vitest"]
fn vitest_follows_the_script() {
    follows_the_script("vitest", "npm run test:vitest");
}

#[test]
#[ignore = "needs Jest"]
fn jest_is_red_if_a_later_step_of_the_script_is() {
    let project =
        Project::with_packages("testdata/troubles/javascript-script", "TESTSIFT_NODE_NEW");
    let collection = project.collect(|options| {
        options.command = ["-t", "small"].map(String::from).to_vec();
        options.environment = vec![("LAST_FAILS".to_owned(), "1".to_owned())];
        options.jobs = 1.try_into().ok();
    });
    assert_eq!(ended(&collection.spectrum, Outcome::Passed), "small");
    project.assert_fails_at(
        named(&collection.spectrum, "npm test"),
        "the last step fails",
        "LAST_FAILS",
    );
}

#[test]
#[ignore = "needs Jest"]
fn jest_measures_what_its_cache_holds_without_a_source_map() {
    let project = Project::with_packages("examples/jest-cart", "TESTSIFT_NODE_NEW");
    let folder = tempfile::tempdir().unwrap();
    let transform = folder.path().join("unchanged.cjs");
    std::fs::write(&transform, "exports.process = (code) => ({ code });").unwrap();
    let setting = serde_json::json!({ "cart\\.js$": transform });
    let collect = |coverage| {
        let collection = project.collect(|options| {
            options.command = vec![format!("--transform={setting}")];
            options.coverage = coverage;
        });
        collection.spectrum
    };
    let (plain, measured) = (collect(false), collect(true));
    assert_eq!(
        (plain.failing().count(), measured.failing().count()),
        (1, 1)
    );
    assert_eq!(measured.passing().count(), 4);
    assert!(measured.element_count() > 0);
}
