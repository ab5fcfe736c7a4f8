//! Old tools around JavaScript's runners, and what cannot be measured, against the real tools.

use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

use serde_json::Value;
use testsift_collect::Warning;
use testsift_core::Outcome;

use super::ended;
use super::project::Project;
use crate::program::{Printed, testsift};

const MODULES: &str = "testdata/javascript/modules";
const DATED: &str = "TESTSIFT_NODE_DATED";

fn with_script(project: Project, script: &str) -> Project {
    let manifest = serde_json::json!({ "scripts": { "test": script } });
    fs::write(project.root.join("package.json"), manifest.to_string()).unwrap();
    project
}

#[test]
#[ignore = "needs nyc 14"]
fn nyc_14_moves_no_line_and_its_failures_are_confirmed() {
    let project = Project::with_packages(MODULES, DATED);
    let project = with_script(project, "nyc mocha test/mocha.cjs");
    project.assert_finds_fault(&[], 2, Some("exports.checked"));
    assert_eq!(project.collect(|_| {}).warnings, []);
}

#[test]
#[ignore = "needs Node.js 16"]
fn a_node_without_hooks_gives_outcomes_and_says_that_es_modules_have_no_lines() {
    let project = Project::with_packages(MODULES, DATED);
    let project = with_script(project, "mocha test/mocha.cjs test/mocha.mjs");
    let old = PathBuf::from(env::var_os("TESTSIFT_NODE_16").unwrap());
    let path = format!("{}:{}", old.display(), env::var("PATH").unwrap());
    let collection = project.collect(|options| options.environment.push(("PATH".into(), path)));
    assert_eq!(collection.warnings, [Warning::ModulesNotMeasured]);
    assert_eq!(ended(&collection.spectrum, Outcome::Failed), "many many");
    let files = Vec::from_iter(collection.spectrum.files());
    assert_eq!(files, ["src/script.cjs"]);
}

#[test]
#[ignore = "needs Vitest with its browser mode"]
fn the_browser_mode_of_vitest_is_refused_with_a_way_that_works() {
    let project = Project::with_packages("examples/vitest-duration", "TESTSIFT_NODE_OLD");
    let browser = "{ enabled: true, provider: 'preview', instances: [{ browser: 'chromium' }] }";
    let settings = format!("export default {{ test: {{ browser: {browser} }} }};");
    fs::write(project.root.join("vitest.config.mjs"), settings).unwrap();
    let report = refused_then_advised(&project, "Vitest's browser mode");
    assert_eq!(report["failing"], 1);
}

#[test]
#[ignore = "needs Jest 20"]
fn the_oldest_jests_are_refused_with_a_way_that_works() {
    let project = with_script(Project::with_packages(MODULES, DATED), "jest");
    let source = "exports.a = () => {\n  return 1;\n};\nexports.b = () => {\n  return 2;\n};\n";
    fs::write(project.root.join("ones.js"), source).unwrap();
    for name in ["a", "b"] {
        let test = format!("it('is 1', () => expect(require('./ones').{name}()).toBe(1));");
        fs::write(project.root.join(format!("{name}.test.js")), test).unwrap();
    }
    for words in [&["init", "-q"][..], &["add", "*.test.js"]] {
        let mut git = Command::new("git");
        assert!(
            git.args(words)
                .current_dir(&project.root)
                .status()
                .unwrap()
                .success()
        );
    }
    let report = refused_then_advised(&project, "Jest before version 22");
    assert_eq!(report["ranking"][0]["name"], "ones.js:5");
}

/// The report of the command that the refusal advises.
#[track_caller]
fn refused_then_advised(project: &Project, name: &str) -> Value {
    let localize = || {
        let mut command = testsift();
        command
            .args(["localize", "--format", "json"])
            .arg(&project.root);
        command
    };
    let said = localize().assert().failure().err();
    assert!(said.contains(name), "{said}");
    let advice = said.split_once("give ").unwrap().1.trim().trim_matches('`');
    let words = shlex::split(advice).unwrap();
    localize().args(words).assert().success().json()
}
