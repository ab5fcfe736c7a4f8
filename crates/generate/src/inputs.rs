//! Random inputs for a sorting function and for a symbol counter.

use std::num::NonZeroU32;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// The backslash, which would belong to the fifth, is never drawn.
const SYMBOL_CLASSES: [&[u8]; 6] = [
    b"ABCDEFGHIJKLMNOPQRSTUVWXYZ",
    b"abcdefghijklmnopqrstuvwxyz",
    b"0123456789",
    b":;<=>?@",
    b"[]^_`",
    b"{|}~",
];
const MOST_OF_A_CLASS: u32 = 3;

/// A kind of random test case, written as one line of text.
///
/// ```
/// use testsift_generate::Inputs;
///
/// let lists = Inputs::Sorting { len: 5, max: 1001.try_into()? };
/// assert_eq!(lists.case(7, 0).split(',').count(), 5);
/// assert_eq!(lists.case(7, 0), lists.case(7, 0));
/// # Ok::<(), std::num::TryFromIntError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Inputs {
    /// Integers joined by commas, repeats allowed: `138,583,868`.
    Sorting {
        /// How many.
        len: u32,
        /// The largest that may be drawn. The smallest is 1.
        max: NonZeroU32,
    },
    /// Up to three symbols of each of six classes, a space, and the counts: `AAUra6]_ 3,2,1,0,2,0`.
    Symbols,
}

impl Inputs {
    /// The case at `index`, without a line ending. It does not depend on how many others are made.
    pub fn case(self, seed: u64, index: u64) -> String {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        random.set_stream(index);
        match self {
            Self::Sorting { len, max } => {
                joined((0..len).map(|_| random.random_range(1..=max.get())))
            }
            Self::Symbols => {
                let counts = SYMBOL_CLASSES.map(|_| random.random_range(0..=MOST_OF_A_CLASS));
                let mut text = String::new();
                for (class, count) in SYMBOL_CLASSES.into_iter().zip(counts) {
                    let mut draw = || class[random.random_range(0..class.len() as u32) as usize];
                    text.extend((0..count).map(|_| char::from(draw())));
                }
                format!("{text} {}", joined(counts))
            }
        }
    }
}

fn joined(numbers: impl IntoIterator<Item = u32>) -> String {
    Vec::from_iter(numbers.into_iter().map(|number| number.to_string())).join(",")
}
