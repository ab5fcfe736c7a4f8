//! The project's Rust files, found by following each target's modules.

use std::fs;
use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};
use testsift_core::Frame;

use super::messages::{Artifact, Target};
use super::outline::Outline;
use crate::Warning;
use crate::session::Session;

#[derive(Default)]
pub(super) struct Sources {
    /// By path from the project's root. `None` for a file that cannot be read.
    outlines: FxHashMap<String, Option<Outline>>,
    /// For each file that a target has as a module, whether tests alone have it.
    only_in_tests: FxHashMap<String, bool>,
    /// By a target's root file and a path within it, the file and line of a test.
    tests: FxHashMap<PathBuf, FxHashMap<String, (String, u32)>>,
}

/// A file to read as a module.
struct Visit {
    path: PathBuf,
    /// Where the files of its submodules are.
    folder: PathBuf,
    /// Its path within the crate: empty, or ending in `::`.
    prefix: String,
    is_test: bool,
}

impl Sources {
    pub(super) fn of(session: &Session<'_>, artifacts: &[Artifact]) -> Self {
        let mut sources = Self::default();
        for Artifact { target, .. } in artifacts {
            if !sources.tests.contains_key(&target.src_path) {
                sources.follow_modules(session, target);
            }
        }
        sources
    }

    pub(super) fn any(&self, question: impl Fn(&Outline) -> bool) -> bool {
        self.outlines.values().flatten().any(question)
    }

    /// The file and line of a test, or of the function from which a macro made it.
    pub(super) fn place_of(&self, target: &Target, test: &str) -> Option<&(String, u32)> {
        let tests = self.tests.get(&target.src_path)?;
        tests
            .get(test)
            .or_else(|| tests.get(test.rsplit_once("::")?.0))
    }

    pub(super) fn is_test_code(&self, frame: &Frame) -> bool {
        let outline = self.outlines.get(&frame.file).and_then(Option::as_ref);
        self.only_in_tests.get(&frame.file) == Some(&true)
            || outline.is_some_and(|outline| outline.is_test(frame.line as usize))
    }

    /// The path from the root of a file whose lines belong in the spectrum.
    pub(super) fn measured(&mut self, session: &Session<'_>, path: &Path) -> Option<String> {
        let file = session.measured(path)?;
        let is_test = self.only_in_tests.get(&file) == Some(&true);
        if is_test && !session.scope().is_requested(&file) {
            return None;
        }
        // No module leads to a file that a macro includes.
        self.outline(session, &file)?;
        Some(file)
    }

    /// The function of a line in a [`measured`](Self::measured) file; `None` for a line that is a
    /// test's or has no code.
    pub(super) fn function_of_measured(
        &self,
        session: &Session<'_>,
        file: &str,
        line: u32,
    ) -> Option<Option<String>> {
        let (outline, line) = (self.outlines.get(file)?.as_ref()?, line as usize);
        let is_wanted = outline.has_code(line)
            && (!outline.is_test(line) || session.scope().is_requested(file));
        is_wanted.then(|| outline.function_at(line))
    }

    fn outline(&mut self, session: &Session<'_>, file: &str) -> Option<&Outline> {
        let read = || {
            let bytes = fs::read(session.root().join(file)).ok()?;
            let outline = Outline::of(&String::from_utf8_lossy(&bytes));
            if outline.is_none() {
                session.warn(Warning::UnreadableRust {
                    file: file.to_owned(),
                });
            }
            outline
        };
        self.outlines
            .entry(file.to_owned())
            .or_insert_with(read)
            .as_ref()
    }

    fn follow_modules(&mut self, session: &Session<'_>, target: &Target) {
        let folder_of = |path: &Path| path.parent().unwrap_or(path).to_owned();
        let mut tests = FxHashMap::default();
        let mut seen = FxHashSet::default();
        let mut waiting = vec![Visit {
            path: target.src_path.clone(),
            folder: folder_of(&target.src_path),
            prefix: String::new(),
            is_test: matches!(target.kind(), "test" | "bench" | "example"),
        }];
        while let Some(visit) = waiting.pop() {
            let Some(file) = session
                .relative(&visit.path)
                .filter(|file| seen.insert(file.clone()))
            else {
                continue;
            };
            *self.only_in_tests.entry(file.clone()).or_insert(true) &= visit.is_test;
            let Some(outline) = self.outline(session, &file) else {
                continue;
            };
            for (name, line) in &outline.tests {
                tests.insert(format!("{}{name}", visit.prefix), (file.clone(), *line));
            }
            for module in &outline.modules {
                let mut folder = visit.folder.clone();
                folder.extend(&module.names);
                let path = match &module.path {
                    Some(path) if module.names.len() == 1 => folder_of(&visit.path).join(path),
                    Some(path) => folder_of(&folder).join(path),
                    None if folder.join("mod.rs").is_file() => folder.join("mod.rs"),
                    None => folder.with_extension("rs"),
                };
                waiting.push(Visit {
                    folder: if module.path.is_some() {
                        folder_of(&path)
                    } else {
                        folder
                    },
                    path,
                    prefix: format!("{}{}::", visit.prefix, module.names.join("::")),
                    is_test: visit.is_test || module.is_test,
                });
            }
        }
        self.tests.insert(target.src_path.clone(), tests);
    }
}
