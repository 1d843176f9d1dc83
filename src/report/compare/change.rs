//! One entrant, in the old run and in the new.

use crate::check::Status;
use crate::dataset::{Label, printable};
use crate::puzzle::Promise;
use crate::report::stats::paired::Paired;
use crate::store::{Manifest, Profile, Row};
use crate::units::counted;

/// More nodes than this share of the old run's fail the comparison.
const NODE_TOLERANCE: f64 = 0.01;
/// A solve was well within a limit if the new run had this many times its needs, and was stopped all the same.
const WELL_WITHIN: u64 = 2;
/// A quick program's memory is not seen, and any may use this much.
const LITTLE_MEMORY: u64 = 16 << 20;
const MOST_NAMED: usize = 3;

/// Instances that something is true of.
#[derive(Default)]
struct Instances {
    count: u64,
    /// The worst few, each with how bad it is.
    named: Vec<(u64, String)>,
}

impl Instances {
    fn add(&mut self, badness: u64, row: &Row, what: impl FnOnce() -> String) {
        self.count += 1;
        let place = self.named.partition_point(|&(worse, _)| worse >= badness);
        if place < MOST_NAMED {
            let [id, _, start, goal] = row.key();
            let text = format!("{} id {id} ({start} -> {goal}): {}", row.dataset(), what());
            self.named.insert(place, (badness, printable(&text).into_owned()));
            self.named.truncate(MOST_NAMED);
        }
    }

    fn describe(&self, headline: impl FnOnce(String) -> String) -> Option<String> {
        let named = self.named.iter().flat_map(|(_, text)| ["\n    ", text]);
        (self.count > 0).then(|| headline(counted(self.count, "instance")) + &named.collect::<String>())
    }
}

#[derive(Default)]
pub struct Change {
    pub name: Label,
    /// The old run's and the new run's, where they have the entrant.
    pub profiles: [Option<Profile>; 2],
    node_limit: Option<u64>,
    measured_together: u64,
    rows_seen: u64,
    failed: Instances,
    changed: Instances,
    longer: Instances,
    shorter: Instances,
    lost: Instances,
    stopped: Instances,
    gone: Instances,
    more_nodes: Instances,
    /// How many instances both runs answered.
    pub compared: u64,
    /// New and old, of those.
    pub expanded: Paired,
    pub generated: Paired,
    /// New and old, of those that have a path.
    pub times: Paired,
}

impl Change {
    pub fn new(name: &Label, runs: [&Manifest; 2]) -> Self {
        let together = |run: &Manifest| Some(run.measured_together(run.entrant(name.as_str())?));
        Self {
            name: name.clone(),
            profiles: runs.map(|run| run.entrant(name.as_str()).cloned()),
            node_limit: runs[1].origin(name.as_str()).limits.nodes,
            measured_together: runs.into_iter().filter_map(together).max().unwrap_or(1),
            ..Self::default()
        }
    }

    #[inline]
    pub fn add(&mut self, old: Option<&Row>, new: Option<&Row>) {
        let place = self.rows_seen;
        self.rows_seen += 1;
        if let Some(new) = new.filter(|new| new.verdict.fails()) {
            return self.failed.add(0, new, || format!("{}, {}", new.answer(), new.verdict));
        }
        // A wrong answer is nothing to be held to.
        let Some(old) = old.filter(|old| new.is_none() || old.is_right()) else { return };
        let Some(new) = new else { return self.gone.add(0, old, || format!("was {}", old.answer())) };
        let both = || format!("was {}, is {}", old.answer(), new.answer());
        if !new.status.is_answer() {
            let instances = if self.was_near_limit(old, new) { &mut self.stopped } else { &mut self.lost };
            return instances.add(0, new, both);
        }
        let are_smallest = self.profiles.iter().flatten().all(|profile| profile.promise == Promise::Smallest);
        if old.status != new.status || (are_smallest && (old.length, old.path()) != (new.length, new.path()))
        {
            return self.changed.add(0, new, both);
        } else if let Some((before, after)) =
            old.length.zip(new.length).filter(|(before, after)| before != after)
        {
            let instances = if after > before { &mut self.longer } else { &mut self.shorter };
            instances.add(after.abs_diff(before), new, both);
        }

        self.compared += 1;
        let (before, after) = (old.counters, new.counters);
        self.expanded.add(place, [after.expanded, before.expanded]);
        self.generated.add(place, [after.generated, before.generated]);
        if new.status == Status::Solved
            && let Some(times) = new.time_ns.zip(old.time_ns)
        {
            self.times.add(place / self.measured_together, times.into());
        }
        let excess = after
            .expanded
            .saturating_sub(before.expanded)
            .max(after.generated.saturating_sub(before.generated));
        if excess > 0 {
            self.more_nodes.add(excess, new, || {
                let counters = [
                    ("expanded", before.expanded, after.expanded),
                    ("generated", before.generated, after.generated),
                ];
                let changed = counters.into_iter().filter(|(_, before, after)| before != after);
                changed
                    .map(|(name, before, after)| format!("{name} {before} -> {after}"))
                    .collect::<Vec<_>>()
                    .join(", ")
            });
        }
    }

    /// Whether a limit has stopped a solve at about what it needed before, which chance can bring about.
    fn was_near_limit(&self, old: &Row, new: &Row) -> bool {
        let [old_peak, new_peak] = self.profiles.each_ref().map(|profile| profile.as_ref()?.peak_bytes);
        // A row without a time was never asked, because the program had answered nothing.
        let Some(times) = old.time_ns.zip(new.time_ns) else { return false };
        let needs = [times, (old.counters.stored, new.counters.stored)].into_iter();
        let mut needs = needs.chain(new_peak.map(|peak| (old_peak.unwrap_or(0).max(LITTLE_MEMORY), peak)));
        // The node limit gives the same rows on every run, so reaching it is no accident of the machine.
        new.status == Status::Limit
            && self.node_limit.is_none_or(|limit| new.counters.expanded < limit)
            && needs.all(|(needed, had)| had <= needed.saturating_mul(WELL_WITHIN))
    }

    /// What fails the gate, apart from time.
    pub fn regressions(&self) -> Vec<String> {
        let name = &self.name;
        let Some(profile) = &self.profiles[1] else {
            return vec![format!("{name} is gone from the new run")];
        };
        let more = [&self.expanded, &self.generated].into_iter().filter_map(growth).reduce(f64::max);
        // A counter that falls silent would pass every later gate.
        let silent = |counter, nodes| {
            (growth(nodes) == Some(-1.0))
                .then(|| format!("{name} no longer counts the boards that it {counter}"))
        };
        let regressions = [
            silent("expands", &self.expanded),
            silent("generates", &self.generated),
            self.failed.describe(|some| format!("{name} fails its check on {some}")),
            self.changed.describe(|some| format!("{name} has changed its answer on {some}")),
            self.longer.describe(|some| format!("{name} has a longer path on {some}")),
            self.lost.describe(|some| format!("{name} no longer solves {some}")),
            self.gone.describe(|some| format!("{name} has no row for {some}")),
            more.filter(|&more| more > NODE_TOLERANCE + 1e-12).and_then(|more| {
                self.more_nodes.describe(|some| {
                    format!("{name} needs {:.2}% more nodes, with more on {some}", 100.0 * more)
                })
            }),
        ];
        let faults = profile.faults().map(|fault| format!("{name} {}", fault.detail));
        regressions.into_iter().flatten().chain(faults).collect()
    }

    /// What is worth knowing, and fails nothing.
    pub fn remarks(&self) -> Vec<String> {
        let (name, [old, new]) = (&self.name, &self.profiles);
        let promises = old.as_ref().zip(new.as_ref()).map(|(old, new)| (old.promise, new.promise));
        let remarks = [
            promises
                .filter(|(old, new)| old != new)
                .map(|(old, new)| format!("{name} promised {old}, and now promises {new}")),
            self.stopped
                .describe(|some| format!("{name} was close to a time or memory limit that now stops {some}")),
            self.shorter.describe(|some| format!("{name} has a shorter path on {some}")),
            (promises.is_some() && self.compared == 0)
                .then(|| format!("{name} has no answer that is in both runs")),
        ];
        remarks.into_iter().flatten().collect()
    }
}

/// By what share the new total is above the old.
pub fn growth(nodes: &Paired) -> Option<f64> {
    let [new, old] = nodes.totals();
    (old > 0.0).then(|| new / old - 1.0)
}
