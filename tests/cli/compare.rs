//! The gate, on a stored run and edited copies of it. Nothing here depends on the clock.

use crate::common::Sandbox;

const RESULTS: &str = include_str!("../fixtures/run-v1/results.csv");
const MANIFEST: &str = include_str!("../fixtures/run-v1/run.json");
const ALGORITHM: usize = 5;
const STATUS: usize = 6;
const PATH: usize = 8;
const VERDICT: usize = 9;
const EXPANDED: usize = 10;
const TIME: usize = 13;

/// The stored run in `old`, and in `new` with its rows edited. Emptied rows are left out.
pub fn edited(edit: impl Fn(&mut Vec<String>)) -> Sandbox {
    let sandbox = Sandbox::new();
    let (header, rows) = RESULTS.split_once('\n').unwrap();
    let rows = rows.lines().filter_map(|line| {
        let mut cells: Vec<_> = line.split(',').map(str::to_owned).collect();
        edit(&mut cells);
        (!cells.is_empty()).then(|| cells.join(",") + "\n")
    });
    sandbox.write("new/results.csv", format!("{header}\n{}", rows.collect::<String>()));
    sandbox.write("old/results.csv", RESULTS);
    sandbox.write("old/run.json", MANIFEST);
    sandbox.write("new/run.json", MANIFEST);
    sandbox
}

fn with_cell(column: usize, value: &str) -> Sandbox {
    edited(|row| {
        if row[1] == "7" && row[ALGORITHM] == "astar" {
            value.clone_into(&mut row[column]);
        }
    })
}

fn scaled(column: usize, percent: u64) -> Sandbox {
    edited(|row| {
        if row[ALGORITHM] == "bfs-hash" {
            row[column] = (row[column].parse::<u64>().unwrap() * percent / 100).to_string();
        }
    })
}

fn edit_manifest(sandbox: &Sandbox, edit: impl FnOnce(&mut serde_json::Value)) {
    let mut manifest = serde_json::from_str(MANIFEST).unwrap();
    edit(&mut manifest);
    sandbox.write("new/run.json", manifest.to_string());
}

#[test]
fn a_folder_of_format_1_opens_and_matches_a_fresh_run() {
    let sandbox = edited(|_| ());
    sandbox.run(0, "report old").has("All checks passed.").has("24 answers confirmed");
    sandbox.write("renamed.csv", include_str!("../fixtures/run-v1/dataset.csv"));
    sandbox.run(0, "run renamed.csv -a table,astar,bfs-hash --out fresh");
    sandbox.run(0, "compare old fresh").has("No regression");
}

#[test]
fn changed_failed_and_lost_answers_fail() {
    with_cell(PATH, "dd")
        .run(1, "compare old new")
        .has("astar has changed its answer on 1 instance")
        .has("id 7");
    with_cell(VERDICT, "not-smallest").run(1, "compare old new").has("astar fails its check on 1 instance");
    with_cell(STATUS, "unsupported").run(1, "compare old new").has("astar no longer solves 1 instance");
}

#[test]
fn a_limit_is_a_regression_unless_the_old_solve_was_close_to_it() {
    let stopped = |times_as_long: u64| {
        edited(|row| {
            if row[1] == "7" && row[ALGORITHM] == "astar" {
                "limit".clone_into(&mut row[STATUS]);
                row[TIME] = (row[TIME].parse::<u64>().unwrap() * times_as_long).to_string();
            }
        })
    };
    stopped(3).run(1, "compare old new").has("astar no longer solves 1 instance");
    let sandbox = stopped(2);
    sandbox.run(0, "compare old new").has("close to a time or memory limit that now stops 1 instance");
    edit_manifest(&sandbox, |run| run["limits"]["nodes"] = 1.into());
    sandbox.run(1, "compare old new").has("astar no longer solves 1 instance");
}

#[test]
fn a_gate_that_compared_nothing_does_not_pass() {
    let sandbox = edited(|row| "limit".clone_into(&mut row[STATUS]));
    for runs in ["old new", "new new", "new old"] {
        let output = sandbox.run(1, &format!("compare {runs} --max-slowdown 10"));
        assert!(!output.has("nothing was compared").stdout.contains("No regression"));
    }
}

#[test]
fn with_few_measurements_only_a_gross_slowdown_fails() {
    let gate = "compare old new --max-slowdown 10";
    scaled(TIME, 200).run(0, gate).has("cannot tell whether bfs-hash").has("too few");
    scaled(TIME, 10_000).run(1, gate).has("bfs-hash is at least");
}

#[test]
fn what_is_gone_fails_and_what_is_new_does_not() {
    let sandbox = edited(|row| row.truncate(if row[1] == "3" { 0 } else { usize::MAX }));
    sandbox.run(1, "compare old new").has("astar has no row for 1 instance").has("id 3");
    sandbox.refuses("compare new old", "new has fewer rows than its run.json says");
    let sandbox = edited(|row| row.truncate(if row[ALGORITHM] == "astar" { 0 } else { usize::MAX }));
    edit_manifest(&sandbox, |run| drop(run["algorithms"].as_array_mut().unwrap().pop()));
    sandbox.run(1, "compare old new").has("astar is gone");
    sandbox.run(0, "compare new old");
}

#[test]
fn more_than_one_percent_more_nodes_fail() {
    scaled(EXPANDED, 101).run(0, "compare old new");
    scaled(EXPANDED, 50).run(0, "compare old new").has("-50.00%");
    scaled(EXPANDED, 102).run(1, "compare old new").has("bfs-hash needs 2.00% more nodes").has("expanded");
}

#[test]
fn a_counter_that_falls_silent_fails() {
    let sandbox = scaled(EXPANDED, 0);
    sandbox.run(1, "compare old new").has("bfs-hash no longer counts the boards that it expands");
    sandbox.run(0, "compare new old");
}

#[test]
fn time_fails_only_when_asked_and_only_when_the_machine_cannot_explain_it() {
    // Each instance twice, which makes enough for an interval.
    let scaled = |column, percent| {
        let sandbox = scaled(column, percent);
        for file in ["old/results.csv", "new/results.csv"] {
            let rows = sandbox.read(file);
            sandbox.write(file, rows.clone() + rows.split_once('\n').unwrap().1);
        }
        sandbox
    };
    let (sandbox, gate) = (scaled(TIME, 125), "compare old new --max-slowdown 10");
    sandbox.run(0, "compare old new").has("1.25x");
    sandbox.run(1, gate).has("bfs-hash is at least 2");
    scaled(TIME, 105).run(0, gate);
    edit_manifest(&sandbox, |run| run["conditions"]["cpu_share"] = 0.7.into());
    sandbox.run(0, gate).has("cannot tell whether bfs-hash").has("busy");
    edit_manifest(&sandbox, |run| {
        run["conditions"]["calibration_ns"] =
            (run["conditions"]["calibration_ns"].as_u64().unwrap() * 5 / 4).into();
    });
    sandbox.run(0, gate).has("cannot tell whether bfs-hash").has("changed its speed");
    edit_manifest(&sandbox, |run| run["cpu"] = "another".into());
    sandbox.run(0, gate).has("the runs differ in processor");
}

#[test]
fn runs_that_cannot_be_compared_are_refused_with_the_reason() {
    let sandbox = edited(|_| ());
    sandbox.run(0, "run -a table --out other");
    sandbox.refuses("compare old other", "different datasets: dataset.csv (12 instances");
    sandbox.refuses("compare old nowhere", "cannot read nowhere");
    edit_manifest(&sandbox, |run| run["finished"] = false.into());
    sandbox.refuses("compare old new", "the run in new is unfinished");
    edit_manifest(&sandbox, |run| run["format_version"] = 99.into());
    sandbox.refuses("compare old new", "format version 99");
    with_cell(TIME, "soon").refuses("compare old new", "line 15: `soon` is no time_ns");
}
