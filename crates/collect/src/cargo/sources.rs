//! The project's Rust files, found by following each target's modules.

use std::fs;
use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};
use testsift_core::{ElementId, Frame};

use super::compile::{Artifact, Target};
use super::outline::Outline;
use crate::session::Session;

pub(super) struct Sources<'a> {
    session: &'a Session<'a>,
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

impl<'a> Sources<'a> {
    pub(super) fn of(session: &'a Session<'a>, artifacts: &[Artifact]) -> Self {
        let mut sources = Self {
            session,
            outlines: FxHashMap::default(),
            only_in_tests: FxHashMap::default(),
            tests: FxHashMap::default(),
        };
        for Artifact { target, .. } in artifacts {
            if !sources.tests.contains_key(&target.src_path) {
                sources.follow_modules(target);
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
    pub(super) fn measured(&mut self, path: &Path) -> Option<String> {
        let file = self.session.measured(path)?;
        let is_test = self.only_in_tests.get(&file) == Some(&true);
        if is_test && !self.session.scope().is_requested(&file) {
            return None;
        }
        // No module leads to a file that a macro includes.
        self.outline(&file)?;
        Some(file)
    }

    /// Adds a line of a [`measured`](Self::measured) file, unless it is a test's or has no code.
    pub(super) fn line(&self, file: &str, line: usize) -> Option<ElementId> {
        let outline = self.outlines.get(file)?.as_ref()?;
        let is_wanted = outline.has_code(line)
            && (!outline.is_test(line) || self.session.scope().is_requested(file));
        is_wanted.then(|| {
            self.session
                .line(file, line as u32, outline.function_at(line).as_deref())
        })
    }

    fn outline(&mut self, file: &str) -> Option<&Outline> {
        let read = || {
            let bytes = fs::read(self.session.root().join(file)).ok()?;
            let outline = Outline::of(&String::from_utf8_lossy(&bytes));
            if outline.is_none() {
                self.session.warn(format!(
                    "{file} could not be read as Rust, and is not measured"
                ));
            }
            outline
        };
        self.outlines
            .entry(file.to_owned())
            .or_insert_with(read)
            .as_ref()
    }

    fn follow_modules(&mut self, target: &Target) {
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
            let Some(file) = self
                .session
                .relative(&visit.path)
                .filter(|file| seen.insert(file.clone()))
            else {
                continue;
            };
            *self.only_in_tests.entry(file.clone()).or_insert(true) &= visit.is_test;
            let Some(outline) = self.outline(&file) else {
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
