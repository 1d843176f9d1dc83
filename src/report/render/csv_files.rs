//! `summary.csv` and `by_depth.csv`.

use anyhow::Result;

use crate::check::Witness;
use crate::puzzle::Claim;
use crate::report::stats::paired::Ratio;
use crate::report::stats::summary::{DatasetSummary, Depth, EntrantSummary, Summary};
use crate::report::stats::tally::Tally;

/// A cell, with the name of its column. New columns go at the end, for scripts that count them.
type Cell = (&'static str, Option<String>);

pub fn summary(summary: &Summary) -> Result<Vec<u8>> {
    write(summary.datasets.iter().flat_map(|dataset| {
        let ranking = dataset.ranking(summary.baseline.as_deref());
        let baseline =
            dataset.baseline(summary.baseline.as_deref()).map(|number| &dataset.entrants[number].name);
        dataset.entrants.iter().map(move |entrant| {
            let standing = ranking
                .iter()
                .find(|standing| standing.entrant.name == entrant.name)
                .expect("all are ranked");
            [
                &names(dataset, entrant)[..],
                &counts_and_means(entrant, &entrant.tally),
                &[("baseline", baseline.map(ToString::to_string))],
                &ratio(["speed", "speed_low", "speed_high"], standing.speed),
                &quality(entrant, &entrant.tally),
                &ratio(["node_ratio", "node_ratio_low", "node_ratio_high"], standing.node_ratio),
                &[("peak_bytes", entrant.profile.as_ref().and_then(|profile| whole(profile.peak_bytes?)))],
                &[(
                    "run_started",
                    summary
                        .manifest
                        .as_ref()
                        .map(|run| run.origin(entrant.name.as_str()).started.to_string()),
                )],
                &[(
                    "failed_incidents",
                    entrant.profile.as_ref().and_then(|profile| whole(profile.faults().count() as u64)),
                )],
            ]
            .concat()
        })
    }))
}

pub fn by_depth(summary: &Summary) -> Result<Vec<u8>> {
    let entrants = summary
        .datasets
        .iter()
        .flat_map(|dataset| dataset.entrants.iter().map(move |entrant| (dataset, entrant)));
    write(entrants.flat_map(|(dataset, entrant)| {
        entrant.by_depth.iter().map(move |(&depth, tally)| {
            let (length, factor) = match depth {
                Depth::Moves(moves) => {
                    (moves.to_string(), tally.means().and_then(|means| means.branching_factor(moves)))
                }
                Depth::Unsolvable => (Claim::UNSOLVABLE.to_owned(), None),
            };
            [
                &names(dataset, entrant)[..],
                &[("length", Some(length))],
                &counts_and_means(entrant, tally),
                &[("effective_branching_factor", factor.map(decimal))],
                &quality(entrant, tally),
            ]
            .concat()
        })
    }))
}

fn names(dataset: &DatasetSummary, entrant: &EntrantSummary) -> [Cell; 2] {
    [("dataset", Some(dataset.name.to_string())), ("algorithm", Some(entrant.name.to_string()))]
}

fn counts_and_means(entrant: &EntrantSummary, tally: &Tally) -> Vec<Cell> {
    let means = tally.means();
    vec![
        ("instances", whole(tally.instances)),
        ("solved", whole(tally.solved)),
        ("failed", whole(tally.failed)),
        ("setup_ns", entrant.setup_ns().and_then(whole)),
        ("mean_ns", tally.mean_ns().and_then(|mean| whole(mean.round() as u64))),
        ("median_ns", tally.median_ns().and_then(whole)),
        ("p95_ns", tally.quantile_ns(0.95).and_then(whole)),
        ("max_ns", whole(tally.max_ns).filter(|_| tally.has_times())),
        ("mean_expanded", means.map(|means| decimal(means.expanded))),
        ("mean_generated", means.map(|means| decimal(means.generated))),
        ("mean_stored", means.map(|means| decimal(means.stored))),
        ("max_stored", means.and(whole(tally.max_stored))),
        ("compared", whole(tally.compared)),
        ("unsolvable", whole(tally.unsolvable)),
        ("limit", whole(tally.limit)),
        ("unsupported", whole(tally.unsupported)),
        ("unchecked", whole(tally.unconfirmed)),
        ("ok_by_table", whole(tally.confirmed_by(Witness::Table))),
        ("ok_by_algorithm", whole(tally.confirmed_by(Witness::Algorithm))),
        ("ok_by_dataset", whole(tally.confirmed_by(Witness::Dataset))),
        ("ok_by_replay", whole(tally.confirmed_by(Witness::Replay))),
        ("timed_by", timed_by(entrant).map(str::to_owned)),
    ]
}

fn timed_by(entrant: &EntrantSummary) -> Option<&'static str> {
    if entrant.is_reported {
        entrant.tally.has_times().then_some("reported")
    } else {
        Some(if entrant.is_timed_by_batch { "batch" } else { "solve" })
    }
}

fn quality(entrant: &EntrantSummary, tally: &Tally) -> [Cell; 6] {
    let quality = &tally.quality;
    [
        ("promise", entrant.promise().map(|promise| promise.to_string())),
        ("mean_length", quality.mean_length().map(decimal)),
        ("shortest", whole(quality.shortest).filter(|_| quality.rated > 0)),
        ("mean_quality", quality.mean().map(decimal)),
        ("worst_quality", quality.worst.map(decimal)),
        ("gave_up", whole(tally.gave_up)),
    ]
}

fn ratio([value, low, high]: [&'static str; 3], ratio: Option<Ratio>) -> [Cell; 3] {
    let interval = ratio.and_then(|ratio| ratio.interval);
    [
        (value, ratio.map(|ratio| precise(ratio.value))),
        (low, interval.map(|(low, _)| precise(low))),
        (high, interval.map(|(_, high)| precise(high))),
    ]
}

#[expect(clippy::unnecessary_wraps, reason = "it makes a cell")]
fn whole(number: u64) -> Option<String> {
    Some(number.to_string())
}

/// With three decimals, or as many more as three figures take.
fn precise(value: f64) -> String {
    format!("{value:.0$}", (2.0 - value.log10().floor()).clamp(3.0, 12.0) as usize)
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
