//! A run's rows, added up by dataset, algorithm and depth.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Result, ensure};

use super::paired::Times;
use super::spread::Spread;
use super::tally::Tally;
use crate::check::{Status, Witness};
use crate::dataset::Label;
use crate::report::units::{count, counted};
use crate::store::{Manifest, Row, Rows};

/// How many failed instances are kept, to be drawn.
const MOST_FAILURES: usize = 10;

pub struct Summary {
    pub datasets: Vec<DatasetSummary>,
    /// Missing where there is only a results.csv.
    pub manifest: Option<Manifest>,
    /// All the rows of the first instances that failed.
    pub failures: Vec<Vec<Row>>,
    /// The algorithm that speeds are relative to, if not the slowest.
    pub baseline: Option<String>,
}

pub struct DatasetSummary {
    pub name: Label,
    pub instances: u64,
    /// How many instances were solved by every algorithm that solved any.
    pub compared: u64,
    pub algorithms: Vec<AlgorithmSummary>,
}

pub struct AlgorithmSummary {
    pub name: Label,
    pub tally: Tally,
    pub by_depth: BTreeMap<Depth, Tally>,
    /// Of the compared instances.
    pub times: Times,
    /// Of all that this algorithm solved.
    pub solve_times: Spread,
    pub setup_ns: Option<u64>,
    /// Whether it is an outside program, which is timed a batch at a time and counts no nodes.
    pub is_program: bool,
    /// An algorithm that solved nothing does not keep the others from being compared.
    competes: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Depth {
    Moves(u64),
    Unsolvable,
}

/// What a run's checks come to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grade {
    Passed,
    Incomplete,
    Failed,
}

impl Summary {
    pub fn read(folder: &Path, baseline: Option<String>) -> Result<Self> {
        let manifest = Manifest::exists_in(folder).then(|| Manifest::load(folder)).transpose()?;
        let mut summary = Self { datasets: Vec::new(), manifest, failures: Vec::new(), baseline };
        summary.add_rows(folder)?;
        // Who solved nothing is known only at the end. That is rare, and then the rows are read again.
        if summary.datasets.iter().any(DatasetSummary::is_held_back) {
            for dataset in &mut summary.datasets {
                (dataset.instances, dataset.compared) = (0, 0);
                for algorithm in &mut dataset.algorithms {
                    let fresh = AlgorithmSummary::new(algorithm.name.clone(), summary.manifest.as_ref());
                    *algorithm = AlgorithmSummary { competes: algorithm.tally.solved > 0, ..fresh };
                }
            }
            summary.failures.clear();
            summary.add_rows(folder)?;
        }
        if let Some(baseline) = &summary.baseline {
            ensure!(
                summary.algorithms().any(|algorithm| algorithm.name.as_str() == baseline),
                "the baseline `{baseline}` is not in the run"
            );
        }
        Ok(summary)
    }

    fn add_rows(&mut self, folder: &Path) -> Result<()> {
        let (mut rows, mut latest) = (Rows::open(folder)?, 0);
        while let Some(group) = rows.next()? {
            if self.datasets.get(latest).is_none_or(|dataset| dataset.name.as_str() != group[0].dataset()) {
                let name = Label::new(group[0].dataset());
                latest = self.datasets.iter().position(|dataset| dataset.name == name).unwrap_or_else(|| {
                    self.datasets.push(DatasetSummary {
                        name,
                        instances: 0,
                        compared: 0,
                        algorithms: Vec::new(),
                    });
                    self.datasets.len() - 1
                });
            }
            self.datasets[latest].add(group, self.manifest.as_ref());
            if self.failures.len() < MOST_FAILURES && group.iter().any(|row| row.verdict.fails()) {
                self.failures.push(group.to_vec());
            }
        }
        Ok(())
    }

    fn algorithms(&self) -> impl Iterator<Item = &AlgorithmSummary> {
        self.datasets.iter().flat_map(|dataset| &dataset.algorithms)
    }

    fn total(&self, field: impl Fn(&Tally) -> u64) -> u64 {
        self.algorithms().map(|algorithm| field(&algorithm.tally)).sum()
    }

    /// Whether rows are missing, by the manifest's word or by their number.
    fn is_unfinished(&self) -> bool {
        let is_whole = |run: &Manifest| run.finished && self.total(|tally| tally.instances) == run.rows();
        self.manifest.as_ref().is_some_and(|run| !is_whole(run))
    }

    pub fn grade(&self) -> Grade {
        if self.total(|tally| tally.failed) > 0 {
            Grade::Failed
        } else if self.is_unfinished()
            || self.total(|tally| tally.unconfirmed + tally.limit + tally.unsupported) > 0
            || self.total(|tally| tally.ok) == 0
        {
            Grade::Incomplete
        } else {
            Grade::Passed
        }
    }

    /// The outcome of the checks, in sentences.
    pub fn verdict(&self) -> Vec<String> {
        let (ok, failed) = (self.total(|tally| tally.ok), self.total(|tally| tally.failed));
        let witnesses = [
            (Witness::Table, "the table"),
            (Witness::Algorithm, "another algorithm"),
            (Witness::Dataset, "the dataset"),
            (Witness::Replay, "replay alone (legal, but not shown to be shortest)"),
        ];
        let witnesses =
            witnesses.map(|(witness, name)| (self.total(|tally| tally.confirmed_by(witness)), name));
        let witnesses: Vec<_> = witnesses
            .iter()
            .filter(|(number, _)| *number > 0)
            .map(|&(number, name)| format!("{} by {name}", count(number)))
            .collect();
        let headline = match self.grade() {
            Grade::Passed => "All checks passed.".to_owned(),
            Grade::Incomplete => "No check failed, but not everything was checked.".to_owned(),
            Grade::Failed => format!("{} failed.", counted(failed, "check")),
        };
        let line = |number: u64, noun, rest: &str| {
            (number > 0).then(|| format!("{} {rest}.", counted(number, noun)))
        };
        let details = [
            self.is_unfinished().then(|| "The run is unfinished.".to_owned()),
            line(ok, "answer", &format!("confirmed: {}", witnesses.join(", "))),
            line(
                self.total(|tally| tally.unconfirmed),
                "answer",
                "unchecked: legal, but with nothing to compare with; add an algorithm or expected answers",
            ),
            line(self.total(|tally| tally.limit), "solve", "stopped by a limit"),
            line(
                self.total(|tally| tally.unsupported),
                "row",
                "unsupported: the size, or the judge's format, rules the instance out",
            ),
        ];
        std::iter::once(headline).chain(details.into_iter().flatten()).collect()
    }
}

impl DatasetSummary {
    #[inline]
    fn add(&mut self, group: &[Row], manifest: Option<&Manifest>) {
        let mut places = smallvec::SmallVec::<[usize; 16]>::new();
        for (usual, row) in group.iter().enumerate() {
            let is_usual =
                self.algorithms.get(usual).is_some_and(|known| known.name.as_str() == row.algorithm());
            places.push(if is_usual { usual } else { self.place_of(Label::new(row.algorithm()), manifest) });
        }
        let answers = places
            .iter()
            .zip(group)
            .filter(|&(&place, row)| row.status.is_answer() && self.algorithms[place].competes)
            .count();
        let all_solved =
            answers > 0 && answers == self.algorithms.iter().filter(|algorithm| algorithm.competes).count();
        self.instances += 1;
        self.compared += u64::from(all_solved);

        let trusted = || {
            group.iter().filter(|row| !row.verdict.blames_solver() && row.witness != Some(Witness::Replay))
        };
        let optimal = trusted().filter_map(|row| row.length).min();
        let depth = optimal
            .map(Depth::Moves)
            .or_else(|| trusted().any(|row| row.status == Status::Unsolvable).then_some(Depth::Unsolvable));
        for (&place, row) in places.iter().zip(group) {
            let algorithm = &mut self.algorithms[place];
            let compared = all_solved && algorithm.competes;
            algorithm.tally.add(row, compared);
            if let Some(depth) = depth {
                algorithm.by_depth.entry(depth).or_default().add(row, compared);
            }
            if compared {
                algorithm.times.add(row.time_ns);
            }
            if row.status.is_answer() {
                algorithm.solve_times.add(row.time_ns);
            }
        }
    }

    fn place_of(&mut self, name: Label, manifest: Option<&Manifest>) -> usize {
        self.algorithms.iter().position(|known| known.name == name).unwrap_or_else(|| {
            self.algorithms.push(AlgorithmSummary::new(name, manifest));
            self.algorithms.len() - 1
        })
    }

    fn is_held_back(&self) -> bool {
        let solved = || self.algorithms.iter().map(|algorithm| algorithm.tally.solved);
        solved().min() == Some(0) && solved().max() > Some(0)
    }
}

impl AlgorithmSummary {
    fn new(name: Label, manifest: Option<&Manifest>) -> Self {
        let entered = manifest.and_then(|run| run.algorithms.iter().find(|entered| entered.name == name));
        Self {
            tally: Tally::fine(),
            by_depth: BTreeMap::new(),
            times: Times::default(),
            solve_times: Spread::default(),
            setup_ns: entered.map(|entered| entered.setup_ns),
            is_program: entered.is_some_and(|entered| entered.program.is_some()),
            competes: true,
            name,
        }
    }
}
