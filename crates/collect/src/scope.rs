//! Which files are the project's own code.

use std::path::{Component, Path, PathBuf};

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};

use testsift_project::WorkFolder;
pub(crate) use testsift_project::canonical;

use crate::{Error, Options};

const DEPENDENCY_FOLDERS: [&str; 7] = [
    "node_modules",
    "site-packages",
    "dist-packages",
    "vendor",
    "third_party",
    "_deps",
    WorkFolder::NAME,
];
const TEST_FOLDERS: [&str; 5] = ["test", "tests", "testdata", "__tests__", "__mocks__"];

/// Whether a project-relative path lies in a folder that usually holds tests.
pub(crate) fn in_test_folder(path: &str) -> bool {
    folders(path).any(|folder| TEST_FOLDERS.contains(&folder))
}

fn in_dependency_folder(path: &str) -> bool {
    folders(path).any(|folder| DEPENDENCY_FOLDERS.contains(&folder))
}

fn folders(path: &str) -> impl Iterator<Item = &str> {
    path.rsplit('/').skip(1)
}

pub(crate) struct Scope {
    root: PathBuf,
    is_test_code: Box<dyn Fn(&str) -> bool + Send + Sync>,
    include: GlobSet,
    /// The include globs that ask for test code or dependencies by name.
    overrides: GlobSet,
    exclude: GlobSet,
}

impl Scope {
    /// `root` is canonical.
    pub(crate) fn new(
        root: PathBuf,
        options: &Options,
        is_test_code: impl Fn(&str) -> bool + Send + Sync + 'static,
    ) -> Result<Self, Error> {
        let tidy = |globs: &[String]| {
            globs
                .iter()
                .map(|glob| tidy_glob(glob, &root))
                .collect::<Vec<_>>()
        };
        let include = tidy(&options.include);
        let overrides = include.iter().filter(|glob| {
            [glob.to_string(), format!("{glob}/*")]
                .iter()
                .any(|path| is_test_code(path) || in_dependency_folder(path))
        });
        Ok(Self {
            overrides: glob_set(overrides)?,
            include: glob_set(&include)?,
            exclude: glob_set(&tidy(&options.exclude))?,
            is_test_code: Box::new(is_test_code),
            root,
        })
    }

    pub(crate) fn root(&self) -> &Path {
        &self.root
    }

    /// The path from the root, with forward slashes; `None` outside the project. A relative path
    /// starts at the root.
    pub(crate) fn relative(&self, path: &Path) -> Option<String> {
        let joined = self.root.join(path);
        let resolved = canonical(&joined).unwrap_or_else(|_| without_dots(&joined));
        let parts = resolved.strip_prefix(&self.root).ok()?.iter();
        let parts: Vec<_> = parts.map(|part| part.to_string_lossy()).collect();
        (!parts.is_empty()).then(|| parts.join("/"))
    }

    /// Whether the lines of this project-relative file belong in the spectrum.
    pub(crate) fn measures(&self, path: &str) -> bool {
        if self.exclude.is_match(path) {
            return false;
        }
        if (self.is_test_code)(path) || in_dependency_folder(path) {
            return self.overrides.is_match(path);
        }
        self.measures_product(path)
    }

    /// The same for a file that the build calls the product, whatever its path suggests.
    pub(crate) fn measures_product(&self, path: &str) -> bool {
        !self.exclude.is_match(path) && (self.include.is_empty() || self.include.is_match(path))
    }

    /// Whether the file is neither the project's code nor its tests.
    pub(crate) fn is_dependency(&self, path: &str) -> bool {
        in_dependency_folder(path) && !self.overrides.is_match(path)
    }

    /// Whether the user asked for this file although it is test code.
    pub(crate) fn is_requested(&self, path: &str) -> bool {
        self.overrides.is_match(path)
    }
}

pub(crate) fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for component in path.components() {
        match component {
            Component::ParentDir => drop(plain.pop()),
            other => plain.push(other),
        }
    }
    plain
}

fn tidy_glob(glob: &str, root: &Path) -> String {
    let glob = match Path::new(glob).strip_prefix(root) {
        Ok(inside) => format!("/{}", inside.display()),
        Err(_) => glob.to_owned(),
    };
    let glob = glob.replace('\\', "/");
    let glob = glob
        .strip_prefix('.')
        .filter(|rest| rest.starts_with('/'))
        .unwrap_or(&glob);
    glob.trim_end_matches('/').to_owned()
}

/// As in `.gitignore`: a glob without a slash matches at any depth, and a folder stands for its files.
fn glob_set<'a>(globs: impl IntoIterator<Item = &'a String>) -> Result<GlobSet, Error> {
    let refuse = |error: globset::Error| Error::Usage(error.to_string());
    let mut set = GlobSetBuilder::new();
    for glob in globs {
        let anchored = match glob.as_str() {
            "" | "." => "**".to_owned(),
            glob if glob.contains('/') => glob.trim_start_matches('/').to_owned(),
            glob => format!("**/{glob}"),
        };
        let contents = format!("{anchored}/**");
        for pattern in [anchored, contents] {
            set.add(
                GlobBuilder::new(&pattern)
                    .literal_separator(true)
                    .build()
                    .map_err(refuse)?,
            );
        }
    }
    set.build().map_err(refuse)
}

#[cfg(test)]
mod tests {
    use super::*;

    const FILES: [&str; 5] = [
        "src/a.py",
        "src/gen/b.py",
        "src/tests/c.py",
        "tests/d.py",
        "vendor/e.py",
    ];

    fn scope(include: &[&str], exclude: &[&str]) -> Scope {
        let mut options = Options::new("/no/project");
        options.include = include.iter().map(|glob| glob.to_string()).collect();
        options.exclude = exclude.iter().map(|glob| glob.to_string()).collect();
        Scope::new(options.root.clone(), &options, in_test_folder).unwrap()
    }

    fn measured(include: &[&str], exclude: &[&str]) -> Vec<&'static str> {
        let scope = scope(include, exclude);
        FILES
            .into_iter()
            .filter(|file| scope.measures(file))
            .collect()
    }

    #[test]
    fn tests_and_dependencies_stay_out_unless_a_glob_names_them() {
        assert_eq!(measured(&[], &[]), FILES[..2]);
        assert_eq!(measured(&["src/**"], &[]), FILES[..2]);
        assert_eq!(measured(&["./tests/", "vendor"], &[]), FILES[3..]);
    }

    #[test]
    fn globs_work_as_in_gitignore() {
        for glob in [
            "gen",
            "b.py",
            "src/gen/",
            r"src\gen\*.py",
            "/no/project/src/gen",
        ] {
            assert_eq!(measured(&[], &[glob]), FILES[..1], "{glob}");
        }
        assert_eq!(measured(&["src/*.py"], &[]), FILES[..1]);
    }

    #[test]
    fn paths_outside_the_project_have_no_relative_form() {
        let scope = scope(&[], &[]);
        assert_eq!(
            scope.relative(Path::new("src/../a.py")).as_deref(),
            Some("a.py")
        );
        assert_eq!(scope.relative(Path::new("../other/a.py")), None);
    }
}
