//! What `judge` and `run --program` say of wrong programs.

use libtest_mimic::Trial;
use rustix::process::{Pid, test_kill_process};

use crate::common::{Output, Sandbox, finish, interrupt, wait_until};
use crate::test;

pub fn program(format: &str, fault: &str) -> String {
    shlex::try_join([std::env::current_exe().unwrap().to_str().unwrap(), "program", format, fault]).unwrap()
}

pub fn judge(status: i32, format: &str, fault: &str, options: &str) -> (Sandbox, Output) {
    let sandbox = Sandbox::new();
    let output = sandbox.run(
        status,
        &format!("judge --format {format} --seed 1 --out o {options} -- {}", program(format, fault)),
    );
    assert_none_left(&sandbox);
    (sandbox, output)
}

#[track_caller]
pub fn assert_none_left(sandbox: &Sandbox) {
    assert!(
        sleepers(sandbox).into_iter().all(|pid| test_kill_process(pid).is_err()),
        "a process was left running"
    );
}

pub fn sleepers(sandbox: &Sandbox) -> Vec<Pid> {
    let names =
        sandbox.path("").read_dir().unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    names.filter_map(|name| Pid::from_raw(name.strip_prefix("asleep-")?.parse().ok()?)).collect()
}

/// The lengths of the cases that the failure was shrunk to.
fn shrunk_to(sandbox: &Sandbox) -> Vec<usize> {
    sandbox.read("o/expected.txt").lines().filter(|line| !line.starts_with("Case")).map(str::len).collect()
}

pub fn tests() -> Vec<Trial> {
    let faults: [(_, _, _, _, &[usize]); 12] = [
        ("hdu3567", "longer", "", "FAILED not-shortest", &[5]),
        ("hdu3567", "first-meeting", "", "FAILED not-smallest", &[6]),
        ("hdu3567", "backward-ties", "", "FAILED not-smallest", &[12]),
        ("hdu3567", "state", "", "Case 2 passes alone", &[5, 1]),
        ("hdu3567", "first-only", "", "a program must read them all", &[0, 0]),
        ("hdu3567", "extra", "", "extra output after the last answer: `done`", &[0]),
        ("hdu3567", "crash", "", "SIGABRT", &[4]),
        ("hdu1043", "hang", "--time-limit 400ms", "FAILED time limit", &[3]),
        ("hdu1043", "never-reads", "--time-limit 200ms", "FAILED time limit", &[0]),
        ("hdu1043", "flood", "", "output limit", &[0]),
        ("hdu1043", "hog", "--memory-limit 100MiB", "FAILED memory limit", &[0]),
        ("poj1077", "child", "", "left a child process running", &[0]),
    ];
    let caught = faults.map(|(format, fault, options, message, lengths)| {
        test(&format!("program::{fault}"), move || {
            let (sandbox, output) = judge(1, format, fault, options);
            output.has(message);
            assert_eq!(shrunk_to(&sandbox), lengths, "{}", output.stdout);
        })
    });
    let others = [
        test("program::a_right_one_passes_in_every_format", right_in_every_format),
        test("program::a_rare_fault_is_found_and_can_be_repeated", rare_fault),
        test("program::each_format_has_its_own_rule", each_rule),
        test("program::what_cannot_start_is_an_error", cannot_start),
        test("program::ctrl_c_while_shrinking_keeps_the_failure", ctrl_c_while_shrinking),
        test("program::an_empty_path_may_come_before_an_unsolvable_case", || {
            let solve =
                format!("{} solve --format uva10181 -a idastar-conflict", env!("CARGO_BIN_EXE_tilebench"));
            Sandbox::new().run(0, &format!("judge --seed 4 --count 100 --format uva10181 -- {solve}"));
        }),
        test("program::a_one_case_program_is_shown_its_format", || {
            judge(1, "hdu1043", "first-only", "").1.has("or be judged as poj1077");
        }),
        test("program::is_told_how_much_was_tried", || {
            judge(0, "hdu1043", "none", "--count 10 --depth 5..6")
                .1
                .has("The slowest process took ")
                .has("hdu1043's own limits are 5 s and 32 MiB")
                .has("of all 59 cases, and --all would take");
        }),
        test("program::can_be_judged_beyond_its_first_failure", beyond_the_first_failure),
        test("program::meets_the_boards_that_wrong_methods_fail_on", traps),
        test("program::a_slow_batch_blames_no_case", slow_batch),
        test("program::gets_no_case_beyond_the_judges_depth", beyond_the_depth),
        test("program::is_held_to_its_worst_pass", worst_pass),
        test("program::that_now_hangs_is_a_regression", now_hangs),
        test("program::is_timed_by_whole_processes", whole_processes),
        test("program::is_not_charged_with_the_judges_own_memory", || {
            judge(0, "hdu3567", "none", "--count 10000 --memory-limit 20MiB").1.has("Accepted");
        }),
        test("program::in_a_comparison", in_a_comparison),
    ];
    caught.into_iter().chain(others).collect()
}

fn right_in_every_format() {
    for (format, count) in [
        ("hdu3567", 500),
        ("hdu1043", 500),
        ("poj1077", 50),
        ("p1379", 50),
        ("uva10181", 35),
        ("uva652", 300),
        ("acwing845", 80),
        ("boj1525", 80),
        ("alds1-13-b", 50),
        ("alds1-13-c", 20),
    ] {
        judge(0, format, "noisy", &format!("--count {count} --shortest"))
            .1
            .has(&format!("Accepted: {count} cases"));
    }
}

fn rare_fault() {
    let (sandbox, output) = judge(1, "hdu1043", "rare", "--all --shortest");
    assert_eq!(sandbox.read("o/input.txt").lines().count(), 1);
    assert_eq!(sandbox.read("o/actual.txt").len(), sandbox.read("o/expected.txt").len() + 2);
    sandbox.run(1, &output.command_after("to judge again:")).has(output.stdout.lines().next().unwrap());
    sandbox.refuses("judge --format hdu1043 --out o -- true", "already holds input.txt");
}

fn each_rule() {
    judge(0, "poj1077", "longer", "--count 8 --depth 0..7").1.has("Not shortest: 3 of them");
    judge(1, "poj1077", "longer", "--shortest").1.has("FAILED not-shortest");
    judge(0, "hdu3567", "first-meeting", "--count 50 --promise shortest");
    judge(0, "hdu1043", "longer", "--count 50 --promise 1.4");
    judge(1, "hdu1043", "longer", "--count 50 --promise 1.39")
        .1
        .has("FAILED over-bound")
        .has("--promise 1.39");
    let (sandbox, _) = judge(1, "p1379", "longer", "");
    assert_eq!([sandbox.read("o/expected.txt"), sandbox.read("o/actual.txt")], ["5\n", "7"]);
    judge(1, "hdu3567", "crash", "").1.has("| last words");
}

fn cannot_start() {
    let sandbox = Sandbox::new();
    sandbox.refuses("judge --format p1379 -- ./missing", "cannot start `./missing`");
    sandbox.refuses("judge --format p1379 -- 'true; true'", "cannot start");
    sandbox.refuses("judge --format lines -- ./missing", "cannot start `./missing`");
    sandbox
        .run(1, "run -a table --program mine=./missing --program-format hdu3567")
        .has("cannot start `./missing`");
}

fn ctrl_c_while_shrinking() {
    let sandbox = Sandbox::new();
    let program = program("hdu3567", "wrong-then-stuck");
    let child = sandbox.spawn(&format!("judge --format hdu3567 --time-limit 1h --out o -- {program}"));
    wait_until(|| !sleepers(&sandbox).is_empty());
    interrupt(&child);
    assert_eq!(finish(child).has("FAILED not-shortest").has("interrupted at 200 cases").status, 1);
    assert_eq!(sandbox.read("o/input.txt").lines().count(), 401);
    assert_none_left(&sandbox);
}

fn beyond_the_first_failure() {
    let (_, output) = judge(1, "hdu1043", "solved-and-five", "--all --depth 0..8 --shortest --keep-going");
    let table: Vec<_> =
        output.stdout.lines().skip_while(|line| !line.starts_with("failure ")).skip(1).take(2).collect();
    let kinds: Vec<_> =
        table.iter().map(|line| line.split_whitespace().take(2).collect::<Vec<_>>()).collect();
    assert_eq!(kinds, [["no-answer", "1"], ["not-shortest", "20"]]);
    output.has("21 of 268 cases failed.");
    let (sandbox, _) = judge(1, "hdu3567", "solved-and-five", "--depth 1..");
    assert_eq!(shrunk_to(&sandbox), [5]);
    Sandbox::new().refuses("judge --format uva10181 --depth 40..46 -- true", "at most 45 moves");
}

fn traps() {
    judge(1, "hdu1043", "conflicts", "--count 100 --shortest --shrink-time 1ms").1.has("FAILED not-shortest");
    for goal in ["blank-first", "12X345678", "1X2345678"] {
        let options = format!("--goal {goal} --count 4 --shrink-time 1ms");
        judge(1, "lines", "counts-pairs", &options).1.has("FAILED not-shortest");
    }
    // Time runs out long before the traps do, and it is still given them all.
    let (sandbox, output) = judge(0, "lines", "ponders", "--goal blank-first --threads 1");
    let given = sandbox.read("pondered.txt");
    let goal = "X12345678".parse::<tilebench::Board>().unwrap();
    let traps = tilebench::internals::traps(goal.size(), Some(goal));
    assert!(traps.iter().all(|trap| given.contains(&trap.to_string())));
    assert!(given.lines().count() <= 1 + 40 + 20, "three seconds bound the rest");
    output.has("still judging: ");
}

fn slow_batch() {
    let (_, output) = judge(1, "hdu3567", "slow", "--count 100 --time-limit 800ms");
    output.has("FAILED time limit").has("no one case is to blame").has(" of 100 cases when it was stopped");
    assert!(
        !output.stdout.contains("fails:") && !output.stdout.contains("answers to 0 of"),
        "{}",
        output.stdout
    );
}

/// The option that enters a program in a run.
fn entered(name: &str, format: &str, fault: &str) -> String {
    format!("--program \"{name}={}\"", program(format, fault))
}

fn beyond_the_depth() {
    let sandbox = Sandbox::new();
    sandbox.run(0, "generate --seed 1 --size 4x4 --goal blank-last --depth 45..46 --per-depth 1 -o d.csv");
    let programs = ["one", "twin"].map(|name| entered(name, "uva10181", "longer")).join(" ");
    sandbox.run(
        0,
        &format!("run d.csv -a bfs --node-limit 1 {programs} --program-format uva10181 --repeats 1 --out o"),
    );
    let rows = sandbox.rows("o/results.csv");
    let cells =
        |row: usize| ["status", "length", "confirmed_by", "optimal"].map(|column| rows[row][column].as_str());
    assert_eq!([cells(1), cells(2)], [["solved", "47", "replay", ""]; 2], "legal paths confirm no length");
    assert_eq!(cells(4), ["unsupported", "", "", ""]);
}

fn worst_pass() {
    let sandbox = Sandbox::new();
    let mine = entered("mine", "hdu3567", "tires");
    sandbox
        .run(0, &format!("run -a table {mine} --program-format hdu3567 --threads 1 --time-limit 1s"))
        .has("mine answered nothing");
    assert_eq!(sleepers(&sandbox).len(), 1, "a limit is not waited for twice");
}

fn now_hangs() {
    let sandbox = Sandbox::new();
    for fault in ["none", "never-reads"] {
        let mine = entered("mine", "hdu3567", fault);
        sandbox
            .run(0, &format!("run -a table {mine} --program-format hdu3567 --time-limit 1s --out {fault}"));
    }
    sandbox.run(1, "compare none never-reads").has("mine no longer solves 200 instances");
}

fn whole_processes() {
    let sandbox = Sandbox::new();
    let mine = entered("mine", "hdu3567", "naps");
    sandbox.run(
        0,
        &format!("run -a astar {mine} --program-format hdu3567 --repeats 1 --baseline astar --out o"),
    );
    let summary = &sandbox.rows("o/summary.csv")[1];
    assert!(summary["mean_ns"].parse::<u64>().unwrap() * 200 >= 1_300_000_000, "its start-up counts");
    assert_eq!(summary["speed_low"], "", "one process gives no interval");
    assert!(!sandbox.read("o/charts/time-by-depth.svg").contains(">mine<"));
}

fn in_a_comparison() {
    let sandbox = Sandbox::new();
    sandbox.write("d.csv", "start,goal\n12X453786,12345678X\n564178X23,7568X4123\n21345678X,12345678X\n");
    let [good, bad] = ["none", "longer"].map(|fault| program("hdu3567", fault));
    let output = sandbox.run(1, &format!("run d.csv -a astar --program \"good={good}\" --program \"bad={bad}\" --program-format hdu3567 --out o"));
    output.has("bad is wrong").has("shared equally among its cases: good, bad");
    assert_eq!(
        sandbox.column("o/results.csv", "verdict"),
        ["ok", "ok", "ok", "ok", "ok", "not-shortest", "ok", "unchecked", "unchecked"]
    );
    assert_eq!(sandbox.column("o/summary.csv", "timed_by"), ["solve", "batch", "batch"]);
    sandbox.run(1, &output.command_after("to repeat it:")).has("bad is wrong");

    let bad = format!("run d.csv -a astar --program \"bad={bad}\" --program-format hdu3567");
    sandbox.run(0, &format!("{bad} --promise 1.1 --promise bad=legal"));
    let output = sandbox.run(1, &format!("{bad} --promise 1.1"));
    sandbox.run(1, &output.command_after("to repeat it:")).has("FAILED over-bound");

    let lazy = program("hdu3567", "first-only");
    let output =
        sandbox.run(1, &format!("run d.csv -a table --program \"lazy={lazy}\" --program-format hdu3567"));
    sandbox.run(1, &output.command_after("to repeat it:")).has("missing output");
}
