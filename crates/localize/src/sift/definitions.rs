//! Credits the lines that ran before any test, such as a table built at import, to the tests that
//! run code which uses the name that they define.

use rustc_hash::{FxHashMap, FxHashSet};
use testsift_core::{BitMatrix, Counts, ElementId, Spectrum, TestId};

use super::lines::{Borrowed, Function, Line, Lines};
use super::resemblance::FailingNames;
use super::source::{Definition, Sources, identifiers};
use crate::{Formula, Tally};

/// How many definitions a name is followed through, as when a pattern is built from others.
const MOST_FOLLOWED: usize = 32;
/// A name with more uses is a common word, such as `name`, and its uses say nothing.
const MOST_USES: usize = 1000;

/// The definitions of a project, and where their names are used.
pub(super) struct Definitions<'a> {
    spectrum: &'a Spectrum,
    counts: &'a Counts,
    all: Vec<Defined<'a>>,
    /// By name without its outer underscores, since `_TABLE` often keeps a copy of `TABLE`.
    uses: FxHashMap<&'a str, Vec<Use>>,
    methods: FxHashMap<(&'a str, &'a str), Vec<ElementId>>,
}

pub(super) struct Defined<'a> {
    pub(super) file: &'a str,
    pub(super) definition: &'a Definition,
    /// Empty where coverage does not know the lines, as for a constant of a compiled language.
    pub(super) elements: Vec<ElementId>,
}

#[derive(Clone, Copy)]
enum Use {
    Run(ElementId),
    InDefinition(usize),
}

impl<'a> Definitions<'a> {
    pub(super) fn new(
        spectrum: &'a Spectrum,
        counts: &'a Counts,
        sources: &'a Sources<'_>,
    ) -> Self {
        let mut all = Vec::new();
        let mut first_in = FxHashMap::default();
        for file in spectrum.files() {
            first_in.insert(file, all.len());
            all.extend(sources.definitions(file).iter().map(|definition| Defined {
                file,
                definition,
                elements: Vec::new(),
            }));
        }
        let names = all.iter().flat_map(|defined| &defined.definition.names);
        let mut uses: FxHashMap<_, _> = names
            .map(|name| (name.trim_matches('_'), Vec::new()))
            .collect();
        let mut methods: FxHashMap<_, Vec<_>> = FxHashMap::default();

        let entries = entries(spectrum, counts, sources);
        for id in spectrum.element_ids() {
            let element = spectrum.element(id);
            let (Some(file), Some(number), Some(line)) =
                (element.file, element.line, sources.line(element))
            else {
                continue;
            };
            let function = sources.function_at(element);
            let definitions = sources.definitions(file);
            let position = definitions.partition_point(|known| *known.lines.end() < number);
            let usage = if definitions
                .get(position)
                .is_some_and(|known| known.lines.contains(&number))
            {
                all[first_in[file] + position].elements.push(id);
                Use::InDefinition(first_in[file] + position)
            } else {
                // A default argument is evaluated at import, and used whenever the function runs.
                let entry = function.and_then(|function| entries.get(&(file, function)));
                Use::Run(entry.map_or(id, |&entry| entry.max(id)))
            };
            for name in identifiers(&line.code) {
                uses.get_mut(name.trim_matches('_'))
                    .into_iter()
                    .for_each(|uses| uses.push(usage));
            }
            if let Some((class, _)) = function.and_then(|function| function.split_once('.')) {
                methods.entry((file, class)).or_default().push(id);
            }
        }
        uses.retain(|name, uses| !name.is_empty() && uses.len() <= MOST_USES);
        Self {
            spectrum,
            counts,
            all,
            uses,
            methods,
        }
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &Defined<'a>> {
        self.all.iter()
    }

    /// The lines in functions that use the `index`-th definition, perhaps through others.
    pub(super) fn users(&self, index: usize) -> Vec<ElementId> {
        let (mut followed, mut users) = (vec![index], Vec::new());
        let mut next = 0;
        while let Some(Defined {
            file, definition, ..
        }) = followed.get(next).map(|&index| &self.all[index])
        {
            next += 1;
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
                if definition.opens_class || name.starts_with("__") {
                    let class = if definition.opens_class {
                        name
                    } else {
                        &definition.class
                    };
                    users.extend(
                        self.methods
                            .get(&(*file, class.as_str()))
                            .into_iter()
                            .flatten(),
                    );
                }
            }
        }
        users.sort_unstable();
        users.dedup();
        users
    }

    /// Adds the lines of definitions that no failing test ran.
    pub(super) fn credit(&self, lines: &mut Lines, names: &FailingNames) {
        let is_unranked = |id: &&ElementId| self.counts.failed_at(**id) == 0;
        let unranked = self
            .all
            .iter()
            .enumerate()
            .filter(|(_, defined)| defined.elements.iter().any(|id| is_unranked(&id)));
        let (unranked, users): (Vec<_>, Vec<_>) = unranked
            .map(|(index, defined)| (defined, self.users(index)))
            .unzip();
        let (failing, passing) = (self.counts.failing(), self.counts.passing());

        let mut credited = Vec::new();
        for ((defined, users), tests) in unranked
            .into_iter()
            .zip(&users)
            .zip(tests_of(self.spectrum, &users))
        {
            let Definition {
                names: own, class, ..
            } = defined.definition;
            let tests = Some(tests).filter(|tests| tests.0 > 0);
            // With no use in sight, all that is known is that it ran before every test.
            let (ef, ep) = tests.unwrap_or((failing, passing));
            let ochiai = Formula::OCHIAI.score(Tally::new(ef, ep, failing, passing));
            let mut function = Function {
                size: 1,
                resemblance: names.resemblance(defined.file, &format!("{class}.{}", own.join(" "))),
                depth: None,
                borrowed: Some(Borrowed {
                    name: own.join(", "),
                    opens_class: defined.definition.opens_class,
                    users: tests,
                }),
            };
            let best_user = users
                .iter()
                .filter_map(|&id| lines.find(id))
                .max_by(|a, b| a.ochiai.total_cmp(&b.ochiai));
            if let Some(user) = best_user {
                function.resemblance = function
                    .resemblance
                    .best(lines.functions[user.function].resemblance);
            }
            let elements = defined.elements.iter().filter(is_unranked);
            credited.extend(elements.map(|&id| Line::new(id, lines.functions.len(), ochiai)));
            lines.functions.push(function);
        }
        lines.lines.extend(credited);
        lines.lines.sort_by_key(|line| line.element);
    }
}

/// The first line of each function that some test ran.
fn entries<'a>(
    spectrum: &'a Spectrum,
    counts: &Counts,
    sources: &'a Sources<'_>,
) -> FxHashMap<(&'a str, &'a str), ElementId> {
    let mut entries = FxHashMap::default();
    for id in spectrum
        .element_ids()
        .filter(|&id| counts.failed_at(id) + counts.passed_at(id) > 0)
    {
        let element = spectrum.element(id);
        if let Some(function) = element.file.zip(sources.function_at(element)) {
            entries.entry(function).or_insert(id);
        }
    }
    entries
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
