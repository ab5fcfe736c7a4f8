//! Shares of a job, for machines that work side by side.

use std::fmt;
use std::str::FromStr;

use serde::Serialize;

/// One of several disjoint shares of a suite, written `K/N` with `K` from 1 to `N`.
///
/// A test belongs to share `crc32(name) % N + 1`, so machines agree without talking to each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Shard {
    number: u32,
    count: u32,
}

impl Shard {
    /// Whether the test of this name belongs to the share.
    pub fn contains(self, test: &str) -> bool {
        crc32fast::hash(test.as_bytes()) % self.count + 1 == self.number
    }

    /// Whether the share gets the item at `index`, for work that is dealt out in turn.
    pub fn contains_index(self, index: usize) -> bool {
        index % self.count as usize + 1 == self.number as usize
    }
}

/// Text that names no [`Shard`].
#[derive(Debug, thiserror::Error)]
#[error("`{0}` is no shard: write K/N with K from 1 to N, such as 2/4")]
pub struct NoShard(String);

impl FromStr for Shard {
    type Err = NoShard;

    fn from_str(text: &str) -> Result<Self, NoShard> {
        let parse = |part: &str| part.trim().parse::<u32>().ok();
        text.split_once('/')
            .and_then(|(number, count)| {
                Some(Self {
                    number: parse(number)?,
                    count: parse(count)?,
                })
            })
            .filter(|shard| (1..=shard.count).contains(&shard.number))
            .ok_or_else(|| NoShard(text.to_owned()))
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}/{}", self.number, self.count)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_test_is_in_exactly_one_shard() {
        let shards = ["1/3", "2/3", "3/3"].map(|text| text.parse::<Shard>().unwrap());
        for name in (0..100).map(|number| format!("test_{number}")) {
            assert_eq!(
                shards.iter().filter(|shard| shard.contains(&name)).count(),
                1
            );
        }
    }

    #[test]
    fn refuses_shards_that_do_not_exist() {
        for text in ["0/2", "3/2", "1/0", "2", "a/b", ""] {
            assert!(text.parse::<Shard>().is_err(), "{text}");
        }
    }
}
