//! The groups of lines that the judged tests cannot tell apart, and how each candidate cuts them.
//!
//! An answer only splits groups, so only the lines that leave a group are counted again.

use std::iter::Sum;
use std::ops::{AddAssign, Range, SubAssign};

use rayon::prelude::*;
use testsift_core::bits::ones;
use testsift_core::{BitMatrix, ColumnGroups, Spectrum, TestId};

use crate::Error;

/// 4 GiB of bits.
const MOST_CELLS: u64 = 1 << 35;
/// Below this many tests per thread, starting threads costs more than it saves.
pub(crate) const TESTS_PER_THREAD: usize = 4096;

/// An amount of lines. The mass sums their priors in fixed point, so that it subtracts exactly.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Extent {
    pub(crate) lines: u32,
    pub(crate) mass: u32,
}

impl AddAssign for Extent {
    fn add_assign(&mut self, other: Self) {
        self.lines += other.lines;
        self.mass += other.mass;
    }
}

impl SubAssign for Extent {
    fn sub_assign(&mut self, other: Self) {
        self.lines -= other.lines;
        self.mass -= other.mass;
    }
}

impl Sum for Extent {
    fn sum<I: Iterator<Item = Self>>(extents: I) -> Self {
        let mut total = Self::default();
        extents.for_each(|extent| total += extent);
        total
    }
}

/// A spectrum as dense bits, with identical lines merged into one column.
#[derive(Debug)]
pub(crate) struct Columns {
    pub(crate) matrix: BitMatrix,
    merged: ColumnGroups,
    extents: Vec<Extent>,
    /// For each test, all that it covers.
    totals: Vec<Extent>,
    /// For each line, from 0 to 1.
    priors: Vec<f64>,
    /// The mass of a line whose prior is 1.
    pub(crate) full_mass: u32,
}

impl Columns {
    pub(crate) fn new(spectrum: &Spectrum, priors: &[f64]) -> Result<Self, Error> {
        let lines = spectrum.element_count();
        let full_mass = u32::MAX.checked_div(lines as u32).ok_or(Error::NoLines)?;
        let tests: Vec<TestId> = spectrum.test_ids().collect();
        let merged = ColumnGroups::new(spectrum, &tests, spectrum.element_ids());
        let columns = merged.members().len();
        if tests.len() as u64 * columns as u64 > MOST_CELLS {
            return Err(Error::TooLarge {
                tests: tests.len(),
                columns,
            });
        }

        let given = |line: usize| priors.get(line).filter(|prior| !prior.is_nan());
        let priors: Vec<f64> = (0..lines)
            .map(|line| given(line).map_or(1.0, |prior| prior.clamp(0.0, 1.0)))
            .collect();
        let mut mass_before = vec![0];
        for (line, prior) in priors.iter().enumerate() {
            mass_before.push(mass_before[line] + (prior * f64::from(full_mass)).ceil() as u32);
        }
        let extent = |run: Range<usize>| Extent {
            lines: run.len() as u32,
            mass: mass_before[run.end] - mass_before[run.start],
        };
        let extents = merged.members().iter().map(|lines| {
            lines
                .iter()
                .map(|line| extent(line.index()..line.index() + 1))
                .sum()
        });
        Ok(Self {
            matrix: merged.matrix(spectrum, &tests),
            extents: extents.collect(),
            totals: tests
                .iter()
                .map(|&test| spectrum.row(test).runs().map(extent).sum())
                .collect(),
            merged,
            priors,
            full_mass,
        })
    }
}

/// The part of one group that a test covers.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cut {
    pub(crate) group: u32,
    pub(crate) extent: Extent,
}

/// One group: its size, and a column that stands for it.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Cell {
    pub(crate) extent: Extent,
    pub(crate) column: usize,
}

#[derive(Clone, Debug)]
pub(crate) struct Partition {
    group_of: Vec<u32>,
    pub(crate) cells: Vec<Cell>,
    /// For each test, the groups that it reaches.
    pub(crate) cuts: Vec<Vec<Cut>>,
}

impl Partition {
    /// The groups that `tests` leave.
    pub(crate) fn new(columns: &Columns, tests: impl IntoIterator<Item = TestId>) -> Self {
        let whole = Cell {
            extent: columns.extents.iter().copied().sum(),
            column: 0,
        };
        let cuts = |&extent: &Extent| {
            Vec::from_iter((extent.lines > 0).then_some(Cut { group: 0, extent }))
        };
        let mut partition = Self {
            group_of: vec![0; columns.extents.len()],
            cells: vec![whole],
            cuts: columns.totals.iter().map(cuts).collect(),
        };
        partition.refine(columns, tests);
        partition
    }

    /// For each line, the score of its group times its own prior.
    pub(crate) fn spread(&self, columns: &Columns, by_group: &[f64]) -> Vec<f64> {
        let mut scores = columns.priors.clone();
        for (lines, &group) in columns.merged.members().iter().zip(&self.group_of) {
            lines
                .iter()
                .for_each(|line| scores[line.index()] *= by_group[group as usize]);
        }
        scores
    }

    /// Parts the lines that any of `tests` tells apart.
    pub(crate) fn refine(&mut self, columns: &Columns, tests: impl IntoIterator<Item = TestId>) {
        let first_new = self.cells.len();
        let before = self.group_of.clone();
        let mut sizes = vec![0; first_new];
        before.iter().for_each(|&group| sizes[group as usize] += 1);
        for test in tests {
            split(
                &mut self.group_of,
                &mut sizes,
                columns.matrix.row(test.index()),
            );
        }
        if sizes.len() == first_new {
            return;
        }

        self.cells = vec![Cell::default(); sizes.len()];
        let mut moved = BitMatrix::new(1, self.group_of.len());
        for (column, &group) in self.group_of.iter().enumerate() {
            let cell = &mut self.cells[group as usize];
            cell.extent += columns.extents[column];
            cell.column = column;
            if group as usize >= first_new {
                moved.set(0, column);
            }
        }
        let moves = Moves {
            words: moved
                .row(0)
                .iter()
                .copied()
                .enumerate()
                .filter(|&(_, word)| word != 0)
                .collect(),
            destinations: self
                .group_of
                .iter()
                .copied()
                .zip(columns.extents.iter().copied())
                .collect(),
            origins: self.cells.iter().map(|cell| before[cell.column]).collect(),
        };
        let tally = || Tally {
            extents: vec![Extent::default(); sizes.len()],
            reached: Vec::new(),
        };
        let tests = self
            .cuts
            .par_iter_mut()
            .enumerate()
            .with_min_len(TESTS_PER_THREAD);
        tests.for_each_init(tally, |tally, (test, cuts)| {
            moves.apply(columns.matrix.row(test), cuts, tally)
        });
    }
}

/// Splits each group that `row` covers in part. The smaller side gets the new number, so a column
/// moves at most log₂ n times over a whole session.
fn split(group_of: &mut [u32], sizes: &mut Vec<usize>, row: &[u64]) {
    let mut covered = vec![0; sizes.len()];
    ones(row).for_each(|column| covered[group_of[column] as usize] += 1);
    let mut leaving = vec![[None; 2]; sizes.len()];
    for (group, inside) in covered.into_iter().enumerate() {
        let outside = sizes[group] - inside;
        let smaller = inside.min(outside);
        if smaller > 0 {
            leaving[group][usize::from(inside <= outside)] = Some(sizes.len() as u32);
            sizes[group] -= smaller;
            sizes.push(smaller);
        }
    }
    for (column, group) in group_of.iter_mut().enumerate() {
        let side = (row[column / 64] >> (column % 64)) & 1;
        *group = leaving[*group as usize][side as usize].unwrap_or(*group);
    }
}

/// The columns that changed group in one refinement.
struct Moves {
    /// The words of a row that hold such columns, each with their bits.
    words: Vec<(usize, u64)>,
    /// For each column, its group and its extent.
    destinations: Vec<(u32, Extent)>,
    /// For each group, the group that it was part of.
    origins: Vec<u32>,
}

/// Scratch space, all zeros between tests.
struct Tally {
    extents: Vec<Extent>,
    reached: Vec<u32>,
}

impl Moves {
    fn apply(&self, row: &[u64], cuts: &mut Vec<Cut>, tally: &mut Tally) {
        let Tally { extents, reached } = tally;
        for &(index, mask) in &self.words {
            let mut bits = row[index] & mask;
            while bits != 0 {
                let (group, extent) =
                    self.destinations[64 * index + bits.trailing_zeros() as usize];
                if extents[group as usize].lines == 0 {
                    reached.push(group);
                }
                extents[group as usize] += extent;
                bits &= bits - 1;
            }
        }
        if reached.is_empty() {
            return;
        }
        for &group in reached.iter() {
            let extent = extents[group as usize];
            extents[self.origins[group as usize] as usize] += extent;
        }
        let mut take = |group: u32| std::mem::take(&mut extents[group as usize]);
        cuts.retain_mut(|cut| {
            cut.extent -= take(cut.group);
            cut.extent.lines > 0
        });
        cuts.extend(reached.drain(..).map(|group| Cut {
            group,
            extent: take(group),
        }));
    }
}
