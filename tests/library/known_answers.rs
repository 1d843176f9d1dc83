use tilebench::{Answer, Instance, Registry, Size};

use crate::{algorithms, instance, solve};

fn length(answer: &Answer) -> Option<usize> {
    if let Answer::Path(path) = answer { Some(path.len()) } else { None }
}

#[test]
fn paths_that_public_solutions_get_wrong() {
    let cases = [
        ("12345678X", "12345678X", ""),
        // HDU 3567's samples.
        ("12X453786", "12345678X", "dd"),
        ("564178X23", "7568X4123", "urrulldr"),
        // A tie on the backward side of a bidirectional search.
        ("738165X42", "51674X328", "ruuldrdluurdruldlurddru"),
        // Another move order gives uldrul.
        ("4321X5678", "X12345678", "lurdlu"),
        // A trap for A* that drops duplicates on generation.
        ("1253467X8", "12345678X", "rullurdrulldrrd"),
        // The samples of POJ 1077 and P1379.
        ("23415X768", "12345678X", "dlurullddrurdllurdr"),
        ("2831X4765", "1238X4765", "uldr"),
        // Counting the blank as misplaced estimates 2.
        ("12384X765", "1238X4765", "l"),
    ];
    let instances = cases.map(|(start, goal, _)| instance(start, goal));
    let expected = cases.map(|(.., path)| Answer::Path(path.parse().unwrap()));
    for algorithm in algorithms(Size::EIGHT) {
        assert_eq!(solve(&algorithm, &instances), expected, "{}", algorithm.name());
    }
}

#[test]
fn lengths_that_public_solutions_get_wrong() {
    let cases = [
        ("7635X8241", "1238X4765", Some(24)),
        ("813X62745", "1238X4765", Some(15)),
        // Counting conflicts pair by pair estimates 28.
        ("381654X27", "12345678X", Some(26)),
        ("21345678X", "12345678X", None),
        ("1348X2765", "12345678X", None),
        // Solvable if inversions count the blank.
        ("1X3245678", "X12345678", None),
    ];
    let instances = cases.map(|(start, goal, _)| instance(start, goal));
    for algorithm in algorithms(Size::EIGHT) {
        let lengths: Vec<_> = solve(&algorithm, &instances).iter().map(length).collect();
        assert_eq!(lengths, cases.map(|(.., length)| length), "{}", algorithm.name());
    }
}

/// From OEIS A089473, A089474, A089483 and A090034 to A090036.
#[test]
fn the_hardest_boards() {
    for (goal, starts, moves) in [
        ("123456780", &["647850321", "867254301"][..], 31),
        ("123405678", &["476208351", "086724351"], 30),
        ("102345678", &["860547231", "086743251"], 31),
        ("123/450", &["450/123"], 21),
        ("1234/5670", &["0721/4365"], 36),
        ("12345/67890", &["09371/54826", "05321/94876"], 55),
    ] {
        let instances: Vec<_> = starts.iter().map(|start| instance(start, goal)).collect();
        let answers: Vec<_> =
            algorithms(instances[0].size()).iter().map(|algorithm| solve(algorithm, &instances)).collect();
        assert!(answers[0].iter().all(|answer| length(answer) == Some(moves)), "{goal}");
        assert!(answers.iter().all(|others| *others == answers[0]), "{goal}");
    }
}

/// Three of the easiest instances in Korf, "Depth-first iterative-deepening" (1985).
#[test]
fn the_fifteen_puzzle() {
    let goal = "0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15";
    let starts = [
        "14 1 9 6 4 8 12 5 7 2 3 0 10 11 13 15",
        "7 11 8 3 14 0 6 15 1 4 13 9 5 12 2 10",
        "1 3 2 5 10 9 15 6 8 14 13 11 12 4 7 0",
    ];
    let instances: [Instance; 3] = starts.map(|start| instance(start, goal));
    let registry = Registry::builtin();
    let names = ["astar", "astar-conflict", "idastar", "idastar-conflict", "idastar-pdb"];
    let answers = names.map(|name| solve(registry.get(name).unwrap(), &instances));
    assert_eq!(answers[0].iter().map(length).collect::<Vec<_>>(), [45, 46, 42].map(Some));
    assert!(answers.iter().all(|others| *others == answers[0]));
}
