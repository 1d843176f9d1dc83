//! Which instances a dataset may hold, in fixed memory.

use xxhash_rust::xxh3::xxh3_64;

use crate::puzzle::Instance;

/// With a million instances, one answer in sixteen is a false yes.
const BITS: usize = 1 << 24;

/// A Bloom filter with one hash: each instance sets one bit.
pub struct InstanceFilter(Vec<u8>);

impl Default for InstanceFilter {
    fn default() -> Self {
        Self(vec![0; BITS / 8])
    }
}

impl InstanceFilter {
    #[inline]
    pub fn insert(&mut self, instance: Instance) {
        let bit = bit_of(instance);
        self.0[bit / 8] |= 1 << (bit % 8);
    }

    pub fn may_hold(&self, instance: Instance) -> bool {
        let bit = bit_of(instance);
        self.0[bit / 8] >> (bit % 8) & 1 == 1
    }
}

#[inline]
fn bit_of(instance: Instance) -> usize {
    xxh3_64(&instance.to_bytes()) as usize % BITS
}
