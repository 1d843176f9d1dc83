//! The ratio of two totals over the same instances, with its 95% interval.

use crate::units::figures;

/// Measurements are dealt into this many buckets, which stand in for them, so that memory is bounded.
const BUCKETS: usize = 256;
/// Fewer measurements than this give no interval worth the name.
const FEWEST: usize = 15;

/// Two entrants' values, such as times, on the instances that both solved.
#[derive(Clone, Debug, Default)]
pub struct Paired {
    buckets: Vec<[f64; 2]>,
    measurements: usize,
    latest: Option<u64>,
    pub instances: u64,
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

    /// Whether it has an interval, and 1 is in it.
    pub fn is_close(self) -> bool {
        self.interval.is_some_and(|(low, high)| (low..=high).contains(&1.0))
    }

    pub fn inverse(self) -> Self {
        Self { value: 1.0 / self.value, interval: self.interval.map(|(low, high)| (1.0 / high, 1.0 / low)) }
    }
}

impl Paired {
    /// Adds an instance. Those in a row with the same `measurement` are shares of one, and count as one.
    #[inline]
    pub fn add(&mut self, measurement: u64, values: [u64; 2]) {
        if self.latest.replace(measurement) != Some(measurement) {
            self.measurements += 1;
            self.buckets.resize(self.measurements.min(BUCKETS), [0.0; 2]);
        }
        let bucket = &mut self.buckets[(self.measurements - 1) % BUCKETS];
        *bucket = [bucket[0] + values[0] as f64, bucket[1] + values[1] as f64];
        self.instances += 1;
    }

    pub fn totals(&self) -> [f64; 2] {
        [0, 1].map(|side| self.buckets.iter().map(|bucket| bucket[side]).sum())
    }

    /// The first total over the second.
    pub fn ratio(&self) -> Option<Ratio> {
        let [first, second] = self.totals();
        let value = first / second;
        let interval = self.margin().map(|margin| (value / margin.exp(), value * margin.exp()));
        value.is_normal().then_some(Ratio { value, interval })
    }

    /// How far the logarithm of the ratio may be off. docs/timing.md has the simulation that the numbers come from.
    fn margin(&self) -> Option<f64> {
        let (totals, count) = (self.totals(), self.buckets.len() as f64);
        // The jackknife: how the ratio moves as each bucket is left out.
        let without = || self.buckets.iter().map(|[a, b]| ((totals[0] - a) / (totals[1] - b)).ln());
        let mean = without().sum::<f64>() / count;
        let error =
            (without().map(|ratio| (ratio - mean).powi(2)).sum::<f64>() * (count - 1.0) / count).sqrt();
        // A few hard instances make most of a total, and a sample may lack the hardest. So the usual two
        // standard errors grow as a total rests on fewer buckets.
        let concentration = |side: usize| {
            self.buckets.iter().map(|bucket| (bucket[side] / totals[side]).powi(2)).sum::<f64>()
        };
        let margin = error * (2.0 + 9.0 * concentration(0).max(concentration(1)).sqrt());
        (self.measurements >= FEWEST && margin.is_finite()).then_some(margin)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ratio(values: impl Iterator<Item = [u64; 2]>, together: u64) -> Ratio {
        let mut paired = Paired::default();
        (0..).zip(values).for_each(|(place, values)| paired.add(place / together, values));
        paired.ratio().unwrap()
    }

    #[test]
    fn pairing_cancels_the_spread_of_instances() {
        let ratio = ratio((1..5000).map(|n| [2 * n * n, n * n]), 1);
        assert_eq!((ratio.interval_text().unwrap().as_str(), ratio.is_close()), ("2.00 to 2.00", false));
        assert_eq!(ratio.inverse().interval_text().unwrap(), "0.50 to 0.50");
    }

    #[test]
    fn few_measurements_give_no_interval_however_many_instances_share_them() {
        assert_eq!(ratio((1..15).map(|n| [n, n]), 1), Ratio { value: 1.0, interval: None });
        assert_eq!(ratio((0..2800).map(|_| [7, 4]), 200), Ratio { value: 1.75, interval: None });
        assert!(ratio((0..2801).map(|_| [7, 4]), 200).interval.is_some());
    }
}
