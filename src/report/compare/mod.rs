//! What changed from one run to another: answers, nodes and time.

mod change;
mod matching;
mod slowdown;

use std::path::Path;

use anyhow::{Result, ensure};
use change::{Change, growth};
pub use slowdown::{Gate, Slowdown};

use super::Grid;
use super::stats::paired::Ratio;
use crate::store::{Manifest, Row, Rows};
use crate::units::{count, figures};

pub struct Comparison {
    old: Manifest,
    new: Manifest,
    changes: Vec<Change>,
}

impl Comparison {
    pub fn read(old_folder: &Path, new_folder: &Path) -> Result<Self> {
        let (old, new) = (Manifest::load(old_folder)?, Manifest::load(new_folder)?);
        for (run, folder) in [(&old, old_folder), (&new, new_folder)] {
            ensure!(run.finished, "the run in {} is unfinished: {}", folder.display(), run.remedy());
        }
        ensure!(old.shard == new.shard, "the runs are different shards: merge each with `report` first");
        let datasets = matching::datasets(&old, &new)?;

        let newcomers = new.entrants.iter().filter(|entrant| old.entrant(entrant.name.as_str()).is_none());
        let mut changes: Vec<_> = old
            .entrants
            .iter()
            .chain(newcomers)
            .map(|entrant| Change::new(&entrant.name, [&old, &new]))
            .collect();
        let (rows, mut old_rows) =
            ([Rows::open(old_folder, Some(&old))?, Rows::open(new_folder, Some(&new))?], 0);
        matching::rows(rows, &datasets, |old, new| {
            old_rows += u64::from(old.is_some());
            let name = old.or(new).map_or("", Row::entrant);
            if let Some(change) = changes.iter_mut().find(|change| change.name.as_str() == name) {
                change.add(old, new);
            }
        })?;
        // Rows that are missing from the new run are a finding. From the old, they would only hide one.
        ensure!(old_rows >= old.rows(), "{} has fewer rows than its run.json says", old_folder.display());
        Ok(Self { old, new, changes })
    }

    /// What fails the gate, apart from time.
    pub fn regressions(&self) -> Vec<String> {
        let is_empty = self.changes.iter().all(|change| change.compared == 0);
        let empty = is_empty
            .then(|| "nothing was compared: no algorithm answered an instance in both runs".to_owned());
        self.changes.iter().flat_map(Change::regressions).chain(empty).collect()
    }

    /// What is worth knowing, and fails nothing.
    pub fn remarks(&self) -> Vec<String> {
        self.changes.iter().flat_map(Change::remarks).collect()
    }

    /// Whether each entrant of both runs has become more than `percent` slower.
    pub fn slowdowns(&self, percent: f64) -> Vec<Slowdown> {
        let in_both = self.changes.iter().filter(|change| change.profiles.iter().all(Option::is_some));
        in_both.map(|change| Slowdown::new(change, [&self.old, &self.new], percent)).collect()
    }

    pub fn grid(&self) -> Grid {
        let header = ["algorithm", "compared", "expanded", "generated", "time new/old", "95% interval"];
        let row = |change: &Change| {
            let time = change.times.ratio();
            let nodes = |nodes| growth(nodes).map(|growth| format!("{:+.2}%", 100.0 * growth));
            Grid::row([
                Some(change.name.to_string()),
                Some(count(change.compared)),
                nodes(&change.expanded),
                nodes(&change.generated),
                time.map(|Ratio { value, .. }| format!("{}x", figures(value))),
                time.and_then(Ratio::interval_text),
            ])
        };
        Grid::new(header, self.changes.iter().map(row))
    }
}
