//! The training set, reduced without changing any sum that training takes over it.
//!
//! Identical columns become one, identical rows become one with a weight, and each row is stored
//! as its difference from the most similar row before it.

use rustc_hash::FxHashMap;
use testsift_core::{ColumnGroups, Spectrum, TestId, bits};

/// How many earlier rows are searched for a similar one. Similar tests tend to be neighbours.
const SEARCHED_ROWS: usize = 512;

/// The values of up to eight units, as the vector registers take them.
pub(super) type Lanes = [f64; LANES];
pub(super) const LANES: usize = 8;

pub(super) struct Input {
    /// Per row, the share of the cost that its tests carry.
    pub(super) share: Vec<f64>,
    /// Per row, the part of that share that its failing tests carry.
    pub(super) failed_share: Vec<f64>,
    parents: Vec<Option<u32>>,
    by_row: Differences,
    by_column: Differences,
}

impl Input {
    pub(super) fn new(
        spectrum: &Spectrum,
        tests: &[TestId],
        columns: &ColumnGroups,
        balance: bool,
    ) -> Self {
        let matrix = columns.matrix(spectrum, tests);
        let failing = spectrum.failing().count();
        let share_of =
            |failed: bool| match (balance && 0 < failing && failing < tests.len(), failed) {
                (false, _) => 1.0 / tests.len() as f64,
                (true, true) => 0.5 / failing as f64,
                (true, false) => 0.5 / (tests.len() - failing) as f64,
            };

        let (mut rows, mut share, mut failed_share) = (Vec::new(), Vec::new(), Vec::new());
        let mut known = FxHashMap::default();
        for (position, &test) in tests.iter().enumerate() {
            let row = *known.entry(matrix.row(position)).or_insert_with(|| {
                rows.push(matrix.row(position));
                share.push(0.0);
                failed_share.push(0.0);
                rows.len() - 1
            });
            let failed = spectrum.test(test).failed();
            share[row] += share_of(failed);
            failed_share[row] += if failed { share_of(failed) } else { 0.0 };
        }

        let parents = nearest_earlier(&rows);
        let mut by_row = vec![Vec::new(); rows.len()];
        let mut by_column = vec![Vec::new(); matrix.columns()];
        for (row, (words, parent)) in rows.iter().zip(&parents).enumerate() {
            let parent_word =
                |index: usize| parent.map_or(0, |parent| rows[parent as usize][index]);
            let differing: Vec<u64> = words
                .iter()
                .enumerate()
                .map(|(index, word)| word ^ parent_word(index))
                .collect();
            for column in bits::ones(&differing) {
                let sign = if words[column / 64] >> (column % 64) & 1 == 1 {
                    1.0
                } else {
                    -1.0
                };
                by_row[row].push((column as u32, sign));
                by_column[column].push((row as u32, sign));
            }
        }
        Self {
            share,
            failed_share,
            parents,
            by_row: Differences::new(by_row),
            by_column: Differences::new(by_column),
        }
    }

    pub(super) fn rows(&self) -> usize {
        self.share.len()
    }

    /// For each row, sums the values of the columns that it covers.
    #[inline(always)]
    pub(super) fn multiply(&self, of_columns: &[Lanes], of_rows: &mut [Lanes]) {
        for (row, parent) in self.parents.iter().enumerate() {
            let start = parent.map_or([0.0; LANES], |parent| of_rows[parent as usize]);
            of_rows[row] = self.by_row.sum(row, start, of_columns);
        }
    }

    /// For each column, sums the values of the rows that cover it. `of_rows` is used up.
    #[inline(always)]
    pub(super) fn multiply_transposed(&self, of_rows: &mut [Lanes], of_columns: &mut [Lanes]) {
        for (row, parent) in self.parents.iter().enumerate().rev() {
            if let Some(parent) = parent {
                let values = of_rows[row];
                add_scaled(&mut of_rows[*parent as usize], 1.0, &values);
            }
        }
        for (column, sum) in of_columns.iter_mut().enumerate() {
            *sum = self.by_column.sum(column, [0.0; LANES], of_rows);
        }
    }
}

/// For each row, the earlier row that differs from it least, unless the empty row does.
fn nearest_earlier(rows: &[&[u64]]) -> Vec<Option<u32>> {
    let sizes: Vec<usize> = rows.iter().map(|row| bits::count(row)).collect();
    let nearest = |row: usize| {
        let mut best = (sizes[row], None);
        for earlier in (row.saturating_sub(SEARCHED_ROWS)..row).rev() {
            if sizes[row].abs_diff(sizes[earlier]) < best.0 {
                let distance =
                    sizes[row] + sizes[earlier] - 2 * bits::count_both(rows[row], rows[earlier]);
                best = best.min((distance, Some(earlier as u32)));
            }
        }
        best.1
    };
    (0..rows.len()).map(nearest).collect()
}

/// Lists of indices with signs.
struct Differences {
    entries: Vec<(u32, f64)>,
    starts: Vec<usize>,
}

impl Differences {
    fn new(lists: Vec<Vec<(u32, f64)>>) -> Self {
        let mut starts = vec![0];
        lists
            .iter()
            .for_each(|list| starts.push(starts[starts.len() - 1] + list.len()));
        Self {
            entries: lists.concat(),
            starts,
        }
    }

    #[inline(always)]
    fn sum(&self, list: usize, mut sum: Lanes, values: &[Lanes]) -> Lanes {
        for &(index, sign) in &self.entries[self.starts[list]..self.starts[list + 1]] {
            add_scaled(&mut sum, sign, &values[index as usize]);
        }
        sum
    }
}

#[inline(always)]
pub(super) fn add_scaled(sums: &mut [f64], factor: f64, values: &[f64]) {
    for (sum, value) in sums.iter_mut().zip(values) {
        *sum += factor * value;
    }
}
