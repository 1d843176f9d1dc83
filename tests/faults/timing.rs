//! What is timed, what is not, and what a killed run keeps.

use libtest_mimic::Trial;

use crate::common::{Sandbox, finish, wait_until};
use crate::solvers::VICTIM;
use crate::test;
use crate::verdicts::sandbox;

pub fn tests() -> Vec<Trial> {
    vec![
        test("timing::nobody_practises_on_what_is_timed", nobody_practises),
        test("timing::tables_that_are_built_lazily_are_set_up", lazy_tables),
        test("timing::a_kill_loses_little_beyond_the_solve_in_hand", a_kill_loses_little),
    ]
}

/// How often a solver that takes notes has seen each instance of a dataset.
fn sightings(sandbox: &Sandbox, dataset: &str) -> Vec<usize> {
    let seen = std::fs::read_to_string(sandbox.path("seen.txt")).unwrap_or_default();
    sandbox
        .rows(dataset)
        .iter()
        .map(|row| seen.matches(&format!("{} -> {}", row["start"], row["goal"])).count())
        .collect()
}

fn nobody_practises() {
    let sandbox = sandbox();
    // With one goal and few moves, most instances that could be made up are the dataset's.
    let generate = "generate --seed 1 --size 2x3 --goal blank-last --all --depth 0..9";
    sandbox.write("few.csv", Sandbox::new().run(0, generate).stdout);
    sandbox.run(0, "run few.csv -a notes,table --repeats 4");
    let sightings = sightings(&sandbox, "few.csv");
    assert!(sightings.iter().all(|&times| times == 4), "{sightings:?}");
    assert!(sandbox.read("seen.txt").lines().count() > sightings.iter().sum(), "it was never warmed up");
}

fn lazy_tables() {
    let sandbox = sandbox();
    sandbox.run(0, "run d.csv -a lazy --repeats 1 --out o");
    let nanoseconds = |column| sandbox.column("o/summary.csv", column)[0].parse::<u64>().unwrap();
    assert!(nanoseconds("setup_ns") >= 2_000_000_000 && nanoseconds("max_ns") < 2_000_000_000);
}

fn a_kill_loses_little() {
    let sandbox = sandbox();
    let others = Sandbox::new().run(0, "generate --seed 1 --size 2x3 --depth 12..21 --count 60").stdout;
    sandbox.write("slow.csv", others.replacen('\n', &format!("\n0,2x3,{VICTIM},12345X\n"), 1));
    sandbox.write("hold", "");
    let run = "run slow.csv -a dawdles --repeats 1 --threads 2 --out o --resume";
    let mut child = sandbox.spawn(run);
    // The first instance keeps all others from having rows.
    let saved = || std::fs::read_to_string(sandbox.path("o/checkpoint.json")).unwrap_or_default();
    wait_until(|| saved().matches("time_ns").count() == 60);
    child.kill().unwrap();
    finish(child);
    assert!(sandbox.rows("o/results.csv").is_empty());

    std::fs::remove_file(sandbox.path("hold")).unwrap();
    sandbox.run(0, run).has("61 answers confirmed");
    assert_eq!(sightings(&sandbox, "slow.csv"), [[2].as_slice(), &[1; 60]].concat());
    assert!(!sandbox.path("o/checkpoint.json").exists());
}
