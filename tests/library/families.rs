//! Every family with every heuristic, held to its promise.

use std::collections::{HashMap, HashSet, VecDeque};

use tilebench::{
    Answer, Board, Incremental, Instance, Limit, PatternDatabases, Promise, Registry, Size, internals,
};

use crate::{instance, solve};

const HEURISTICS: [&str; 8] =
    ["manhattan", "zero", "misplaced", "euclid", "gaschnig", "conflict", "walking", "pdb"];

fn keeps_its_promise(name: &str, instances: &[Instance], best: &[Answer]) {
    let algorithm = Registry::builtin().resolve(name).unwrap();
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
            "bae",
            "greedy",
            "beam:width=3",
        ] {
            for heuristic in HEURISTICS.iter().filter(|&&heuristic| (family, heuristic) != ("bae", "pdb")) {
                keeps_its_promise(&format!("{family}:h={heuristic}"), &instances, &best);
            }
        }
        ["ucs", "ids", "dfs"].iter().for_each(|name| keeps_its_promise(name, &instances, &best));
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
        "greedy",
        "beam",
    ] {
        keeps_its_promise(name, instances, &best);
    }
}

#[test]
fn options_decide_the_promise() {
    for (name, promise) in [
        ("astar:w=1:ties=path", "smallest"),
        ("astar-conflict:ties=deep", "shortest"),
        ("astar:h=pdb", "shortest"),
        ("astar:w=1.5", "1.5"),
        ("idastar-pdb:h=walking", "smallest"),
        ("idastar:order=ulrd", "shortest"),
        ("ids", "smallest"),
        ("bae", "shortest"),
        ("dfs", "legal"),
    ] {
        let algorithm = Registry::builtin().resolve(name).unwrap();
        assert_eq!((algorithm.name(), algorithm.promise().to_string().as_str()), (name, promise));
    }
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

/// The fewest moves of a group's tiles that bring them home, by a plain search in which other moves are free.
fn group_costs(goal: Board, group: &[u8]) -> HashMap<Vec<usize>, u8> {
    let placing =
        |board: Board| group.iter().map(|&tile| board.cells_by_tile()[usize::from(tile)]).collect::<Vec<_>>();
    let (mut costs, mut seen, mut queue) = (HashMap::new(), HashSet::new(), VecDeque::from([(goal, 0)]));
    while let Some((board, cost)) = queue.pop_front() {
        if seen.insert((placing(board), board.blank())) {
            costs.entry(placing(board)).or_insert(cost);
            for (_, next) in board.successors() {
                if placing(next) == placing(board) {
                    queue.push_front((next, cost));
                } else {
                    queue.push_back((next, cost + 1));
                }
            }
        }
    }
    costs
}

#[test]
fn pattern_databases_of_any_groups_have_the_values_of_a_plain_search() {
    let groups: [&[u8]; 4] = [&[1, 7, 3], &[2], &[11, 4, 9, 5], &[6, 8, 10]];
    for size in ["3x4", "6x2"].map(|size| size.parse::<Size>().unwrap()) {
        let pairs = internals::uniform(size, 1, 200).unwrap();
        let goal = pairs[0].goal();
        let (databases, costs) =
            (PatternDatabases::new(goal, &groups).unwrap(), groups.map(|group| group_costs(goal, group)));
        for board in pairs
            .iter()
            .map(|pair| pair.start())
            .filter(|&board| Instance::new(board, goal).unwrap().is_solvable())
        {
            let cost = |(group, costs): (&&[u8], &HashMap<_, u8>)| {
                costs[&group.iter().map(|&tile| board.cells_by_tile()[usize::from(tile)]).collect::<Vec<_>>()]
            };
            assert_eq!(
                databases.value(&mut databases.begin(board)),
                groups.iter().zip(&costs).map(cost).sum::<u8>()
            );
        }
        assert!(PatternDatabases::new(goal, &groups[1..]).is_err());
    }
}
