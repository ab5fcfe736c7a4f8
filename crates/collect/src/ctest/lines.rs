//! From the counters that one test left to the lines that it ran.
//!
//! Running gcov would read every object's notes again for each test, which takes far longer than
//! most tests do. Here they are read once.

use std::fs;
use std::io;
use std::path::{Component, Path, PathBuf};

use rustc_hash::FxHashMap;
use testsift_core::ElementId;

use super::build::Build;
use super::function_names::readable;
use super::gcov::{self, Graph, Notes, Stop};
use crate::Error;
use crate::probes::holds_code;
use crate::session::Session;
use crate::stops::Stack;

pub(super) struct Lines<'a> {
    session: &'a Session<'a>,
    build: &'a Build,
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
    pub(super) fn new(session: &'a Session<'a>, build: &'a Build) -> Self {
        Self {
            session,
            build,
            objects: FxHashMap::default(),
            code: FxHashMap::default(),
            elements: FxHashMap::default(),
        }
    }

    /// `stacks` are where the test's threads stood when it ended early.
    pub(super) fn covered(
        &mut self,
        counters: &Path,
        stacks: &[Stack],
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
        let parts = self.build.folder.components();
        let unrooted = PathBuf::from_iter(parts.filter(|it| matches!(it, Component::Normal(_))));
        let mut files = Vec::new();
        for path in paths {
            let name = path.strip_prefix(counters).unwrap_or(&path);
            // A program without our variables gives the whole path of its object.
            let name = name.strip_prefix(&unrooted).unwrap_or(name).to_owned();
            if !self.objects.contains_key(&name) {
                let object = self.load(&self.build.folder.join(&name).with_extension("gcno"))?;
                self.objects.insert(name.clone(), object);
            }
            files.push((path, name));
        }

        let stops = self.stops(stacks);
        let mut covered: Vec<_> = stops.iter().map(|stop| stop.line).collect();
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
                    graph.add_lines_run(counts, &stops, &mut covered);
                }
            });
        }
        covered.sort_unstable();
        covered.dedup();
        covered.shrink_to_fit();
        Ok(covered)
    }

    fn stops(&self, stacks: &[Stack]) -> Vec<Stop<ElementId>> {
        let mut calls = FxHashMap::<_, i64>::default();
        for place in stacks.iter().flat_map(|stack| &stack.places) {
            *calls
                .entry((&place.path, place.line, place.column))
                .or_default() += 1;
        }
        let stop = |((path, line, _), calls): ((&String, u32, u32), i64)| {
            let file = self
                .session
                .relative(self.build.tree.original(path.as_ref()))?;
            let line = *self.elements.get(&file)?.get(&line)?;
            Some(Stop { line, calls })
        };
        calls.into_iter().filter_map(stop).collect()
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
        let folder = self.build.folder.join(&notes.folder);
        let files: Vec<_> = notes
            .files
            .iter()
            .map(|file| {
                self.session
                    .measured(self.build.tree.original(&folder.join(&**file)))
            })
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
