//! The algorithms of a dataset, fastest first, and the table that shows them.

use super::paired::Ratio;
use super::summary::{AlgorithmSummary, DatasetSummary};
use super::tally::Tally;
use crate::report::Grid;
use crate::report::units::{count, counted, figures, time};

pub struct Standing<'a> {
    pub algorithm: &'a AlgorithmSummary,
    /// How many times as fast as the baseline it is.
    pub speed: Option<Ratio>,
    pub is_baseline: bool,
    /// The next faster algorithm, if the difference from it is not clear.
    pub close_to: Option<&'a AlgorithmSummary>,
}

impl DatasetSummary {
    pub fn ranking(&self, baseline: Option<&str>) -> Vec<Standing<'_>> {
        let mean =
            |algorithm: &AlgorithmSummary| algorithm.tally.means().map_or(f64::INFINITY, |means| means.ns);
        let mut order: Vec<_> = self.algorithms.iter().collect();
        order.sort_by(|a, b| mean(a).total_cmp(&mean(b)));
        let timed = || order.iter().copied().filter(|algorithm| algorithm.tally.compared() > 0);
        let base = timed()
            .find(|algorithm| Some(algorithm.name.as_str()) == baseline)
            .or_else(|| timed().next_back());
        let standing = |place: usize| {
            let (algorithm, faster) = (order[place], place.checked_sub(1).map(|before| order[before]));
            let is_close = |faster: &&AlgorithmSummary| {
                algorithm
                    .times
                    .over(&faster.times)
                    .is_some_and(|ratio| ratio.interval.is_some() && !ratio.is_clear())
            };
            Standing {
                algorithm,
                speed: base.and_then(|base| base.times.over(&algorithm.times)),
                is_baseline: base.is_some_and(|base| base.name == algorithm.name),
                close_to: faster.filter(is_close),
            }
        };
        (0..order.len()).map(standing).collect()
    }

    pub fn title(&self) -> String {
        format!("{}: {}", self.name, counted(self.instances, "instance"))
    }

    pub fn ranking_grid(&self, baseline: Option<&str>) -> Grid {
        let ranking = self.ranking(baseline);
        let header = [
            "algorithm",
            "mean",
            "speed",
            "95% interval",
            "median",
            "set-up",
            "expanded",
            "solved",
            "checks",
        ];
        let mut notes = Vec::new();
        if self.compared < self.instances {
            notes.push(format!(
                "Times and nodes are of the {} solved by every algorithm that solved any.",
                counted(self.compared, "instance")
            ));
        }
        for Standing { algorithm, close_to, .. } in &ranking {
            notes.extend(
                close_to.map(|other| format!("{} and {}: no clear difference.", other.name, algorithm.name)),
            );
            notes.extend(algorithm.is_program.then(|| {
                format!("{} is timed by the process: each time is an equal share of a batch, less the start-up shown as set-up.", algorithm.name)
            }));
        }
        Grid { notes, ..Grid::new(header, ranking.iter().map(Standing::cells)) }
    }
}

impl Standing<'_> {
    fn cells(&self) -> Vec<String> {
        let AlgorithmSummary { name, tally, setup_ns, is_program, .. } = self.algorithm;
        let interval = match self.speed {
            _ if self.is_baseline => Some("baseline".to_owned()),
            Some(speed @ Ratio { interval: Some(_), .. }) if !speed.is_clear() => {
                Some("no clear difference".to_owned())
            }
            speed => speed.and_then(Ratio::interval_text),
        };
        let cells = [
            Some(name.to_string()),
            tally.means().map(|means| time(means.ns)),
            self.speed.map(|speed| format!("{}x", figures(speed.value))),
            interval,
            tally.quantile_ns(0.5).map(|median| time(median as f64)),
            setup_ns.map(|setup| time(setup as f64)),
            tally.means().filter(|_| !is_program).map(|means| count(means.expanded.round() as u64)),
            Some(format!("{}/{}", count(tally.solved), count(tally.instances))),
            checks(tally),
        ];
        Grid::row(cells)
    }
}

fn checks(tally: &Tally) -> Option<String> {
    let counts = [
        (tally.failed - tally.blameless, "WRONG"),
        (tally.blameless, "AT ODDS WITH THE DATASET"),
        (tally.ok, "ok"),
        (tally.unconfirmed, "unchecked"),
        (tally.limit, "limit"),
        (tally.unsupported, "unsupported"),
    ];
    let parts: Vec<_> = counts
        .iter()
        .filter(|(number, _)| *number > 0)
        .map(|&(number, what)| format!("{} {what}", count(number)))
        .collect();
    (!parts.is_empty()).then(|| parts.join(", "))
}
