//! The entrants of a dataset: those that solved the most first, and of those the fastest.
//!
//! A time that a file reports is never ranked against one that was measured.

use std::cmp::Ordering;

use super::paired::{Paired, Ratio};
use super::summary::{DatasetSummary, Duel, EntrantSummary};

pub struct Standing<'a> {
    pub entrant: &'a EntrantSummary,
    pub is_baseline: bool,
    /// The baseline's time, and its expanded boards, over this entrant's, on the instances that both solved.
    pub speed: Option<Ratio>,
    pub node_ratio: Option<Ratio>,
    /// Whether the entrant just above solved as many, and is not clearly faster.
    pub is_close_to_above: bool,
}

impl DatasetSummary {
    /// The entrants' numbers, best first.
    pub fn order(&self) -> Vec<usize> {
        let tally = |number: usize| &self.entrants[number].tally;
        let mean = |number| tally(number).mean_ns().unwrap_or(f64::INFINITY);
        let mut order: Vec<_> = (0..self.entrants.len()).collect();
        let is_reported = |number: usize| self.entrants[number].is_reported;
        order.sort_by(|&a, &b| {
            tally(b)
                .solved
                .cmp(&tally(a).solved)
                .then(is_reported(a).cmp(&is_reported(b)))
                .then(mean(a).total_cmp(&mean(b)))
        });
        order
    }

    /// The entrant that is asked for, if it solved anything. Else the slowest of those that solved the
    /// most, with a preference for measured times, and then for those that were never wrong.
    pub fn baseline(&self, asked: Option<&str>) -> Option<usize> {
        let solvers = self.order().into_iter().filter(|&number| self.entrants[number].tally.compared > 0);
        solvers.max_by_key(|&number| {
            let EntrantSummary { name, tally, is_reported, .. } = &self.entrants[number];
            (
                Some(name.as_str()) == asked,
                tally.has_times(),
                !is_reported,
                tally.failed == tally.blameless,
                tally.solved,
            )
        })
    }

    /// One entrant's total over another's.
    fn ratio(&self, over: usize, under: usize, of: fn(&Duel) -> &Paired) -> Option<Ratio> {
        match over.cmp(&under) {
            Ordering::Greater => of(&self.entrants[over].duels[under]).ratio(),
            Ordering::Less => self.ratio(under, over, of).map(Ratio::inverse),
            Ordering::Equal => Some(Ratio { value: 1.0, interval: Some((1.0, 1.0)) }),
        }
    }

    pub fn ranking(&self, baseline: Option<&str>) -> Vec<Standing<'_>> {
        let (order, baseline) = (self.order(), self.baseline(baseline));
        let standing = |(place, &number): (usize, &usize)| {
            let entrant = &self.entrants[number];
            let is_close = |&above: &usize| {
                self.entrants[above].tally.solved == entrant.tally.solved
                    && self.ratio(above, number, |duel| &duel.times).is_some_and(Ratio::is_close)
            };
            let counts_nodes = entrant.tally.means().is_some_and(|means| means.expanded > 0.0);
            Standing {
                entrant,
                is_baseline: baseline == Some(number),
                speed: baseline
                    .filter(|_| entrant.tally.has_times())
                    .and_then(|baseline| self.ratio(baseline, number, |duel| &duel.times)),
                node_ratio: baseline
                    .filter(|_| counts_nodes)
                    .and_then(|baseline| self.ratio(baseline, number, |duel| &duel.expanded)),
                is_close_to_above: order[..place].last().is_some_and(is_close),
            }
        };
        order.iter().enumerate().map(standing).collect()
    }
}
