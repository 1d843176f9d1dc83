//! What `run` and `verify` say of wrong solvers.

use std::collections::BTreeSet;

use libtest_mimic::Trial;

use crate::common::{Sandbox, finish};
use crate::solvers::VICTIM;
use crate::test;

pub fn sandbox() -> Sandbox {
    let sandbox = Sandbox::of(std::env::current_exe().unwrap());
    sandbox.write("d.csv", Sandbox::new().run(0, "generate --size 2x3 --all").stdout);
    sandbox
}

pub fn tests() -> Vec<Trial> {
    let faults = [
        ("first-meeting", "not-smallest", None),
        ("backward-ties", "not-smallest", None),
        ("move-order", "not-smallest", None),
        ("rank-collisions", "wrong-solvability", None),
        ("not-cleared", "wrong-solvability", None),
        ("one-board", "not-shortest", Some("the table has a legal path that is shorter")),
        ("illegal-move", "illegal-move", Some("move 1 takes the blank off the board")),
        ("stops-early", "wrong-end", Some("its path does not end at the goal")),
        ("gives-up", "wrong-solvability", Some("the pair is solvable")),
        ("panics", "no-answer", Some("on purpose")),
        ("quits", "no-answer", Some("though nothing interrupted it")),
        ("gives-up-on-shortest", "no-answer", Some("only the promise `legal` allows")),
        ("over-its-bound", "over-bound", Some("more than 1.05 times as long")),
    ];
    let caught = faults.map(|(name, verdict, reason)| {
        test(&format!("solver::{name}"), move || is_caught(name, verdict, reason))
    });
    let others = [
        test("solver::a_right_one_passes", a_right_one_passes),
        test("solver::two_that_agree_do_not_outvote_a_better_path", two_that_agree),
        test("solver::verify_renames_tiles", verify_renames_tiles),
        test("solver::one_that_never_comes_back_is_named", never_comes_back),
        test("heuristic::one_that_overestimates_ends_with_a_path", overestimates),
        test("solver::one_that_keeps_a_weaker_promise_passes", || {
            // The last is a solver of its own that takes the place of the built-in one.
            let (sandbox, names) = (sandbox(), "may-give-up,within-its-bound,greedy");
            sandbox.run(0, &format!("run d.csv -a {names} --repeats 1")).has("All checks passed.");
            sandbox.run(0, &format!("verify --size 2x3 -a {names}")).has("shortest  proved");
        }),
        test("heuristic::one_that_overestimates_only_on_large_boards_is_caught", || {
            sandbox().run(0, "verify --size 2x3 -a astar:h=wrong-when-large");
            let output = sandbox().run(1, "verify --size 3x4 -a astar:h=wrong-when-large,idastar:h=walking");
            assert_eq!(output.has("wrong-when-large is not admissible").stdout.matches("FAILED").count(), 1);
        }),
        test("heuristic::counting_the_blank_is_caught", counting_the_blank),
        test("heuristic::a_wrong_update_is_caught", || {
            sandbox().run(1, "verify --size 2x2 -a never-updated").has("NeverUpdated is updated wrongly");
        }),
    ];
    caught.into_iter().chain(others).collect()
}

/// A solver with a `reason` is wrong on the victim alone.
fn is_caught(name: &str, verdict: &str, reason: Option<&str>) {
    let sandbox = sandbox();
    let run = sandbox.run(1, &format!("run d.csv -a astar,{name} --repeats 1 --out o"));
    let verify = sandbox.run(1, &format!("verify --size 2x3 -a {name}"));
    let rows = sandbox.rows("o/results.csv");
    let failed: Vec<_> = rows.iter().filter(|row| row["verdict"] != "ok").collect();
    assert_eq!(rows.len(), 2 * 2160);
    assert_eq!(
        failed.iter().map(|row| (&*row["algorithm"], &*row["verdict"])).collect::<BTreeSet<_>>(),
        [(name, verdict)].into()
    );
    for output in [&run, &verify] {
        output.has(&format!("FAILED {verdict}")).has(&format!("{name} is wrong"));
    }
    if let Some(reason) = reason {
        assert_eq!(failed.iter().map(|row| &row["start"]).collect::<Vec<_>>(), [VICTIM]);
        verify.has(VICTIM).has(reason);
        assert!(!run.has(reason).stderr.contains("panicked"));
        sandbox.run(1, &run.command_after("to repeat it:")).has(&format!("FAILED {verdict}"));
    }
}

fn a_right_one_passes() {
    let sandbox = sandbox();
    sandbox.run(0, "run d.csv -a right --repeats 1").has("All checks passed.");
    sandbox.run(0, "verify --size 2x3 -a right").has("complete, also with tiles renamed");
}

fn two_that_agree() {
    let sandbox = sandbox();
    sandbox.run(1, "run d.csv -a one-board,one-board-twin --repeats 1").has("2 checks failed.");
    let verify = sandbox.run(1, "verify --size 2x3 -a one-board,one-board-twin");
    assert_eq!(verify.stdout.matches("FAILED not-shortest").count(), 2);

    // There is no table here, and the right answer is in the minority.
    sandbox.write("large.txt", "4 3 2/1 0 5/6 7 8/9 10 11\n");
    sandbox.run(1, "run large.txt --goal blank-first -a move-order,move-order-twin,astar --out o");
    assert_eq!(sandbox.column("o/results.csv", "verdict"), ["not-smallest", "not-smallest", "unchecked"]);
}

fn verify_renames_tiles() {
    let sandbox = sandbox();
    sandbox.run(0, "run d.csv -a assumes-order --repeats 1");
    sandbox.run(1, "verify --size 2x3 -a assumes-order").has("assumes-order is wrong");
}

fn counting_the_blank() {
    let output = sandbox().run(1, "verify --size 2x3 -a counts-the-blank");
    output
        .has("CountsTheBlank is not admissible")
        .has("is at distance 1, but the estimate is 2")
        .has("CountsTheBlank is not consistent");
}

fn never_comes_back() {
    let sandbox = sandbox();
    let commands = ["run d.csv --threads 1 --out o", "verify --size 2x3", "solve X53/412"];
    let children = commands.map(|command| sandbox.spawn(&format!("{command} -a hangs --time-limit 2s")));
    for output in children.map(finish) {
        assert_eq!(output.has(&format!("hangs is still at {VICTIM} -> 12345X")).status, 1);
    }
    let victim =
        sandbox.rows("d.csv").iter().position(|row| row["start"] == VICTIM && row["goal"] == "12345X");
    assert!((victim.unwrap() / 2..=victim.unwrap()).contains(&sandbox.rows("o/results.csv").len()));
}

fn overestimates() {
    let sandbox = sandbox();
    sandbox.run(0, "solve 1234X5786 -a plus-one --node-limit 1000000").has("path:   rd");
    sandbox
        .run(1, "run -a plus-one,tripled --node-limit 100000000 --repeats 1 --out o")
        .has("tripled is wrong");
    assert!(sandbox.column("o/results.csv", "status").iter().all(|status| status == "solved"));
}
