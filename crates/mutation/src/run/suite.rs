//! Chooses the files that make up the suite for a run.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use super::error::RunError;
use super::installation::entries;
use super::java_source::{JavaSource, files_under, is_java};
use super::options::Options;
use super::project::Project;
use crate::mutant::outer_class;

/// The tests to judge by the mutants that they kill.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Suite {
    /// The project's own tests: those in place, or the backup if another suite was swapped in.
    Own,
    /// Whatever is in the folder of tests.
    InPlace,
    /// One empty test, so that the tools list their mutants and none is killed.
    Dummy,
    /// Some of the project's own tests, with or without others.
    Tests {
        /// Which of the project's own tests.
        dev: Option<DevTests>,
        /// Java files, or folders whose top-level Java files are taken.
        added: Vec<PathBuf>,
    },
}

impl Suite {
    /// No test at all.
    pub const EMPTY: Self = Self::Tests {
        dev: None,
        added: Vec::new(),
    };
}

/// A choice among the project's own tests.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum DevTests {
    /// All of them.
    All,
    /// `<Class>Test` for each class to mutate.
    Single,
    /// Those that Defects4J lists as relevant to the bug.
    Relevant,
}

/// What a file of a suite holds.
pub(super) enum Content {
    CopyOf(PathBuf),
    Text(String),
}

/// By their paths within the folder of tests.
pub(super) type Files = BTreeMap<PathBuf, Content>;

impl Project {
    /// The backup, if `suite` takes its tests from there and those in place are others.
    pub fn backup_used_by(&self, suite: &Suite) -> Result<Option<&Path>, RunError> {
        let is_used = match suite {
            Suite::Own => self.backup.stands_in()?,
            Suite::Tests { dev, .. } => dev.is_some(),
            Suite::InPlace | Suite::Dummy => false,
        };
        Ok((is_used && self.backup.differs()?).then_some(&self.backup.folder))
    }

    pub(super) fn files_of(&self, suite: &Suite, options: &Options) -> Result<Files, RunError> {
        let own = self.backup_used_by(suite)?.unwrap_or(self.tests());
        let (dev, added) = match suite {
            Suite::Dummy => {
                let own = self.backup().unwrap_or(own);
                return Ok(Files::from([self.dummy(own, options)?]));
            }
            Suite::Own | Suite::InPlace => (Some(DevTests::All), Vec::new()),
            Suite::Tests { dev, added } => (*dev, read_added(added)?),
        };
        let chosen = match dev {
            None => Vec::new(),
            Some(DevTests::All) => files_under(own)?,
            Some(DevTests::Single) => with_support(own, &self.single_tests(own, options)?, &added)?,
            Some(DevTests::Relevant) => with_support(own, &self.relevant_tests(options)?, &added)?,
        };
        let mut files = Files::new();
        for source in added {
            files.insert(source_path(&source.class()), Content::CopyOf(source.path));
        }
        for name in chosen.iter().filter_map(|path| path.strip_prefix(own).ok()) {
            files.insert(name.to_owned(), Content::CopyOf(own.join(name)));
        }
        Ok(files)
    }

    fn dummy(&self, own: &Path, options: &Options) -> Result<(PathBuf, Content), RunError> {
        let project = self.bug().map_or("", |(project, _)| project);
        let name = project.replace(|c: char| !c.is_ascii_alphanumeric(), "") + "DummyTest";
        let classes = self.classes(options);
        let (header, class) = match classes.first().and_then(|class| class.rsplit_once('.')) {
            Some((package, _)) => (
                format!("package {package};\n\n"),
                format!("{package}.{name}"),
            ),
            None => (String::new(), name.clone()),
        };
        let uses_junit5 = JavaSource::read_all(own)?
            .iter()
            .any(|source| source.words().any(|word| word == "jupiter"));
        let (parent, annotation) = if uses_junit5 {
            ("", "@org.junit.jupiter.api.Test ")
        } else {
            (" extends junit.framework.TestCase", "")
        };
        let text = format!(
            "{header}public class {name}{parent} {{\n    {annotation}public void testNothing() {{}}\n}}\n"
        );
        Ok((source_path(&class), Content::Text(text)))
    }

    fn single_tests(&self, own: &Path, options: &Options) -> Result<Vec<String>, RunError> {
        let classes = self.classes(options);
        if classes.is_empty() {
            return Err(RunError::NoClassNamed);
        }
        let tests: Vec<_> = classes
            .iter()
            .map(|class| format!("{}Test", outer_class(class)))
            .collect();
        if !tests
            .iter()
            .any(|test| own.join(source_path(test)).is_file())
        {
            return Err(RunError::Unsupported(format!(
                "{} has no {}",
                own.display(),
                tests.join(" or ")
            )));
        }
        Ok(tests)
    }

    fn relevant_tests(&self, options: &Options) -> Result<Vec<String>, RunError> {
        let (Some((project, bug)), Some(defects4j)) = (self.bug(), &options.defects4j) else {
            let problem =
                "only a Defects4J checkout has relevant tests, with `defects4j` on the PATH";
            return Err(RunError::Unsupported(problem.to_owned()));
        };
        defects4j.relevant_tests(project, bug)
    }
}

fn source_path(class: &str) -> PathBuf {
    let mut path: PathBuf = outer_class(class).split(['.', '/', '\\']).collect();
    path.set_extension("java");
    path
}

fn read_added(paths: &[PathBuf]) -> Result<Vec<JavaSource>, RunError> {
    let mut sources = Vec::new();
    for path in paths {
        let is_folder = fs::metadata(path).map_err(RunError::io(path))?.is_dir();
        let mut files = if is_folder {
            entries(path)
        } else {
            vec![path.clone()]
        };
        files.retain(|file| is_java(file) && file.is_file());
        if files.is_empty() {
            let problem = format!(
                "{} is not a Java file, nor a folder with one directly in it",
                path.display()
            );
            return Err(RunError::Unsupported(problem));
        }
        for file in files {
            sources.push(JavaSource::read(&file)?);
        }
    }
    Ok(sources)
}

/// The named tests, the sources that they need in order to compile, and all resources.
fn with_support(
    own: &Path,
    tests: &[String],
    added: &[JavaSource],
) -> Result<Vec<PathBuf>, RunError> {
    let sources = JavaSource::read_all(own)?;
    let named: Vec<PathBuf> = tests
        .iter()
        .map(|test| own.join(source_path(test)))
        .collect();
    let mut needed = Vec::new();
    let mut unused = FxHashMap::<&str, Vec<&JavaSource>>::default();
    for source in &sources {
        if named.contains(&source.path) {
            needed.push(source);
        } else if !added
            .iter()
            .any(|other| other.simple_name() == source.simple_name())
        {
            unused.entry(source.simple_name()).or_default().push(source);
        }
    }
    let mut files = files_under(own)?;
    files.retain(|path| !is_java(path));
    let mut take_mentioned = |source: &JavaSource| -> Vec<&JavaSource> {
        source
            .words()
            .filter_map(|word| unused.remove(word))
            .flatten()
            .collect()
    };
    needed.extend(added.iter().flat_map(&mut take_mentioned));
    while let Some(source) = needed.pop() {
        files.push(source.path.clone());
        needed.extend(take_mentioned(source));
    }
    Ok(files)
}
