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
        test("process::ends_when_we_are_killed_outright", killed_outright),
        test("process::with_a_name_that_is_cut_in_a_character_has_the_same_limits", cut_name),
        test("process::that_share_pages_are_charged_for_them_once", shared_pages),
        test("process::that_waits_only_for_input_is_not_waited_for", || {
            judge(1, "lines", "forgets-to-flush", "--count 1 --time-limit 1h").1.has("waited for more input");
        }),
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
    let child = sandbox.spawn(&format!("run -a astar {mine} --threads 1 --out o"));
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

fn killed_outright() {
    for format in ["lines", "hdu3567"] {
        let sandbox = Sandbox::new();
        sandbox.write("spin", "touch asleep-$$; while :; do :; done");
        sandbox.write("wrapper", "sh spin; exit");
        let mut child =
            sandbox.spawn(&format!("judge --format {format} --threads 1 --time-limit 1h -- sh wrapper"));
        wait_until(|| !sleepers(&sandbox).is_empty());
        child.kill().unwrap();
        finish(child);
        let state = format!("/proc/{}/stat", sleepers(&sandbox)[0]);
        wait_until(|| std::fs::read_to_string(&state).map_or(true, |state| state.contains(") Z ")));
    }
}

fn cut_name() {
    let sandbox = Sandbox::new();
    std::os::unix::fs::symlink(std::env::current_exe().unwrap(), sandbox.path("hdu1043_八数码")).unwrap();
    let judge = "judge --format poj1077 --count 1 --memory-limit 100MiB --time-limit 2s --shrink-time 1ms";
    sandbox.run(1, &format!("{judge} -- ./hdu1043_八数码 program poj1077 hog")).has("FAILED memory limit");
}

fn shared_pages() {
    let sandbox = Sandbox::new();
    sandbox.write("d.csv", "start,goal\n123456708,123456780\n");
    let peak = |workers: usize| {
        // Each subshell is a copy of the shell, with its 20 MB of text.
        let fork = "(sleep 0.5; :) & ".repeat(workers);
        let text = "text=$(head -c 20000000 /dev/zero | tr '\\0' x)";
        sandbox.write("it.sh", format!("{text}; {fork} wait; while read l; do echo r; done"));
        sandbox.run(0, &format!("run d.csv -a none --program 'it=bash it.sh' --repeats 1 --out {workers}"));
        sandbox.column(&format!("{workers}/summary.csv"), "peak_bytes")[0].parse::<u64>().unwrap()
    };
    let (alone, together) = (peak(0), peak(8));
    assert!(alone > 20_000_000 && together < 2 * alone, "{alone} {together}");
}
