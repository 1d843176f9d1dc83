//! What may end or fail a `lines` program, and which rows that may cost. `run` and `judge` must agree on it.

use libtest_mimic::Trial;

use crate::common::{Output, Sandbox};
use crate::judging::{assert_none_left, judge, program};
use crate::test;

const ONE_MOVE: &str = "start,goal\n123456708,123456780\n";

pub fn tests() -> Vec<Trial> {
    vec![
        test("ending::a_wait_on_another_pipe_is_no_stall", no_false_stall),
        test("ending::a_process_that_stays_fails_the_run_and_no_row", stays),
        test("ending::a_bad_status_after_the_last_answer_is_only_mentioned", bad_exit),
        test("ending::the_first_case_has_the_same_limit", first_case),
        test("ending::a_crash_in_the_warm_up_is_reported_and_not_timed", crash_in_warm_up),
        test("ending::a_crash_after_an_answer_blames_no_later_row", crash_after_answer),
        test("ending::a_stray_word_in_a_batch_is_no_wrong_path", || {
            let sandbox = Sandbox::new();
            sandbox.run(0, "generate --seed 1 --goal blank-last --count 5 -o d.csv");
            sandbox.write("it.sh", format!("echo Welcome; {}", program("hdu1043", "none")));
            sandbox.run(1, "run d.csv -a none --program 'it=sh it.sh' --program-format hdu1043 --out o");
            assert_eq!(verdicts(&sandbox), ["extra-output"; 5]);
        }),
        test("ending::a_size_that_fails_costs_no_other", mixed_sizes),
        test("ending::rows_that_are_not_asked_are_not_blamed", not_asked),
        test("ending::a_greeting_costs_one_row", greeting),
        test("ending::a_late_stray_line_blames_no_later_row", late_stray_line),
        test("ending::a_failure_shows_both_streams", both_streams),
        test("ending::no_counter_spoils_an_answer_or_a_report", counters),
        test("ending::giving_up_on_everything_is_not_accepted", only_gives_up),
        test("ending::odd_names_and_commands_work", odd_names),
    ]
}

/// Runs a script of sh as the only entrant, on an instance whose answer is `r`.
fn run_script(status: i32, script: &str, options: &str) -> (Sandbox, Output) {
    let sandbox = Sandbox::new();
    sandbox.write("d.csv", ONE_MOVE);
    sandbox.write("it.sh", script);
    let output = sandbox.run(status, &format!("run d.csv -a none --program 'it=sh it.sh' --out o {options}"));
    (sandbox, output)
}

/// Runs a student's program as the only entrant, on an instance of each depth from 1 to 8.
fn run_habit(status: i32, habit: &str, options: &str) -> (Sandbox, Output) {
    let sandbox = Sandbox::new();
    sandbox.run(0, "generate --seed 1 --goal snail --depth 1..8 --per-depth 1 -o d.csv");
    let entered = format!("--program \"it={}\"", program("lines", habit));
    let output = sandbox.run(status, &format!("run d.csv -a none {entered} --out o {options}"));
    assert_none_left(&sandbox);
    (sandbox, output)
}

fn verdicts(sandbox: &Sandbox) -> Vec<String> {
    sandbox.column("o/results.csv", "verdict")
}

fn no_false_stall() {
    let (sandbox, _) = run_script(0, "while read l; do echo $(sleep 1.2; echo r); done", "--repeats 1");
    assert_eq!(verdicts(&sandbox), ["ok"]);
    // One thread waits for input, while another has the answer.
    run_habit(0, "reads-ahead", "--repeats 1").1.has("All checks passed.");
}

fn stays() {
    for (habit, detail) in
        [("leaves-a-child", "left a child process running"), ("never-exits", "did not exit")]
    {
        let (sandbox, output) = run_habit(1, habit, "");
        output.has("FAILED stray-process").has(detail);
        assert_eq!(verdicts(&sandbox), ["ok"; 8]);
        assert_eq!(sandbox.column("o/summary.csv", "failed_incidents"), ["1"]);
        sandbox.run(1, "report o").has(detail);
        sandbox.run(1, "compare o o").has(detail);
        sandbox.run(0, "run d.csv -a astar --out others");
        sandbox.run(1, "report o others --out joined").has(detail);
        judge(1, "lines", habit, "--count 2 --shrink-time 1ms").1.has("FAILED stray-process").has(detail);
    }
    let sandbox = Sandbox::new();
    sandbox.write("d.csv", ONE_MOVE);
    let entered = format!("--program \"it={}\" --program-format poj1077", program("poj1077", "child"));
    sandbox.run(1, &format!("run d.csv -a none {entered} --out o")).has("FAILED stray-process");
    assert_eq!(verdicts(&sandbox), ["ok"]);
}

fn bad_exit() {
    let mention = "ended badly after its last answer (exit status: 3)";
    run_habit(0, "exits-badly", "").1.has("All checks passed.").has(mention);
    judge(0, "lines", "exits-badly", "--count 5").1.has("Accepted").has(mention);
}

fn first_case() {
    let (_, output) = judge(1, "lines", "ponders", "--count 1 --depth 5..5 --time-limit 50ms");
    output.has("FAILED time limit").has("The smallest failing input has 1 case.");
    judge(0, "lines", "slow-start", "--count 3 --time-limit 300ms");
    // Its start-up is not held against it while its wrong answer is shrunk, either.
    let sandbox = Sandbox::new();
    sandbox.write("it.sh", "sleep 0.5; while read l; do echo r; done");
    let judge = "judge --format lines --count 1 --depth 3..3 --time-limit 100ms --out o -- sh it.sh";
    assert!(!sandbox.run(1, judge).stdout.contains("FAILED time limit"));
}

fn crash_in_warm_up() {
    let script =
        "sleep 0.3; while read l; do case $l in '3 3 1 2 3 4 5 6 7 0 8 '*) echo r;; *) exit 7;; esac; done";
    let (sandbox, output) = run_script(1, script, "--time-limit 100ms --repeats 1");
    output.has("failed in its warm-up").has("exit status: 7").has("Some answers have no time");
    let row = &sandbox.rows("o/results.csv")[0];
    assert_eq!([&row["verdict"], &row["time_ns"]], ["ok", ""]);
    let summary = &sandbox.rows("o/summary.csv")[0];
    assert_eq!([&summary["solved"], &summary["compared"], &summary["mean_ns"]], ["1", "1", ""]);
}

fn crash_after_answer() {
    let (sandbox, output) = run_habit(1, "crashes-afterwards", "");
    output.has("read no more input after its answer").has("SIGABRT");
    assert_eq!(verdicts(&sandbox), ["ok"; 8]);
    judge(1, "lines", "crashes-afterwards", "--count 10 --depth 2..4").1.has("read no more input");
}

fn mixed_sizes() {
    let sandbox = Sandbox::new();
    let small = "2x3,123405,123450\n".repeat(6);
    sandbox.write("d.csv", format!("size,start,goal\n{small}3x3,123456708,123456780\n"));
    for (failure, status) in [("exit 1", 1), ("while :; do :; done", 0)] {
        sandbox.write("it.sh", format!("while read rows l; do [ $rows = 3 ] || {failure}; echo r; done"));
        let run = "run d.csv -a none --program 'it=sh it.sh' --time-limit 50ms --threads 1";
        sandbox.run(status, &format!("{run} --out o{status}"));
        assert_eq!(sandbox.column(&format!("o{status}/results.csv"), "verdict")[6], "ok");
    }
}

fn not_asked() {
    let (sandbox, output) = run_habit(1, "asleep", "--time-limit 50ms --threads 1");
    output.has("Nothing was answered.").has("was not asked the rest");
    assert_eq!(verdicts(&sandbox), ["unchecked"; 8]);
    let timed = sandbox.column("o/results.csv", "time_ns").iter().filter(|time| !time.is_empty()).count();
    assert_eq!(timed, 3, "after the set-up and three rows");
}

fn greeting() {
    for (habit, shown) in [("greets", "`-`"), ("welcomes", "`Welcome!`")] {
        let (sandbox, output) = run_habit(1, habit, "");
        output.has(&format!("printed {shown} before it was asked anything"));
        output.has(&format!("    | {}\n", shown.trim_matches('`')));
        let blamed: Vec<_> = verdicts(&sandbox).into_iter().filter(|verdict| verdict != "ok").collect();
        assert_eq!(blamed, ["extra-output"]);
        judge(1, "lines", habit, "--count 5").1.has("FAILED extra-output");
    }
}

fn late_stray_line() {
    let (sandbox, output) = run_habit(1, "has-an-afterthought", "--threads 1 --repeats 1");
    output.has("FAILED extra-output, in no row").has("| afterthought");
    assert_eq!(verdicts(&sandbox), ["ok"; 8]);
    judge(1, "lines", "has-an-afterthought", "--count 10 --depth 2..4").1.has("FAILED extra-output");
}

fn both_streams() {
    let (_, output) = run_script(1, "printf 'no table'; printf 'Error\\n\\tat Main\\n' >&2; exit 0", "");
    output.has("    | no table\n").has("    | Error\n    | \tat Main\n");
    let (_, output) =
        run_script(1, "while read l; do printf 'cannot open the table'; done", "--time-limit 200ms");
    assert!(!output.has("    | cannot open the table").stdout.contains("flush"));
    let (_, output) = run_script(1, "while read l; do echo thinking >&2; echo udr; done", "");
    output.has("FAILED not-shortest").has("    | udr\n").has("    | thinking\n");
    let sandbox = Sandbox::new();
    sandbox.run(1, "judge --format p1379 --out o -- sh -c 'echo oops >&2'").has("    | oops");
}

fn counters() {
    let script = "while read l; do echo r expanded=1 evaluations=3 generated=18000000000000000000; done";
    let (sandbox, output) = run_script(0, script, "");
    output.has("All checks passed.").has("`evaluations=3`, which is ignored");
    assert_eq!(sandbox.column("o/results.csv", "expanded"), ["1"]);
    sandbox.run(0, "report o");
}

fn only_gives_up() {
    let sandbox = Sandbox::new();
    sandbox.write("it.sh", "while read l; do echo gave-up; done");
    sandbox.run(1, "judge --format lines --promise legal --count 50 -- sh it.sh").has("found no path at all");
    judge(0, "lines", "gives-up-when-deep", "--promise legal --count 8 --depth 0..7").1.has("Gave up: 3 of");
}

fn odd_names() {
    let sandbox = Sandbox::new();
    sandbox.write("a\u{ffff}.csv", ONE_MOVE);
    sandbox.write("#1.sh", "while read l; do echo r; done");
    let [first, second] = ["1", "2"].map(|end| "八".repeat(90) + end);
    let entered = format!("--program '张三（1）=sh #1.sh' --program {first}=false --program {second}=false");
    sandbox.run(1, &format!("run a\u{ffff}.csv -a none {entered} --out o"));
    assert_eq!(verdicts(&sandbox), ["ok", "no-answer", "no-answer"]);
    assert_eq!(sandbox.path("o/failures").read_dir().unwrap().count(), 2);
    assert!(!sandbox.read("o/charts/time-spread.svg").contains('\u{ffff}'));
}
