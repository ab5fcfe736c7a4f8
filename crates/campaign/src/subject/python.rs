//! Python subjects, whose generated tests run under pytest and coverage.py.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::{env, fs};

use testsift_files::read_text;
use testsift_process::Command;
use testsift_syntax::Language;
use walkdir::{DirEntry, WalkDir};

use super::definition::{Subject, dotted_name};
use crate::error::Error;
use crate::record::Measurement;
use crate::site::Site;
use crate::workspace::{Stop, Workspace, read_totals};

/// Prints the name and version of Python and of each tool that is installed, one to a line.
const PRINT_VERSIONS: &str = "\
import importlib.metadata as m, platform
print('Python', platform.python_version())
for name in 'coverage', 'pytest', 'pynguin':
    for found in m.distributions(name=name):
        print(name, found.version)
        break
";
/// Folders at the top of a project that hold Python which is not the project's code.
const OTHER_FOLDERS: [&str; 8] = [
    "benchmarks",
    "build",
    "dist",
    "doc",
    "docs",
    "examples",
    "scripts",
    "tools",
];
const OTHER_NAMES: [&str; 7] = [
    "__main__.py",
    "__pycache__",
    "conftest.py",
    "noxfile.py",
    "setup.py",
    "test",
    "tests",
];

pub(crate) struct PythonSubject {
    pub(crate) python: PathBuf,
    pub(crate) import_root: PathBuf,
    /// The measured modules that define a function or a class.
    pub(crate) targets: Vec<String>,
    measured: Vec<(String, PathBuf)>,
    versions: BTreeMap<String, String>,
}

impl PythonSubject {
    pub(super) fn prepare(subject: &Subject, site: &Site) -> Result<Self, Error> {
        let folder = subject.folder(site);
        let folder = folder.canonicalize().map_err(Error::io(&folder))?;
        let (import_root, top) = match folder.parent() {
            Some(parent) if folder.join("__init__.py").is_file() => (parent.to_owned(), folder),
            _ if folder.join("src").is_dir() => (folder.join("src"), folder.join("src")),
            _ => (folder.clone(), folder),
        };
        let mut measured = modules(&import_root, &top);
        // Beside a package, loose files are scripts, which do their work when imported.
        let is_in_package = |(_, file): &(String, PathBuf)| file.parent() != Some(&import_root);
        if subject.targets.is_empty() && measured.iter().any(is_in_package) {
            measured.retain(is_in_package);
        }
        subject.keep_targets(&mut measured)?;
        let targets: Vec<String> = (measured.iter())
            .filter(|(_, file)| defines_something(file))
            .map(|(module, _)| module.clone())
            .collect();
        if targets.is_empty() {
            return Err(subject.invalid(format_args!(
                "{} has no pom.xml, no defects4j.build.properties and no Python function to test. \
                 For other Java projects, name their compiled `classes`",
                subject.folder(site).display()
            )));
        }
        let python = site.program(subject.python.as_ref().unwrap_or(&site.python));
        let versions = versions(&python)?;
        let prepared = Self {
            python,
            import_root,
            targets,
            measured,
            versions,
        };
        prepared.require("coverage")?;
        prepared.require("pytest")?;
        Ok(prepared)
    }

    pub(crate) fn require(&self, package: &str) -> Result<(), Error> {
        if self.versions.contains_key(package) {
            return Ok(());
        }
        let python = self.python.display();
        Err(Error::Tool(format!(
            "{python} lacks {package}: run `{python} -m pip install {package}`, or set `python` in \
             the campaign's file"
        )))
    }

    pub(super) fn versions(&self) -> Vec<String> {
        let measuring = self.versions.iter().filter(|(name, _)| *name != "pynguin");
        measuring
            .map(|(name, version)| format!("{name} {version}"))
            .collect()
    }

    pub(super) fn placeholders(&self) -> Vec<(&'static str, String)> {
        let text = |path: &Path| path.to_string_lossy().into_owned();
        vec![
            ("subject", text(&self.import_root)),
            ("python", text(&self.python)),
        ]
    }

    pub(super) fn measure(
        &self,
        tests: &[PathBuf],
        workspace: &mut Workspace<'_>,
    ) -> Result<Measurement, Stop> {
        // An empty configuration keeps those of the folders above from changing what runs.
        let settings = workspace.scratch.join("settings.ini");
        fs::write(&settings, "[pytest]\n[run]\n").map_err(Error::io(&settings))?;
        let inherited = env::var_os("PYTHONPATH").unwrap_or_default();
        let inherited = env::split_paths(&inherited).filter(|path| !path.as_os_str().is_empty());
        let import_path = env::join_paths([self.import_root.clone()].into_iter().chain(inherited));
        let coverage = Command::new(&self.python)
            .env(
                "PYTHONPATH",
                import_path.map_err(|error| Error::Invalid(error.to_string()))?,
            )
            .envs([
                ("PYTHONDONTWRITEBYTECODE", "1"),
                ("PYTHONHASHSEED", "0"),
                ("COVERAGE_FILE", "data"),
            ])
            .env_remove("PYTEST_ADDOPTS")
            .args(["-m", "coverage"]);

        let packages: BTreeSet<&str> = self
            .measured
            .iter()
            .filter_map(|(m, _)| m.split('.').next())
            .collect();
        let pytest = (coverage
            .clone()
            .args(["run", "--rcfile=settings.ini", "--branch"]))
        .arg(format!("--source={}", Vec::from_iter(packages).join(",")))
        .args([
            "-m",
            "pytest",
            "-c",
            "settings.ini",
            "-q",
            "--color=no",
            "--tb=line",
        ])
        .args([
            "-p",
            "no:cacheprovider",
            "--continue-on-collection-errors",
            "--confcutdir",
        ])
        .arg(workspace.folder)
        .args(
            tests
                .iter()
                .filter(|file| file.extension().is_some_and(|end| end == "py")),
        );
        let finished = workspace.run("pytest", pytest, &[0, 1])?;
        let (tests, failing) = (finished
            .stdout_text()
            .lines()
            .rev()
            .find_map(pytest_summary))
        .ok_or_else(|| Stop::failed(format!("pytest ran no test:\n{}", finished.tail(15))))?;

        let report = workspace.folder.join("coverage.xml");
        let reporter = (coverage
            .args(["xml", "--rcfile=settings.ini", "-o"])
            .arg(&report))
        .args(self.measured.iter().map(|(_, file)| file));
        workspace.run("coverage.py", reporter, &[0])?;
        let (lines, branches) = read_totals(&report)?;
        Ok(Measurement {
            lines,
            branches,
            tests,
            failing,
            dropped: 0,
        })
    }
}

fn modules(import_root: &Path, top: &Path) -> Vec<(String, PathBuf)> {
    let is_code = |entry: &DirEntry| {
        let (name, path) = (entry.file_name().to_string_lossy(), entry.path());
        let is_other = OTHER_NAMES.contains(&&*name)
            || path.parent() == Some(import_root) && OTHER_FOLDERS.contains(&&*name);
        let is_test = name.starts_with("test_") || name.ends_with("_test.py");
        let is_made = path.join("pyvenv.cfg").exists() || path.join(".locks").exists();
        !(name.starts_with('.') || is_other || is_test || is_made)
    };
    (WalkDir::new(top)
        .min_depth(1)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(is_code))
    .flatten()
    .map(DirEntry::into_path)
    .filter(|file| file.extension().is_some_and(|extension| extension == "py"))
    .filter_map(|file| {
        Some((
            dotted_name(import_root, &file)?.replace(".__init__", ""),
            file,
        ))
    })
    .collect()
}

fn defines_something(file: &Path) -> bool {
    let source = read_text(file).unwrap_or_default();
    Language::PYTHON.outline(&source).is_none_or(|outline| {
        !outline.functions.is_empty() || outline.definitions.iter().any(|one| one.opens_class)
    })
}

fn versions(python: &Path) -> Result<BTreeMap<String, String>, Error> {
    let finished = Command::new(python).args(["-c", PRINT_VERSIONS]).run()?;
    if !finished.success() {
        let (python, ending, tail) = (python.display(), finished.ending, finished.tail(5));
        return Err(Error::Tool(format!(
            "{python} {ending}; it must be Python 3.8 or later\n{tail}"
        )));
    }
    let text = finished.stdout_text();
    let pairs = text.lines().filter_map(|line| line.split_once(' '));
    Ok(pairs
        .map(|(name, version)| (name.to_owned(), version.to_owned()))
        .collect())
}

/// The tests and the failures in `1 failed, 2 passed, 1 xfailed in 0.03s`, if any test ran.
fn pytest_summary(line: &str) -> Option<(usize, usize)> {
    let (mut tests, mut failing) = (0, 0);
    for part in line.rsplit_once(" in ")?.0.split(", ") {
        let (count, outcome) = part.split_once(' ')?;
        let count: usize = count.parse().ok()?;
        if ["passed", "failed", "xfailed", "xpassed"].contains(&outcome) {
            tests = count.checked_add(tests)?;
        }
        if outcome == "failed" {
            failing = count;
        }
    }
    (tests > 0).then_some((tests, failing))
}
