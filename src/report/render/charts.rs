//! Which charts a dataset gets. None grows with the number of instances.

use super::axis::Axis;
use super::chart::{Chart, Plot, Point, Series};
use super::pen::Pen;
use crate::report::stats::summary::{DatasetSummary, Depth, EntrantSummary};
use crate::report::stats::tally::Tally;
use crate::units::{count, count_tick, counted, time, time_tick};

const DEPTH: Axis = Axis { title: "optimal length", logarithmic: false, label: count_tick, finest: 0 };
const TIME: Axis = Axis { title: "time for an instance", logarithmic: true, label: time_tick, finest: 0 };
const BOARDS: Axis = Axis { title: "boards", logarithmic: true, label: count_tick, finest: 0 };
const LENGTH: Axis = Axis { title: "moves", logarithmic: true, label: count_tick, finest: 0 };
const INSTANCES: Axis = Axis { title: "instances", logarithmic: false, label: count_tick, finest: 0 };
const SHARE: Axis =
    Axis { title: "percent of the instances", logarithmic: false, label: count_tick, finest: 1 };
const MOST_POINTS: u64 = 100;
/// More lines than this cannot be told apart. The spread of times has a row for everyone.
const MOST_LINES: usize = 14;

/// The names of their files.
pub const NAMES: [&str; 8] = [
    "solved-by-depth",
    "time-and-quality",
    "time-by-depth",
    "nodes-by-depth",
    "solved-by-time",
    "time-spread",
    "stored-by-depth",
    "length-by-depth",
];

/// `time_limit` is the one that all entrants had.
pub fn of(dataset: &DatasetSummary, time_limit: Option<u64>) -> Vec<Chart> {
    let by_depth = |y, value| lines(dataset, y, |entrant| by_depth(entrant, value));
    let lengths = by_depth(LENGTH, |tally| tally.quality.mean_length()).filter(|_| dataset.has_quality());
    // Reported times get no chart beside measured ones, where they would read as a ranking.
    let has_measured = dataset.entrants.iter().any(|entrant| !entrant.is_reported);
    let is_timed = |entrant: &EntrantSummary| entrant.is_reported != has_measured;
    let timed = |points: fn(&EntrantSummary) -> Vec<Point>| {
        move |entrant: &EntrantSummary| if is_timed(entrant) { points(entrant) } else { Vec::new() }
    };
    let mean_times = timed(|entrant| self::by_depth(entrant, Tally::mean_ns));
    let has_gaps = dataset
        .entrants
        .iter()
        .any(|entrant| entrant.is_reported || entrant.tally.solved < dataset.instances);
    let charts: [_; NAMES.len()] = [
        ("Share solved rightly by depth", DEPTH, lines(dataset, SHARE, share_by_depth).filter(|_| has_gaps)),
        ("Mean time against mean quality", TIME, time_and_quality(dataset, is_timed)),
        ("Mean time by depth", DEPTH, lines(dataset, TIME, mean_times)),
        ("Mean boards expanded by depth", DEPTH, by_depth(BOARDS, |tally| Some(tally.means()?.expanded))),
        ("Instances solved within a time", TIME, lines(dataset, INSTANCES, timed(solved_by_time))),
        ("Spread of times: 5, 25, 50, 75 and 95%", TIME, boxes(dataset, is_timed)),
        ("Mean boards stored by depth", DEPTH, by_depth(BOARDS, |tally| Some(tally.means()?.stored))),
        ("Mean length by depth", DEPTH, lengths),
    ];
    let chart = |(name, (title, x, plot)): (_, (&str, Axis, Option<Plot>))| {
        let is_cut = dataset.entrants.len() > MOST_LINES && matches!(plot, Some(Plot::Lines(..)));
        let title = if is_cut { format!("{title}: the top {MOST_LINES}") } else { title.to_owned() };
        let left_out = if x.title == DEPTH.title { dataset.unknown_depths } else { 0 };
        Some(Chart { name, title, caption: caption(dataset, time_limit, left_out), x, plot: plot? })
    };
    NAMES.into_iter().zip(charts).filter_map(chart).collect()
}

fn caption(dataset: &DatasetSummary, time_limit: Option<u64>, left_out: u64) -> String {
    let parts = [
        Some(format!("{:.30}: {}", dataset.name.as_str(), counted(dataset.instances, "instance"))),
        (left_out > 0).then(|| format!("less {} of unknown depth", count(left_out))),
        time_limit.map(|limit| format!("limit {}", time(limit as f64))),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

fn series<T>(dataset: &DatasetSummary, data: impl Fn(&EntrantSummary) -> Option<T>) -> Vec<Series<T>> {
    let pens = Pen::for_each(dataset.entrants.iter().map(|entrant| entrant.name.as_str()));
    let series = |(entrant, pen): (&EntrantSummary, _)| {
        // Whoever solved only some has solved the easy ones, and looks better than it is.
        let remark = if entrant.tally.solved < dataset.instances {
            format!(" ({}/{})", count(entrant.tally.solved), count(dataset.instances))
        } else {
            String::new()
        };
        Some(Series { name: entrant.name.to_string(), remark, pen, data: data(entrant)? })
    };
    dataset.entrants.iter().zip(pens).filter_map(series).collect()
}

/// A point for each entrant. Where some paths have no optimal length to be measured against, lengths stand in.
fn time_and_quality(dataset: &DatasetSummary, is_timed: impl Fn(&EntrantSummary) -> bool) -> Option<Plot> {
    let is_rated = dataset.entrants.iter().all(|entrant| entrant.tally.quality.unrated() == 0);
    let point = |entrant: &EntrantSummary| {
        let tally = Some(&entrant.tally).filter(|_| is_timed(entrant))?;
        let quality = if is_rated { tally.quality.mean() } else { tally.quality.mean_length() };
        Some((tally.mean_ns()?, quality.filter(|&quality| quality > 0.0)?))
    };
    let qualities = || dataset.entrants.iter().filter_map(point).map(|(_, quality)| quality);
    let logarithmic = qualities().reduce(f64::max)? > 10.0 * qualities().reduce(f64::min)?;
    let title = if is_rated { "length over optimal length" } else { "length" };
    let y = Axis { title, logarithmic, label: count_tick, finest: if logarithmic { 0 } else { -2 } };
    lines(dataset, y, |entrant| point(entrant).into_iter().collect()).filter(|_| dataset.has_quality())
}

fn lines(dataset: &DatasetSummary, y: Axis, points: impl Fn(&EntrantSummary) -> Vec<Point>) -> Option<Plot> {
    let top: Vec<_> =
        dataset.order().into_iter().take(MOST_LINES).map(|number| &dataset.entrants[number].name).collect();
    let mut lines = series(dataset, |entrant| {
        Some(points(entrant)).filter(|points| !points.is_empty() && top.contains(&&entrant.name))
    });
    for later in 0..lines.len() {
        if lines[..later].iter().any(|line| line.data == lines[later].data) {
            lines[later].pen = lines[later].pen.dashed();
        }
    }
    (!lines.is_empty()).then_some(Plot::Lines(y, lines))
}

fn boxes(dataset: &DatasetSummary, is_timed: impl Fn(&EntrantSummary) -> bool) -> Option<Plot> {
    let mut boxes = series(dataset, |entrant| {
        let tally = Some(&entrant.tally).filter(|_| entrant.has_own_times() && is_timed(entrant))?;
        let at = |quantile| tally.quantile_ns(quantile);
        Some([at(0.05)?, at(0.25)?, tally.median_ns()?, at(0.75)?, at(0.95)?].map(|time| time.max(1) as f64))
    });
    boxes.sort_by(|a, b| a.data[2].total_cmp(&b.data[2]));
    (!boxes.is_empty()).then_some(Plot::Boxes(boxes))
}

/// Zeros are left out, since the axis is logarithmic.
fn by_depth(entrant: &EntrantSummary, value: fn(&Tally) -> Option<f64>) -> Vec<Point> {
    let points = entrant.whole_depths().filter_map(|(moves, tally)| Some((moves as f64, value(tally)?)));
    points.filter(|&(_, value)| value > 0.0).collect()
}

fn share_by_depth(entrant: &EntrantSummary) -> Vec<Point> {
    let point = |(&depth, tally): (&Depth, &Tally)| match depth {
        Depth::Moves(moves) => Some((moves as f64, 100.0 * tally.solved as f64 / tally.instances as f64)),
        Depth::Unsolvable => None,
    };
    entrant.by_depth.iter().filter_map(point).collect()
}

fn solved_by_time(entrant: &EntrantSummary) -> Vec<Point> {
    let (times, solved) = (&entrant.tally.times, entrant.tally.times.count());
    let steps = solved.min(MOST_POINTS);
    let point = |step| {
        let share = step as f64 / steps as f64;
        (times.quantile(share).max(1) as f64, share * solved as f64)
    };
    if solved > 0 && entrant.has_own_times() { (0..=steps).map(point).collect() } else { Vec::new() }
}
