//! A run's rows, added up by dataset, entrant and depth. No entrant's figures depend on another's rows.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Result, bail, ensure};
use smallvec::SmallVec;

use super::paired::Paired;
use super::tally::Tally;
use crate::check::Status;
use crate::dataset::Label;
use crate::puzzle::Promise;
use crate::store::{Manifest, Profile, Row, Rows};
use crate::units::counted;

/// How many failed instances are kept, to be drawn.
const MOST_FAILURES: usize = 10;

pub struct Summary {
    pub datasets: Vec<DatasetSummary>,
    /// Missing where there is only a results.csv.
    pub manifest: Option<Manifest>,
    /// All the rows of the first instances that failed.
    pub failures: Vec<Vec<Row>>,
    /// The entrant that speeds are relative to, if not the slowest.
    pub baseline: Option<String>,
}

#[derive(Default)]
pub struct DatasetSummary {
    pub name: Label,
    pub instances: u64,
    pub unsolvable: u64,
    /// Solvable instances without a known optimal length, which are in no figure by depth.
    pub unknown_depths: u64,
    pub entrants: Vec<EntrantSummary>,
}

pub struct EntrantSummary {
    pub name: Label,
    pub profile: Option<Profile>,
    /// Whether it speaks a judge's format, so that only its whole processes are timed.
    pub is_timed_by_batch: bool,
    /// Whether it is a file of answers, whose times were not measured here.
    pub is_reported: bool,
    /// Its times and means are of the solvable instances that it answered rightly.
    pub tally: Tally,
    pub by_depth: BTreeMap<Depth, Tally>,
    /// How many instances in a row its times were measured together for.
    measured_together: u64,
    /// With each entrant before it, whose values come second.
    pub(super) duels: Vec<Duel>,
}

/// Two entrants on the instances that both solved.
#[derive(Clone, Default)]
pub struct Duel {
    pub times: Paired,
    pub expanded: Paired,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Depth {
    Moves(u64),
    Unsolvable,
}

/// Refuses a baseline that is none of a run's entrants.
pub fn check_baseline<'a>(baseline: Option<&str>, mut names: impl Iterator<Item = &'a str>) -> Result<()> {
    match baseline {
        Some(baseline) if !names.any(|name| name == baseline) => {
            bail!("the baseline `{baseline}` is not in the run")
        }
        _ => Ok(()),
    }
}

impl Summary {
    pub fn read(folder: &Path, baseline: Option<String>) -> Result<Self> {
        let manifest = Manifest::exists_in(folder).then(|| Manifest::load(folder)).transpose()?;
        let (mut datasets, mut failures) = (Vec::<DatasetSummary>::new(), Vec::new());
        let (mut rows, mut latest, mut place, mut row_count) =
            (Rows::open(folder, manifest.as_ref())?, 0, 0, 0);
        while let Some(group) = rows.next()? {
            if datasets.get(latest).is_none_or(|dataset| dataset.name.as_str() != group[0].dataset()) {
                let name = Label::new(group[0].dataset());
                latest = datasets.iter().position(|dataset| dataset.name == name).unwrap_or_else(|| {
                    datasets.push(DatasetSummary { name, ..DatasetSummary::default() });
                    datasets.len() - 1
                });
            }
            datasets[latest].add(place, group, manifest.as_ref());
            if failures.len() < MOST_FAILURES && group.iter().any(|row| row.verdict.fails()) {
                failures.push(group.to_vec());
            }
            (place, row_count) = (place + 1, row_count + group.len() as u64);
        }
        if let Some(run) = manifest.as_ref().filter(|run| run.finished) {
            let (shown, has, due) = (folder.display(), counted(row_count, "row"), counted(run.rows(), "row"));
            ensure!(
                row_count == run.rows(),
                "{shown} has {has}, but its run.json says that it finished with {due}"
            );
            ensure!(
                place == run.instances(),
                "the rows in {shown} are no longer in the order that the run wrote them in"
            );
        }
        let summary = Self { datasets, manifest, failures, baseline };
        let recorded = summary.profiles().map(|profile| &profile.name);
        let names = recorded.chain(summary.entrants().map(|entrant| &entrant.name));
        check_baseline(summary.baseline.as_deref(), names.map(Label::as_str))?;
        Ok(summary)
    }

    pub fn profiles(&self) -> impl Iterator<Item = &Profile> {
        self.manifest.iter().flat_map(|run| &run.entrants)
    }

    pub fn entrants(&self) -> impl Iterator<Item = &EntrantSummary> {
        self.datasets.iter().flat_map(|dataset| &dataset.entrants)
    }

    /// The time limit, if all entrants had the same.
    pub fn time_limit(&self) -> Option<u64> {
        let run = self.manifest.as_ref()?;
        run.limits
            .time_ns
            .filter(|&limit| run.origins().iter().all(|origin| origin.limits.time_ns == Some(limit)))
    }

    /// Those of the run, and one for each dataset in which the baseline that was asked for is replaced.
    pub fn warnings(&self) -> Vec<Label> {
        let mut warnings: Vec<_> = self.manifest.iter().flat_map(Manifest::all_warnings).collect();
        let replaced = self.baseline.iter().flat_map(|baseline| {
            self.datasets.iter().filter_map(move |dataset| {
                let used = &dataset.entrants[dataset.baseline(Some(baseline))?].name;
                let name = &dataset.name;
                (used.as_str() != baseline).then(|| {
                    format!("the baseline {baseline} solved nothing in {name}, so {used} took its place")
                })
            })
        });
        let replaced: Vec<_> =
            replaced.map(Label::from).filter(|warning| !warnings.contains(warning)).collect();
        warnings.extend(replaced);
        warnings
    }
}

impl DatasetSummary {
    /// Adds the rows of the instance that has this place in the run.
    #[inline]
    fn add(&mut self, place: u64, group: &[Row], run: Option<&Manifest>) {
        let is_unsolvable = group.iter().find(|row| row.is_right()).map_or_else(
            || group[0].instance().is_some_and(|instance| !instance.is_solvable()),
            |row| row.status == Status::Unsolvable,
        );
        self.instances += 1;
        self.unsolvable += u64::from(is_unsolvable);
        let depth = is_unsolvable.then_some(Depth::Unsolvable).or(group[0].optimal.map(Depth::Moves));
        self.unknown_depths += u64::from(depth.is_none());

        let mut solvers = SmallVec::<[(usize, &Row); 16]>::new();
        for (usual, row) in group.iter().enumerate() {
            let is_usual = self.entrants.get(usual).is_some_and(|known| known.name.as_str() == row.entrant());
            let number = if is_usual { usual } else { self.number_of(Label::new(row.entrant()), run) };
            let entrant = &mut self.entrants[number];
            entrant.tally.add(row, row.is_solved());
            if let Some(depth) = depth {
                // A share of a batch's time says nothing about a depth.
                let is_compared = row.is_right() && !entrant.is_timed_by_batch;
                entrant.by_depth.entry(depth).or_default().add(row, is_compared);
            }
            if row.is_solved() {
                solvers.push((number, row));
            }
        }
        for &(later, ours) in &solvers {
            for &(earlier, theirs) in solvers.iter().filter(|(earlier, _)| *earlier < later) {
                let together =
                    self.entrants[later].measured_together.max(self.entrants[earlier].measured_together);
                let are_timed_alike = self.entrants[later].is_reported == self.entrants[earlier].is_reported;
                let duel = &mut self.entrants[later].duels[earlier];
                if let Some(times) = ours.time_ns.zip(theirs.time_ns).filter(|_| are_timed_alike) {
                    duel.times.add(place / together, times.into());
                }
                duel.expanded.add(place, [ours.counters.expanded, theirs.counters.expanded]);
            }
        }
    }

    fn number_of(&mut self, name: Label, run: Option<&Manifest>) -> usize {
        self.entrants.iter().position(|known| known.name == name).unwrap_or_else(|| {
            let profile = run.and_then(|run| run.entrant(name.as_str()));
            self.entrants.push(EntrantSummary {
                name,
                profile: profile.cloned(),
                is_timed_by_batch: profile.and_then(Profile::format).is_some(),
                is_reported: profile.is_some_and(|profile| profile.answers.is_some()),
                tally: Tally::fine(),
                by_depth: BTreeMap::new(),
                measured_together: run
                    .zip(profile)
                    .map_or(1, |(run, profile)| run.measured_together(profile)),
                duels: vec![Duel::default(); self.entrants.len()],
            });
            self.entrants.len() - 1
        })
    }
}

impl EntrantSummary {
    pub fn promise(&self) -> Option<Promise> {
        self.profile.as_ref().map(|profile| profile.promise)
    }

    pub fn setup_ns(&self) -> Option<u64> {
        self.profile.as_ref().filter(|_| !self.is_reported).map(|profile| profile.setup_ns)
    }

    /// Whether each of its times was measured on one instance alone.
    pub fn has_own_times(&self) -> bool {
        self.measured_together == 1
    }

    /// The depths from the shallowest on, for as long as it solved every instance of each.
    pub fn whole_depths(&self) -> impl Iterator<Item = (u64, &Tally)> {
        self.by_depth.iter().map_while(|(&depth, tally)| match depth {
            Depth::Moves(moves) if tally.compared == tally.instances => Some((moves, tally)),
            _ => None,
        })
    }
}
