//! Percentiles of times, in bounded memory.

use hdrhistogram::Histogram;

#[derive(Clone, Debug)]
pub struct Spread(Histogram<u64>);

impl Default for Spread {
    /// Right to two significant figures.
    fn default() -> Self {
        Self(Histogram::new(2).expect("two figures are allowed"))
    }
}

impl Spread {
    /// Right to three, in ten times the memory.
    pub fn fine() -> Self {
        Self(Histogram::new(3).expect("three figures are allowed"))
    }

    #[inline]
    pub fn add(&mut self, nanoseconds: u64) {
        // It grows to hold any time short of a century.
        if self.0.record(nanoseconds).is_err() {
            self.0.saturating_record(nanoseconds);
        }
    }

    pub fn count(&self) -> u64 {
        self.0.len()
    }

    pub fn quantile(&self, quantile: f64) -> u64 {
        self.0.median_equivalent(self.0.value_at_quantile(quantile))
    }
}
