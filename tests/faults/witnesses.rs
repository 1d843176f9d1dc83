//! Who may confirm an answer, and how answers are counted.

use libtest_mimic::Trial;

use crate::common::Sandbox;
use crate::test;
use crate::verdicts::sandbox;

const ONE_MOVE: &str = "1 2 3 4 5 6 7 8 9 10 11 12 13 14 0 15,blank-last";

pub fn tests() -> Vec<Trial> {
    let mut tests = vec![
        test("witness::the_reference_checks_a_solver_that_nothing_else_can", own_solvers),
        test("witness::any_entrant_can_be_held_to_another_promise", promises),
        test("witness::solved_counts_right_answers", counts),
    ];
    if cfg!(unix) {
        tests.push(test("witness::wrong_programs_do_not_confirm_each_other", wrong_programs));
    }
    tests
}

fn cells(sandbox: &Sandbox, folder: &str) -> Vec<String> {
    let rows = sandbox.rows(&format!("{folder}/results.csv"));
    rows.iter().map(|row| format!("{},{},{}", row["verdict"], row["confirmed_by"], row["optimal"])).collect()
}

fn own_solvers() {
    let sandbox = sandbox();
    let unsolvable = ONE_MOVE.replacen("1 2", "2 1", 1);
    sandbox.write("large.csv", format!("start,goal\n{ONE_MOVE}\n{unsolvable}\n"));
    sandbox.run(0, "run large.csv -a right --out right").has("All checks passed.");
    assert_eq!(cells(&sandbox, "right"), ["ok,algorithm,1", "ok,algorithm,"]);
    // A built-in search is not under test, and a solver of one's own cannot confirm it.
    sandbox.run(0, "run large.csv -a right,astar --out both");
    assert_eq!(cells(&sandbox, "both")[..2], ["ok,algorithm,1", "unchecked,,1"]);

    sandbox.write("tie.txt", "4 3 2/1 0 5/6 7 8/9 10 11\n");
    sandbox.run(1, "run tie.txt --goal blank-first -a move-order,move-order-twin").has("2 checks failed.");
}

fn wrong_programs() {
    let sandbox = Sandbox::new();
    sandbox.write("d.csv", format!("start,goal\n{ONE_MOVE}\n"));
    let entered =
        |name, path: &str| format!("--program \"{name}=sh -c 'while read l; do echo {path}; done'\"");
    let output =
        sandbox.run(1, &format!("run d.csv -a none {} {} --out o", entered("m", "udr"), entered("n", "udr")));
    assert_eq!(cells(&sandbox, "o"), ["not-shortest,,1"; 2]);
    sandbox
        .run(1, &output.command_after("to repeat it:"))
        .has("the reference has a legal path that is shorter");

    // Beyond the reference's budget, agreement shows nothing: in one run, or in a join.
    sandbox.run(0, "generate --seed 1 --size 5x5 --goal blank-last --count 1 -o hard.csv");
    sandbox.run(0, "run hard.csv -a greedy --repeats 1 --out greedy");
    let path = &sandbox.column("greedy/results.csv", "path")[0];
    for name in ["m", "n"] {
        sandbox.run(0, &format!("run hard.csv -a none {} --repeats 1 --out {name}", entered(name, path)));
    }
    sandbox.run(0, "report m n --out joined").has("2 answers unchecked");
    assert_eq!(cells(&sandbox, "joined"), ["unchecked,,"; 2]);
}

fn promises() {
    let sandbox = sandbox();
    sandbox.run(1, "run d.csv -a tripled --repeats 1").has("add --promise tripled=legal");
    sandbox.run(0, "run d.csv -a tripled --promise tripled=legal --repeats 1 --out o");
    assert!(sandbox.column("o/summary.csv", "mean_quality")[0].parse::<f64>().unwrap() > 1.0);
    let output = sandbox.run(1, "run d.csv -a astar:w=5 --promise astar:w=5=shortest --repeats 1");
    sandbox.run(1, &output.command_after("to repeat it:")).has("FAILED not-shortest");
    sandbox.refuses("run -a astar --promise mine=legal", "`mine`, which is none of astar");
    sandbox.refuses("run -a astar --promise legal", "write NAME=legal");

    // A promise that is not its own makes a built-in search no witness.
    sandbox.run(0, "generate --seed 1 --size 5x5 --goal blank-last --count 1 -o hard.csv");
    sandbox.run(0, "run hard.csv -a beam --promise beam=shortest --repeats 1 --out hard");
    assert_eq!(cells(&sandbox, "hard"), ["unchecked,,"]);
}

fn counts() {
    let sandbox = sandbox();
    sandbox.write("three.csv", "size,start,goal\n2x3,X53412,12345X\n2x3,1234X5,12345X\n2x3,21345X,12345X\n");
    sandbox.run(1, "run three.csv -a one-board --out o").has(" 2/3 ");
    let summary = &sandbox.rows("o/summary.csv")[0];
    assert_eq!([&summary["solved"], &summary["compared"], &summary["failed"]], ["2", "1", "1"]);
    assert_eq!(sandbox.column("o/by_depth.csv", "solved"), ["1", "0", "1"]);
    assert_eq!(sandbox.column("o/results.csv", "status"), ["solved", "solved", "unsolvable"]);
}
