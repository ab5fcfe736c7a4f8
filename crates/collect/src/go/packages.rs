//! The project's packages, and the tests that they declare.

use std::path::PathBuf;
use std::sync::LazyLock;

use regex::Regex;
use serde::Deserialize;

use super::tool::Tool;
use crate::Error;
use crate::session::Session;

static DECLARATION: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^\s*func\s+((?:Test|Fuzz|Example)\w*)\s*\(").expect("the pattern is valid")
});
const FIELDS: &str = "-json=Dir,ImportPath,Match,GoFiles,CgoFiles,TestGoFiles,XTestGoFiles";

pub(super) struct Packages {
    /// The path and the folder of one of the project's modules.
    pub(super) module: (String, PathBuf),
    /// What `go test` is given.
    pub(super) patterns: Vec<String>,
    /// Tests may reach any package of the project, whichever of them the user wants tested.
    all: Vec<Package>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Module {
    path: String,
    dir: Option<PathBuf>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
pub(super) struct Package {
    pub(super) dir: PathBuf,
    pub(super) import_path: String,
    r#match: Vec<String>,
    go_files: Vec<String>,
    cgo_files: Vec<String>,
    test_go_files: Vec<String>,
    x_test_go_files: Vec<String>,
    /// In the order in which they run. A few may be helpers, or examples that are only compiled.
    #[serde(skip)]
    pub(super) tests: Vec<Declaration>,
}

pub(super) struct Declaration {
    pub(super) name: String,
    pub(super) file: PathBuf,
    pub(super) line: u32,
}

impl Packages {
    pub(super) fn list(session: &Session<'_>, tool: &Tool) -> Result<Self, Error> {
        let modules: Vec<Module> = tool.list(session, ["-m", "-json"])?;
        let modules = modules.into_iter();
        let modules: Vec<_> = modules
            .filter_map(|module| Some((module.path, module.dir?)))
            .collect();
        let Some(module) = modules.first().cloned() else {
            return Err(Error::Usage(format!(
                "{} is in no Go module: testsift needs a go.mod",
                session.root().display()
            )));
        };
        let own: Vec<String> = match modules.as_slice() {
            [_] => vec!["./...".to_owned()],
            _ => modules
                .iter()
                .filter(|(_, folder)| {
                    folder == session.root() || session.relative(folder).is_some()
                })
                .map(|(_, folder)| folder.join("...").display().to_string())
                .collect(),
        };
        let given = &tool.arguments.packages;
        let words = own.iter().chain(given).map(String::as_str);
        let mut all: Vec<Package> =
            tool.list(session, ["-e", "-find", FIELDS].into_iter().chain(words))?;
        all.iter_mut().try_for_each(Package::find_tests)?;
        let patterns = if given.is_empty() { own } else { given.clone() };
        Ok(Self {
            module,
            patterns,
            all,
        })
    }

    /// Those that `go test` builds and vets, with or without tests.
    pub(super) fn tested(&self) -> impl Iterator<Item = &Package> {
        let is_wanted = |pattern: &String| {
            let mut wanted = self.patterns.iter();
            wanted.any(|wanted| wanted.trim_end_matches('/') == pattern.trim_end_matches('/'))
        };
        self.all
            .iter()
            .filter(move |package| package.r#match.iter().any(is_wanted))
    }

    pub(super) fn files(&self) -> impl Iterator<Item = PathBuf> {
        self.all.iter().flat_map(|package| {
            let names = package.go_files.iter().chain(&package.cgo_files);
            names
                .map(|name| package.dir.join(name))
                .chain(package.test_files())
        })
    }
}

impl Package {
    pub(super) fn test_files(&self) -> impl Iterator<Item = PathBuf> {
        let names = self.test_go_files.iter().chain(&self.x_test_go_files);
        names.map(|name| self.dir.join(name))
    }

    /// What stands before the name of each of its tests.
    pub(super) fn prefix(&self) -> String {
        format!("{}.", self.import_path)
    }

    /// `go test -list` would have to link the package, and run its `TestMain`.
    fn find_tests(&mut self) -> Result<(), Error> {
        let mut tests = Vec::new();
        for file in self.test_files() {
            let text = testsift_files::read_text(&file).map_err(Error::io(&file))?;
            for (line, code) in (1..).zip(text.lines()) {
                let name = DECLARATION.captures(code).map(|found| found[1].to_owned());
                if let Some(name) = name.filter(|_| !code.contains("testing.M)")) {
                    let file = file.clone();
                    tests.push(Declaration { name, file, line });
                }
            }
        }
        tests.sort_by_key(|test| {
            (
                test.name.starts_with("Example"),
                test.name.starts_with("Fuzz"),
            )
        });
        self.tests = tests;
        Ok(())
    }
}
