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

    /// Of an even number of times, the mean of the two in the middle.
    pub fn median(&self) -> u64 {
        let count = self.count();
        let at_rank = |rank: u64| self.quantile((rank as f64 - 0.5) / count as f64);
        at_rank(count.div_ceil(2)).midpoint(at_rank(count / 2 + 1))
    }

    /// The least time that this share of them do not exceed.
    pub fn quantile(&self, quantile: f64) -> u64 {
        self.0.median_equivalent(self.0.value_at_quantile(quantile))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_median_is_right_to_three_figures() {
        let median = |times: &[u64]| {
            let mut spread = Spread::fine();
            times.iter().for_each(|&time| spread.add(time));
            spread.median()
        };
        assert!(median(&[2236, 3198, 45_788, 54_655]).abs_diff(24_493) < 25);
        assert_eq!([median(&[7]), median(&[7, 9]), median(&[1, 7, 900])], [7, 8, 7]);
    }
}
