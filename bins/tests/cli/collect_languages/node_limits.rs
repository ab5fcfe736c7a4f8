//! Old tools around JavaScript's runners, and what cannot be measured, against the real tools.

use std::path::PathBuf;
use std::{env, fs};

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
fn the_browser_mode_of_vitest_is_refused() {
    let project = Project::with_packages("examples/vitest-duration", "TESTSIFT_NODE_OLD");
    let project = with_script(project, "vitest run --config browser.config.mjs");
    let browser = "{ enabled: true, provider: 'preview', instances: [{ browser: 'chromium' }] }";
    let settings = format!("export default {{ test: {{ browser: {browser} }} }};");
    fs::write(project.root.join("browser.config.mjs"), settings).unwrap();
    let mut command = testsift();
    let run = command.arg("localize").arg(&project.root).assert();
    let said = run.failure().err();
    assert!(said.contains("Vitest's browser mode"), "{said}");
}
