//! Files of answers that were made elsewhere.

use crate::common::Sandbox;

/// Their shortest paths are `dd`, `rdrd`, none at all, the empty one, and `r`.
const DATASET: &str = "id,start,goal
a,120453786,blank-last
b,013425786,blank-last
c,213456780,blank-last
d,123456780,blank-last
e,123456708,blank-last
";

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("d.csv", DATASET);
    sandbox
}

/// The verdicts on a file of answers.
#[track_caller]
fn verdicts(status: i32, answers: &str, options: &str) -> String {
    let sandbox = sandbox();
    sandbox.write("it", answers);
    let output = sandbox.run(status, &format!("run d.csv -a none --answers it=it --out o {options}"));
    let is_repeatable = |line: &&str| line.starts_with("FAILED") && !line.contains("no-answer");
    if let Some(failure) = output.stdout.lines().find(is_repeatable) {
        sandbox.run(1, &output.command_after("to repeat it:")).has(failure.split(':').next().unwrap());
    }
    sandbox.column("o/results.csv", "verdict").join(" ")
}

#[test]
fn right_answers_pass_in_any_order_and_spelling() {
    for (answers, options) in [
        ("id,path\na,dd\nb,rdrd\nc,unsolvable\nd,\ne,r\n", ""),
        ("Length;ID\r\n1;e\r\n0;d\r\n-1;c\r\n4.0;b\r\n2;a\r\n", ""),
        (
            "id start path\n0 123456708 Left\n1 123456780 -\n2 213456780 -1\n3 013425786 LULU\n4 120453786 U2\n",
            "",
        ),
        (
            "id,board,path\nb,120453786,dd\na,013425786,rdrd\nc,213456780,No solution.\nd,123456780,\ne,123456708,r\n",
            "",
        ),
        ("id,length,path\na,2.0,None\nb,4.0,\nc,-1.0,None\nd,0.0,\ne,1.0,\"r\"\n", ""),
        ("id,path,said\na,dd,\"So:\n0,120453786,d\nDone\"\nb,rdrd,\nc,-1,\nd,,\ne,r,\n", ""),
        ("id,length,mine\na,2,dudd\nb,4,rdrd\nc,,-1\nd,0,\ne,1,r\n", "--path-column mine --promise it=legal"),
        ("id,moves\na,2\nb,4\nc,No solution\nd,0\ne,1\n", "--path-column moves --notation it=length"),
        (
            r#"[{"id": "b", "path": [1, 2, 5, 6]}, {"id": "a", "path": [3, 6]}, {"id": "c", "length": "unsolvable"},
                {"id": "d", "path": []}, {"id": "e", "path": [8], "length": 1}]"#,
            "",
        ),
    ] {
        assert_eq!(verdicts(0, answers, options), "ok ok ok ok ok", "{answers}");
    }
}

#[test]
fn a_wrong_missing_or_unreadable_answer_costs_its_own_row() {
    assert_eq!(
        verdicts(1, "id,path\na,dudd\nc,r\nd,I cannot say\ne,r\n", ""),
        "not-shortest no-answer wrong-solvability no-answer ok"
    );
    assert_eq!(
        verdicts(1, "id,path\na,D,D\nb,rdrd\nc,unsolvable\nd,-\ne,\n", ""),
        "no-answer ok ok ok no-answer"
    );
    assert_eq!(
        verdicts(1, "id,path\na,3 6\nb,1 2 6\nc,unsolvable\nd,\ne,8\n", ""),
        "ok illegal-move ok ok ok"
    );
    assert_eq!(
        verdicts(1, "id,length,path\na,2,dudd\nb,2,\ne,1,r\n", ""),
        "wrong-length wrong-length no-answer no-answer ok"
    );
    let killed =
        "{\"id\": \"a\", \"path\": \"dd\"}\n{\"id\": \"b\", \"pa\n{\"id\": \"e\", \"path\": \"r\"}\n";
    assert_eq!(verdicts(1, killed, ""), "ok no-answer no-answer no-answer ok");
    for (answers, first) in
        [("id,path,n\na,du,2\n", "wrong-end"), ("id,length,path,n\na,2,dd,4\n", "not-shortest")]
    {
        assert!(verdicts(1, answers, "--length-column n").starts_with(first), "{answers}");
    }
    let logged =
        "Loading...\n{\"id\": \"a\", \"path\": \"dd\", \"loss\": NaN}\n{\"id\": \"d\", \"error\": 429}\n";
    assert_eq!(verdicts(1, logged, ""), "ok no-answer no-answer no-answer no-answer");
    let ends = "id,length,path,final_state\na,1,d,123450786\nb,5,,\nc,-1,timeout,\nd,0,,\ne,1,,\n";
    assert_eq!(verdicts(1, ends, "--promise it=1.5"), "wrong-end wrong-length no-answer ok ok");
    let legal = "id,path\na,dudd\nb,gave-up\nc,unsolvable\nd,\ne,r\n";
    let long = legal.replace("dudd", &("du".repeat(50_000) + "dd"));
    assert_eq!(verdicts(0, &long, "--promise it=legal"), "ok unchecked ok ok ok");
    assert_eq!(verdicts(0, legal, "--promise it=legal"), "ok unchecked ok ok ok");
}

#[test]
fn a_row_that_is_for_no_instance_is_named() {
    let sandbox = sandbox();
    sandbox.write("it.csv", "id,path\na,dd\nz,r\na,uu\n");
    sandbox
        .run(1, "run d.csv -a none --answers it=it.csv")
        .has("ignored 2 rows of it.csv")
        .has("line 3, with the id z");
    sandbox.write("other.csv", "id,path\n1,dd\n");
    sandbox.refuses("run d.csv --answers it=other.csv", "no row of other.csv has the id or the boards");
    sandbox.refuses("run d.csv d.csv --answers it=it.csv", "does not say which dataset");
    sandbox.write("moves.csv", "id,moves\na,dd\n");
    sandbox.refuses("run d.csv --answers it=moves.csv", "--path-column");
    sandbox.refuses("run d.csv --answers it=it.csv --notation other=tile", "--notation names `other`");
}

#[test]
fn a_time_that_cannot_be_read_is_named() {
    let sandbox = Sandbox::new();
    sandbox.write("d.csv", "id,start\n1.0,120453786\n2,123456708\n");
    sandbox.write("it.csv", "id;path;seconds;expanded\n2.0;r;fast;\n1;dd;0,25;1.234\n");
    sandbox.run(0, "run d.csv --goal blank-last -a none --answers it=it.csv --out o").has("`fast` at line 2");
    assert_eq!(sandbox.column("o/results.csv", "time_ns"), ["250000000", ""]);
    assert_eq!(sandbox.column("o/results.csv", "expanded")[0], "1234");
}

#[test]
fn the_datasets_own_paths_can_be_the_answers() {
    let sandbox = Sandbox::new();
    let board = "1 2 3 4 5 6 7 8 9 10 11 12 13 14 0 15";
    sandbox.write("d.csv", format!("board,solution\n{board},Right\n{board},Up Down Right\n{board},???\n"));
    sandbox.run(1, "run d.csv --goal blank-last -a none --answers it=./d.csv --path-column solution --out o");
    assert_eq!(sandbox.column("o/results.csv", "verdict"), ["ok", "not-shortest", "no-answer"]);
    assert_eq!(sandbox.column("o/results.csv", "optimal"), ["1"; 3]);
    assert_eq!(sandbox.column("o/results.csv", "time_ns"), [""; 3]);
    assert!(sandbox.read("o/charts/solved-by-depth.svg").contains(">it (1/3)<"));
}

#[test]
fn reported_times_are_shown_and_never_ranked_against_measured_ones() {
    let sandbox = sandbox();
    let answers = "a,dd\nb,rdrd\nc,unsolvable\nd,\ne,r\n".replace('\n', ",1e-9,7\n");
    sandbox.write("it.csv", format!("id,path,seconds,expanded\n{answers}"));
    let output = sandbox.run(0, "run d.csv -a bfs,astar --answers it=it.csv --out o");
    assert!(output.has("as their files report them").stdout.lines().nth(4).unwrap().starts_with("it "));
    let summary = &sandbox.rows("o/summary.csv")[2];
    let cells = ["mean_ns", "mean_expanded", "timed_by", "speed", "setup_ns"].map(|column| &summary[column]);
    assert_eq!(cells, ["1", "7.000", "reported", "", ""]);
    assert!(summary["baseline"] != "it" && !summary["node_ratio"].is_empty());
    assert!(!sandbox.read("o/charts/time-spread.svg").contains(">it<"));
}

#[test]
fn answers_are_sharded_resumed_joined_and_compared() {
    let sandbox = Sandbox::new();
    sandbox.run(0, "generate --seed 1 --count 9000 -o d.csv");
    sandbox.run(0, "generate --seed 1 --count 9000 --answers -o it.jsonl");
    let run = "run d.csv -a none --answers it=it.jsonl";
    sandbox.run(0, &format!("{run} --out whole")).has("9,000 answers confirmed");
    let rows = sandbox.read("whole/results.csv");

    for shard in [1, 2] {
        sandbox.run(0, &format!("{run} --shard {shard}/2 --out s{shard}"));
    }
    sandbox.run(0, "report s1 s2 --out merged");
    assert_eq!(sandbox.read("merged/results.csv"), rows);
    sandbox.write("whole/results.csv", rows.split_inclusive('\n').take(5000).collect::<String>());
    sandbox.run(0, &format!("{run} --out whole --resume"));
    assert_eq!(sandbox.read("whole/results.csv"), rows);

    sandbox.run(0, "run d.csv -a idastar --repeats 1 --out search");
    sandbox.run(0, "report whole search --out joined").has("18,000 answers confirmed");
    sandbox.write("it.jsonl", sandbox.read("it.jsonl").split_inclusive('\n').skip(1).collect::<String>());
    sandbox.refuses(&format!("{run} --out whole --resume"), "the files of answers differ");
    sandbox.run(1, &format!("{run} --out fewer"));
    sandbox.run(1, "compare whole fewer").has("it fails its check on 1 instance");
}

#[cfg(unix)]
#[test]
fn a_program_may_be_told_to_speak_another_notation() {
    let sandbox = Sandbox::new();
    sandbox.write("d.csv", "start,goal\n120453786,blank-last\n");
    let run = "run d.csv -a none --program 'it=sh -c \"while read l; do echo 3 6 expanded=2; done\"'";
    sandbox.run(1, run).has("FAILED no-answer");
    sandbox.run(0, &format!("{run} --notation it=numbers --out o"));
    assert_eq!(sandbox.column("o/results.csv", "path"), ["dd"]);
}
