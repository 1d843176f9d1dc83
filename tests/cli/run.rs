use crate::common::Sandbox;

const HARD: &str = "id,size,start,goal\nhard,4x4,15 14 0 4 11 1 6 13 7 5 8 9 3 2 10 12,blank-first\n";

#[test]
fn the_main_job_needs_no_arguments() {
    let sandbox = Sandbox::new();
    sandbox
        .run(0, "run --repeats 1")
        .has("All checks passed.")
        .has("2,200 answers confirmed: 2,000 by the table, 200 by another algorithm.");
    let folder = std::fs::read_dir(sandbox.path("reports")).unwrap().next().unwrap().unwrap().path();
    let file = |name: &str| folder.join(name).to_str().unwrap().to_owned();

    let header =
        "dataset,id,size,start,goal,algorithm,status,length,path,verdict,expanded,generated,stored,time_ns,";
    assert!(sandbox.read(&file("results.csv")).starts_with(header));
    let header =
        "dataset,algorithm,instances,solved,failed,setup_ns,mean_ns,median_ns,p95_ns,max_ns,mean_expanded,";
    assert!(sandbox.read(&file("summary.csv")).starts_with(header));
    let expected = crate::common::rows(include_str!("../../datasets/default.csv"));
    for (rows, expected) in sandbox.rows(&file("results.csv")).chunks(11).zip(&expected) {
        assert!(rows.iter().all(|row| {
            ["id", "start", "goal", "length", "path"].iter().all(|&column| row[column] == expected[column])
        }));
    }
    assert_eq!(sandbox.column(&file("summary.csv"), "ok_by_table")[..10], ["200"; 10]);
}

#[test]
fn the_summary_is_that_of_the_rows() {
    let sandbox = Sandbox::new();
    sandbox.run(0, "run -a astar,bidirectional --baseline astar --out o");
    let numbers = |column| {
        sandbox
            .column("o/results.csv", column)
            .iter()
            .step_by(2)
            .map(|cell| cell.parse().unwrap())
            .collect::<Vec<f64>>()
    };
    let (mut times, summary) = (numbers("time_ns"), &sandbox.rows("o/summary.csv")[0]);
    times.sort_by(f64::total_cmp);
    let expected = [
        ("mean_ns", times.iter().sum::<f64>() / 200.0),
        ("median_ns", times[99].midpoint(times[100])),
        ("p95_ns", times[189]),
        ("max_ns", times[199]),
        ("mean_expanded", numbers("expanded").iter().sum::<f64>() / 200.0),
        ("speed", 1.0),
    ];
    for (column, value) in expected {
        assert!((summary[column].parse::<f64>().unwrap() / value - 1.0).abs() < 0.002, "{column}");
    }
    let by_depth = sandbox.column("o/by_depth.csv", "instances");
    assert_eq!(by_depth.iter().map(|count| count.parse::<u32>().unwrap()).sum::<u32>(), 400);
}

#[test]
fn a_run_is_never_overwritten() {
    let sandbox = Sandbox::new();
    sandbox.run(0, "run -a table --out o");
    let rows = sandbox.read("o/results.csv");
    sandbox.refuses("run -a astar --out o", "already holds a run");
    assert_eq!(sandbox.read("o/results.csv"), rows);
    for (number, file) in
        ["summary.csv", "charts/time-by-depth.svg", "failure-1.csv", "run.json"].iter().enumerate()
    {
        sandbox.write(&format!("{number}/{file}"), "kept");
        for command in ["run -a astar", "report o"] {
            sandbox.refuses(&format!("{command} --out {number}"), "which would be overwritten");
        }
        assert_eq!(sandbox.read(&format!("{number}/{file}")), "kept");
    }
    sandbox.write("mine/charts/other.svg", "kept");
    sandbox.run(0, "run -a astar --out mine");
}

#[test]
fn bad_usage_is_refused_before_anything_is_written() {
    let sandbox = Sandbox::new();
    sandbox.write("empty.csv", "");
    for (arguments, message) in [
        ("-a astar,dijkstra", "unknown algorithm `dijkstra`"),
        ("-a astar,astar", "named twice"),
        ("missing.csv", "cannot read missing.csv"),
        ("empty.csv", "empty.csv: there are no instances"),
        ("--out empty.csv/o", "cannot write to empty.csv/o"),
        ("--shard 0/2", "shards count from 1"),
        ("--repeats 0", "--repeats"),
        ("--time-limit 5", "--time-limit"),
        ("--goal snail", "<DATASET>"),
        ("--baseline nobody", "not in the run"),
        ("--program astar=x --program-format p1379", "the name `astar` is taken"),
    ] {
        sandbox.refuses(&format!("run {arguments}"), message);
    }
    assert!(!sandbox.path("reports").exists());
}

#[test]
fn a_run_that_comes_to_nothing_touches_only_what_it_made() {
    let sandbox = Sandbox::new();
    sandbox.write("d.txt", "1 2 3 4 5 6 7 8 9 10 11 12 13 14 0 15\n");
    std::fs::create_dir(sandbox.path("mine")).unwrap();
    for out in ["--out mine", "--out new", ""] {
        sandbox.refuses(&format!("run d.txt --goal blank-last -a table {out}"), "can attempt none");
    }
    assert!(sandbox.path("mine").is_dir() && !sandbox.path("new").exists());
    assert_eq!(sandbox.path("reports").read_dir().unwrap().count(), 0);

    sandbox.write("mine/results.csv", "");
    sandbox.write("mine/summary.csv", "my own");
    sandbox.refuses("run -a table --out mine", "already holds a summary.csv");
}

#[test]
fn every_search_stops_at_every_limit() {
    let sandbox = Sandbox::new();
    sandbox.write("hard.csv", HARD);
    let searches = "bfs,bfs-hash,bidirectional,astar-misplaced,astar,astar-conflict,idastar,idastar-conflict";
    for (out, limit) in
        [("nodes", "--node-limit 5000"), ("time", "--time-limit 5ms"), ("memory", "--memory-limit 64KiB")]
    {
        sandbox
            .run(1, &format!("run hard.csv -a {searches} {limit} --out {out}"))
            .has("Nothing was answered.")
            .has("8 solves stopped");
        assert_eq!(sandbox.column(&format!("{out}/results.csv"), "status"), ["limit"; 8]);
        assert_eq!(sandbox.column(&format!("{out}/results.csv"), "verdict"), ["unchecked"; 8]);
    }
    assert_eq!(sandbox.column("nodes/results.csv", "expanded"), ["5000"; 8]);
}

#[test]
fn a_limit_does_not_spoil_the_next_solve() {
    let sandbox = Sandbox::new();
    sandbox.run(0, "run -a bfs-cantor,astar --node-limit 20000 --out o");
    let solved = sandbox.column("o/summary.csv", "ok_by_table");
    assert!((1..200).contains(&solved[0].parse::<u32>().unwrap()) && solved[1] == "200");
}

#[cfg(target_os = "linux")]
#[test]
fn running_out_of_addresses_is_a_limit() {
    let sandbox = Sandbox::new();
    sandbox.write("hard.csv", HARD);
    let run =
        "ulimit -v 400000; exec $0 run hard.csv -a bfs,bfs-hash,bidirectional,astar --threads 2 --out o";
    crate::common::finish(sandbox.script(run)).has("4 solves stopped by a limit");
}

#[test]
fn an_algorithm_that_answers_nothing_is_refused_or_named() {
    let sandbox = Sandbox::new();
    sandbox.write("hard.csv", HARD);
    sandbox.refuses("run hard.csv -a astar,table --out o", "table can attempt none of the instances");
    assert!(!sandbox.path("o").exists());
    sandbox.write("d.txt", "8672543X1\n");
    sandbox
        .run(0, "run d.txt --goal blank-last -a bfs,idastar-pdb --node-limit 9000")
        .has("\nbfs answered nothing.");
}

#[test]
fn the_table_does_not_confirm_itself() {
    let output = Sandbox::new().run(0, "run -a table");
    assert!(!output.has("200 answers unchecked").stdout.contains("passed"));
}

#[test]
fn an_answer_that_nothing_confirms_is_not_called_passed() {
    let sandbox = Sandbox::new();
    sandbox.run(0, "generate --size 3x4 --walk 20 --count 5 -o bare.csv");
    sandbox.run(0, "generate --size 3x4 --walk 20 --count 5 --answers -o answers.csv");
    let alone = sandbox.run(0, "run bare.csv -a astar");
    assert!(!alone.has("5 answers unchecked").stdout.contains("passed"));
    sandbox.run(0, "run bare.csv -a astar,idastar").has("10 by another algorithm");
    sandbox.run(0, "run answers.csv -a astar").has("5 by the dataset");
}

#[test]
fn a_dataset_is_blamed_only_where_it_is_refuted() {
    let sandbox = Sandbox::new();
    let (small, large) = ("4321X5678,X12345678", "1 2 3 4/5 6 0 7/9 10 11 8,blank-last");
    let cases = [
        (small, "6,lurdlu", "ok"),
        (small, "6,uldrul", "ok"),
        (small, "8,", "dataset-wrong"),
        (small, "4,", "dataset-wrong"),
        (small, "unsolvable,", "dataset-wrong"),
        (large, "2,", "ok"),
        (large, "4,", "dataset-wrong"),
        (large, "2,dd", "dataset-wrong"),
        (large, "1,", "disputed"),
    ];
    sandbox.write(
        "d.csv",
        format!(
            "start,goal,length,path\n{}",
            cases.map(|(pair, answer, _)| format!("{pair},{answer}\n")).concat()
        ),
    );
    let output = sandbox.run(1, "run d.csv -a astar --out o");
    assert_eq!(sandbox.column("o/results.csv", "verdict"), cases.map(|(.., verdict)| verdict));
    output
        .has("the dataset is wrong: the table has a legal path that is shorter")
        .has("nobody is proved wrong");
    sandbox.run(1, &output.command_after("to repeat it:")).has("FAILED dataset-wrong");
}

#[test]
fn several_datasets_are_summarised_apart() {
    let sandbox = Sandbox::new();
    sandbox.write("a/d.txt", "12X453786\n");
    sandbox.write("b/d.txt", "12X/453\n1X2/453\n");
    sandbox.run(0, "run a/d.txt b/d.txt --goal blank-last -a astar --out o");
    assert_eq!(sandbox.column("o/summary.csv", "dataset"), ["d.txt", "d.txt (2)"]);
    assert_eq!(sandbox.column("o/summary.csv", "instances"), ["1", "2"]);
}

#[test]
fn too_many_threads_get_a_warning_with_its_remedy() {
    Sandbox::new()
        .run(0, "run -a idastar --threads 1024 --repeats 1")
        .has("1024 threads share")
        .has("use --threads");
}

#[test]
fn verify_proves_every_algorithm_on_a_small_size() {
    let sandbox = Sandbox::new();
    let output = sandbox.run(0, "verify --size 3x2");
    output
        .has("2,160 canonical cases stand for all 259,200")
        .has("Every algorithm keeps its promise on every case.");
    assert_eq!(output.stdout.matches("proved  complete").count(), 22);
    assert_eq!(output.stdout.matches(" yes  ").count(), 8 + 8, "eight are admissible and consistent");
    sandbox.refuses("verify --size 3x4 -a bfs", "the limit is 10 cells");
}
