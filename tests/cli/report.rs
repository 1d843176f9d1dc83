use crate::common::Sandbox;
use crate::compare::edited;

#[test]
fn the_rows_alone_are_enough() {
    let sandbox = edited(|_| ());
    std::fs::remove_file(sandbox.path("new/run.json")).unwrap();
    sandbox.run(0, "report new").has("24 answers confirmed");
    let page = sandbox.read("new/report.html");
    assert_eq!(page.matches("<svg").count(), 5);
    assert!(
        !page.replace("xmlns=\"http:", "").contains("http")
            && !page.contains("<script")
            && !page.contains("NaN")
    );
    assert!(sandbox.read("new/charts/time-by-depth.svg").contains(">bfs-hash</text>"));
    assert!(sandbox.read("new/summary.md").contains("| astar |"));
}

#[test]
fn failures_are_drawn() {
    let sandbox = edited(|row| row[9] = if row[1] == "2" { "wrong-end" } else { "ok" }.to_owned());
    sandbox.run(1, "report new").has("2 checks failed.");
    assert_eq!(sandbox.read("new/report.html").matches("class=\"board\"").count(), 2);
}

#[test]
fn a_finished_run_whose_rows_are_cut_off_is_refused() {
    let sandbox = edited(|row| row.truncate(if row[1] == "12" { 0 } else { usize::MAX }));
    sandbox.refuses("report new", "new has 22 rows, but its run.json says that it finished with 24 rows");
    sandbox.write(
        "new/run.json",
        sandbox.read("new/run.json").replace("\"finished\": true", "\"finished\": false"),
    );
    sandbox.run(0, "report new").has("The run is unfinished.");
}

#[test]
fn columns_are_known_by_name() {
    let sandbox = edited(|_| ());
    let reversed = |line: &str| format!("note,{}\r\n", line.rsplit(',').collect::<Vec<_>>().join(","));
    sandbox
        .write("new/results.csv", sandbox.read("old/results.csv").lines().map(reversed).collect::<String>());
    assert_eq!(sandbox.run(0, "report new").stdout, sandbox.run(0, "report old").stdout);
    sandbox.write("new/results.csv", sandbox.read("old/results.csv").replace("time_ns", "time"));
    sandbox.refuses("report new", "it has no column `time_ns`");
}

#[test]
fn equal_times_are_no_clear_difference() {
    let sandbox = edited(|row| row[13] = "1000".to_owned());
    let rows = sandbox.read("new/results.csv");
    sandbox.write("twice/results.csv", rows.clone() + rows.split_once('\n').unwrap().1);
    sandbox.run(0, "report twice").has("no clear difference");
}

#[test]
fn one_algorithms_limit_takes_nothing_from_anothers_figures() {
    let sandbox = Sandbox::new();
    sandbox.run(0, "generate --seed 1 --goal blank-last --depth 2..24 --per-depth 3 -o d.csv");
    let output = sandbox.run(0, "run d.csv -a bfs-cantor,astar --node-limit 9000 --out both");
    sandbox.run(0, "run d.csv -a astar --out alone");
    let of_astar = |file: &str| {
        let rows = sandbox.rows(file).into_iter().filter(|row| row["algorithm"] == "astar");
        rows.map(|row| [row["compared"].clone(), row["mean_expanded"].clone()]).collect::<Vec<_>>()
    };
    assert_eq!(of_astar("both/summary.csv"), of_astar("alone/summary.csv"));
    assert_eq!(of_astar("both/by_depth.csv"), of_astar("alone/by_depth.csv"));
    assert!(
        output.has("of the instances that it solved").stdout.lines().nth(2).unwrap().starts_with("astar")
    );

    // The first line of each curve has a point for each depth.
    let chart = sandbox.read("both/charts/nodes-by-depth.svg");
    let points: Vec<_> = chart
        .split("<polyline points=\"")
        .skip(1)
        .step_by(2)
        .map(|line| line.split('"').next().unwrap().split(' ').count())
        .collect();
    let whole = sandbox.rows("both/by_depth.csv").iter().take_while(|row| row["solved"] == "3").count();
    assert!((10..20).contains(&whole));
    assert_eq!(points, [whole, 23]);
}

#[test]
fn charts_say_what_they_leave_out() {
    let sandbox = Sandbox::new();
    sandbox.run(0, "generate --seed 1 --size 4x4 --goal blank-last --depth 4..16 --per-depth 1 -o d.csv");
    let output =
        sandbox.run(0, "run d.csv -a bfs-hash,bidirectional --node-limit 300 --time-limit 1m --out o");
    let unknown = &sandbox.column("o/summary.csv", "limit")[1];
    output.has(&format!("Figures by depth leave out {unknown} instances"));
    let chart = sandbox.read("o/charts/time-by-depth.svg");
    assert!(
        chart.contains(&format!("d.csv: 13 instances, less {unknown} of unknown depth, limit 60")),
        "{chart}"
    );
    assert!(chart.contains(&format!("bidirectional ({}/13)", 13 - unknown.parse::<u32>().unwrap())));
}

#[test]
fn a_large_ratio_is_never_called_no_difference() {
    let sandbox = edited(|row| {
        row[13] = if row[1] == "7" && row[5] == "astar" { "9000000" } else { "1000" }.to_owned();
    });
    let rows = sandbox.read("new/results.csv");
    sandbox.write(
        "more/results.csv",
        rows.clone() + &rows.split_once('\n').unwrap().1.replace(",9000000,", ",1000,"),
    );
    let output = sandbox.run(0, "report more");
    assert!(!output.has(" to ").stdout.contains("no clear difference"));
}

#[test]
fn unsolvable_instances_are_no_solves() {
    let sandbox = Sandbox::new();
    sandbox.write("d.txt", "21345678X\n12X453786\n21345678X\n");
    sandbox
        .run(0, "run d.txt --goal blank-last -a astar --out o")
        .has("3 instances, 2 of them unsolvable")
        .has(" 3/3 ");
    let summary = &sandbox.rows("o/summary.csv")[0];
    assert_eq!(
        ["compared", "unsolvable", "mean_expanded"].map(|column| &summary[column]),
        ["1", "2", "2.000"]
    );
}

#[test]
fn warnings_are_kept_with_the_run() {
    let sandbox = Sandbox::new();
    sandbox.write("d.txt", "283104765\n".repeat(10) + "8672543X1\n");
    sandbox.run(0, "run d.txt --goal blank-last -a bfs,idastar-pdb --baseline bfs --node-limit 9000 --threads 1000 --out o");
    sandbox.run(0, "report o");
    for file in ["o/run.json", "o/summary.md", "o/report.html"] {
        for warning in
            ["solvable with --goal snail", "the baseline bfs solved nothing in d.txt", "1000 threads share"]
        {
            assert_eq!(sandbox.read(file).matches(warning).count(), 1, "{warning} in {file}");
        }
    }
}

#[test]
fn a_disputed_length_is_not_called_optimal() {
    let sandbox = Sandbox::new();
    let board = "1 2 3 4/5 6 0 7/9 10 11 8,blank-last";
    sandbox.write("d.csv", format!("start,goal,length\n{board},1\n{board},2\n"));
    sandbox.run(1, "run d.csv -a astar --out o");
    assert_eq!(sandbox.column("o/results.csv", "optimal"), ["", "2"]);
    assert_eq!(sandbox.column("o/by_depth.csv", "instances"), ["1"]);
}

#[test]
fn the_page_does_not_grow_with_the_instances() {
    let sandbox = Sandbox::new();
    let sizes = [10, 1000].map(|each| {
        sandbox.run(0, &format!("generate --seed 1 --size 2x3 --per-depth {each} -o d.csv"));
        sandbox.run(0, &format!("run d.csv -a astar,table --repeats 1 --out {each}"));
        sandbox.read(&format!("{each}/report.html")).len()
    });
    assert!(sizes[1] < sizes[0] + sizes[0] / 5, "{sizes:?}");
}

#[cfg(unix)]
#[test]
fn text_stays_text() {
    let (sandbox, file) = (Sandbox::new(), "=<script>\u{1b}[2J,\".csv");
    let ids = ["=1+1", "@x", "\"a,\"\"b\"\"\"", "<script>alert(1)</script>", "\u{1b}[31m", "\"two\nlines\""];
    sandbox.write(
        file,
        format!("id,start,goal,length\n{}", ids.map(|id| format!("{id},12X453786,12345678X,4\n")).concat()),
    );
    let outputs = [
        sandbox.run(1, &format!("run '{file}' -a astar --out o")),
        sandbox.run(1, "compare o o"),
        sandbox.run(2, "run '\u{1b}[2J'"),
    ];
    assert!(
        outputs.iter().all(|output| !output.stdout.contains('\u{1b}') && !output.stderr.contains('\u{1b}'))
    );
    assert!(!outputs[1].has("fails its check on 6 instances").stdout.contains("no row"));

    assert_eq!(
        sandbox.column("o/results.csv", "id"),
        ["'=1+1", "'@x", "a,\"b\"", "<script>alert(1)</script>", "\\u{1b}[31m", "two\\nlines"]
    );
    assert_eq!(sandbox.column("o/summary.csv", "dataset"), ["'=<script>\\u{1b}[2J,\".csv"]);
    assert!(
        !sandbox.read("o/report.html").contains("<script")
            && !sandbox.read("o/summary.md").contains("<script>")
    );
}
