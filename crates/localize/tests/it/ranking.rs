use testsift_core::{Element, SpectrumBuilder};
use testsift_localize::{Error, Formula, Level, Ranking};

use crate::drawn;

#[test]
fn a_function_takes_the_score_of_its_best_line() {
    let spectrum = drawn(&["1111-", "1110+", "1100+"]);
    let ranking = Ranking::new(
        &spectrum,
        Formula::OCHIAI.scores(&spectrum),
        Level::Function,
    )
    .unwrap();
    let entries: Vec<_> = ranking
        .suspects()
        .map(|suspect| (ranking.name(suspect), suspect.element.index()))
        .collect();
    assert_eq!(
        entries,
        [("a.rs::f1".to_owned(), 3), ("a.rs::f0".to_owned(), 0)]
    );
    assert_eq!(ranking.suspects().next().unwrap().score, 1.0);
}

#[test]
fn a_block_holds_the_tied_lines_that_the_same_tests_cover() {
    let spectrum = drawn(&["11111-", "10100+", "01010+"]);
    let ranking = Ranking::new(&spectrum, Formula::OCHIAI.scores(&spectrum), Level::Line).unwrap();
    let blocks = |count| -> Vec<Vec<usize>> {
        ranking
            .blocks(count)
            .iter()
            .map(|block| {
                block
                    .iter()
                    .map(|suspect| suspect.element.index())
                    .collect()
            })
            .collect()
    };
    assert_eq!(blocks(9), [vec![4], vec![0, 2], vec![1, 3]]);
    assert_eq!(blocks(2), [vec![4], vec![0, 2]]);
}

#[test]
fn a_level_that_the_coverage_lacks_is_refused() {
    let mut builder = SpectrumBuilder::new();
    builder.element(Element::at("a.rs", 1));
    let spectrum = builder.build();
    assert!(matches!(
        Ranking::new(&spectrum, vec![1.0], Level::Function),
        Err(Error::MissingLevel("function"))
    ));
}
