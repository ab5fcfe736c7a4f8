use proptest::prelude::*;
use testsift_core::{BitMatrix, ColumnGroups, ElementId, Ranks, TestId, Ties, bits};

use crate::{matrices, seeded, spectrum_of};

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn counts_are_column_sums(matrix in matrices()) {
        let sum = |turn: usize, column: usize| matrix.iter().skip(turn).step_by(3).filter(|row| row[column]).count() as u32;
        let plain: Vec<_> = (0..matrix[0].len()).map(|column| (sum(0, column), sum(1, column))).collect();
        prop_assert_eq!(spectrum_of(&matrix).counts().iter().collect::<Vec<_>>(), plain);
    }

    #[test]
    fn groups_are_the_identical_columns(matrix in matrices()) {
        let spectrum = spectrum_of(&matrix);
        let tests: Vec<TestId> = spectrum.test_ids().collect();
        let column = |id: ElementId| matrix.iter().map(|row| row[id.index()]).collect::<Vec<_>>();
        let mut plain: Vec<Vec<ElementId>> = Vec::new();
        for id in spectrum.element_ids() {
            match plain.iter_mut().find(|members| column(members[0]) == column(id)) {
                Some(members) => members.push(id),
                None => plain.push(vec![id]),
            }
        }
        let groups = ColumnGroups::new(&spectrum, &tests, spectrum.element_ids());
        prop_assert_eq!(groups.members(), plain);
    }

    #[test]
    fn a_few_elements_are_grouped_as_among_all(
        matrix in matrices(),
        picks in prop::collection::vec(0..1500_usize, 0..5),
    ) {
        // Every other element makes rows long enough to be searched by stretches.
        let comb = (0..matrix[0].len()).map(|index| index % 2 == 0).collect();
        let spectrum = spectrum_of(&[matrix, vec![comb]].concat());
        let tests: Vec<TestId> = spectrum.test_ids().collect();
        let picks = || picks.iter().flat_map(|&pick| [pick + 2, pick]).map(ElementId::new);
        let all = ColumnGroups::new(&spectrum, &tests, spectrum.element_ids());
        let few = ColumnGroups::new(&spectrum, &tests, picks());
        for (left, right) in picks().flat_map(|left| picks().map(move |right| (left, right))) {
            prop_assert_eq!(
                few.group_of(left) == few.group_of(right),
                all.group_of(left) == all.group_of(right)
            );
        }
    }

    #[test]
    fn projection_and_transposition_keep_each_cell(matrix in matrices()) {
        let spectrum = spectrum_of(&matrix);
        let tests: Vec<TestId> = spectrum.test_ids().collect();
        let elements: Vec<ElementId> = (0..matrix[0].len()).rev().step_by(3).map(ElementId::new).collect();
        let projected = BitMatrix::project(&spectrum, &tests, &elements);
        let transposed = projected.transposed();
        for (row, cells) in matrix.iter().enumerate() {
            for (column, id) in elements.iter().enumerate() {
                prop_assert_eq!(projected.get(row, column), cells[id.index()]);
                prop_assert_eq!(transposed.get(column, row), cells[id.index()]);
            }
        }
    }

    #[test]
    fn bits_are_counted_as_one_by_one(pairs in prop::collection::vec(any::<(u64, u64)>(), 0..70)) {
        let (left, right): (Vec<u64>, Vec<u64>) = pairs.into_iter().unzip();
        let bit = |words: &[u64], index: usize| words[index / 64] >> (index % 64) & 1 == 1;
        let set: Vec<usize> = (0..64 * left.len()).filter(|&index| bit(&left, index)).collect();
        let both = set.iter().filter(|&&index| bit(&right, index)).count();
        prop_assert_eq!(bits::count(&left), set.len());
        prop_assert_eq!(bits::count_both(&left, &right), both);
        prop_assert_eq!(bits::count_only_left(&left, &right), set.len() - both);
        prop_assert_eq!(bits::ones(&left).collect::<Vec<_>>(), set);
    }

    #[test]
    fn places_count_higher_and_equal_scores(
        scores in prop::collection::vec(prop::sample::select(vec![f64::NAN, -1.0, -0.0, 0.0, 0.5, 2.0, f64::INFINITY]), 0..40),
    ) {
        let ranks = Ranks::new(&scores);
        let scores: Vec<f64> = scores.iter().map(|score| score.max(f64::NEG_INFINITY)).collect();
        let mut order: Vec<usize> = (0..scores.len()).collect();
        order.sort_by(|&a, &b| scores[b].partial_cmp(&scores[a]).unwrap());
        prop_assert_eq!(ranks.order().collect::<Vec<_>>(), order);
        for (item, &score) in scores.iter().enumerate() {
            prop_assert_eq!(ranks.place(item).above, scores.iter().filter(|&&other| other > score).count());
            prop_assert_eq!(ranks.place(item).tied, scores.iter().filter(|&&other| other == score).count());
        }
    }
}

#[test]
fn a_tie_takes_its_first_middle_or_last_position() {
    let place = Ranks::new(&[9.0, 5.0, 5.0, 1.0]).place(2);
    assert_eq!(
        [Ties::Best, Ties::Average, Ties::Worst].map(|ties| place.rank(ties)),
        [2.0, 2.5, 3.0]
    );
}

#[test]
fn threads_give_the_plain_result() {
    let cell = |row: usize, column: usize| (row * 7 + column * column).is_multiple_of(3);
    let matrix: Vec<Vec<bool>> = (0..5000)
        .map(|row| (0..1200).map(|column| cell(row, column)).collect())
        .collect();
    let spectrum = spectrum_of(&matrix);
    let (tests, elements): (Vec<_>, Vec<_>) = (
        spectrum.test_ids().collect(),
        spectrum.element_ids().collect(),
    );
    let plain: Vec<u32> = (0..1200)
        .map(|column| matrix.iter().filter(|row| row[column]).count() as u32)
        .collect();
    for threads in [1, 3] {
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap()
            .install(|| {
                assert_eq!(spectrum.cover_counts(spectrum.test_ids()), plain);
                let projected = BitMatrix::project(&spectrum, &tests, &elements);
                assert!((0..5000).all(|row| {
                    (0..1200).all(|column| projected.get(row, column) == cell(row, column))
                }));
            });
    }
}
