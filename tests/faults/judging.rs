//! What `judge` and `run --program` say of wrong programs.

use libtest_mimic::Trial;
use rustix::process::{Pid, test_kill_process};

use crate::common::{Output, Sandbox, finish, interrupt, wait_until};
use crate::test;

fn program(format: &str, fault: &str) -> String {
    shlex::try_join([std::env::current_exe().unwrap().to_str().unwrap(), "program", format, fault]).unwrap()
}

fn judge(status: i32, format: &str, fault: &str, options: &str) -> (Sandbox, Output) {
    let sandbox = Sandbox::new();
    let output = sandbox.run(
        status,
        &format!("judge --format {format} --seed 1 --out o {options} -- {}", program(format, fault)),
    );
    assert!(
        sleepers(&sandbox).into_iter().all(|pid| test_kill_process(pid).is_err()),
        "a process was left running"
    );
    (sandbox, output)
}

fn sleepers(sandbox: &Sandbox) -> Vec<Pid> {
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
        ("hdu3567", "state", "", "Case 2 passes alone", &[2, 1]),
        ("hdu3567", "first-only", "", "missing output", &[0, 0]),
        ("hdu3567", "extra", "", "extra output after the last answer: `done`", &[0]),
        ("hdu3567", "crash", "", "SIGABRT", &[4]),
        ("hdu1043", "hang", "--time-limit 700ms", "FAILED time limit", &[3]),
        ("hdu1043", "never-reads", "--time-limit 300ms", "FAILED time limit", &[0]),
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
        test("program::ctrl_c_leaves_nothing_running", ctrl_c),
        test("program::is_not_charged_with_the_judges_own_memory", || {
            judge(0, "hdu3567", "none", "--count 10000 --memory-limit 20MiB").1.has("Accepted");
        }),
        test("program::in_a_comparison", in_a_comparison),
    ];
    caught.into_iter().chain(others).collect()
}

fn right_in_every_format() {
    for (format, count) in
        [("hdu3567", 500), ("hdu1043", 500), ("poj1077", 50), ("p1379", 50), ("uva10181", 35)]
    {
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
    judge(0, "poj1077", "longer", "--count 8").1.has("Not shortest: 3 of them");
    judge(1, "poj1077", "longer", "--shortest").1.has("FAILED not-shortest");
    let (sandbox, _) = judge(1, "p1379", "longer", "");
    assert_eq!([sandbox.read("o/expected.txt"), sandbox.read("o/actual.txt")], ["5\n", "7"]);
    judge(1, "hdu3567", "crash", "").1.has("| last words");
}

fn cannot_start() {
    let sandbox = Sandbox::new();
    sandbox.refuses("judge --format p1379 -- ./missing", "cannot start `./missing`");
    sandbox.refuses("judge --format p1379 -- 'true; true'", "cannot start");
    sandbox.refuses(
        "run -a table --program mine=./missing --program-format p1379 --out o",
        "cannot start `./missing`",
    );
    assert!(!sandbox.path("o").exists());
}

fn ctrl_c() {
    let sandbox = Sandbox::new();
    let child = sandbox
        .spawn(&format!("judge --format p1379 --time-limit 1h -- {}", program("p1379", "never-reads")));
    wait_until(|| !sleepers(&sandbox).is_empty());
    interrupt(&child);
    assert_eq!(finish(child).status, 130);
    assert!(sleepers(&sandbox).into_iter().all(|pid| test_kill_process(pid).is_err()));
}

fn in_a_comparison() {
    let sandbox = Sandbox::new();
    sandbox.write("d.csv", "start,goal\n12X453786,12345678X\n564178X23,7568X4123\n21345678X,12345678X\n");
    let [good, bad] = ["none", "longer"].map(|fault| program("hdu3567", fault));
    let output = sandbox.run(1, &format!("run d.csv -a astar --program \"good={good}\" --program \"bad={bad}\" --program-format hdu3567 --out o"));
    output.has("bad is wrong").has("good is timed by the process");
    assert_eq!(
        sandbox.column("o/results.csv", "verdict"),
        ["ok", "ok", "ok", "ok", "ok", "not-shortest", "ok", "unchecked", "unchecked"]
    );
    assert_eq!(sandbox.column("o/summary.csv", "timed_by"), ["solve", "batch", "batch"]);
    sandbox.run(1, &output.command_after("to repeat it:")).has("bad is wrong");

    let lazy = program("hdu3567", "first-only");
    let output =
        sandbox.run(1, &format!("run d.csv -a table --program \"lazy={lazy}\" --program-format hdu3567"));
    sandbox.run(1, &output.command_after("to repeat it:")).has("missing output");
}
