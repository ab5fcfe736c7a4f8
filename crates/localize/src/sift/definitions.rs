//! Credits the lines that run at load, such as a table built at import, to the tests that run code
//! which uses the name that they define.

use rustc_hash::{FxHashMap, FxHashSet};
use testsift_core::outline::{Definition, Outline, TokenKind};
use testsift_core::{BitMatrix, Counts, ElementId, Spectrum, TestId};

use super::lines::{Borrowed, Function, Line, Lines, coverage_score};
use super::sources::{SourceFile, Sources};
use super::words::identifiers;

/// How many definitions a name is followed through, as when a pattern is built from others.
const MOST_FOLLOWED: usize = 32;
/// A name with more uses is a common word, such as `name`, and its uses say nothing.
const MOST_USES: usize = 1000;

/// The definitions of a project, and where their names are used.
#[derive(Default)]
pub(super) struct Definitions<'a> {
    pub(super) all: Vec<Defined<'a>>,
    /// By name without its outer underscores, since `_TABLE` often keeps a copy of `TABLE`.
    uses: FxHashMap<&'a str, Vec<Use>>,
    /// By file and class.
    methods: FxHashMap<(&'a str, &'a str), Vec<ElementId>>,
}

pub(super) struct Defined<'a> {
    pub(super) file: &'a str,
    pub(super) definition: &'a Definition,
    /// Empty where coverage does not know the lines, as for a constant of a compiled language.
    pub(super) elements: Vec<ElementId>,
}

#[derive(Clone, Copy, PartialEq)]
enum Use {
    Run(ElementId),
    InDefinition(usize),
}

impl<'a> Definitions<'a> {
    pub(super) fn new(counts: &Counts, sources: &'a Sources<'_>) -> Self {
        let mut found = Self::default();
        let firsts: Vec<usize> = (sources.outlines())
            .map(|(path, file, outline)| found.add_file(path, file, outline))
            .collect();
        if found.all.is_empty() {
            return found;
        }
        for ((_, file, outline), first) in sources.outlines().zip(firsts) {
            found.find_uses(file, outline, first, counts);
        }
        // No failing test ran the other files. The words of their lines add the passing users.
        for file in sources.files.values().filter(|file| file.outline.is_none()) {
            let elements = file.elements_in(&(1..=u32::MAX)).iter();
            for &(line, id) in elements.filter(|(_, id)| counts.passed_at(*id) > 0) {
                identifiers(file.line(line)).for_each(|name| found.add_use(name, Use::Run(id)));
            }
        }
        (found.uses).retain(|name, uses| !name.is_empty() && uses.len() <= MOST_USES);
        found
    }

    /// Returns the index of the file's first definition.
    fn add_file(&mut self, path: &'a str, file: &SourceFile, outline: &'a Outline) -> usize {
        let first = self.all.len();
        let ids = |lines| file.elements_in(lines).iter().map(|&(_, id)| id);
        for definition in &outline.definitions {
            self.all.push(Defined {
                file: path,
                definition,
                elements: definition.lines.iter().flat_map(ids).collect(),
            });
            if !(definition.lines.iter()).any(|lines| outline.is_test(*lines.start())) {
                let names = definition.names.iter().map(|name| name.trim_matches('_'));
                self.uses.extend(names.map(|name| (name, Vec::new())));
            }
        }
        for function in outline.functions.iter().filter(|one| one.parent.is_none()) {
            if let Some(class) = function.owners.last() {
                let methods = self.methods.entry((path, class)).or_default();
                methods.extend(ids(&function.lines));
            }
        }
        first
    }

    fn find_uses(&mut self, file: &SourceFile, outline: &Outline, first: usize, counts: &Counts) {
        let is_run =
            |&&(_, id): &&(u32, ElementId)| counts.failed_at(id) + counts.passed_at(id) > 0;
        for token in &outline.tokens {
            let (name, line) = (token.text(&file.text), token.line);
            if token.kind != TokenKind::Name || !self.uses.contains_key(name.trim_matches('_')) {
                continue;
            }
            let starts = |known: &Definition| known.lines.first().map(|lines| *lines.start());
            let started =
                (outline.definitions).partition_point(|known| starts(known) <= Some(line));
            if started > 0 && outline.definitions[started - 1].has_line(line) {
                self.add_use(name, Use::InDefinition(first + started - 1));
                continue;
            }
            // A default argument is evaluated at import, and used whenever the function runs.
            let entry = (outline.function_at(line))
                .and_then(|function| file.elements_in(&function.lines).iter().find(is_run))
                .filter(|entry| entry.0 > line);
            for &(_, id) in entry.map_or_else(|| file.elements_for(line), std::slice::from_ref) {
                self.add_use(name, Use::Run(id));
            }
        }
    }

    fn add_use(&mut self, name: &str, usage: Use) {
        if let Some(uses) = self.uses.get_mut(name.trim_matches('_'))
            && uses.last() != Some(&usage)
        {
            uses.push(usage);
        }
    }

    /// The lines that use the `index`-th definition, directly or through other definitions. One
    /// that `is_last` is not followed, and its own lines are the users.
    pub(super) fn users(
        &self,
        index: usize,
        is_last: impl Fn(&Defined<'_>) -> bool,
    ) -> Vec<ElementId> {
        let (mut followed, mut users) = (vec![index], Vec::new());
        let mut next = 0;
        while let Some(defined) = followed.get(next).map(|&index| &self.all[index]) {
            next += 1;
            if next > 1 && is_last(defined) {
                users.extend(&defined.elements);
                continue;
            }
            let definition = defined.definition;
            for name in &definition.names {
                for usage in self.uses.get(name.trim_matches('_')).into_iter().flatten() {
                    match *usage {
                        Use::Run(id) => users.push(id),
                        Use::InDefinition(other)
                            if followed.len() < MOST_FOLLOWED && !followed.contains(&other) =>
                        {
                            followed.push(other);
                        }
                        Use::InDefinition(_) => {}
                    }
                }
                // A class and its operators, such as `__eq__`, are at work without being named.
                let class = match definition.opens_class {
                    true => name,
                    false if name.starts_with("__") => &definition.class,
                    false => continue,
                };
                let methods = self.methods.get(&(defined.file, class.as_str()));
                users.extend(methods.into_iter().flatten());
            }
        }
        users.sort_unstable();
        users.dedup();
        users
    }

    /// Gives each line of a definition the score of its users' tests, where that is above its own.
    pub(super) fn credit(
        &self,
        spectrum: &Spectrum,
        counts: &Counts,
        mentions: &FxHashMap<&str, (u32, u32)>,
        lines: &mut Lines<'a>,
    ) {
        let (listed, users): (Vec<_>, Vec<_>) = (self.all.iter().enumerate())
            .filter(|(_, defined)| !defined.elements.is_empty())
            .map(|(index, defined)| (defined, self.users(index, |_| false)))
            .unzip();
        let tests = tests_of(spectrum, &users);

        let mut added = Vec::new();
        for ((defined, users), tests) in listed.into_iter().zip(&users).zip(tests) {
            let Definition { names, class, .. } = defined.definition;
            let naming = names.iter().filter_map(|name| mentions.get(name.as_str()));
            // The tests of the two kinds may be the same.
            let tests = naming.fold(tests, |all, more| (all.0.max(more.0), all.1.max(more.1)));
            let tests = Some(tests).filter(|tests| tests.0 > 0);
            // With no use in sight, all that is known is that it ran before every test.
            let (failed, passed) = tests.unwrap_or((counts.failing(), counts.passing()));
            let ochiai = coverage_score(failed, passed, counts);
            let best_user = (users.iter())
                .filter_map(|&id| Some(lines.lines[lines.position(id)?]))
                .max_by(|a, b| a.ochiai.total_cmp(&b.ochiai));
            let function = lines.functions.len();
            for &element in &defined.elements {
                let line = Line {
                    element,
                    function,
                    tests: (failed, passed),
                    ochiai,
                };
                match lines.position(element).map(|at| &mut lines.lines[at]) {
                    Some(own) if tests.is_some() && own.ochiai < ochiai => *own = line,
                    None if ochiai > 0.0 => added.push(line),
                    _ => {}
                }
            }
            lines.functions.push(Function {
                file: defined.file,
                name: format!("{class}.{}", names.join(" ")).into(),
                borrowed: Some(Box::new(Borrowed {
                    name: names.join(", "),
                    opens_class: defined.definition.opens_class,
                    users: tests,
                    best_user: best_user.map(|user| user.function),
                    uses: Vec::from_iter(
                        users.iter().copied().filter(|&id| counts.failed_at(id) > 0),
                    ),
                })),
            });
        }
        lines.add(added);
    }
}

/// For each set of lines, how many failing and how many passing tests run any of them.
fn tests_of(spectrum: &Spectrum, sets: &[Vec<ElementId>]) -> Vec<(u32, u32)> {
    let lines: FxHashSet<ElementId> = sets.iter().flatten().copied().collect();
    if lines.is_empty() {
        return vec![(0, 0); sets.len()];
    }
    let mut lines: Vec<ElementId> = lines.into_iter().collect();
    lines.sort_unstable();
    let count = |tests: Vec<TestId>| -> Vec<u32> {
        let tests_by_line = BitMatrix::project(spectrum, &tests, &lines).transposed();
        let count = |set: &Vec<ElementId>| {
            let mut union = vec![0_u64; tests.len().div_ceil(64)];
            for line in set.iter().filter_map(|id| lines.binary_search(id).ok()) {
                union
                    .iter_mut()
                    .zip(tests_by_line.row(line))
                    .for_each(|(word, more)| *word |= more);
            }
            union.iter().map(|word| word.count_ones()).sum()
        };
        sets.iter().map(count).collect()
    };
    let (failed, passed) = (
        count(spectrum.failing().collect()),
        count(spectrum.passing().collect()),
    );
    failed.into_iter().zip(passed).collect()
}
