//! `summary.csv` and `by_depth.csv`.

use anyhow::Result;

use crate::check::Witness;
use crate::puzzle::Claim;
use crate::report::stats::summary::{AlgorithmSummary, Depth, Summary};
use crate::report::stats::tally::Tally;

/// A cell, with the name of its column.
type Cell = (&'static str, Option<String>);

pub fn summary(summary: &Summary) -> Result<Vec<u8>> {
    write(summary.datasets.iter().flat_map(|dataset| {
        let ranking = dataset.ranking(summary.baseline.as_deref());
        let baseline = ranking
            .iter()
            .find(|standing| standing.is_baseline)
            .map(|standing| standing.algorithm.name.to_string());
        dataset.algorithms.iter().map(move |algorithm| {
            let speed = ranking
                .iter()
                .find(|standing| standing.algorithm.name == algorithm.name)
                .and_then(|standing| standing.speed);
            let interval = speed.and_then(|speed| speed.interval);
            let mut row = vec![
                ("dataset", Some(dataset.name.to_string())),
                ("algorithm", Some(algorithm.name.to_string())),
            ];
            row.extend(tally_cells(algorithm, &algorithm.tally));
            row.extend([
                ("baseline", baseline.clone()),
                ("speed", speed.map(|speed| decimal(speed.value))),
                ("speed_low", interval.map(|(low, _)| decimal(low))),
                ("speed_high", interval.map(|(_, high)| decimal(high))),
            ]);
            row
        })
    }))
}

pub fn by_depth(summary: &Summary) -> Result<Vec<u8>> {
    let algorithms = summary
        .datasets
        .iter()
        .flat_map(|dataset| dataset.algorithms.iter().map(move |algorithm| (dataset, algorithm)));
    write(algorithms.flat_map(|(dataset, algorithm)| {
        algorithm.by_depth.iter().map(move |(&depth, tally)| {
            let (length, factor) = match depth {
                Depth::Moves(moves) => {
                    (moves.to_string(), tally.means().and_then(|means| means.branching_factor(moves)))
                }
                Depth::Unsolvable => (Claim::UNSOLVABLE.to_owned(), None),
            };
            let mut row = vec![
                ("dataset", Some(dataset.name.to_string())),
                ("algorithm", Some(algorithm.name.to_string())),
                ("length", Some(length)),
            ];
            row.extend(tally_cells(algorithm, tally));
            row.push(("effective_branching_factor", factor.map(decimal)));
            row
        })
    }))
}

fn tally_cells(algorithm: &AlgorithmSummary, tally: &Tally) -> impl Iterator<Item = Cell> {
    let whole = |number: u64| Some(number.to_string());
    let means = tally.means();
    [
        ("instances", whole(tally.instances)),
        ("solved", whole(tally.solved)),
        ("failed", whole(tally.failed)),
        ("setup_ns", algorithm.setup_ns.and_then(whole)),
        ("mean_ns", means.and_then(|means| whole(means.ns.round() as u64))),
        ("median_ns", tally.quantile_ns(0.5).and_then(whole)),
        ("p95_ns", tally.quantile_ns(0.95).and_then(whole)),
        ("max_ns", means.and(whole(tally.max_ns))),
        ("mean_expanded", means.map(|means| decimal(means.expanded))),
        ("mean_generated", means.map(|means| decimal(means.generated))),
        ("mean_stored", means.map(|means| decimal(means.stored))),
        ("max_stored", means.and(whole(tally.max_stored))),
        ("compared", whole(tally.compared())),
        ("unsolvable", whole(tally.unsolvable)),
        ("limit", whole(tally.limit)),
        ("unsupported", whole(tally.unsupported)),
        ("unchecked", whole(tally.unconfirmed)),
        ("ok_by_table", whole(tally.confirmed_by(Witness::Table))),
        ("ok_by_algorithm", whole(tally.confirmed_by(Witness::Algorithm))),
        ("ok_by_dataset", whole(tally.confirmed_by(Witness::Dataset))),
        ("ok_by_replay", whole(tally.confirmed_by(Witness::Replay))),
        ("timed_by", Some(if algorithm.is_program { "batch" } else { "solve" }.to_owned())),
    ]
    .into_iter()
}

fn decimal(value: f64) -> String {
    format!("{value:.3}")
}

fn write(rows: impl Iterator<Item = Vec<Cell>>) -> Result<Vec<u8>> {
    let mut csv = csv::Writer::from_writer(Vec::new());
    for (number, row) in rows.enumerate() {
        if number == 0 {
            csv.write_record(row.iter().map(|(name, _)| name))?;
        }
        csv.write_record(row.iter().map(|(_, cell)| cell.as_deref().unwrap_or("")))?;
    }
    Ok(csv.into_inner()?)
}
