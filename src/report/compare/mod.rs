//! What changed from one run to another: answers, nodes and time.

mod matching;
mod slowdown;

use std::path::Path;

use anyhow::{Result, ensure};
pub use slowdown::{Gate, Slowdown};

use crate::check::Status;
use crate::dataset::{Label, printable};
use crate::report::Grid;
use crate::report::stats::paired::{Ratio, Times};
use crate::report::units::{count, counted, figures};
use crate::store::{Manifest, Row};

/// More nodes than this share of the old run's fail the comparison.
const NODE_TOLERANCE: f64 = 0.01;
const MOST_NAMED: usize = 3;

pub struct Comparison {
    old: Manifest,
    new: Manifest,
    algorithms: Vec<Change>,
}

/// Instances that something is true of.
#[derive(Default)]
struct Cases {
    count: u64,
    /// The worst few, each with how bad it is.
    named: Vec<(u64, String)>,
}

impl Cases {
    fn add(&mut self, badness: u64, row: &Row, what: impl FnOnce() -> String) {
        self.count += 1;
        let place = self.named.partition_point(|&(worse, _)| worse >= badness);
        if place < MOST_NAMED {
            let text =
                format!("{} id {} ({} -> {}): {}", row.dataset(), row.id(), row.start(), row.goal(), what());
            self.named.insert(place, (badness, printable(&text).into_owned()));
            self.named.truncate(MOST_NAMED);
        }
    }

    fn describe(&self, headline: impl FnOnce(String) -> String) -> Option<String> {
        let named = self.named.iter().flat_map(|(_, text)| ["\n    ", text]);
        (self.count > 0).then(|| headline(counted(self.count, "instance")) + &named.collect::<String>())
    }
}

/// One algorithm, in the old run and in the new.
#[derive(Default)]
struct Change {
    name: Label,
    is_gone: bool,
    failed: Cases,
    changed: Cases,
    lost: Cases,
    stopped: Cases,
    gone: Cases,
    more_nodes: Cases,
    /// Old and new, of the instances that both solved.
    expanded: [u128; 2],
    generated: [u128; 2],
    times: [Times; 2],
    compared: u64,
}

impl Comparison {
    pub fn read(old_folder: &Path, new_folder: &Path) -> Result<Self> {
        let (old, new) = (Manifest::load(old_folder)?, Manifest::load(new_folder)?);
        for (run, folder) in [(&old, old_folder), (&new, new_folder)] {
            ensure!(run.finished, "the run in {} is unfinished: finish it with --resume", folder.display());
        }
        ensure!(old.shard == new.shard, "the runs are different shards: merge each with `report` first");
        let datasets = matching::datasets(&old, &new)?;

        let has = |run: &Manifest, name: &Label| run.algorithms.iter().any(|entered| entered.name == *name);
        let names =
            old.algorithms.iter().chain(new.algorithms.iter().filter(|entered| !has(&old, &entered.name)));
        let mut algorithms: Vec<_> = names
            .map(|entered| Change {
                name: entered.name.clone(),
                is_gone: !has(&new, &entered.name),
                ..Change::default()
            })
            .collect();
        let (node_limit, mut old_rows) = (new.limits.nodes, 0);
        matching::rows([old_folder, new_folder], &datasets, |old, new| {
            old_rows += u64::from(old.is_some());
            let name = old.or(new).map_or("", Row::algorithm);
            if let Some(change) = algorithms.iter_mut().find(|change| change.name.as_str() == name) {
                change.add(old, new, node_limit);
            }
        })?;
        // Rows that are missing from the new run are a finding. From the old, they would only hide one.
        ensure!(old_rows >= old.rows(), "{} has fewer rows than its run.json says", old_folder.display());
        Ok(Self { old, new, algorithms })
    }

    /// What fails the gate, apart from time.
    pub fn regressions(&self) -> Vec<String> {
        self.algorithms.iter().flat_map(Change::regressions).collect()
    }

    /// What is worth knowing, and fails nothing.
    pub fn remarks(&self) -> Vec<String> {
        let stopped = |change: &Change| {
            change
                .stopped
                .describe(|some| format!("{}: a time or memory limit now stops {some}", change.name))
        };
        self.algorithms.iter().filter_map(stopped).collect()
    }

    /// Whether each algorithm has become more than `percent` slower.
    pub fn slowdowns(&self, percent: f64) -> Vec<Slowdown> {
        let timed = self.algorithms.iter().filter(|change| change.compared > 0);
        timed
            .map(|change| Slowdown::judge(&change.name, [&self.old, &self.new], &change.times, percent))
            .collect()
    }

    pub fn grid(&self) -> Grid {
        let header = ["algorithm", "compared", "expanded", "generated", "time new/old", "95% interval"];
        let row = |change: &Change| {
            let time = change.times[1].over(&change.times[0]);
            let nodes = |nodes| growth(nodes).map(|growth| format!("{:+.2}%", 100.0 * growth));
            let cells = [
                Some(change.name.to_string()),
                Some(count(change.compared)),
                nodes(change.expanded),
                nodes(change.generated),
                time.map(|Ratio { value, .. }| format!("{}x", figures(value))),
                time.and_then(Ratio::interval_text),
            ];
            Grid::row(cells)
        };
        Grid::new(header, self.algorithms.iter().map(row))
    }
}

fn growth([old, new]: [u128; 2]) -> Option<f64> {
    (old > 0).then(|| new as f64 / old as f64 - 1.0)
}

impl Change {
    #[inline]
    fn add(&mut self, old: Option<&Row>, new: Option<&Row>, node_limit: Option<u64>) {
        if let Some(new) = new.filter(|new| new.verdict.fails()) {
            return self.failed.add(0, new, || format!("{}, {}", new.answer(), new.verdict));
        }
        let Some(old) = old else { return };
        let Some(new) = new else { return self.gone.add(0, old, || format!("was {}", old.answer())) };
        let both = || format!("was {}, is {}", old.answer(), new.answer());
        match (old.status.is_answer(), new.status) {
            (false, _) => {}
            // The node limit gives the same rows on every run, so reaching it is no accident of the machine.
            (true, Status::Limit) if node_limit.is_none_or(|limit| new.counters.expanded < limit) => {
                self.stopped.add(0, new, both);
            }
            (true, status) if !status.is_answer() => self.lost.add(0, new, both),
            _ if (old.status, old.length, old.path()) != (new.status, new.length, new.path()) => {
                self.changed.add(0, new, both);
            }
            _ => {
                self.compared += 1;
                for (side, row) in [old, new].into_iter().enumerate() {
                    self.expanded[side] += u128::from(row.counters.expanded);
                    self.generated[side] += u128::from(row.counters.generated);
                    self.times[side].add(row.time_ns);
                }
                let [before, after] = [old, new].map(|row| (row.counters.expanded, row.counters.generated));
                if let excess @ 1.. = after.0.saturating_sub(before.0).max(after.1.saturating_sub(before.1)) {
                    self.more_nodes.add(excess, new, || {
                        format!("expanded {} -> {}, generated {} -> {}", before.0, after.0, before.1, after.1)
                    });
                }
            }
        }
    }

    fn regressions(&self) -> Vec<String> {
        let name = &self.name;
        if self.is_gone {
            return vec![format!("{name} is gone from the new run")];
        }
        let more = [self.expanded, self.generated]
            .into_iter()
            .filter_map(growth)
            .reduce(f64::max)
            .filter(|&more| more > NODE_TOLERANCE + 1e-12);
        let regressions = [
            self.failed.describe(|some| format!("{name} fails its check on {some}")),
            self.changed.describe(|some| format!("{name} has changed its answer on {some}")),
            self.lost.describe(|some| format!("{name} no longer solves {some}")),
            self.gone.describe(|some| format!("{name} has no row for {some}")),
            more.and_then(|more| {
                self.more_nodes.describe(|some| {
                    format!("{name} needs {:.2}% more nodes, with more on {some}", 100.0 * more)
                })
            }),
        ];
        regressions.into_iter().flatten().collect()
    }
}
