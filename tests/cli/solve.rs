use crate::common::Sandbox;

#[test]
fn one_pair_shows_its_goal_and_on_request_every_board() {
    let output = Sandbox::new().run(0, "solve 12X/453 --show");
    assert_eq!(
        output.stdout,
        "start:  12X453\ngoal:   12345X (blank-last)\nlength: 1\npath:   d\n\nstart\n1 2 X\n4 5 3\n\n1: d\n1 2 3\n4 5 X\n"
    );
}

#[test]
fn an_unsolvable_pair_is_an_answer_with_a_reason() {
    let sandbox = Sandbox::new();
    sandbox
        .run(0, "solve 21345678X")
        .has("unsolvable: the start has 1 inversion and the goal has 0 inversions");
    sandbox
        .run(0, "solve 1X23")
        .has("0 inversions with the blank in row 1 and the goal has 0 inversions with the blank in row 2");
}

#[test]
fn the_judges_get_the_output_that_they_accept() {
    let sandbox = Sandbox::new();
    let fifteen = "2\n2 3 4 0\n1 5 7 8\n9 6 10 12\n13 14 11 15\n\n13 1 2 4\n5 0 3 7\n9 6 10 12\n15 8 11 14\n";
    for (format, input, output) in [
        (
            "hdu3567",
            "2\n12X453786\n12345678X\n564178X23\n7568X4123\n",
            "Case 1: 2\ndd\nCase 2: 8\nurrulldr\n",
        ),
        (
            "hdu3567",
            "2\r\n21345678X\r\n12345678X\r\n12345678X\r\n12345678X",
            "Case 1: unsolvable\n\nCase 2: 0\n\n",
        ),
        ("hdu1043", "2  3  4  1  5  x  7  6  8\n2 1 3 4 5 6 7 8 x\n", "dlurullddrurdllurdr\nunsolvable\n"),
        ("poj1077", "1 2 3\n4 5 6\n7 x 8\n", "r\n"),
        ("uva652", "2\n\n1 2 3 4 5 6 7 x 8\n\n2 1 3 4 5 6 7 8 x\n", "r\n\nunsolvable\n"),
        ("acwing845", "2 1 3 4 5 6 7 8 x\n", "-1\n"),
        ("boj1525", "1 0 3\n4 2 5\n7 8 6\n", "3\n"),
        (
            "lines",
            "2 2 1 2 3 0 1 2 3 0\r\n\n2 2 2 1 3 0 1 2 3 0",
            "- expanded=0 generated=0 stored=0\nunsolvable expanded=0 generated=0 stored=0\n",
        ),
        ("p1379", "283104765\n", "4\n"),
        ("uva10181", fifteen, "LLLDRDRDR\nThis puzzle is not solvable.\n"),
    ] {
        sandbox.write("in", input);
        assert_eq!(sandbox.run(0, &format!("solve --format {format} < in")).stdout, output);
    }
}

#[test]
fn the_choice_of_algorithm_does_not_show() {
    let sandbox = Sandbox::new();
    sandbox.run(0, "generate --seed 1 --count 5000 --format hdu3567 -o in");
    let output = sandbox.run(0, "solve --format hdu3567 < in").stdout;
    assert_eq!(output.lines().count(), 10_000);
    assert_eq!(output, sandbox.run(0, "solve --format hdu3567 -a astar --threads 3 < in").stdout);
}

#[test]
fn bad_input_names_its_cause() {
    let sandbox = Sandbox::new();
    sandbox.refuses("solve (1,0,6,8,7,5,4,2)", "tile 3 is missing");
    sandbox.refuses("solve 123450", "give the size");
    sandbox.refuses("solve 12345678X 1230", "the goal: it has 4 cells");
    sandbox.refuses("solve 12345678X last", "blank-last, blank-first or snail");
    sandbox.refuses("solve 12345678X -a dijkstra", "unknown algorithm `dijkstra`");
    sandbox.refuses("solve 12345678X -a idastar-pdb-large", "does not work on 3x3");
    sandbox.refuses("solve 8672543X1 --node-limit 5", "no answer within the node limit");
    sandbox.write("in", "2\n12X453786\n12345678X\n");
    sandbox.refuses(
        "solve --format hdu3567 < in",
        "stdin, line 1: the count is 2, but the number of cases is 1",
    );
}

#[test]
fn list_shows_the_algorithms_and_the_cache() {
    let sandbox = Sandbox::new();
    sandbox.run(0, "list").has("bfs-cantor").has("uva10181").has("cache: none");
    sandbox.write("other/v1-4x4-00ff-ff00.pdb", [0; 2048]);
    sandbox.write("other/my-program.pdb", [0; 2048]);
    let output = sandbox.run(0, "list --cache-dir other");
    assert!(
        output.stdout.ends_with("other: 2.0 KiB\n  v1-4x4-00ff-ff00.pdb  2.0 KiB\n"),
        "{}",
        output.stdout
    );
    sandbox.run(0, "completions bash").has("--max-slowdown");
}
