//! The fewest items that still have an effect, when the likeliest come first.

use crate::lab::Halt;

/// Shrinks `items`, which together have the effect, until none can be left out. At any moment, also
/// after a halt, they are a set that was seen to have it.
///
/// The shortest beginning that has the effect ends in an item that is needed. That is kept, and the
/// search goes on among the items before it. Beginnings are tried by doubling, then halving, so an
/// item at place `n` takes about `2 log n` tries.
pub(crate) fn shrink<T: Clone>(
    items: &mut Vec<T>,
    mut has_effect: impl FnMut(&[T]) -> Result<bool, Halt>,
) -> Result<(), Halt> {
    // The first `open` items are in doubt, and those after them are needed.
    let mut open = items.len();
    while open > 0 {
        // No items at all are known to have no effect.
        let mut shortest = usize::from(open == items.len());
        let mut length = shortest;
        while shortest < open {
            let tried = [&items[..length], &items[open..]].concat();
            let has_it = has_effect(&tried)?;
            match has_it {
                true => (*items, open) = (tried, length),
                false => shortest = length + 1,
            }
            length = (length * 2)
                .max(1)
                .clamp(shortest, shortest.midpoint(open).max(shortest));
        }
        open = open.saturating_sub(1);
    }
    Ok(())
}

/// Like [`shrink`], for items in no useful order: it halves from the start.
pub(crate) fn halve<T: Clone>(
    items: &mut Vec<T>,
    mut has_effect: impl FnMut(&[T]) -> Result<bool, Halt>,
) -> Result<(), Halt> {
    let before = items.clone();
    let mut rest = &before[..];
    // One item nearly always suffices, and then the half that is not tried must hold it.
    while rest.len() > 1 {
        let (first, second) = rest.split_at(rest.len() / 2);
        rest = match has_effect(first)? {
            true => {
                *items = first.to_vec();
                first
            }
            false => second,
        };
    }
    if items.len() > 1 && has_effect(rest)? {
        *items = rest.to_vec();
    }
    shrink(items, has_effect)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::subsequence;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]
        #[test]
        fn exactly_the_needed_items_remain(needed in subsequence(Vec::from_iter(0..40), 1..5)) {
            let has_effect = |tried: &[i32]| Ok(needed.iter().all(|it| tried.contains(it)));
            let (mut shrunk, mut halved) = (Vec::from_iter(0..40), Vec::from_iter(0..40));
            shrink(&mut shrunk, has_effect).unwrap();
            halve(&mut halved, has_effect).unwrap();
            prop_assert_eq!((&shrunk, &halved), (&needed, &needed));
        }
    }

    #[test]
    fn one_item_of_a_thousand_takes_eleven_tries_at_most() {
        for needed in [0, 499, 999] {
            let (mut items, mut tries) = (Vec::from_iter(0..1000), 0);
            let has_effect = |tried: &[i32]| {
                tries += 1;
                Ok(tried.contains(&needed))
            };
            halve(&mut items, has_effect).unwrap();
            assert_eq!(items, [needed]);
            assert!(tries <= 11, "{tries}");
        }
    }
}
