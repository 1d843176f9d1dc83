//! Files as people write them. The rules are tested one by one beside the reader.

use crate::common::Sandbox;

#[test]
fn standard_input_is_read_like_a_file() {
    let sandbox = Sandbox::new();
    sandbox.run(0, "generate --seed 1 --count 3000 --unsolvable 0.1 --answers -o d.csv");
    sandbox.run(0, "run d.csv -a table --out file");
    sandbox.run(0, "run - -a table --out piped < d.csv");
    sandbox.run(0, "compare file piped");
}

#[test]
fn every_judges_input_is_a_dataset() {
    let sandbox = Sandbox::new();
    for format in [
        "hdu3567",
        "hdu1043",
        "poj1077",
        "p1379",
        "uva10181",
        "uva652",
        "acwing845",
        "boj1525",
        "alds1-13-b",
        "alds1-13-c",
    ] {
        sandbox.run(0, &format!("generate --seed 1 --format {format} --walk 7 --count 4 -o in"));
        sandbox.run(0, &format!("run in --format {format} -a astar --out {format}"));
        assert_eq!(sandbox.column(&format!("{format}/results.csv"), "status"), ["solved"; 4]);
    }
}

#[test]
fn a_goal_that_suits_nothing_is_pointed_out() {
    let sandbox = Sandbox::new();
    sandbox.write("d.txt", "283104765\n813062745\n");
    sandbox.refuses("run d.txt", "--goal blank-last, --goal blank-first, --goal snail");
    sandbox
        .run(0, "run d.txt -a table --goal blank-last")
        .has("unsolvable for this goal, but solvable with --goal snail");
    assert!(!sandbox.run(0, "run d.txt -a table --goal snail").stderr.contains("unsolvable"));
}

#[test]
fn an_error_in_the_last_line_comes_before_any_work() {
    let sandbox = Sandbox::new();
    sandbox.write("d.txt", "123456780\n".repeat(50_000) + "123456788\n");
    sandbox
        .refuses("run d.txt --goal blank-last --out o", "d.txt, line 50001: `123456788`: tile 8 is repeated");
    assert!(!sandbox.path("o").exists());
}

#[test]
fn columns_can_be_named() {
    let sandbox = Sandbox::new();
    sandbox.write("d.csv", "From,To,Moves\n12X453786,12345678X,2\n");
    sandbox.refuses("run d.csv", "the columns From, To hold boards");
    sandbox.refuses(
        "run d.csv --start-column from --goal-column to --length-column depth",
        "there is no column `depth`",
    );
    sandbox.run(0, "run d.csv -a table --start-column from --goal-column to --length-column moves");
}

#[test]
fn an_option_or_a_board_that_is_not_used_is_named() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "d.jsonl",
        r#"{"initial": "120453786", "goal_state": "123456780", "solution_path": ["U", "U", "U"]}"#,
    );
    sandbox.run(0, "run d.jsonl -a astar").has("which looks like paths (--path-column solution_path)");
    sandbox.run(1, "run d.jsonl -a astar --path-column solution_path").has("the dataset is wrong");
    sandbox.refuses("run d.jsonl --notation tile", "--notation is not used");
    sandbox.refuses("run --length-column moves", "--length-column is not used");

    sandbox.write("late.csv", format!("start,note\n{}120453786,or 123456708\n", "120453786,\n".repeat(300)));
    sandbox
        .run(0, "run late.csv --goal blank-last -a table")
        .has("the column `note`, which has a board at line 302");
    sandbox.write("sets.json", r#"{"easy": ["120453786", "013425786"], "hard": ["123456708"]}"#);
    let output = sandbox.run(0, "run sets.json --goal blank-last -a table --start-column easy");
    output.has("2 instances").has("ignored the key `hard`");
}

#[test]
fn json_is_written_where_the_name_asks_for_it() {
    let sandbox = Sandbox::new();
    for file in ["d.csv", "d.jsonl", "d.json", "old.jsonl --format csv"] {
        sandbox.run(
            0,
            &format!("generate --seed 1 --size 2x3 --count 5000 --unsolvable 0.1 --answers -o {file}"),
        );
    }
    let lines: Vec<serde_json::Value> =
        sandbox.read("d.jsonl").lines().map(|line| line.parse().unwrap()).collect();
    assert_eq!(sandbox.read("d.json").parse::<serde_json::Value>().unwrap(), serde_json::Value::from(lines));
    assert_eq!(sandbox.read("old.jsonl"), sandbox.read("d.csv"));
    let digests = ["d.csv", "d.jsonl", "d.json", "old.jsonl"].map(|file| {
        sandbox.run(0, &format!("run {file} -a astar --repeats 1 --out {file}.run"));
        sandbox
            .read(&format!("{file}.run/run.json"))
            .lines()
            .filter(|line| line.contains("digest"))
            .collect::<String>()
    });
    assert!(digests.iter().all(|digest| *digest == digests[0]), "{digests:?}");
}

#[test]
fn what_was_read_is_said_and_recorded() {
    let sandbox = Sandbox::new();
    sandbox.write("d.csv", "Week 3\nboard,Depth\n12X453786,2\n# hard\nX13425786,4\n");
    let said = "read d.csv as CSV: 2 instances of 3x3, with the goal that was given; \
                2 lines passed over; ignored the column `Depth`, which looks like lengths (--length-column Depth)";
    sandbox.run(0, "run d.csv --goal blank-last -a table --out o").has(said);
    assert!(sandbox.read("o/run.json").contains(said));
}

#[test]
fn a_folder_is_one_dataset_in_the_order_of_its_numbers() {
    let sandbox = Sandbox::new();
    std::fs::create_dir(sandbox.path("set")).unwrap();
    sandbox.refuses("run set", "set is a folder with no files in it");
    sandbox.write("set/p10.txt", "3\n1 2 0\n4 5 3\n7 8 6\n");
    sandbox.write("set/p2.txt", "013425786\n123456780\n");
    sandbox.write("set/.DS_Store", "\0");
    sandbox.write("set/README.md", "These are hard.");
    sandbox.write("set/more/p1.txt", "123456708");
    let output = sandbox.run(0, "run set --goal blank-last -a table --out o");
    output.has("ignored the file README.md").has("ignored the folder more");
    assert_eq!(sandbox.column("o/results.csv", "id"), ["p2/1", "p2/2", "p10"]);
    assert_eq!(sandbox.column("o/results.csv", "length"), ["4", "0", "2"]);
    sandbox.write("set/p3.txt", "013425788\n");
    sandbox.refuses("run set --goal blank-last", "p3.txt, line 1");
}

#[test]
fn pairs_and_quoted_ids_come_through_standard_input() {
    let sandbox = Sandbox::new();
    sandbox.write("d.txt", "a \"b\": 120453786\n123456780\n");
    sandbox.run(0, "run - --pairs -a table --out o < d.txt");
    assert_eq!(sandbox.column("o/results.csv", "id"), ["a \"b\""]);
    assert_eq!(sandbox.column("o/results.csv", "length"), ["2"]);
}

#[test]
fn counts_may_have_an_exponent() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.run(0, "generate --seed 1 --count 1.5e3").stdout.lines().count(), 1501);
    sandbox.refuses("generate --count 1.5e0", "--count");
}
