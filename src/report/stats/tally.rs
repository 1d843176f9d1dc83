//! One entrant's rows, added up in bounded memory.

use super::spread::Spread;
use crate::check::{Status, Verdict, Witness};
use crate::store::Row;

#[derive(Clone, Debug, Default)]
pub struct Tally {
    pub instances: u64,
    /// Rightly or not, if only with "unsolvable".
    pub answered: u64,
    /// Answered rightly, unsolvable instances included.
    pub solved: u64,
    pub unsolvable: u64,
    pub limit: u64,
    pub gave_up: u64,
    pub unsupported: u64,
    /// Answered, with nothing to compare the answer with.
    pub unconfirmed: u64,
    pub failed: u64,
    /// Of the failed, those that it is not blamed for, and of those the ones that nobody is.
    pub blameless: u64,
    pub disputed: u64,
    confirmed: [u64; 4],
    pub quality: Quality,
    /// How many rows the counters are of.
    pub compared: u64,
    pub max_stored: u64,
    counter_sums: [u128; 3],
    /// Of those among them that have a time.
    pub times: Spread,
    pub max_ns: u64,
    sum_ns: u128,
}

/// The lengths of an entrant's legal paths, whether or not they keep its promise.
#[derive(Clone, Debug, Default)]
pub struct Quality {
    paths: u64,
    moves: u64,
    /// How many have a known optimal length, and how many have that length.
    pub rated: u64,
    pub shortest: u64,
    /// Of length over optimal length, where that is known and not 0.
    ratios: u64,
    ratio_sum: f64,
    pub worst: Option<f64>,
}

impl Tally {
    /// One with finer percentiles than the default.
    pub fn fine() -> Self {
        Self { times: Spread::fine(), ..Self::default() }
    }

    #[inline]
    pub fn add(&mut self, row: &Row, is_compared: bool) {
        self.instances += 1;
        self.answered += u64::from(row.status.is_answer());
        self.solved += u64::from(row.is_right());
        self.unsolvable += u64::from(row.status == Status::Unsolvable);
        self.limit += u64::from(row.status == Status::Limit);
        self.gave_up += u64::from(row.status == Status::GaveUp && !row.verdict.fails());
        self.unsupported += u64::from(row.status == Status::Unsupported);
        self.unconfirmed += u64::from(row.verdict == Verdict::Unchecked && row.status.is_answer());
        self.failed += u64::from(row.verdict.fails());
        self.blameless += u64::from(row.verdict.fails() && !row.verdict.blames_solver());
        self.disputed += u64::from(row.verdict == Verdict::Disputed);
        if let Verdict::Ok(witness) = row.verdict {
            self.confirmed[witness as usize] += 1;
        }
        self.quality.add(row);
        if !is_compared {
            return;
        }
        self.compared += 1;
        self.max_stored = self.max_stored.max(row.counters.stored);
        let counters = [row.counters.expanded, row.counters.generated, row.counters.stored];
        self.counter_sums.iter_mut().zip(counters).for_each(|(sum, counter)| *sum += u128::from(counter));
        if let Some(time) = row.time_ns {
            self.times.add(time);
            self.max_ns = self.max_ns.max(time);
            self.sum_ns += u128::from(time);
        }
    }

    pub fn confirmed_by(&self, witness: Witness) -> u64 {
        self.confirmed[witness as usize]
    }

    pub fn ok(&self) -> u64 {
        self.confirmed.iter().sum()
    }

    pub fn means(&self) -> Option<Means> {
        let [expanded, generated, stored] = self.counter_sums.map(|sum| sum as f64 / self.compared as f64);
        (self.compared > 0).then_some(Means { expanded, generated, stored })
    }

    pub fn has_times(&self) -> bool {
        self.times.count() > 0
    }

    pub fn mean_ns(&self) -> Option<f64> {
        self.has_times().then(|| self.sum_ns as f64 / self.times.count() as f64)
    }

    pub fn median_ns(&self) -> Option<u64> {
        self.has_times().then(|| self.times.median().min(self.max_ns))
    }

    pub fn quantile_ns(&self, quantile: f64) -> Option<u64> {
        self.has_times().then(|| self.times.quantile(quantile).min(self.max_ns))
    }
}

impl Quality {
    #[inline]
    fn add(&mut self, row: &Row) {
        let is_legal = row.is_right()
            || matches!(row.verdict, Verdict::NotShortest | Verdict::NotSmallest | Verdict::OverBound);
        let Some(length) = row.length.filter(|_| is_legal) else { return };
        self.paths += 1;
        self.moves = self.moves.saturating_add(length);
        self.rated += u64::from(row.optimal.is_some());
        self.shortest += u64::from(row.optimal == Some(length));
        if let Some(optimal @ 1..) = row.optimal {
            let ratio = length as f64 / optimal as f64;
            self.ratios += 1;
            self.ratio_sum += ratio;
            self.worst = Some(ratio.max(self.worst.unwrap_or(ratio)));
        }
    }

    /// How many paths have no optimal length to be measured against.
    pub fn unrated(&self) -> u64 {
        self.paths - self.rated
    }

    pub fn mean_length(&self) -> Option<f64> {
        (self.paths > 0).then(|| self.moves as f64 / self.paths as f64)
    }

    pub fn mean(&self) -> Option<f64> {
        (self.ratios > 0).then(|| self.ratio_sum / self.ratios as f64)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Means {
    pub expanded: f64,
    pub generated: f64,
    pub stored: f64,
}

impl Means {
    /// The branching factor of a uniform tree of this depth with as many nodes as were generated.
    pub fn branching_factor(&self, depth: u64) -> Option<f64> {
        if depth == 0 || self.generated < depth as f64 {
            return None;
        }
        // b + b² + … to the depth, for a factor b above 1.
        let nodes = |factor: f64| factor * (factor.powf(depth as f64) - 1.0) / (factor - 1.0);
        let (mut low, mut high) = (1.0, self.generated);
        while high / low > 1.0 + 1e-9 {
            let middle = f64::midpoint(low, high);
            if nodes(middle) < self.generated { low = middle } else { high = middle }
        }
        Some(high)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_branching_factor_is_the_textbooks() {
        let factor =
            |generated, depth| Means { expanded: 0.0, generated, stored: 0.0 }.branching_factor(depth);
        let rounded = |generated, depth| format!("{:.2}", factor(generated, depth).unwrap());
        assert_eq!(
            [rounded(128.0, 6), rounded(9905.0, 20), rounded(14.0, 3), rounded(3.0, 3)],
            ["2.01", "1.50", "2.00", "1.00"]
        );
        assert_eq!(factor(0.0, 5), None);
        assert!((factor(1.8e19, 1).unwrap() / 1.8e19 - 1.0).abs() < 1e-6, "a huge counter takes no longer");
        assert_eq!(rounded(9e18, 1 << 60), "1.00");
    }
}
