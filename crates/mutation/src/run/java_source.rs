//! As much of a Java source file as it takes to place it and to tell whether it is a test.

use std::fs;
use std::path::{Path, PathBuf};

use testsift_core::outline::TokenKind;
use testsift_syntax::JavaFile;
use walkdir::WalkDir;

use super::error::RunError;

pub(super) struct JavaSource {
    pub(super) path: PathBuf,
    text: String,
    file: JavaFile,
}

impl JavaSource {
    pub(super) fn read(path: &Path) -> Result<Self, RunError> {
        let bytes = fs::read(path).map_err(RunError::io(path))?;
        Ok(Self::new(path, &String::from_utf8_lossy(&bytes)))
    }

    fn new(path: &Path, text: &str) -> Self {
        Self {
            path: path.to_owned(),
            text: text.to_owned(),
            file: JavaFile::parse(text).unwrap_or_default(),
        }
    }

    /// Every source under a folder, by path.
    pub(super) fn read_all(folder: &Path) -> Result<Vec<Self>, RunError> {
        files_under(folder)?
            .iter()
            .filter(|path| is_java(path))
            .map(|path| Self::read(path))
            .collect()
    }

    pub(super) fn package(&self) -> Option<&str> {
        self.file.package.as_deref()
    }

    pub(super) fn simple_name(&self) -> &str {
        self.path
            .file_stem()
            .and_then(|stem| stem.to_str())
            .unwrap_or_default()
    }

    pub(super) fn class(&self) -> String {
        match self.package() {
            Some(package) => format!("{package}.{}", self.simple_name()),
            None => self.simple_name().to_owned(),
        }
    }

    /// Whether JUnit can run it: it is not abstract, and has a test method or extends a test class.
    pub(super) fn is_test(&self) -> bool {
        let mut classes = self.file.classes.iter();
        let Some(class) = classes.find(|class| class.name == self.simple_name()) else {
            return false;
        };
        let is = |modifier| class.modifiers.iter().any(|word| word == modifier);
        let extends_test = (class.parent.as_ref()).is_some_and(|parent| parent.contains("Test"));
        !is("abstract") && (!self.file.tests.is_empty() || (is("public") && extends_test))
    }

    /// The names in its code.
    pub(super) fn words(&self) -> impl Iterator<Item = &str> {
        let tokens = self.file.outline.tokens.iter();
        let names = tokens.filter(|token| token.kind == TokenKind::Name);
        names.map(|name| name.text(&self.text))
    }
}

pub(super) fn is_java(path: &Path) -> bool {
    path.extension()
        .is_some_and(|extension| extension == "java")
}

/// The files under a folder, links followed, by path. A missing folder has none.
pub(super) fn files_under(folder: &Path) -> Result<Vec<PathBuf>, RunError> {
    if !folder.exists() {
        return Ok(Vec::new());
    }
    let mut files = Vec::new();
    for entry in WalkDir::new(folder).follow_links(true).sort_by_file_name() {
        match entry {
            Ok(entry) if entry.file_type().is_file() => files.push(entry.into_path()),
            Err(error) if !error.path().is_some_and(Path::is_symlink) => {
                return Err(RunError::walk(error));
            }
            _ => {}
        }
    }
    Ok(files)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn source(text: &str) -> JavaSource {
        JavaSource::new(Path::new("A.java"), text)
    }

    #[test]
    fn comments_do_not_name_the_package() {
        assert_eq!(
            source("/* package no; */ // package never;\npackage a.b2;").class(),
            "a.b2.A"
        );
        assert_eq!(
            source("class A { String s = \"package no;\"; }").class(),
            "A"
        );
    }

    #[test]
    fn tests_are_concrete_classes_with_test_methods_or_a_test_parent() {
        for (text, is_test) in [
            (
                "public class A { @org.junit.Test(timeout = 1) public void a() {} }",
                true,
            ),
            (
                "public final class A extends junit.framework.TestCase {}",
                true,
            ),
            ("public class A<T> extends BaseTest<T> {}", true),
            (
                "public abstract class A { @Test public void a() {} }",
                false,
            ),
            ("class A extends TestCase {}", false),
            (
                "public class A { /* @Test */ class B extends TestCase {} }",
                false,
            ),
        ] {
            assert_eq!(source(text).is_test(), is_test, "{text}");
        }
    }
}
