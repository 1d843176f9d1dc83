//! report.html: one file that needs no network. Maud escapes all text that goes into it.

use std::collections::{BTreeMap, BTreeSet};

use bytesize::ByteSize;
use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::chart::{self, Chart};
use crate::dataset::printable;
use crate::puzzle::Board;
use crate::report::stats::summary::DatasetSummary;
use crate::report::stats::tally::Tally;
use crate::report::{Grade, Grid, Summary};
use crate::store::{Manifest, Row};
use crate::units::{count, counted, time};

pub fn render(summary: &Summary, charts: &[Vec<Chart>]) -> String {
    let verdict = summary.verdict();
    let (grade, sign) = match summary.grade() {
        Grade::Passed => ("passed", "✓"),
        Grade::Incomplete => ("incomplete", "!"),
        Grade::Failed => ("failed", "✗"),
    };
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { "tilebench: " (verdict[0]) }
                style { (PreEscaped(chart::STYLE)) (PreEscaped(include_str!("report.css"))) }
            }
            body {
                h1 { "tilebench report" }
                section.verdict.(grade) {
                    p.headline { (sign) " " (verdict[0]) }
                    @for line in &verdict[1..] { p { (line) } }
                    @for warning in summary.warnings() { p { "Warning: " (warning) "." } }
                    @if !summary.failures.is_empty() { p { a href="#failures" { "See the failures" } } }
                }
                @for (dataset, charts) in summary.datasets.iter().zip(charts) {
                    h2 { (dataset.title()) }
                    (table(&dataset.ranking_grid(summary.baseline.as_deref())))
                    div.charts { @for chart in charts { (chart.inline()) } }
                    @if let Some(grid) = branching_factors(dataset) {
                        h3 { "Boards generated, and effective branching factor" }
                        (table(&grid))
                    }
                }
                @if !summary.failures.is_empty() {
                    h2 #failures { "The first failures" }
                    @for rows in &summary.failures { (failure(rows)) }
                }
                @if let Some(run) = &summary.manifest {
                    h2 { "How the run was made" }
                    @for origin in run.origins() { (method(origin)) }
                }
            }
        }
    };
    page.into_string() + "\n"
}

fn table(grid: &Grid) -> Markup {
    html! {
        div.scroll tabindex="0" {
            table {
                thead { tr { @for name in &grid.header { th { (name) } } } }
                tbody { @for row in &grid.rows { tr { th { (row[0]) } @for cell in &row[1..] { td { (cell) } } } } }
            }
        }
        @for note in &grid.notes { p.note { (note) } }
    }
}

/// The table that textbooks print.
fn branching_factors(dataset: &DatasetSummary) -> Option<Grid> {
    let mut columns: Vec<(String, BTreeMap<u64, String>)> = Vec::new();
    for entrant in &dataset.entrants {
        let cell = |(moves, tally): (u64, &Tally)| {
            let means = tally.means()?;
            Some((
                moves,
                format!("{} · {:.2}", count(means.generated.round() as u64), means.branching_factor(moves)?),
            ))
        };
        let cells: BTreeMap<_, _> = entrant.whole_depths().filter_map(cell).collect();
        // Algorithms that search the same boards share a column.
        match columns.iter_mut().find(|(_, others)| *others == cells) {
            Some((names, _)) => names.extend([", ", entrant.name.as_str()]),
            None if cells.is_empty() => {}
            None => columns.push((entrant.name.to_string(), cells)),
        }
    }
    let depths: BTreeSet<_> = columns.iter().flat_map(|(_, cells)| cells.keys()).collect();
    let row = |depth: &u64| {
        Grid::row(
            std::iter::once(Some(depth.to_string()))
                .chain(columns.iter().map(|(_, cells)| cells.get(depth).cloned())),
        )
    };
    let rows: Vec<_> = depths.into_iter().map(row).collect();
    let header =
        std::iter::once("depth".to_owned()).chain(columns.iter().map(|(names, _)| names.clone())).collect();
    let note = "Each cell has the mean number N of boards generated, never counting the move back to the parent, \
                and the factor b for which b + b² + … to the depth makes N.";
    (!rows.is_empty()).then(|| Grid { header, rows, notes: vec![note.to_owned()] })
}

fn failure(rows: &[Row]) -> Markup {
    let first = &rows[0];
    let cells = |row: &Row| {
        [row.entrant(), &row.answer(), row.verdict.into()].map(|cell| printable(cell).into_owned()).into()
    };
    let grid = Grid::new(["algorithm", "answer", "verdict"], rows.iter().map(cells));
    html! {
        h3 { (printable(first.dataset())) ", id " (printable(first.id())) }
        div.failure {
            @if let Some(instance) = first.instance() { div.pair { (board(instance.start())) "→" (board(instance.goal())) } }
            (table(&grid))
        }
    }
}

fn board(board: Board) -> Markup {
    html! {
        div.board role="img" aria-label=(board) style={ "--columns:" (board.size().columns()) } {
            @for tile in board.tiles() { @if tile == 0 { span.blank {} } @else { span { (tile) } } }
        }
    }
}

fn method(run: &Manifest) -> Markup {
    let limits = [
        run.limits.nodes.map(|nodes| counted(nodes, "node")),
        run.limits.time_ns.map(|limit| time(limit as f64)),
        run.limits.memory_bytes.map(|bytes| ByteSize(bytes).to_string()),
    ];
    let limits: Vec<_> = limits.into_iter().flatten().collect();
    let promises: Vec<_> =
        run.entrants.iter().map(|entrant| format!("{}: {}", entrant.name, entrant.promise)).collect();
    html! {
        dl {
            dt { "Command" } dd { code { (run.command) } }
            dt { "Started" } dd { (run.started) }
            dt { "Machine" } dd { (run.machine.cpu) ", " (counted(run.machine.cores as u64, "core")) ", " (run.machine.os) }
            dt { "Build" } dd { "tilebench " (run.tool_version) ", " (run.machine.compiler) }
            dt { "Timing" } dd {
                "The median of " (counted(run.repeats as u64, "repeat")) " on " (counted(run.threads as u64, "thread"))
                ", after a warm-up, with the algorithms taking turns. The clock's own " (time(run.conditions.timer_ns as f64))
                " are taken off. An interval says how a ratio depends on the choice of instances."
            }
            dt { "Promises" } dd { (promises.join(", ")) }
            dt { "Limits" } dd { @if limits.is_empty() { "none but the machine's memory" } @else { (limits.join(", ")) } }
            @if let Some(shard) = run.shard { dt { "Shard" } dd { (shard) } }
            @for line in &run.reading { dt { "Input" } dd { (line) } }
            @for dataset in &run.datasets {
                dt { "Dataset" } dd { (dataset.name) ", " (counted(dataset.instances, "instance")) ", digest " code { (printable(&dataset.digest)) } }
            }
        }
    }
}
