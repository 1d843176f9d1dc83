//! Every family with every heuristic, held to its promise.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, VecDeque};

use tilebench::{
    Algorithm, Answer, Board, Heuristic, Incremental, Instance, Limit, Manhattan, Meter, Move, Path,
    PatternDatabases, Promise, Registry, Size, Slide, Solver, internals,
};

use crate::{instance, solve};

const HEURISTICS: [&str; 8] =
    ["manhattan", "zero", "misplaced", "euclid", "gaschnig", "conflict", "walking", "pdb"];

/// Manhattan distance on about half of all boards, and 0 on the others: admissible, but far from consistent.
struct Fitful(Manhattan);

impl Heuristic for Fitful {
    const CONSISTENT: bool = false;

    fn new(goal: Board) -> Self {
        Self(Manhattan::new(goal))
    }

    fn estimate(&self, board: Board) -> u8 {
        self.0.estimate(board) * ((board.tile(0) + board.tile(3)) % 2)
    }
}

fn registry() -> Registry {
    Registry::builtin().with_heuristic::<Fitful>("fitful")
}

fn keeps_its_promise(name: &str, instances: &[Instance], best: &[Answer]) {
    let algorithm = registry().resolve(name).unwrap();
    let mut session = algorithm.session(instances).unwrap();
    for (&instance, best) in instances.iter().zip(best) {
        let (path, best) = match (session.solve(instance), best) {
            (Ok(Answer::Path(path)), Answer::Path(best)) => (path, best),
            (Err(Limit::GaveUp), _) if name.starts_with("beam") => continue,
            (other, _) => panic!("{name} on {instance}: {other:?}"),
        };
        assert_eq!(
            path.boards_from(instance.start()).nth(path.len()),
            Some(instance.goal()),
            "{name} on {instance}"
        );
        let is_kept = match algorithm.promise() {
            Promise::Smallest => path == *best,
            Promise::Shortest => path.len() == best.len(),
            Promise::Factor(factor) => path.len() as f64 <= factor * best.len() as f64,
            _ => true,
        };
        assert!(is_kept, "{name} on {instance}: {path}, and the best is {best}");
    }
}

#[test]
fn every_family_keeps_its_promise_with_every_heuristic() {
    for (size, count) in [("3x2", 300), ("2x4", 40), ("3x3", 6)] {
        let instances = internals::uniform(size.parse().unwrap(), 5, count).unwrap();
        let best = solve(Registry::builtin().get("table").unwrap(), &instances);
        for family in [
            "astar",
            "astar:ties=deep",
            "astar:w=1.25",
            "idastar",
            "idastar:order=rudl",
            "idastar:prune=on",
            "idastar:order=lurd:prune=on",
            "bae",
            "greedy",
            "beam:width=3",
        ] {
            for heuristic in HEURISTICS {
                keeps_its_promise(&format!("{family}:h={heuristic}"), &instances, &best);
            }
        }
        for name in
            ["ucs", "ids", "dfs", "astar:h=fitful", "astar:h=fitful:w=1.1", "idastar:h=fitful:prune=on"]
        {
            keeps_its_promise(name, &instances, &best);
        }
    }
}

#[test]
fn the_informed_families_keep_theirs_on_the_fifteen_puzzle() {
    let instances = &internals::read("datasets/4x4-easy.csv".as_ref()).unwrap()[..40];
    let best = solve(Registry::builtin().get("bidirectional").unwrap(), instances);
    for name in [
        "astar:ties=deep",
        "astar:h=pdb",
        "astar:h=pdb:w=1.1",
        "astar:h=walking",
        "idastar:h=euclid",
        "bae:h=conflict",
        "idastar-pdb:prune=on",
        "greedy",
        "beam",
    ] {
        keeps_its_promise(name, instances, &best);
    }
}

/// Neither heuristic is 0 at the goal, and the second leaves IDA* a bound far above the path's length.
#[test]
fn idastar_stops_at_the_goal_however_much_its_heuristic_overestimates() {
    struct Plus<const MORE: u8>(Manhattan);
    impl<const MORE: u8> Heuristic for Plus<MORE> {
        const CONSISTENT: bool = true;

        fn new(goal: Board) -> Self {
            Self(Manhattan::new(goal))
        }

        fn estimate(&self, board: Board) -> u8 {
            self.0.estimate(board) + MORE
        }
    }
    // Adding the same even number to every estimate and bound changes no path.
    let instances = internals::uniform("2x4".parse().unwrap(), 7, 300).unwrap();
    let best = solve(registry().get("table").unwrap(), &instances);
    assert_eq!(solve(&Algorithm::idastar::<Plus<2>>("plus-2"), &instances), best);
    assert_eq!(solve(&Algorithm::idastar::<Plus<40>>("plus-40"), &instances), best);
}

#[test]
fn options_decide_the_promise() {
    for (name, promise) in [
        ("astar:w=1:ties=path", "smallest"),
        ("astar-conflict:ties=deep", "shortest"),
        ("astar:h=pdb", "smallest"),
        ("astar:h=fitful", "shortest"),
        ("idastar:prune=on", "smallest"),
        ("astar:w=1.5", "1.5"),
        ("idastar-pdb:h=walking", "smallest"),
        ("idastar:order=ulrd", "shortest"),
        ("ids", "smallest"),
        ("bae", "shortest"),
        ("dfs", "legal"),
    ] {
        let algorithm = registry().resolve(name).unwrap();
        assert_eq!((algorithm.name(), algorithm.promise().to_string().as_str()), (name, promise));
    }
    let error = registry().resolve("bae:h=fitful").err().unwrap();
    assert!(format!("{error:#}").contains("needs a consistent heuristic"));
}

/// Numbers 9, 12 and 19 of Korf, "Depth-first iterative-deepening" (1985), who counts the start as generated.
#[test]
fn in_korfs_order_idastar_generates_korfs_nodes() {
    for (start, published) in [
        ("3 14 9 11 5 4 8 2 13 12 6 7 10 1 15 0", 1_650_696),
        ("14 1 9 6 4 8 12 5 7 2 3 0 10 11 13 15", 546_344),
        ("7 11 8 3 14 0 6 15 1 4 13 9 5 12 2 10", 1_280_495),
    ] {
        let instance = instance(start, "0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15");
        let mut session =
            Registry::builtin().resolve("idastar:order=ulrd").unwrap().session(&[instance]).unwrap();
        session.solve(instance).unwrap();
        assert_eq!(session.counters().generated + 1, published);
    }
}

/// The cells of a group's tiles, and then the blank's.
fn placing(board: Board, group: &[u8]) -> Vec<usize> {
    group.iter().chain([&0]).map(|&tile| board.homes()[usize::from(tile)]).collect()
}

/// The fewest moves of a group's tiles that bring them home, by a plain search in which other moves are free.
fn group_costs(goal: Board, group: &[u8]) -> HashMap<Vec<usize>, u8> {
    let (mut costs, mut queue) = (HashMap::new(), VecDeque::from([(goal, 0)]));
    while let Some((board, cost)) = queue.pop_front() {
        let Entry::Vacant(unseen) = costs.entry(placing(board, group)) else { continue };
        unseen.insert(cost);
        for (_, next) in board.successors() {
            if group.contains(&next.tile(board.blank())) {
                queue.push_back((next, cost + 1));
            } else {
                queue.push_front((next, cost));
            }
        }
    }
    costs
}

#[test]
fn pattern_databases_of_any_groups_have_the_values_of_a_plain_search() {
    let few: &[&[u8]] = &[&[1, 7, 3], &[2], &[11, 4, 9, 5], &[6, 8, 10]];
    let many: &[&[u8]] =
        &[&[1, 7, 19], &[2, 12], &[11, 4, 9], &[6, 8, 10], &[3, 5, 13], &[14, 15, 16], &[17, 18]];
    for (size, groups) in [("3x4", few), ("6x2", few), ("4x5", many)] {
        let pairs = internals::uniform(size.parse().unwrap(), 1, 200).unwrap();
        let goal = pairs[0].goal();
        let databases = PatternDatabases::new(goal, groups).unwrap();
        let costs: Vec<_> = groups.iter().map(|group| group_costs(goal, group)).collect();
        let starts = pairs.iter().map(|pair| pair.start());
        for board in starts.filter(|&board| Instance::new(board, goal).unwrap().is_solvable()) {
            let expected: u8 =
                groups.iter().zip(&costs).map(|(group, costs)| costs[&placing(board, group)]).sum();
            assert_eq!(databases.value(&mut databases.begin(board)), expected, "{board:?}");
        }
        assert!(PatternDatabases::new(goal, &groups[1..]).is_err());
    }
}

#[test]
fn pattern_databases_take_the_largest_of_their_partitions() {
    let rows: &[&[u8]] = &[&[1, 2, 3], &[4, 5, 6], &[7, 8]];
    let columns: &[&[u8]] = &[&[1, 4, 7], &[2, 5, 8], &[3, 6]];
    let instances = internals::uniform(Size::EIGHT, 1, 50).unwrap();
    for instance in instances.iter().map(|instance| instance.canonical()) {
        let (goal, board) = (instance.goal(), instance.start());
        let [by_rows, by_columns] = [rows, columns].map(|groups| {
            let databases = PatternDatabases::new(goal, groups).unwrap();
            databases.value(&mut databases.begin(board))
        });
        let both = PatternDatabases::largest_of(goal, [rows, columns]).unwrap();
        assert_eq!(both.value(&mut both.begin(board)), by_rows.max(by_columns));
    }
    let registry = Registry::builtin().with_heuristic_from("both", move |_| {
        Ok(move |goal| PatternDatabases::largest_of(goal, [rows, columns]))
    });
    let best = solve(registry.get("table").unwrap(), &instances);
    assert_eq!(solve(&registry.resolve("idastar:h=both").unwrap(), &instances), best);
    assert!(PatternDatabases::largest_of(instances[0].goal(), [rows, &columns[1..]]).is_err());
}

#[test]
fn pruning_keeps_the_paths_of_any_order_with_far_fewer_nodes() {
    let instances = &internals::read("datasets/4x4-uniform.csv".as_ref()).unwrap()[..6];
    for order in ["dlru", "ulrd"] {
        let [plain, pruned] = ["off", "on"].map(|prune| {
            let name = format!("idastar-pdb:order={order}:prune={prune}");
            let mut session = registry().resolve(&name).unwrap().session(instances).unwrap();
            let solve = |&instance| (session.solve(instance).unwrap(), session.counters().generated);
            instances.iter().map(solve).unzip::<_, _, Vec<_>, Vec<_>>()
        });
        assert_eq!(pruned.0, plain.0);
        assert!(
            5 * pruned.1.iter().sum::<u64>() < 4 * plain.1.iter().sum::<u64>(),
            "{:?} {:?}",
            pruned.1,
            plain.1
        );
    }
}

/// Iterative deepening with Manhattan distance on plain boards.
fn plain_smallest_path(instance: Instance) -> Path {
    fn search(board: Board, goal: Board, left: usize, moves: &mut Vec<Move>) -> bool {
        let distance =
            |(cell, tile): (usize, u8)| board.size().distance(cell, goal.homes()[usize::from(tile)]);
        let h: usize = board.tiles().enumerate().filter(|&(_, tile)| tile != 0).map(distance).sum();
        let back = moves.last().map(|last| last.opposite());
        let leads_there = |(direction, next)| {
            moves.push(direction);
            search(next, goal, left - 1, moves) || moves.pop().is_none()
        };
        h == 0
            || (h <= left
                && board.successors().filter(|&(direction, _)| Some(direction) != back).any(leads_there))
    }
    let mut moves = Vec::new();
    (0..200).find(|&length| search(instance.start(), instance.goal(), length, &mut moves)).unwrap();
    moves.into_iter().collect()
}

#[test]
fn every_family_keeps_its_promise_on_the_twenty_four_puzzle() {
    let instances = &internals::read("datasets/5x5-easy.csv".as_ref()).unwrap()[..12];
    let best: Vec<_> =
        instances.iter().map(|&instance| Answer::Path(plain_smallest_path(instance))).collect();
    for name in [
        "idastar-pdb:prune=on",
        "idastar-conflict",
        "idastar:h=euclid",
        "astar",
        "astar:h=pdb:ties=deep",
        "astar:w=1.5",
        "bae:h=conflict",
        "greedy",
        "beam:h=gaschnig:width=10",
    ] {
        keeps_its_promise(name, instances, &best);
    }
}

#[test]
fn paths_too_long_for_a_byte_are_whole() {
    let instances = internals::uniform(Size::TWENTY_FOUR, 1, 2).unwrap();
    for (instance, answer) in
        instances.iter().zip(solve(&registry().resolve("greedy:h=euclid").unwrap(), &instances))
    {
        let Answer::Path(path) = answer else { panic!("{instance}") };
        assert!(path.len() > 256, "{path}");
        assert_eq!(path.boards_from(instance.start()).nth(path.len()), Some(instance.goal()));
    }
}

#[test]
fn only_those_that_say_so_get_more_than_sixteen_cells() {
    struct Idle;
    impl Solver for Idle {
        fn solve(&mut self, _: Instance, _: &mut Meter) -> Result<Answer, Limit> {
            Err(Limit::GaveUp)
        }
    }
    let own = || Algorithm::solver("own", || Idle);
    for (algorithm, is_given) in [
        (own(), false),
        (own().only(|size| size.rows() == size.columns()), false),
        (own().up_to_cells(25), true),
        (Algorithm::idastar::<Fitful>("own").up_to_cells(25), false),
        (registry().resolve("greedy:h=fitful").unwrap(), false),
        (Algorithm::astar::<Manhattan>("own"), true),
    ] {
        assert_eq!(
            (algorithm.supports(Size::FIFTEEN), algorithm.supports(Size::TWENTY_FOUR)),
            (true, is_given)
        );
    }
}

#[test]
fn a_heuristic_of_your_own_sees_every_size_rightly() {
    struct Checked(Manhattan);
    impl Heuristic for Checked {
        const CONSISTENT: bool = true;
        const MAX_CELLS: usize = 25;

        fn new(goal: Board) -> Self {
            Self(Manhattan::new(goal))
        }

        fn estimate(&self, board: Board) -> u8 {
            self.0.estimate(board)
        }

        fn update(&self, _before: u8, slide: Slide) -> u8 {
            let (size, cells) = (slide.board().size(), 0..slide.board().size().cells());
            let tiles: Vec<_> = cells.map(|cell| slide.tile_in(cell)).collect();
            assert_eq!(Board::new(size, &tiles), Ok(slide.board()));
            assert_eq!((tiles[slide.from()], tiles[slide.to()]), (0, slide.tile()));
            self.estimate(slide.board())
        }
    }
    for dataset in ["datasets/4x4-easy.csv", "datasets/5x5-easy.csv"] {
        let instances = &internals::read(dataset.as_ref()).unwrap()[..5];
        let expected = solve(registry().get("astar").unwrap(), instances);
        assert_eq!(solve(&Algorithm::idastar::<Checked>("own"), instances), expected);
    }
}
