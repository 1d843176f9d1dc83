//! Which processes are limited and ended, and which are left alone.

use libtest_mimic::Trial;
use rustix::process::{Signal, kill_process};

use crate::common::{Sandbox, finish, signal, wait_until};
use crate::judging::{assert_none_left, judge, program, sleepers};
use crate::test;

pub fn tests() -> Vec<Trial> {
    let signals = [
        ("ctrl_c", Signal::INT),
        ("sigterm", Signal::TERM),
        ("sighup", Signal::HUP),
        ("sigquit", Signal::QUIT),
    ];
    let signals = signals
        .map(|(name, signal)| test(&format!("process::{name}_leaves_none"), move || leaves_none(signal)));
    let others = [
        test("process::nohup_keeps_working", nohup),
        test("process::a_signal_to_the_whole_job_is_no_crash", whole_job),
        test("process::that_leaves_its_group_is_found", || {
            judge(1, "poj1077", "setsid", "--count 5").1.has("left a child process running");
        }),
        test("process::of_someone_else_is_left_alone", someone_elses),
        test("process::behind_a_script_has_the_same_limits", behind_a_script),
        test("process::is_limited_by_cpu_time", || {
            judge(0, "poj1077", "naps", "--count 1 --time-limit 1s").1.has("Accepted");
        }),
    ];
    signals.into_iter().chain(others).collect()
}

fn judge_forever() -> String {
    format!("judge --format p1379 --time-limit 1h -- {}", program("p1379", "never-reads"))
}

fn leaves_none(number: Signal) {
    let sandbox = Sandbox::new();
    // The tests themselves may be under nohup.
    let child = sandbox.script(&format!("exec env --default-signal=HUP $0 {}", judge_forever()));
    wait_until(|| !sleepers(&sandbox).is_empty());
    signal(&child, number);
    assert_eq!(finish(child).status, 130);
    assert_none_left(&sandbox);
}

fn nohup() {
    let sandbox = Sandbox::new();
    let program = program("p1379", "never-reads");
    let child = sandbox
        .script(&format!("exec nohup $0 judge --format p1379 --count 1 --time-limit 200ms -- {program}"));
    wait_until(|| !sleepers(&sandbox).is_empty());
    signal(&child, Signal::HUP);
    assert!(!finish(child).has("FAILED time limit").stdout.contains("interrupted"));
}

fn whole_job() {
    let sandbox = Sandbox::new();
    let mine = format!("--program \"mine={}\" --program-format hdu3567", program("hdu3567", "tires"));
    let child = sandbox.spawn(&format!("run -a table {mine} --threads 1 --out o"));
    wait_until(|| !sleepers(&sandbox).is_empty());
    kill_process(sleepers(&sandbox)[0], Signal::TERM).unwrap();
    std::thread::sleep(std::time::Duration::from_millis(20));
    signal(&child, Signal::TERM);
    finish(child);
    assert_eq!(sandbox.column("o/results.csv", "verdict"), ["ok"; 400]);
}

fn someone_elses() {
    let sandbox = Sandbox::new();
    let judge = format!("judge --format p1379 --count 20 -- {}", program("p1379", "none"));
    let server = "(until [ -e ended ]; do sleep 0.05; done; touch survived) >/dev/null 2>&1 &";
    finish(sandbox.script(&format!("{server} exec $0 {judge} > >(tee log)"))).has("Accepted");
    assert!(sandbox.read("log").contains("Accepted"));
    sandbox.write("ended", "");
    wait_until(|| sandbox.path("survived").exists());
}

fn behind_a_script() {
    for (fault, limit, failure) in
        [("hog", "--memory-limit 100MiB", "memory limit"), ("slow", "--time-limit 300ms", "time limit")]
    {
        let sandbox = Sandbox::new();
        sandbox.write("wrapper", format!("{}\nexit 0\n", program("hdu3567", fault)));
        sandbox
            .run(1, &format!("judge --format hdu3567 --count 50 {limit} -- sh wrapper"))
            .has(&format!("FAILED {failure}"));
        assert_none_left(&sandbox);
    }
}
