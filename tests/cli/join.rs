//! `report` on runs of different entrants.

use crate::common::Sandbox;

fn untimed(sandbox: &Sandbox, run: &str) -> Vec<crate::common::Row> {
    let mut rows = sandbox.rows(&format!("{run}/results.csv"));
    rows.iter_mut().for_each(|row| drop(row.remove("time_ns")));
    rows
}

#[test]
fn joined_runs_have_the_rows_of_one_run_of_them_all() {
    for recipe in [
        "--size 2x3 --unsolvable 0.2",
        "--size 3x4 --walk 30 --unsolvable 0.2",
        "--size 4x4 --walk 30 --answers",
    ] {
        let sandbox = Sandbox::new();
        sandbox.run(0, &format!("generate --seed 1 --count 20 {recipe} -o d.csv"));
        sandbox.write("renamed.csv", sandbox.read("d.csv"));
        let run = |arguments: &str| sandbox.run(0, &format!("run --repeats 1 {arguments}"));
        run("d.csv -a greedy,astar:w=2,astar,idastar --out whole");
        run("d.csv -a greedy,astar:w=2 --out a");
        run("renamed.csv -a astar --shard 1/2 --out b1");
        run("renamed.csv -a astar --shard 2/2 --out b2");
        run("d.csv -a idastar --out c");
        sandbox.run(0, "report b2 a b1 --out backwards");
        sandbox.run(0, "report a b2 b1 --out ab");
        sandbox.run(0, "report ab c --out abc").has("All checks passed");
        assert_eq!(untimed(&sandbox, "abc"), untimed(&sandbox, "whole"), "{recipe}");
        sandbox.run(0, "compare whole abc");
    }
}

#[test]
fn every_report_says_that_the_times_are_from_different_runs() {
    let sandbox = Sandbox::new();
    sandbox.run(0, "run -a astar,table --out a");
    sandbox.run(0, "run -a idastar,table --repeats 1 --node-limit 1e6 --out b");
    sandbox.run(0, "report a b --out ab");
    let again = sandbox.run(0, "report ab").stderr;
    for text in ["run.json", "summary.md", "report.html"]
        .map(|file| sandbox.read(&format!("ab/{file}")))
        .into_iter()
        .chain([again])
    {
        for warning in ["times are from different runs", "had different repeats", "had different limits"] {
            assert_eq!(text.matches(warning).count(), 1, "{warning} in {text}");
        }
        assert!(text.contains("; idastar, table at 2") && text.contains("table was in several runs"));
    }
    let table =
        |run| sandbox.rows(run).into_iter().filter(|row| row["algorithm"] == "table").collect::<Vec<_>>();
    assert_eq!(table("ab/results.csv"), table("b/results.csv"));
    sandbox.refuses("run -a astar,idastar,table --out ab --resume", "runs that were joined");
}

#[cfg(unix)]
#[test]
fn a_path_in_one_run_refutes_an_answer_in_another() {
    let sandbox = Sandbox::new();
    // The board is too hard for the reference solver.
    sandbox.run(0, "generate --seed 1 --size 5x5 --goal blank-last --count 1 -o d.csv");
    sandbox.run(0, "run d.csv -a beam --out short");
    sandbox.run(0, "run d.csv -a greedy --out greedy");
    let [short, long] =
        ["short", "greedy"].map(|run| sandbox.column(&format!("{run}/results.csv"), "path").remove(0));
    let program = |path| format!("--program 'mine=sh -c \"while read line; do echo {path}; done\"'");
    sandbox.run(0, &format!("run d.csv -a dfs --node-limit 1 {} --out long", program(long)));
    sandbox.run(1, "report long short --out both").has("1 check failed");
    assert_eq!(sandbox.column("both/results.csv", "verdict"), ["unchecked", "not-shortest", "ok"]);
    assert_eq!(sandbox.column("both/results.csv", "optimal"), ["", "", ""]);

    sandbox.run(0, &format!("run d.csv -a beam {} --out other", program(short)));
    sandbox.refuses("report long other --out no", "another command under the name mine");
}

#[cfg(unix)]
#[test]
fn a_dispute_ends_with_the_answer_that_caused_it() {
    let sandbox = Sandbox::new();
    sandbox.run(0, "generate --seed 1 --size 4x4 --goal blank-last --depth 36 --count 1 -o d.csv");
    let program = "--program 'mine=sh -c \"cat >/dev/null; cat length\"' --program-format alds1-13-c";
    sandbox.write("length", "34\n");
    sandbox.run(1, &format!("run d.csv -a idastar {program} --out wrong")).has("FAILED wrong-length");

    // In format 2, a program's word was enough to dispute an algorithm's length.
    let rows = sandbox
        .read("wrong/results.csv")
        .replace("unchecked", "disputed")
        .replace("wrong-length", "unchecked");
    sandbox.write("wrong/results.csv", rows.replace(",36\n", ",\n"));
    sandbox.run(1, "report wrong").has("1 DISPUTED");
    sandbox.run(0, "run d.csv -a astar --out other");
    sandbox.run(1, "report wrong other --out still");
    assert_eq!(sandbox.column("still/results.csv", "verdict"), ["ok", "wrong-length", "ok"]);
    sandbox.write("length", "36\n");
    sandbox.run(0, &format!("run d.csv -a none {program} --out mended"));
    sandbox.run(0, "report wrong mended --out settled").has("No check failed");
    assert_eq!(sandbox.column("settled/results.csv", "optimal"), ["36", "36"]);
}

#[test]
fn runs_that_do_not_fit_are_refused() {
    let sandbox = Sandbox::new();
    sandbox.run(0, "generate --seed 1 --answers -o answers.csv");
    sandbox.run(0, "generate --seed 2 -o other.csv");
    for arguments in [
        "-a table,astar --out a",
        "-a table --out b",
        "answers.csv -a idastar --out c",
        "other.csv -a idastar --out d",
    ] {
        sandbox.run(0, &format!("run --repeats 1 {arguments}"));
    }
    sandbox.refuses("report a a --out no", "`compare` shows");
    sandbox.refuses("report a b --out no --baseline bfs", "`bfs` is not in the run");
    sandbox.refuses("report b a --out no", "b adds nothing");
    sandbox.refuses("report a c --out no", "different expected answers");
    sandbox.refuses("report a d --out no", "a and d cannot be joined: they are on different datasets");
    sandbox.write("b/results.csv", sandbox.read("b/results.csv").replace("default,7,", "default,seven,"));
    sandbox.refuses("report a b --out no", "not in the same order");
    assert!(!sandbox.path("no").exists());
}
