//! Applies the rules of what is measured to coverage that another tool collected.

use std::path::Path;

use rustc_hash::FxHashSet;
use testsift_core::{ElementId, Spectrum};

use crate::scope::{Scope, canonical, in_test_folder};
use crate::{Error, Options};
use testsift_project::SourceTree;

/// `spectrum` without the files that [`Options::include`] and [`Options::exclude`] leave out.
///
/// With `drop_tests`, test code and dependencies go too, as far as their paths give them away,
/// unless nothing else would be left.
pub fn narrow(spectrum: Spectrum, options: &Options, drop_tests: bool) -> Result<Spectrum, Error> {
    let has_globs = !(options.include.is_empty() && options.exclude.is_empty());
    if !(has_globs || drop_tests) {
        return Ok(spectrum);
    }
    let root = canonical(&options.root).map_err(Error::io(&options.root))?;
    let sources = SourceTree::new(&root);
    let scope = Scope::new(root, options, move |path| {
        drop_tests && looks_like_test(path)
    })?;
    let is_measured = |file: &str| {
        let located = (has_globs || Path::new(file).is_absolute())
            .then(|| sources.locate(file))
            .flatten();
        scope.measures(located.as_deref().unwrap_or(file))
    };
    let dropped: FxHashSet<&str> = spectrum.files().filter(|file| !is_measured(file)).collect();
    if dropped.is_empty() {
        return Ok(spectrum);
    }
    let is_kept = |id: &ElementId| {
        spectrum
            .element(*id)
            .file
            .is_none_or(|file| !dropped.contains(file))
    };
    let kept: Vec<ElementId> = spectrum.element_ids().filter(is_kept).collect();
    match (kept.is_empty(), has_globs) {
        (false, _) => Ok(spectrum.with_elements(&kept)),
        (true, false) => Ok(spectrum),
        (true, true) => Err(Error::Usage(
            "the files to include and exclude leave none to rank".into(),
        )),
    }
}

fn looks_like_test(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path);
    in_test_folder(path)
        || name == "conftest.py"
        || name.starts_with("test_")
        || ["_test.", ".test.", ".spec."]
            .iter()
            .any(|mark| name.contains(mark))
}
