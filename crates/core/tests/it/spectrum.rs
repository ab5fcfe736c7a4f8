use proptest::prelude::*;
use testsift_core::packed::{self, Rows};
use testsift_core::{Element, ElementId, Outcome, SpectrumBuilder, Test, TestId};

use crate::{matrices, seeded, spectrum_of};

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn rows_give_back_what_went_in(matrix in matrices()) {
        let spectrum = spectrum_of(&matrix);
        let dense = spectrum.to_ndarray();
        for (id, cells) in spectrum.test_ids().zip(&matrix) {
            let row = spectrum.row(id);
            prop_assert_eq!(&dense.row(id.index()).to_vec(), cells);
            prop_assert_eq!(row.len(), cells.iter().filter(|&&cell| cell).count());
            prop_assert!(spectrum.element_ids().all(|element| row.contains(element) == cells[element.index()]));
        }
    }

    #[test]
    fn any_bytes_are_a_row_within_the_spectrum(bytes in prop::collection::vec(any::<u8>(), 0..60), end in 0..80_u64) {
        let valid = spectrum_of(&[vec![true; 700]]);
        let elements = packed::parts(&valid).0.clone();
        let spectrum = packed::assemble(valid.tests().to_vec(), elements, Rows { bytes, ends: vec![end] });
        let covered: Vec<ElementId> = spectrum.row(TestId::new(0)).iter().collect();
        prop_assert!(covered.is_sorted() && covered.iter().all(|id| id.index() < 700));
        prop_assert_eq!(spectrum.counts().iter().map(|(failed, _)| failed as usize).sum::<usize>(), covered.len());
    }
}

#[test]
fn gaps_may_span_hundreds_of_thousands_of_elements() {
    let mut builder = SpectrumBuilder::new();
    let ids: Vec<ElementId> = (1..300_000)
        .map(|line| builder.element(Element::at("a.rs", line)))
        .collect();
    let covered = [256, 65_792, 65_793, 299_998].map(|index| ids[index]);
    let test = builder.add_test(Test::new("far", Outcome::Passed), covered);
    assert!(builder.build().row(test).iter().eq(covered));
}

#[test]
fn sorting_orders_elements_and_keeps_their_cells() {
    let mut builder = SpectrumBuilder::new();
    let ids = [("b.rs", 1), ("a.rs", 10), ("a.rs", 9), ("b.rs", 1)]
        .map(|(file, line)| builder.element(Element::at(file, line)));
    let test = builder.add_test(Test::new("t", Outcome::Failed), [ids[3], ids[2]]);
    let spectrum = builder.build_sorted();
    let covered: Vec<String> = spectrum
        .row(test)
        .iter()
        .map(|id| spectrum.element(id).to_string())
        .collect();
    assert_eq!(spectrum.element_count(), 3);
    assert_eq!(covered, ["a.rs:9", "b.rs:1"]);
}

#[test]
fn a_function_is_named_by_its_element_or_its_file() {
    let function = |element: Element<'_>| element.qualified_function().map(String::from);
    assert_eq!(
        function(Element::named("a$B#c(int):7")).as_deref(),
        Some("a$B#c(int)")
    );
    assert_eq!(
        function(Element::at("a.rs", 7).in_function("B::c")).as_deref(),
        Some("a.rs::B::c")
    );
    assert_eq!(function(Element::at("a.rs", 7)), None);
}
