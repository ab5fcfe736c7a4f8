//! Compiles generated tests, dropping what the compiler refuses until the rest is accepted.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use testsift_files::read_text;
use testsift_process::Command;

use super::setup::JavaSetup;
use super::source::{self, TestMethod};
use crate::error::GeneratorError;

const TIME_LIMIT: Duration = Duration::from_secs(1800);

/// One generated test method.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct JavaTest {
    /// The binary name of its class.
    pub class: String,
    /// The method's name.
    pub method: String,
    /// Its text, from `@Test` to the closing brace.
    pub source: String,
}

/// The part of a suite that compiles.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CompiledSuite {
    /// The folder of class files.
    pub classes: PathBuf,
    /// The tests that compiled, in source order. There may be none.
    pub tests: Vec<JavaTest>,
    /// The tests that did not.
    pub dropped: Vec<JavaTest>,
}

impl CompiledSuite {
    /// The classes to hand to JUnit: those with a test left.
    pub fn test_classes(&self) -> Vec<&str> {
        let mut classes: Vec<&str> = self.tests.iter().map(|test| test.class.as_str()).collect();
        classes.dedup();
        classes
    }
}

/// Compiles the `.java` files among `files` against `java`'s class path, which must hold JUnit.
///
/// The files stay as they are: copies go to `folder/src`, and classes to `folder/classes`. An error
/// in a test drops that test, one in an import drops the import, and any other drops its file. The
/// compiler's messages are appended to `folder/javac.log`.
pub fn compile_suite(
    java: &JavaSetup,
    files: &[PathBuf],
    folder: &Path,
) -> Result<CompiledSuite, GeneratorError> {
    let folder = std::path::absolute(folder).map_err(GeneratorError::io(folder))?;
    let (sources, classes) = (folder.join("src"), folder.join("classes"));
    fs::create_dir_all(&classes).map_err(GeneratorError::io(&classes))?;
    let javac = java
        .jdk
        .compiler()
        .arg("-classpath")
        .arg(java.joined_classpath(&[])?)
        .arg("-d")
        .arg(&classes)
        .arg("@files.txt")
        .current_dir(&sources)
        .time_limit(TIME_LIMIT)
        .log(folder.join("javac.log"));

    let mut units = BTreeMap::new();
    for file in files
        .iter()
        .filter(|file| file.extension().is_some_and(|end| end == "java"))
    {
        let unit = Unit::read(file)?;
        units.insert(format!("{}.java", unit.class.replace('.', "/")), unit);
    }
    let mut dropped = Vec::new();
    while !units.is_empty() {
        let errors = compile_once(&javac, &sources, &units)?;
        if errors.is_empty() {
            break;
        }
        for (name, lines) in errors {
            if let Some(mut unit) = units.remove(&name) {
                if unit.drop_lines(&lines, &mut dropped) {
                    units.insert(name, unit);
                } else {
                    dropped.extend(unit.tests());
                }
            }
        }
    }
    let tests = units.values().flat_map(Unit::tests).collect();
    Ok(CompiledSuite {
        classes,
        tests,
        dropped,
    })
}

/// Gives the lines with errors, by file: none if all compiled.
fn compile_once(
    javac: &Command,
    sources: &Path,
    units: &BTreeMap<String, Unit>,
) -> Result<BTreeMap<String, BTreeSet<usize>>, GeneratorError> {
    for (name, unit) in units {
        write(&sources.join(name), &unit.lines.join("\n"))?;
    }
    let names: Vec<&str> = units.keys().map(String::as_str).collect();
    write(&sources.join("files.txt"), &names.join("\n"))?;

    let finished = javac.run()?;
    let mut errors: BTreeMap<String, BTreeSet<usize>> = BTreeMap::new();
    for (name, line) in finished.stdout_text().lines().filter_map(error_location) {
        if units.contains_key(&name) {
            errors.entry(name).or_default().insert(line);
        }
    }
    if finished.timed_out() || !finished.success() && errors.is_empty() {
        return Err(GeneratorError::fruitless(
            "javac",
            javac.to_string(),
            &finished,
        ));
    }
    Ok(errors)
}

fn error_location(message: &str) -> Option<(String, usize)> {
    let (name, line) = message.split_once(": error:")?.0.rsplit_once(':')?;
    Some((
        name.replace('\\', "/"),
        line.parse::<usize>().ok()?.checked_sub(1)?,
    ))
}

fn write(path: &Path, text: &str) -> Result<(), GeneratorError> {
    (path.parent().map_or(Ok(()), fs::create_dir_all))
        .and_then(|()| fs::write(path, text))
        .map_err(GeneratorError::io(path))
}

/// A source file. What is dropped becomes blank lines, so that line numbers hold.
struct Unit {
    class: String,
    lines: Vec<String>,
    methods: Vec<TestMethod>,
}

impl Unit {
    fn read(file: &Path) -> Result<Self, GeneratorError> {
        let text = read_text(file).map_err(GeneratorError::io(file))?;
        let stem = file.file_stem().unwrap_or_default().to_string_lossy();
        let (package, methods) = source::package_and_tests(&text);
        Ok(Self {
            class: match package {
                Some(package) => format!("{package}.{stem}"),
                None => stem.into_owned(),
            },
            lines: text.lines().map(str::to_owned).collect(),
            methods,
        })
    }

    fn tests(&self) -> impl Iterator<Item = JavaTest> {
        self.methods.iter().map(|method| self.test(method))
    }

    fn test(&self, method: &TestMethod) -> JavaTest {
        JavaTest {
            class: self.class.clone(),
            method: method.name.clone(),
            source: self.lines[method.lines.clone()].join("\n"),
        }
    }

    /// Drops the tests and imports at these lines. False if there are none, so nothing can help.
    fn drop_lines(&mut self, errors: &BTreeSet<usize>, dropped: &mut Vec<JavaTest>) -> bool {
        let is_hit = |method: &mut TestMethod| errors.range(method.lines.clone()).next().is_some();
        let hit: Vec<TestMethod> = self.methods.extract_if(.., is_hit).collect();
        dropped.extend(hit.iter().map(|method| self.test(method)));
        let is_import = |&line: &usize| {
            (self.lines.get(line)).is_some_and(|text| text.trim_start().starts_with("import "))
        };
        let blanked: Vec<usize> = (errors.iter().copied().filter(is_import))
            .chain(hit.into_iter().flat_map(|method| method.lines))
            .collect();
        for &line in &blanked {
            self.lines[line].clear();
        }
        !blanked.is_empty()
    }
}
