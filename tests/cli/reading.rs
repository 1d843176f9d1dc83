//! Files as people write them. The rules are tested one by one beside the reader.

use crate::common::Sandbox;

#[test]
fn standard_input_is_read_like_a_file() {
    let sandbox = Sandbox::new();
    sandbox.run(0, "generate --seed 1 --count 3000 --unsolvable 0.1 --answers -o d.csv");
    sandbox.run(0, "run d.csv -a table --out file");
    sandbox.run(0, "run - -a table --out piped < d.csv");
    sandbox.run(0, "compare file piped");
}

#[test]
fn every_judges_input_is_a_dataset() {
    let sandbox = Sandbox::new();
    for format in [
        "hdu3567",
        "hdu1043",
        "poj1077",
        "p1379",
        "uva10181",
        "uva652",
        "acwing845",
        "boj1525",
        "alds1-13-b",
        "alds1-13-c",
    ] {
        sandbox.run(0, &format!("generate --seed 1 --format {format} --walk 7 --count 4 -o in"));
        sandbox.run(0, &format!("run in --format {format} -a astar --out {format}"));
        assert_eq!(sandbox.column(&format!("{format}/results.csv"), "status"), ["solved"; 4]);
    }
}

#[test]
fn a_goal_that_suits_nothing_is_pointed_out() {
    let sandbox = Sandbox::new();
    sandbox.write("d.txt", "283104765\n813062745\n");
    sandbox.refuses("run d.txt", "--goal blank-last, --goal blank-first, --goal snail");
    sandbox
        .run(0, "run d.txt -a table --goal blank-last")
        .has("unsolvable for this goal, but solvable with --goal snail");
    assert!(!sandbox.run(0, "run d.txt -a table --goal snail").stderr.contains("unsolvable"));
}

#[test]
fn an_error_in_the_last_line_comes_before_any_work() {
    let sandbox = Sandbox::new();
    sandbox.write("d.txt", "123456780\n".repeat(50_000) + "123456788\n");
    sandbox
        .refuses("run d.txt --goal blank-last --out o", "d.txt, line 50001: `123456788`: tile 8 is repeated");
    assert!(!sandbox.path("o").exists());
}

#[test]
fn columns_can_be_named() {
    let sandbox = Sandbox::new();
    sandbox.write("d.csv", "From,To,Moves\n12X453786,12345678X,2\n");
    sandbox.refuses("run d.csv", "several columns hold boards (From, To)");
    sandbox.refuses(
        "run d.csv --start-column from --goal-column to --length-column depth",
        "there is no column `depth`",
    );
    sandbox.run(0, "run d.csv -a table --start-column from --goal-column to --length-column moves");
}
