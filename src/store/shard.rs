//! One share of a run.

use std::fmt;
use std::str::FromStr;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

/// Every `count`-th instance, from the `number`-th on. Dealing them out in turn keeps shards equally hard.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    pub number: u64,
    pub count: u64,
}

impl Shard {
    pub const WHOLE: Self = Self { number: 1, count: 1 };

    /// The place in the whole run of the shard's instance at `place`.
    pub fn place_in_whole(self, place: u64) -> u64 {
        place * self.count + self.number - 1
    }

    /// How many shards of its run one machine has the cores for.
    pub fn side_by_side(self, threads: usize, cores: usize) -> u64 {
        self.count.min(cores.div_ceil(threads) as u64)
    }

    pub fn share_of(self, instances: u64) -> u64 {
        (instances + 1).saturating_sub(self.number).div_ceil(self.count.max(1))
    }
}

impl FromStr for Shard {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let numbers = text
            .split_once('/')
            .and_then(|(number, count)| Some((number.parse().ok()?, count.parse().ok()?)));
        let (number, count) = numbers.context("write K/N, as in 2/8")?;
        ensure!((1..=count).contains(&number), "shards count from 1 to N");
        Ok(Self { number, count })
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.count)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn as_many_shards_share_a_machine_as_its_cores_allow() {
        let shard = Shard { number: 1, count: 16 };
        assert_eq!(
            [(1, 64), (1, 8), (3, 8), (8, 8), (9, 8)]
                .map(|(threads, cores)| shard.side_by_side(threads, cores)),
            [16, 8, 3, 1, 1]
        );
    }
}
