//! Runs that are interrupted, killed, cut short or split up end with the same rows.

use crate::common::{Row, Sandbox, finish, wait_until};

const RUN: &str = "run d.csv -a idastar,table --repeats 1";

fn with_dataset(count: u32) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.run(0, &format!("generate --seed 1 --count {count} --unsolvable 0.1 -o d.csv"));
    sandbox
}

fn untimed(sandbox: &Sandbox, folder: &str) -> Vec<Row> {
    let mut rows = sandbox.rows(&format!("{folder}/results.csv"));
    rows.iter_mut().for_each(|row| drop(row.remove("time_ns")));
    rows
}

#[test]
fn rows_do_not_depend_on_threads() {
    let sandbox = with_dataset(3000);
    sandbox.run(0, &format!("{RUN} --threads 1 --out one"));
    sandbox.run(0, &format!("{RUN} --threads 7 --out seven"));
    assert!(untimed(&sandbox, "one") == untimed(&sandbox, "seven"));
}

#[test]
fn a_run_resumes_from_wherever_its_file_was_cut() {
    let sandbox = with_dataset(20);
    sandbox.run(0, &format!("{RUN} --out whole"));
    let (rows, manifest) = (
        sandbox.read("whole/results.csv"),
        sandbox.read("whole/run.json").replace("\"finished\": true", "\"finished\": false"),
    );
    let line_ends: Vec<_> = rows.match_indices('\n').map(|(at, _)| at + 1).collect();
    for cut in
        [0, 10, line_ends[0], line_ends[1], line_ends[2], line_ends[8] - 1, line_ends[9] + 30, rows.len()]
    {
        sandbox.write("cut/run.json", &manifest);
        sandbox.write("cut/results.csv", &rows[..cut]);
        sandbox.run(0, &format!("{RUN} --out cut --resume")).has("All checks passed.");
        assert_eq!(untimed(&sandbox, "cut"), untimed(&sandbox, "whole"), "cut at {cut}");
    }
}

#[test]
fn resuming_refuses_any_change() {
    let sandbox = with_dataset(20);
    sandbox.run(0, &format!("{RUN} --out o"));
    let rows = sandbox.read("o/results.csv");
    sandbox.refuses("run d.csv -a table --repeats 1 --out o --resume", "the algorithms differ");
    sandbox.refuses("run d.csv -a idastar,table --out o --resume", "the repeats differ");
    sandbox.refuses(&format!("{RUN} --node-limit 9 --out o --resume"), "the limits differ");
    sandbox.refuses(&format!("{RUN} --shard 1/2 --out o --resume"), "the shards differ");
    sandbox.run(0, "generate --seed 2 --count 20 -o d.csv");
    sandbox.refuses(&format!("{RUN} --out o --resume"), "the datasets differ");
    assert_eq!(sandbox.read("o/results.csv"), rows);
}

#[test]
fn a_killed_run_leaves_no_lock_and_a_live_one_keeps_its_folder() {
    let sandbox = Sandbox::new();
    // 80 moves, which no machine finds in time.
    sandbox.write("d.txt", "0 12 9 13 15 11 10 14 3 7 2 5 4 8 6 1\n");
    let run = "run d.txt --goal blank-last -a idastar --time-limit 3s --out o --resume";
    let mut child = sandbox.spawn(run);
    wait_until(|| sandbox.path("o/run.json").exists());
    sandbox.refuses(run, "another run is writing to o");
    child.kill().unwrap();
    finish(child);
    sandbox.refuses("compare o o", "unfinished");
    sandbox.run(1, run).has("Nothing was answered.");
    assert_eq!(sandbox.column("o/results.csv", "status"), ["limit"]);
}

#[test]
fn a_run_holds_on_to_its_dataset_whatever_happens_to_the_file() {
    let sandbox = with_dataset(100_000);
    let child = sandbox.spawn(&format!("{RUN} --out o"));
    let starts = sandbox.column("d.csv", "start");
    wait_until(|| sandbox.path("o/run.json").exists());
    sandbox.write("d.csv", sandbox.run(0, "generate --seed 2 --count 100000").stdout);
    finish(child).has("All checks passed.");
    assert!(sandbox.column("o/results.csv", "start").iter().step_by(2).eq(&starts));
}

/// The stored run of format 1, as if it had been stopped after five instances.
fn unfinished_in_format_1() -> (Sandbox, &'static str) {
    let sandbox = Sandbox::new();
    let manifest =
        include_str!("../fixtures/run-v1/run.json").replace("\"finished\": true", "\"finished\": false");
    let build = format!("\"debug_build\": {}", cfg!(debug_assertions));
    sandbox
        .write("o/run.json", manifest.replace("\"debug_build\": false", &build).replace("AMD EPYC", "Z80"));
    let rows = include_str!("../fixtures/run-v1/results.csv").split_inclusive('\n').take(11);
    sandbox.write("o/results.csv", rows.collect::<String>());
    sandbox.write("dataset.csv", include_str!("../fixtures/run-v1/dataset.csv"));
    (sandbox, "run dataset.csv -a bfs-hash,astar --threads 1 --out o --resume")
}

#[test]
fn a_run_of_format_1_resumes_and_merges_and_a_change_of_processor_is_recorded() {
    let (sandbox, resume) = unfinished_in_format_1();
    sandbox
        .run(0, resume)
        .has("24 answers confirmed")
        .has("timed on another processor")
        .has("different versions");
    assert!(sandbox.read("o/run.json").contains("Z80 and others"));
    assert!(sandbox.read("o/run.json").contains("\"format_version\": 3"));
    assert_eq!(sandbox.column("o/results.csv", "optimal"), sandbox.column("o/results.csv", "length"));
    sandbox.run(0, "run dataset.csv -a bfs-hash,astar --threads 1 --out fresh");
    // The gate on time must know that some rows were timed by the old rule, wherever they were timed.
    let cpu = |run: &str| sandbox.read(run).lines().find(|line| line.contains("\"cpu\"")).unwrap().to_owned();
    sandbox.write(
        "fresh/run.json",
        sandbox.read("fresh/run.json").replace(&cpu("fresh/run.json"), &cpu("o/run.json")),
    );
    sandbox.run(0, "compare o fresh --max-slowdown 10").has("or format version");
    assert!(!sandbox.run(0, "compare fresh fresh --max-slowdown 10").stdout.contains("or format version"));
    sandbox.run(0, "report o --out copy").has("timed on another processor");
    assert_eq!(sandbox.column("copy/results.csv", "optimal"), sandbox.column("o/results.csv", "length"));
    sandbox.run(0, "compare o copy");
}

#[test]
fn a_run_of_format_2_resumes() {
    let sandbox = Sandbox::new();
    let manifest =
        include_str!("../fixtures/run-v2/run.json").replace("\"finished\": true", "\"finished\": false");
    let build = format!("\"debug_build\": {}", cfg!(debug_assertions));
    sandbox.write("o/run.json", manifest.replace("\"debug_build\": false", &build));
    let rows: String =
        include_str!("../fixtures/run-v2/results.csv").split_inclusive('\n').take(13).collect();
    sandbox.write("o/results.csv", &rows);
    sandbox.write("dataset.csv", include_str!("../fixtures/run-v1/dataset.csv"));
    sandbox
        .run(0, "run dataset.csv -a astar,astar:w=2,beam:width=1 --threads 1 --out o --resume")
        .has("All checks passed.");
    assert!(sandbox.read("o/results.csv").starts_with(&rows));
    assert_eq!(sandbox.rows("o/results.csv").len(), 36);
}

#[test]
fn rows_of_another_dataset_are_not_resumed() {
    let (sandbox, resume) = unfinished_in_format_1();
    let rows = sandbox.read("o/results.csv").replace("83614275X", "38614257X");
    sandbox.write("o/results.csv", &rows);
    sandbox.refuses(resume, "line 4 of o");
    assert_eq!(sandbox.read("o/results.csv"), rows);
}

#[cfg(unix)]
#[test]
fn ctrl_c_keeps_the_finished_rows() {
    let sandbox = Sandbox::new();
    let easy = "1 0 2 3 4 5 6 7 8 9 10 11 12 13 14 15\n".repeat(200_000);
    sandbox.write(
        "d.txt",
        easy + "0 11 9 13 12 15 10 14 3 7 6 2 4 8 5 1\n"
            + "0 15 14 13 12 11 10 9 8 7 6 5 4 3 2 1\n0 15 14 13 12 11 10 9 8 7 6 5 4 3 1 2\n",
    );
    let child = sandbox.spawn("run d.txt --goal blank-first -a idastar --out o");
    wait_until(|| sandbox.path("o/results.csv").metadata().is_ok_and(|file| file.len() > 1000));
    crate::common::interrupt(&child);
    assert_eq!(finish(child).status, 130);
    assert!(sandbox.read("o/run.json").contains("\"finished\": false"));
    assert!(sandbox.read("o/results.csv").lines().nth(1).unwrap().contains(",solved,1,l,"));
}

#[test]
fn shards_merge_into_the_whole_run() {
    let sandbox = with_dataset(10);
    sandbox.run(0, &format!("{RUN} --out whole"));
    for shard in 1..=3 {
        sandbox.run(0, &format!("{RUN} --shard {shard}/3 --out s{shard}"));
    }
    sandbox.run(0, "run d.csv -a table --shard 3/3 --out other");
    sandbox.refuses("report s1 s2 s3", "--out");
    sandbox.refuses("report s1 s3 --out m", "shard 2/3 is missing");
    sandbox.refuses("report s1 s2 s2 s3 --out m", "shard 2/3 is repeated");
    sandbox.refuses("report s1 s2 other --out m", "shard 3/3 is missing from the run of");
    sandbox.refuses("report s1 s2 s3 --out whole", "already holds a run");
    let rows = sandbox.read("s2/results.csv");
    sandbox.write("s2/results.csv", rows.split_inclusive('\n').take(3).collect::<String>());
    sandbox.refuses("report s1 s2 s3 --out m", "s2");
    assert!(!sandbox.path("m").exists());
    sandbox.write("s2/results.csv", rows);
    sandbox.run(0, "report s3 s1 s2 --out m").has("20 answers confirmed");
    assert_eq!(untimed(&sandbox, "m"), untimed(&sandbox, "whole"));
    sandbox.run(0, "compare whole m");
}

#[test]
fn a_shard_may_be_empty() {
    let sandbox = with_dataset(1);
    sandbox.run(0, &format!("{RUN} --shard 1/2 --out s1"));
    sandbox.run(0, &format!("{RUN} --shard 2/2 --out s2"));
    sandbox.run(0, "report s1 s2 --out m").has("2 answers confirmed");
}
