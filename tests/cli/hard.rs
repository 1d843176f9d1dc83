//! Boards that take long: all threads on one, limits, and the defaults above 16 cells.

use crate::common::{Sandbox, rows};

/// Number 1 of Korf and Felner (2002). It takes 95 moves.
const HARD_5X5: &str = "14 5 9 2 18 8 23 19 12 17 15 X 10 20 4 6 11 21 1 7 24 3 16 22 13";

#[test]
fn all_threads_find_the_smallest_path() {
    let sandbox = Sandbox::new();
    for row in &rows(include_str!("../../datasets/4x4-uniform.csv"))[..8] {
        let output =
            sandbox.run(0, &format!("solve '{}' --threads 3 -a idastar-conflict:prune=on", row["start"]));
        output.has(&format!("path:   {}\n", row["path"])).has(&format!("bound {}, ", row["length"]));
    }
}

#[test]
fn a_limit_tells_how_long_a_path_must_be() {
    let command = format!("solve '{HARD_5X5}' blank-first --node-limit 1e5 -a");
    for name in ["idastar", "astar"] {
        let output = Sandbox::new().run(2, &format!("{command} {name}"));
        let bound = output.stderr.split_once("node limit: no path has fewer than ").unwrap().1;
        assert!((71..95).step_by(2).any(|moves| bound == format!("{moves} moves\n")), "{bound}");
    }
}

#[test]
fn a_hard_large_board_gets_a_good_path_and_is_told_so() {
    let command = format!("solve '{HARD_5X5}' blank-first --node-limit");
    Sandbox::new().refuses(&format!("{command} 1000"), "node limit: no path has fewer than 8");
    let output = Sandbox::new().run(0, &format!("{command} 2.5e6"));
    output
        .has("may not be shortest")
        .has("no path has fewer than 8")
        .has("add -a idastar-pdb-large:prune=on");
    let length: usize =
        output.stdout.lines().find_map(|line| line.strip_prefix("length: ")).unwrap().parse().unwrap();
    assert!((95..115).contains(&length), "{length}");

    let easy = &rows(include_str!("../../datasets/5x5-easy.csv"))[0];
    let output = Sandbox::new().run(0, &format!("solve '{}'", easy["start"]));
    assert!(output.stdout.ends_with(&format!("path:   {}\n", easy["path"])), "{}", output.stdout);
}

#[test]
fn a_default_run_above_sixteen_cells_finishes_and_says_what_it_has_not_shown() {
    let sandbox = Sandbox::new();
    sandbox.write("d.txt", format!("{HARD_5X5}\n1 2 3/4 0 5/6 7 8\n"));
    sandbox.run(0, "run d.txt --goal blank-first --repeats 1 --out o").has("For shortest paths, give -a");
    let names = ["astar:h=pdb:w=2", "astar:h=conflict:w=3", "beam:h=pdb:width=1000"];
    assert_eq!(sandbox.column("o/results.csv", "algorithm"), [names, names].concat());
    assert_eq!(
        sandbox.column("o/results.csv", "verdict"),
        ["unchecked", "unchecked", "ok", "ok", "ok", "ok"]
    );
    sandbox.run(0, "report o");
    sandbox.run(0, "compare o o");
}

#[test]
fn narrow_boards_are_checked_by_default() {
    let sandbox = Sandbox::new();
    for size in ["2x7", "8x2", "3x5"] {
        sandbox.run(
            0,
            &format!("generate --seed 1 --size {size} --goal blank-last --walk 50 --count 3 -o d.csv"),
        );
        sandbox.run(0, &format!("run d.csv --repeats 1 --out {size}")).has("All checks passed");
        assert_eq!(sandbox.column(&format!("{size}/results.csv"), "verdict"), ["ok"; 6]);
    }
    sandbox.run(0, "generate --seed 1 --size 2x7 --goal blank-last --walk 9 --count 1 -o a.csv");
    sandbox.run(0, "generate --seed 1 --size 2x8 --goal blank-last --walk 9 --count 1 -o b.csv");
    sandbox.run(0, "run a.csv b.csv --repeats 1 --out both");
    assert_eq!(sandbox.column("both/results.csv", "algorithm"), ["idastar-pdb", "astar:h=pdb"].repeat(2));
}

#[test]
fn a_program_is_run_and_judged_on_large_boards() {
    let (sandbox, program) = (Sandbox::new(), env!("CARGO_BIN_EXE_tilebench"));
    let program = format!("{program} solve --format lines -a idastar-conflict");
    sandbox.write("d.csv", include_str!("../../datasets/5x5-easy.csv"));
    sandbox
        .run(0, &format!("run d.csv -a astar --program 'mine={program}' --repeats 1 --out o"))
        .has("All checks passed");
    sandbox.run(
        0,
        &format!("judge --format lines --size 4x5 --goal snail --depth 1..20 --count 60 -- {program}"),
    );
}

#[cfg(unix)]
#[test]
fn a_long_solve_shows_its_progress_and_stops_at_once() {
    use std::io::{BufRead, BufReader, Read};
    let sandbox = Sandbox::new();
    let mut child = sandbox.spawn(&format!("solve '{HARD_5X5}' blank-first --threads 1 -a idastar-pdb"));
    let (mut stderr, mut text) = (BufReader::new(child.stderr.take().unwrap()), String::new());
    (0..2).for_each(|_| assert!(stderr.read_line(&mut text).unwrap() > 0));
    assert!(text.starts_with("still searching: bound ") && text.contains("first builds 4"), "{text}");
    crate::common::interrupt(&child);
    stderr.read_to_string(&mut text).unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert!(text.contains("idastar-pdb: bound "), "{text}");
}
