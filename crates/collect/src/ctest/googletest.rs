//! Splits a CTest test that is a whole GoogleTest program into its cases. As one test, it would
//! make every line that any case runs equally suspicious.

use std::fs;
use std::path::PathBuf;

use serde::Deserialize;

use super::listing::Definition;
use crate::Error;
use crate::session::Session;

/// The name of a type, which every program that defines a case holds.
const MARK: &[u8] = b"N7testing8internal15TestFactory";
/// These make the verdict on the whole differ from those on its cases.
const VERDICTS: [&str; 4] = [
    "DISABLED",
    "PASS_REGULAR_EXPRESSION",
    "SKIP_RETURN_CODE",
    "WILL_FAIL",
];

#[derive(Deserialize)]
struct Listing {
    testsuites: Vec<Suite>,
}

#[derive(Deserialize)]
struct Suite {
    name: String,
    testsuite: Vec<Case>,
}

#[derive(Deserialize)]
struct Case {
    name: String,
    file: Option<PathBuf>,
    line: Option<u32>,
}

pub(super) fn split(
    session: &Session<'_>,
    tests: Vec<Definition>,
) -> Result<Vec<Definition>, Error> {
    let awaited: Vec<String> = tests
        .iter()
        .flat_map(|test| test.property("DEPENDS"))
        .cloned()
        .collect();
    let mut programs = rustc_hash::FxHashMap::default();
    let mut split = Vec::new();
    for test in tests {
        let is_whole = !test.is_fixture()
            && !awaited.contains(&test.name)
            && VERDICTS.iter().all(|name| test.property(name).is_empty())
            && !test
                .command
                .iter()
                .any(|word| word.starts_with("--gtest_filter"));
        let is_googletest = |program: &String| {
            fs::read(program).is_ok_and(|bytes| memchr::memmem::find(&bytes, MARK).is_some())
        };
        let program = test.command.first().filter(|_| is_whole);
        let cases = match program {
            Some(program)
                if *programs
                    .entry(program.clone())
                    .or_insert_with_key(is_googletest) =>
            {
                cases(session, &test)?
            }
            _ => Vec::new(),
        };
        if cases.is_empty() {
            split.push(test);
        }
        split.extend(cases);
    }
    Ok(split)
}

/// Empty if the program does not answer as GoogleTest does.
fn cases(session: &Session<'_>, test: &Definition) -> Result<Vec<Definition>, Error> {
    let folder = session.fresh_folder("cases")?;
    let path = folder.join("cases.json");
    let mut command = session.command(&test.command[0]).args(&test.command[1..]);
    if let [working_folder] = test.property("WORKING_DIRECTORY") {
        command = command.current_dir(working_folder);
    }
    command
        .envs(
            test.property("ENVIRONMENT")
                .iter()
                .filter_map(|entry| entry.split_once('=')),
        )
        .env("GCOV_PREFIX", &folder)
        .args([
            "--gtest_list_tests".to_owned(),
            format!("--gtest_output=json:{}", path.display()),
        ])
        .time_limit(session.setup_limit())
        .run()?;
    let listing = fs::read(&path)
        .ok()
        .and_then(|text| serde_json::from_str::<Listing>(&String::from_utf8_lossy(&text)).ok());

    let mut cases = Vec::new();
    for suite in listing.into_iter().flat_map(|listing| listing.testsuites) {
        for case in suite.testsuite {
            let name = format!("{}.{}", suite.name, case.name);
            let mut part = Definition {
                name: format!("{}/{name}", test.name),
                source: case.file.zip(case.line),
                ..test.clone()
            };
            part.command.push(format!("--gtest_filter={name}"));
            part.property_mut("SKIP_REGULAR_EXPRESSION")
                .push(r"\[  SKIPPED \]".to_owned());
            if name
                .split(['.', '/'])
                .any(|word| word.starts_with("DISABLED_"))
            {
                part.property_mut("DISABLED").push("true".to_owned());
            }
            // The cases of one program have never run side by side.
            if session.requested_jobs().is_none() {
                part.property_mut("RESOURCE_LOCK").push(test.name.clone());
            }
            cases.push(part);
        }
    }
    Ok(cases)
}
