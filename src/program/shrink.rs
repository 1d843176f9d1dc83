//! Making a failing input small: first the fewest cases, then the shallowest boards.

use std::time::Instant;

use anyhow::Result;

use crate::puzzle::Instance;
use crate::search::StopFlag;

/// Shrinks with `first_failure`, which runs one process and gives the place of the first case that fails.
pub struct Shrinker<F> {
    pub first_failure: F,
    /// The most cases that a process may be given.
    pub batch: usize,
    pub deadline: Instant,
    pub stop: StopFlag,
}

impl<F: FnMut(&[Instance]) -> Result<Option<usize>>> Shrinker<F> {
    pub fn is_out_of_time(&self) -> bool {
        Instant::now() >= self.deadline || self.stop.is_raised()
    }

    /// Tries an input, unless time is up.
    fn failure_in(&mut self, cases: &[Instance]) -> Result<Option<usize>> {
        if self.is_out_of_time() { Ok(None) } else { (self.first_failure)(cases) }
    }

    /// Keeps a half of the cases for as long as one fails. Each try of a slow input takes the whole time
    /// limit, and the fewest cases that are too slow together would show no more than these.
    pub fn failing_half(&mut self, mut cases: Vec<Instance>, failing: usize) -> Result<Vec<Instance>> {
        if cases.len() > 1 && self.failure_in(&cases[failing..=failing])?.is_some() {
            return Ok(vec![cases[failing]]);
        }
        while cases.len() > 1 {
            let (first, second) = cases.split_at(cases.len() / 2);
            cases = if self.failure_in(first)?.is_some() {
                first.to_vec()
            } else if self.failure_in(second)?.is_some() {
                second.to_vec()
            } else {
                break;
            };
        }
        Ok(cases)
    }

    /// Takes cases out for as long as the rest still fails. `failing` is the place of the case that failed.
    pub fn fewest_cases(&mut self, mut cases: Vec<Instance>, failing: usize) -> Result<Vec<Instance>> {
        if cases.len() > 1 && self.failure_in(&cases[failing..=failing])?.is_some() {
            return Ok(vec![cases[failing]]);
        }
        if failing + 1 < cases.len() && self.failure_in(&cases[..=failing])?.is_some() {
            cases.truncate(failing + 1);
        }
        let mut stretch = cases.len().div_ceil(2);
        while cases.len() > 1 && !self.is_out_of_time() {
            let before = cases.len();
            let mut at = 0;
            while at < cases.len() {
                let rest = [&cases[..at], &cases[cases.len().min(at + stretch)..]].concat();
                if !rest.is_empty() && self.failure_in(&rest)?.is_some() {
                    cases = rest;
                } else {
                    at += stretch;
                }
            }
            if stretch == 1 && cases.len() == before {
                break;
            }
            stretch = stretch.min(cases.len()).div_ceil(2);
        }
        Ok(cases)
    }

    /// Replaces the case at `place` by the first of `candidates` with which the input still fails.
    pub fn replace(
        &mut self,
        cases: &mut [Instance],
        place: usize,
        mut candidates: impl Iterator<Item = Instance>,
    ) -> Result<()> {
        // A case that fails alone is looked for a batch at a time. Batches begin small, because a hang costs
        // the same in any of them.
        let mut group_len = 1;
        while !self.is_out_of_time() {
            let group: Vec<_> = candidates.by_ref().take(group_len).collect();
            if group.is_empty() {
                break;
            }
            let suspects = if group.len() > 1 {
                self.failure_in(&group)?.map_or(&[][..], |first| &group[first..])
            } else {
                &group
            };
            for &suspect in suspects {
                let original = std::mem::replace(&mut cases[place], suspect);
                if self.failure_in(cases)?.is_some() {
                    return Ok(());
                }
                cases[place] = original;
            }
            group_len = if cases.len() == 1 { self.batch.min(2 * group_len) } else { 1 };
        }
        Ok(())
    }
}
