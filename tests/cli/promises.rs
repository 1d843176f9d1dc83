//! Algorithms with options, and the quality of their paths.

use crate::common::Sandbox;

#[test]
fn quality_is_that_of_the_rows() {
    let sandbox = Sandbox::new();
    let output =
        sandbox.run(0, "run -a astar,astar:w=3,beam:width=1,dfs --repeats 1 --baseline astar --out o");
    output.has("All checks passed.").has("gave up, as a promise of `legal` allows");
    let (rows, summary) = (sandbox.rows("o/results.csv"), sandbox.rows("o/summary.csv"));
    let number = |row: &crate::common::Row, column: &str| row[column].parse::<f64>().unwrap();
    let weighted: Vec<_> = rows.iter().filter(|row| row["algorithm"] == "astar:w=3").collect();
    let ratios: Vec<_> = weighted.iter().map(|row| number(row, "length") / number(row, "optimal")).collect();
    let shortest = weighted.iter().filter(|row| row["length"] == row["optimal"]).count();
    output.has(&format!(" {shortest}/200 "));
    for (column, value) in [
        ("promise", 3.0),
        ("shortest", shortest as f64),
        ("mean_length", weighted.iter().map(|row| number(row, "length")).sum::<f64>() / 200.0),
        ("mean_quality", ratios.iter().sum::<f64>() / 200.0),
        ("worst_quality", ratios.iter().copied().fold(1.0, f64::max)),
        ("node_ratio", number(&summary[0], "mean_expanded") / number(&summary[1], "mean_expanded")),
    ] {
        assert!((number(&summary[1], column) - value).abs() < 0.001, "{column}");
    }
    assert!(
        (number(&summary[1], "node_ratio_low")..number(&summary[1], "node_ratio_high"))
            .contains(&number(&summary[1], "node_ratio"))
    );
    assert!(sandbox.read("o/charts/time-and-quality.svg").contains("length over optimal length (log scale)"));
}

#[test]
fn very_long_paths_survive_the_rows() {
    let sandbox = Sandbox::new();
    sandbox.run(0, "generate --seed 1 --size 2x5 --goal blank-last --count 4 -o d.csv");
    let output = sandbox.run(0, "run d.csv -a dfs --repeats 1 --out o");
    let rows = sandbox.rows("o/results.csv");
    assert!(rows.iter().all(|row| row["path"].len().to_string() == row["length"]));
    assert!(rows.iter().any(|row| row["path"].len() > 100_000));
    assert_eq!(sandbox.run(0, "report o --out copy").stdout, output.stdout);
    assert!(sandbox.rows("copy/results.csv") == rows);
    sandbox.run(0, "compare o copy");
}

#[test]
fn an_unknown_optimum_is_said_to_be_so() {
    let sandbox = Sandbox::new();
    sandbox.run(0, "generate --seed 1 --size 4x4 --count 3 -o d.csv");
    sandbox
        .run(0, "run d.csv -a astar:w=5,greedy --out o")
        .has("No optimal length is known for 3 solved instances: add");
    assert_eq!(sandbox.column("o/results.csv", "optimal"), [""; 6]);
    assert_eq!(sandbox.column("o/results.csv", "verdict")[..2], ["unchecked", "ok"]);
}

#[test]
fn an_algorithm_keeps_its_colour_in_any_company() {
    let sandbox = Sandbox::new();
    let colour = |algorithms: &str, out: &str| {
        sandbox.run(0, &format!("run -a {algorithms} --repeats 1 --out {out}"));
        let chart = sandbox.read(&format!("{out}/charts/time-by-depth.svg"));
        let line = chart.split("<g class=\"").find(|line| line.contains(">astar:w=2<")).unwrap();
        line.split(' ').next().unwrap().to_owned()
    };
    assert_eq!(colour("astar:w=2", "alone"), colour("idastar,astar:w=5,greedy,astar:w=2", "company"));
}

#[test]
fn compare_fails_a_longer_path_and_another_only_under_smallest() {
    let sandbox = Sandbox::new();
    sandbox.write("d.csv", "start,goal\n4321X5678,X12345678\n");
    for (name, as_long) in [("astar", 1), ("bae", 0), ("astar:w=1.5", 0)] {
        sandbox.run(0, &format!("run d.csv -a {name} --out {name}"));
        let (rows, path) = (
            sandbox.read(&format!("{name}/results.csv")),
            &sandbox.column(&format!("{name}/results.csv"), "path")[0],
        );
        sandbox.write("new/run.json", sandbox.read(&format!("{name}/run.json")));
        for (answer, status) in [
            (format!("6,{}", if path == "lurdlu" { "uldrul" } else { "lurdlu" }), as_long),
            ("8,dulurdlu".to_owned(), 1),
        ] {
            sandbox.write("new/results.csv", rows.replace(&format!("6,{path}"), &answer));
            sandbox.run(status, &format!("compare {name} new"));
        }
    }
    sandbox.run(0, "compare new astar:w=1.5").has("has a shorter path on 1 instance");
}

#[test]
fn a_bad_name_or_option_gets_the_right_ones() {
    let sandbox = Sandbox::new();
    for (name, message) in [
        ("gready", "ucs, ids, bae, greedy, beam, dfs"),
        (
            "astar:weight=2",
            "`astar:weight=2`: unknown option `weight`; the options, with their defaults, are h=manhattan w=1 ties=path",
        ),
        (
            "astar:h=linear",
            "the heuristics are manhattan, zero, misplaced, euclid, gaschnig, conflict, walking, pdb, pdb-large",
        ),
        ("astar:w=0.5", "`w` must be from 1"),
        ("astar:w=NaN", "`w` must be from 1"),
        ("astar:w=2:w=3", "given twice"),
        ("astar:2", "KEY=VALUE"),
        ("astar:ties=low", "path or deep"),
        ("idastar:order=uudd", "each of d, l, r and u once"),
        ("idastar:prune=yes", "off or on"),
        ("beam:width=0", "`width` must be from 1"),
        ("ids:h=manhattan", "takes no options"),
    ] {
        sandbox.refuses(&format!("run -a {name}"), message);
    }
    sandbox.run(0, "list").has("h=manhattan width=100").has("gaschnig").has("any shortest one");
}

#[test]
fn a_run_of_format_2_opens() {
    let sandbox = Sandbox::new();
    sandbox.write("old/run.json", include_str!("../fixtures/run-v2/run.json"));
    sandbox.write("old/results.csv", include_str!("../fixtures/run-v2/results.csv"));
    sandbox.run(0, "report old").has("All checks passed.").has("gave up");
    sandbox.write("d.csv", include_str!("../fixtures/run-v1/dataset.csv"));
    sandbox.run(0, "run d.csv -a astar,astar:w=2,beam:width=1 --out fresh");
    sandbox.run(0, "compare old fresh");
}

#[test]
fn a_run_of_format_3_opens() {
    let sandbox = Sandbox::new();
    sandbox.write("old/run.json", include_str!("../fixtures/run-v3/run.json"));
    sandbox.write("old/results.csv", include_str!("../fixtures/run-v3/results.csv"));
    sandbox.run(1, "report old").has("mine failed in its warm-up").has("Some answers have no time");
    assert_eq!(sandbox.column("old/summary.csv", "solved"), ["1", "1"]);
    assert_eq!(sandbox.column("old/summary.csv", "mean_ns")[1], "");
}

/// The one test that builds them.
#[cfg(unix)]
#[test]
fn the_large_pattern_databases_give_the_datasets_answers() {
    let sandbox = Sandbox::new();
    sandbox.write("d.csv", include_str!("../../datasets/4x4-uniform.csv"));
    sandbox
        .run(0, "run d.csv -a idastar-pdb-large,astar:h=pdb-large:w=1.2 --repeats 1 --out o")
        .has("All checks passed.");
    assert_eq!(sandbox.column("o/summary.csv", "ok_by_dataset")[0], "100");

    // Now that they are there, `solve` takes them. What happens to their files does not reach it.
    let board = crate::common::rows(&sandbox.read("d.csv"))[0]["start"].clone();
    sandbox.run(0, &format!("solve '{board}'")).has("idastar-pdb-large:prune=on: bound");
    let line = format!("4 4 {} 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 0", board.replace('X', "0"));
    let script = format!(
        "coproc \"$0\" solve --format lines -a idastar-pdb-large; \
         for round in 1 2; do echo {line} >&${{COPROC[1]}}; read -r reply <&${{COPROC[0]}}; echo $reply; \
         for file in cache/*.pdb; do : > $file; done; done"
    );
    let replies = crate::common::finish(sandbox.script(&script)).stdout;
    let (first, second) = replies.trim_end().split_once('\n').unwrap();
    assert!(first.contains("expanded=") && first == second, "{replies}");
}
