//! Which charts a dataset gets. None grows with the number of instances.

use super::chart::{Axis, Chart, Plot, Series};
use crate::report::stats::summary::{AlgorithmSummary, DatasetSummary, Depth};
use crate::report::stats::tally::Means;
use crate::report::units::{count_tick, time_tick};

const DEPTH: Axis = Axis { title: "optimal length", logarithmic: false, label: count_tick };
const TIME: Axis = Axis { title: "time for an instance", logarithmic: true, label: time_tick };
const BOARDS: Axis = Axis { title: "boards", logarithmic: true, label: count_tick };
const INSTANCES: Axis = Axis { title: "instances", logarithmic: false, label: count_tick };
const MOST_POINTS: u64 = 100;

pub fn of(dataset: &DatasetSummary) -> Vec<Chart> {
    let lines = |name, title, x, y, points: &dyn Fn(&AlgorithmSummary) -> Vec<(f64, f64)>| {
        let mut lines =
            series(dataset, |algorithm| Some(points(algorithm)).filter(|points| !points.is_empty()));
        // A line that lies exactly on an earlier one is drawn as that one, and its label says so.
        for later in 0..lines.len() {
            if let Some(first) = lines[..later].iter().position(|line| line.data == lines[later].data) {
                lines[later].number = lines[first].number;
                lines[later].name.insert_str(0, "= ");
            }
        }
        (!lines.is_empty()).then_some(Chart { name, title, x, plot: Plot::Lines(y, lines) })
    };
    let mut boxes = series(dataset, percentiles);
    boxes.sort_by(|a, b| a.data[2].total_cmp(&b.data[2]));
    let spread = (!boxes.is_empty()).then_some(Chart {
        name: "time-spread",
        title: "Spread of times: 5, 25, 50, 75 and 95%",
        x: TIME,
        plot: Plot::Boxes(boxes),
    });
    let charts = [
        lines("time-by-depth", "Mean time by depth", DEPTH, TIME, &|algorithm| {
            by_depth(algorithm, |means| means.ns)
        }),
        lines("nodes-by-depth", "Mean boards expanded by depth", DEPTH, BOARDS, &|algorithm| {
            by_depth(algorithm, |means| means.expanded)
        }),
        lines("solved-by-time", "Instances solved within a time", TIME, INSTANCES, &solved_by_time),
        spread,
        lines("stored-by-depth", "Mean boards stored by depth", DEPTH, BOARDS, &|algorithm| {
            by_depth(algorithm, |means| means.stored)
        }),
    ];
    charts.into_iter().flatten().collect()
}

fn series<T>(dataset: &DatasetSummary, data: impl Fn(&AlgorithmSummary) -> Option<T>) -> Vec<Series<T>> {
    let series = |(number, algorithm): (usize, &AlgorithmSummary)| {
        Some(Series { name: algorithm.name.to_string(), number, data: data(algorithm)? })
    };
    dataset.algorithms.iter().enumerate().filter_map(series).collect()
}

/// Zeros are left out, since the axis is logarithmic.
fn by_depth(algorithm: &AlgorithmSummary, value: fn(Means) -> f64) -> Vec<(f64, f64)> {
    let points = algorithm.by_depth.iter().filter_map(|(&depth, tally)| match depth {
        Depth::Moves(moves) => Some((moves as f64, value(tally.means()?))),
        Depth::Unsolvable => None,
    });
    points.filter(|&(_, value)| value > 0.0).collect()
}

fn solved_by_time(algorithm: &AlgorithmSummary) -> Vec<(f64, f64)> {
    let (times, solved) = (&algorithm.solve_times, algorithm.solve_times.count());
    let steps = solved.min(MOST_POINTS);
    let point = |step| {
        let share = step as f64 / steps as f64;
        (times.quantile(share).max(1) as f64, share * solved as f64)
    };
    if solved == 0 { Vec::new() } else { (0..=steps).map(point).collect() }
}

fn percentiles(algorithm: &AlgorithmSummary) -> Option<[f64; 5]> {
    let time = |quantile| algorithm.tally.quantile_ns(quantile).unwrap_or(0).max(1) as f64;
    (algorithm.tally.compared() > 0).then(|| [0.05, 0.25, 0.5, 0.75, 0.95].map(time))
}
