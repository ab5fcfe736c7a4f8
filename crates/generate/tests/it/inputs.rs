use std::collections::BTreeSet;

use testsift_generate::Inputs;

fn sorting(len: u32, max: u32) -> Inputs {
    Inputs::Sorting {
        len,
        max: max.try_into().unwrap(),
    }
}

#[test]
fn a_seed_gives_the_same_cases_in_every_release() {
    assert_eq!(sorting(5, 1001).case(0, 1), "786,757,436,739,948");
    assert_eq!(Inputs::Symbols.case(0, 1), "CXKlqu0;?[__{| 3,3,1,2,3,2");
}

#[test]
fn both_ends_of_the_range_are_drawn() {
    let case = sorting(200, 3).case(1, 0);
    assert_eq!(BTreeSet::from_iter(case.split(',')), ["1", "2", "3"].into());
}

#[test]
fn counts_describe_the_text_and_every_symbol_is_drawn() {
    let classes = [
        'A'..='Z',
        'a'..='z',
        '0'..='9',
        ':'..='@',
        '['..='`',
        '{'..='~',
    ];
    let class_of = |symbol| {
        classes
            .iter()
            .position(|class| class.contains(&symbol))
            .unwrap()
    };
    let (mut symbols, mut sizes) = (BTreeSet::new(), BTreeSet::new());
    for index in 0..500 {
        let case = Inputs::Symbols.case(1, index);
        let (text, counts) = case.split_once(' ').unwrap();
        let counts = Vec::from_iter(
            counts
                .split(',')
                .map(|count| count.parse::<usize>().unwrap()),
        );
        let expected = counts
            .iter()
            .enumerate()
            .flat_map(|(class, &count)| vec![class; count]);
        assert!(text.chars().map(class_of).eq(expected), "{case}");
        symbols.extend(text.chars());
        sizes.extend(counts);
    }
    assert_eq!(sizes, [0, 1, 2, 3].into());
    assert_eq!(
        symbols,
        classes
            .into_iter()
            .flatten()
            .filter(|&symbol| symbol != '\\')
            .collect()
    );
}
