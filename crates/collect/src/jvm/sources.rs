//! From a compiled class back to its source file and the names that a reader uses.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};
use testsift_project::java::JavaModule;
use testsift_project::java::listing::visible_files;

use super::workspace::Workspace;
use crate::scope::in_test_folder;

/// Plugins for these languages do not always tell the build about their folders.
const OTHER_LANGUAGES: [&str; 3] = ["kotlin", "groovy", "scala"];

/// Under `src/main`, a package called `test` or a class called `TTest` is still the product.
pub(super) fn is_test_code(path: &str) -> bool {
    let file = path.rsplit('/').next().unwrap_or(path);
    let class = file.split('.').next().unwrap_or(file);
    let named_as_test = ["Test", "Tests", "TestCase"]
        .iter()
        .any(|end| class.ends_with(end));
    let in_product = ["src/main/", "src/java/"]
        .iter()
        .any(|folder| path.contains(folder));
    let in_test_set = ["src/test", "Test/java/"]
        .iter()
        .any(|folder| path.contains(folder));
    !in_product && (in_test_set || in_test_folder(path) || named_as_test)
}

#[derive(Default)]
pub(super) struct SourceFiles {
    roots: FxHashSet<PathBuf>,
    /// The roots of modules that tell their product from their tests.
    product_roots: FxHashSet<PathBuf>,
    test_roots: FxHashSet<PathBuf>,
    by_name: FxHashMap<OsString, Vec<PathBuf>>,
}

impl SourceFiles {
    /// Generated sources are left out: a fault is not fixed there.
    pub(super) fn add(&mut self, module: &JavaModule, workspace: &Workspace) {
        if !module.test_classes.is_empty() {
            let original = |root: &PathBuf| workspace.original(root);
            self.product_roots
                .extend(module.sources.iter().map(original));
            self.test_roots
                .extend(module.test_sources.iter().map(original));
        }
        let known = module.sources.iter().chain(&module.test_sources);
        let beside = known.clone().filter(|root| root.ends_with("java"));
        let beside = beside.flat_map(|root| OTHER_LANGUAGES.map(|name| root.with_file_name(name)));
        for root in known.cloned().chain(beside) {
            if !is_generated(&root, module) && self.roots.insert(root.clone()) {
                for path in visible_files(&workspace.original(&root)) {
                    let name = path.file_name().unwrap_or_default().to_owned();
                    self.by_name.entry(name).or_default().push(path);
                }
            }
        }
    }

    /// Whether the build compiles the file as the product. A package may be called `test` or `vendor`.
    pub(super) fn is_product(&self, file: &Path) -> bool {
        let lies_in = |roots: &FxHashSet<PathBuf>| file.ancestors().any(|it| roots.contains(it));
        lies_in(&self.product_roots) && !lies_in(&self.test_roots)
    }

    /// The source of `class`, whose file is called `file`. Of namesakes, one under `near` wins.
    /// Where no sources are known, it is the path that the package implies.
    pub(super) fn locate(&self, class: &str, file: &str, near: &Path) -> Option<PathBuf> {
        let mut implied: PathBuf = class.split('.').collect();
        implied.set_file_name(file);
        if self.roots.is_empty() {
            return Some(implied);
        }
        let candidates = self.by_name.get(OsStr::new(file))?;
        let in_package = candidates.iter().filter(|path| path.ends_with(&implied));
        let best = in_package.min_by_key(|path| (!path.starts_with(near), path.as_os_str().len()));
        match (best, &candidates[..]) {
            // A file need not lie in the folder of its package.
            (Some(path), _) | (None, [path]) => Some(path.clone()),
            (None, _) => None,
        }
    }

    /// The source of the class in a test's name.
    pub(super) fn locate_test(&self, test: &str, near: &Path) -> Option<PathBuf> {
        let class = test.split(['#', '$']).next()?;
        let name = class.rsplit('.').next()?;
        let mut files = ["java", "kt", "groovy", "scala"]
            .iter()
            .map(|end| format!("{name}.{end}"));
        files.find_map(|file| {
            self.locate(class, &file, near)
                .filter(|path| path.is_absolute())
        })
    }
}

fn is_generated(root: &Path, module: &JavaModule) -> bool {
    let inside = root.strip_prefix(&module.folder).unwrap_or(root);
    inside.starts_with("target") || inside.starts_with("build")
}

/// `Class.method`. A lambda counts as part of the method that holds it.
pub(super) fn function_name(class: &str, method: &str) -> String {
    let class = class.rsplit('.').next().unwrap_or(class).replace('$', ".");
    let holder = method.strip_prefix("lambda$").unwrap_or(method);
    match holder
        .split('$')
        .find(|part| !part.is_empty())
        .unwrap_or(method)
    {
        "new" => format!("{class}.<init>"),
        "static" => format!("{class}.<clinit>"),
        method => format!("{class}.{method}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn functions_are_named_as_in_the_source() {
        for (class, method, name) in [
            ("a.b.Cart", "add", "Cart.add"),
            ("a.Cart$Line", "<init>", "Cart.Line.<init>"),
            ("Cart", "lambda$total$0", "Cart.total"),
            ("Cart", "lambda$static$1", "Cart.<clinit>"),
        ] {
            assert_eq!(function_name(class, method), name);
        }
    }

    #[test]
    fn the_source_set_decides_what_is_test_code() {
        assert!(is_test_code("core/src/test/java/a/Fixtures.java"));
        assert!(is_test_code("src/integrationTest/java/a/Fixtures.java"));
        assert!(is_test_code("src/a/CartTest.java"));
        assert!(!is_test_code("src/main/java/stat/test/TTest.java"));
        assert!(!is_test_code("source/a/Cart.java"));
    }
}
