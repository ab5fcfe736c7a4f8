//! Rows of `0` and `1` with a separator after each: the bulk of a dense matrix.

/// The bytes compared at once. Most such blocks hold nothing but zeros.
const BLOCK: usize = 64;
/// The lowest bit of every other byte, which is all that tells `1` from `0`.
const DIGIT_BITS: u64 = 0x0001_0001_0001_0001;

/// Appends the column of each `1` in `cells` to `ones`.
///
/// Returns false, with `ones` in no useful state, unless `cells` is exactly pairs of a digit and
/// `separator`. The caller then takes its slower, more forgiving way.
pub(crate) fn find_ones(cells: &[u8], separator: u8, ones: &mut Vec<u32>) -> bool {
    let zeros = u64::from(u16::from_le_bytes([b'0', separator])) * DIGIT_BITS;
    let (blocks, tail) = cells.as_chunks::<BLOCK>();
    let mut column = 0;
    for block in blocks {
        let (words, _) = block.as_chunks::<8>();
        let differences = words.iter().map(|word| u64::from_le_bytes(*word) ^ zeros);
        let any = differences
            .clone()
            .fold(0, |any, difference| any | difference);
        if any & !DIGIT_BITS != 0 {
            return false;
        }
        if any != 0 {
            let mut bits = differences
                .rev()
                .fold(0, |bits, word| bits << 4 | gather(word));
            while bits != 0 {
                ones.push(column + bits.trailing_zeros());
                bits &= bits - 1;
            }
        }
        column += (BLOCK / 2) as u32;
    }
    let (pairs, odd) = tail.as_chunks::<2>();
    for (pair, column) in pairs.iter().zip(column..) {
        match *pair {
            [b'1', next] if next == separator => ones.push(column),
            [b'0', next] if next == separator => {}
            _ => return false,
        }
    }
    odd.is_empty()
}

/// Packs bits 0, 16, 32 and 48 into the lowest four.
fn gather(digits: u64) -> u32 {
    (digits.wrapping_mul(1 << 48 | 1 << 33 | 1 << 18 | 1 << 3) >> 48) as u32
}

/// A row of `width` digits, each followed by `separator`.
pub(crate) fn spell_row(ones: impl Iterator<Item = usize>, width: usize, separator: u8) -> Vec<u8> {
    let mut cells = [b'0', separator].repeat(width);
    ones.for_each(|column| cells[column * 2] = b'1');
    cells
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn find_ones_plainly(cells: &[u8]) -> Option<Vec<u32>> {
        let well_formed = cells.chunks(2).all(|pair| pair == b"0 " || pair == b"1 ");
        let columns = cells.chunks(2).zip(0..);
        well_formed.then(|| {
            columns
                .filter(|(pair, _)| pair[0] == b'1')
                .map(|(_, column)| column)
                .collect()
        })
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn agrees_with_a_plain_scan(
            row in prop::collection::vec(prop::bool::weighted(0.2), 1..300),
            damage in prop::option::of(any::<(prop::sample::Index, u8)>()),
        ) {
            let mut cells = spell_row((0..row.len()).filter(|&column| row[column]), row.len(), b' ');
            if let Some((position, byte)) = damage {
                *position.get_mut(&mut cells) = byte;
            }
            let mut ones = Vec::new();
            let found = find_ones(&cells, b' ', &mut ones).then_some(ones);
            prop_assert_eq!(found, find_ones_plainly(&cells));
        }
    }
}
