//! Ratios of times, with intervals from a paired bootstrap.

use crate::dataset::Random;
use crate::report::units::figures;

/// Instances are dealt into this many buckets, which are resampled in their place, so that memory is
/// bounded. Up to this many instances, each has its own.
const BUCKETS: usize = 1024;
const RESAMPLES: usize = 1000;
/// Fewer instances than this give no interval worth the name.
const FEWEST: usize = 5;

/// Times of one series of instances. Two of these can be compared if they saw the same series.
#[derive(Clone, Debug, Default)]
pub struct Times {
    buckets: Vec<u64>,
    count: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ratio {
    pub value: f64,
    /// The 95% interval.
    pub interval: Option<(f64, f64)>,
}

impl Ratio {
    pub fn interval_text(self) -> Option<String> {
        self.interval.map(|(low, high)| format!("{} to {}", figures(low), figures(high)))
    }

    pub fn is_clear(&self) -> bool {
        self.interval.is_some_and(|(low, high)| low > 1.0 || high < 1.0)
    }
}

impl Times {
    #[inline]
    pub fn add(&mut self, nanoseconds: u64) {
        match self.buckets.get_mut(self.count % BUCKETS) {
            Some(bucket) => *bucket = bucket.saturating_add(nanoseconds),
            None => self.buckets.push(nanoseconds),
        }
        self.count += 1;
    }

    pub fn total(&self) -> f64 {
        self.buckets.iter().map(|&time| time as f64).sum()
    }

    /// How many times as long these took as `other`. Both are resampled on the same instances, which
    /// cancels the difference between easy instances and hard ones.
    pub fn over(&self, other: &Self) -> Option<Ratio> {
        if self.count != other.count || self.total() == 0.0 || other.total() == 0.0 {
            return None;
        }
        let (mut random, len) = (Random::new(0, 0), self.buckets.len());
        let resample = |_| {
            let drawn = std::iter::repeat_with(|| random.below(len)).take(len);
            let (ours, theirs) = drawn
                .fold((0.0, 0.0), |(a, b), at| (a + self.buckets[at] as f64, b + other.buckets[at] as f64));
            ours / theirs
        };
        let interval = (len >= FEWEST).then(|| {
            let mut ratios: Vec<f64> = (0..RESAMPLES).map(resample).collect();
            ratios.sort_by(f64::total_cmp);
            (ratios[RESAMPLES / 40], ratios[RESAMPLES - 1 - RESAMPLES / 40])
        });
        Some(Ratio { value: self.total() / other.total(), interval })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn times(values: impl Iterator<Item = u64>) -> Times {
        let mut times = Times::default();
        values.for_each(|value| times.add(value));
        times
    }

    #[test]
    fn pairing_cancels_the_spread_of_instances() {
        let ratio = times((1..5000).map(|n| 2 * n * n)).over(&times((1..5000).map(|n| n * n))).unwrap();
        assert_eq!(ratio, Ratio { value: 2.0, interval: Some((2.0, 2.0)) });
        assert!(ratio.is_clear());
    }

    #[test]
    fn noise_alone_is_seldom_a_clear_difference() {
        let clear = (0..100).filter(|&seed| {
            let mut random = Random::new(seed, 0);
            let mut noise = || times((0..50).map(|_| 100 + random.below(100) as u64));
            noise().over(&noise()).unwrap().is_clear()
        });
        assert!((1..=12).contains(&clear.count()));
    }

    #[test]
    fn few_instances_give_no_interval() {
        assert_eq!(times(1..4).over(&times(1..4)), Some(Ratio { value: 1.0, interval: None }));
    }
}
