//! From the counters that one test left to the lines that it ran.
//!
//! Running gcov would read every object's notes again for each test, which takes far longer than
//! most tests do. Here they are read once.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};
use testsift_core::{ElementId, Frame};

use super::function_names::readable;
use super::gcov::{self, Graph, Notes};
use crate::Error;
use crate::probes::holds_code;
use crate::session::Session;

pub(super) struct Lines<'a> {
    session: &'a Session<'a>,
    build: &'a Path,
    /// By the path of their counters, from the build folder.
    objects: FxHashMap<PathBuf, Object>,
    /// For each measured file, whether each line, from 0, has more than brackets.
    code: FxHashMap<String, Vec<bool>>,
    elements: FxHashMap<String, FxHashMap<u32, ElementId>>,
}

/// The functions of an object file that have measured lines, by their numbers.
#[derive(Default)]
struct Object {
    stamp: u32,
    functions: FxHashMap<u32, Graph<ElementId>>,
}

impl<'a> Lines<'a> {
    pub(super) fn new(session: &'a Session<'a>, build: &'a Path) -> Self {
        Self {
            session,
            build,
            objects: FxHashMap::default(),
            code: FxHashMap::default(),
            elements: FxHashMap::default(),
        }
    }

    /// `stack` is where the test stood when a signal ended it.
    pub(super) fn covered(
        &mut self,
        counters: &Path,
        stack: &[Frame],
    ) -> Result<Vec<ElementId>, Error> {
        if !self.session.is_measuring() {
            return Ok(Vec::new());
        }
        let entries = walkdir::WalkDir::new(counters)
            .min_depth(1)
            .sort_by_file_name()
            .into_iter()
            .flatten();
        let paths = entries.map(walkdir::DirEntry::into_path).filter(|path| {
            path.extension()
                .is_some_and(|extension| extension == "gcda")
        });
        let mut files = Vec::new();
        for path in paths {
            let name = path.strip_prefix(counters).unwrap_or(&path).to_owned();
            if !self.objects.contains_key(&name) {
                let object = self.load(&self.build.join(&name).with_extension("gcno"))?;
                self.objects.insert(name.clone(), object);
            }
            files.push((path, name));
        }

        let stops: FxHashSet<_> = stack
            .iter()
            .filter_map(|frame| self.elements.get(&frame.file)?.get(&frame.line).copied())
            .collect();
        let mut covered: Vec<_> = stops.iter().copied().collect();
        for (path, name) in files {
            let object = &self.objects[&name];
            if object.functions.is_empty() {
                continue;
            }
            let bytes = fs::read(&path).map_err(Error::io(&path))?;
            // A test that is killed as it writes leaves a part, which is still of use.
            gcov::read_counters(&bytes, object.stamp, |function, counts| {
                let ran = !stops.is_empty() || counts.iter().any(|&count| count != 0);
                if let Some(graph) = object.functions.get(&function).filter(|_| ran) {
                    graph.add_lines_run(counts, |line| stops.contains(line), &mut covered);
                }
            });
        }
        covered.sort_unstable();
        covered.dedup();
        covered.shrink_to_fit();
        Ok(covered)
    }

    fn load(&mut self, path: &Path) -> Result<Object, Error> {
        // A test may have compiled a program of its own.
        if !path.exists() {
            return Ok(Object::default());
        }
        let bytes = fs::read(path).map_err(Error::io(path))?;
        let unreadable = || {
            io::Error::new(
                io::ErrorKind::InvalidData,
                "these are not the coverage notes of GCC 4.8 or later, or of Clang",
            )
        };
        let notes = Notes::read(&bytes)
            .ok_or_else(unreadable)
            .map_err(Error::io(path))?;
        let folder = self.build.join(&notes.folder);
        let files: Vec<_> = notes
            .files
            .iter()
            .map(|file| self.session.measured(folder.join(&**file)))
            .collect();

        let mut object = Object {
            stamp: notes.stamp,
            ..Object::default()
        };
        for function in notes.functions {
            let mut name = None;
            let graph = function.graph.with_lines(|(file, line)| {
                let file = files[file].as_deref()?;
                self.element(
                    file,
                    line,
                    name.get_or_insert_with(|| readable(&function.name)),
                )
            });
            if graph.has_lines() {
                object.functions.insert(function.number, graph);
            }
        }
        Ok(object)
    }

    fn element(&mut self, file: &str, line: u32, function: &str) -> Option<ElementId> {
        let code = self.code.entry(file.to_owned()).or_insert_with(|| {
            let bytes = fs::read(self.session.root().join(file)).unwrap_or_default();
            let text = String::from_utf8_lossy(&bytes);
            holds_code(
                &[""]
                    .into_iter()
                    .chain(text.lines().map(str::trim))
                    .collect::<Vec<_>>(),
            )
        });
        code.get(line as usize).filter(|&&holds_code| holds_code)?;
        let elements = self.elements.entry(file.to_owned()).or_default();
        Some(
            *elements
                .entry(line)
                .or_insert_with(|| self.session.line(file, line, Some(function))),
        )
    }
}
