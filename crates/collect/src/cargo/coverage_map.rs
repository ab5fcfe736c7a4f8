//! From a function's counters to its lines, read once from the instrumented programs.

use llvm_profparser::coverage::coverage_mapping::read_object_file;
use llvm_profparser::{Counter, CounterType, ExprKind, Expression, FunctionRecordV3, RegionKind};
use rustc_hash::FxHashMap;
use testsift_core::{ElementId, Frame};

use super::compile::Artifact;
use super::sources::Sources;

/// Tells the reader that file names are as LLVM has written them since version 13.
const FORMAT_VERSION: u64 = 8;

/// The hashes of a function's name and of its structure.
pub(super) type FunctionKey = (u64, u64);

pub(super) struct Function {
    expressions: Vec<Expression>,
    /// The lines that have run if a count is above zero.
    counted: Vec<(Counter, Vec<ElementId>)>,
}

/// The measured functions of all programs, since a test may start any of them.
#[derive(Default)]
pub(super) struct CoverageMap {
    functions: FxHashMap<FunctionKey, Function>,
    lines: FxHashMap<String, FxHashMap<usize, Option<ElementId>>>,
}

impl CoverageMap {
    /// Adds every measured line to the spectrum.
    pub(super) fn read(artifacts: &[Artifact], sources: &mut Sources<'_>) -> Self {
        let mut map = Self::default();
        for path in artifacts
            .iter()
            .filter_map(|artifact| artifact.executable.as_ref())
        {
            // A program without any function of the project has no map.
            let Ok(mut object) = read_object_file(path, FORMAT_VERSION) else {
                continue;
            };
            let mut tables: FxHashMap<u64, Vec<Option<String>>> = FxHashMap::default();
            for record in std::mem::take(&mut object.cov_fun) {
                let table = record.header.filenames_ref;
                let files = tables.entry(table).or_insert_with(|| {
                    let paths = object.get_files_from_id(table);
                    paths.iter().map(|path| sources.measured(path)).collect()
                });
                map.add(record, files, sources);
            }
        }
        map
    }

    fn add(&mut self, record: FunctionRecordV3, files: &[Option<String>], sources: &Sources<'_>) {
        let key = (record.header.name_hash, record.header.fn_hash);
        if self.functions.contains_key(&key) {
            return;
        }
        let mut counted: FxHashMap<Counter, Vec<ElementId>> = FxHashMap::default();
        for region in record
            .regions
            .iter()
            .filter(|region| region.kind == RegionKind::Code)
        {
            let Some(Some(file)) = files.get(region.file_id) else {
                continue;
            };
            let known = self.lines.entry(file.clone()).or_default();
            for line in region.loc.line_start..=region.loc.line_end {
                if let Some(id) = *known
                    .entry(line)
                    .or_insert_with(|| sources.line(file, line))
                {
                    let lines = counted.entry(region.count).or_default();
                    if lines.last() != Some(&id) {
                        lines.push(id);
                    }
                }
            }
        }
        // A crate that does not use a function has a stand-in for it, with no counters.
        counted.retain(|counter, _| !counter.is_zero());
        if !counted.is_empty() {
            let function = Function {
                expressions: record.expressions,
                counted: counted.into_iter().collect(),
            };
            self.functions.insert(key, function);
        }
    }

    pub(super) fn function(&self, key: FunctionKey) -> Option<&Function> {
        self.functions.get(&key)
    }

    pub(super) fn line_of(&self, frame: &Frame) -> Option<ElementId> {
        *self.lines.get(&frame.file)?.get(&(frame.line as usize))?
    }
}

impl Function {
    /// Counts assume that a function runs to its end, so a panic can make one negative: not run.
    pub(super) fn add_lines_run(&self, counters: &[i64], lines: &mut Vec<ElementId>) {
        let mut known = vec![None; self.expressions.len()];
        for (counter, counted) in &self.counted {
            if self.count(*counter, counters, &mut known) > 0 {
                lines.extend(counted);
            }
        }
    }

    fn count(&self, counter: Counter, counters: &[i64], known: &mut [Option<i64>]) -> i64 {
        let id = counter.id as usize;
        match (counter.kind, self.expressions.get(id)) {
            (CounterType::ProfileInstrumentation, _) => counters.get(id).copied().unwrap_or(0),
            (CounterType::Expression(kind), Some(expression)) => known[id].unwrap_or_else(|| {
                let left = self.count(expression.lhs, counters, known);
                let right = self.count(expression.rhs, counters, known);
                *known[id].insert(match kind {
                    ExprKind::Add => left.wrapping_add(right),
                    ExprKind::Subtract => left.wrapping_sub(right),
                })
            }),
            _ => 0,
        }
    }
}
