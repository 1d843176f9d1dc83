//! The searches work in batches, but must count as the textbook's searches of one board at a time.

use std::collections::{BTreeSet, HashSet, VecDeque};

use tilebench::{Board, Heuristic, Instance, Manhattan, Move, Registry};

/// Expanded and generated.
type Counts = (u64, u64);

fn onward(board: Board, last: Option<Move>) -> impl Iterator<Item = (Move, Board)> {
    board.successors().filter(move |(direction, _)| Some(direction.opposite()) != last)
}

fn bfs(instance: Instance) -> Counts {
    let (mut seen, mut queue) =
        (HashSet::from([instance.start()]), VecDeque::from([(instance.start(), None)]));
    let mut counts = (0, 0);
    loop {
        let (board, last) = queue.pop_front().unwrap();
        counts.0 += 1;
        for (direction, next) in onward(board, last) {
            counts.1 += 1;
            if next == instance.goal() {
                return counts;
            }
            queue.extend(seen.insert(next).then_some((next, Some(direction))));
        }
    }
}

fn astar(instance: Instance) -> Counts {
    let (manhattan, mut closed, mut counts) = (Manhattan::new(instance.goal()), HashSet::new(), (0, 0));
    let mut open = BTreeSet::from([(0, Vec::new(), instance.start())]);
    loop {
        let (_, path, board) = open.pop_first().unwrap();
        if board == instance.goal() {
            return counts;
        }
        if closed.insert(board) {
            counts.0 += 1;
            for (direction, next) in onward(board, path.last().copied()) {
                counts.1 += 1;
                open.insert((
                    path.len() + usize::from(manhattan.estimate(next)),
                    [&path[..], &[direction]].concat(),
                    next,
                ));
            }
        }
    }
}

fn idastar(instance: Instance) -> Counts {
    fn reaches(
        manhattan: &Manhattan,
        board: Board,
        last: Option<Move>,
        moves: u8,
        counts: &mut Counts,
    ) -> bool {
        counts.0 += u64::from(moves > 0);
        moves == 0
            || onward(board, last).any(|(direction, next)| {
                counts.1 += 1;
                manhattan.estimate(next) < moves
                    && reaches(manhattan, next, Some(direction), moves - 1, counts)
            })
    }
    let (manhattan, mut counts) = (Manhattan::new(instance.goal()), (0, 0));
    let mut bound = manhattan.estimate(instance.start());
    while !reaches(&manhattan, instance.start(), None, bound, &mut counts) {
        bound += 2;
    }
    counts
}

#[test]
fn counters_are_the_textbooks() {
    let instances: Vec<_> =
        tilebench::workloads().iter().flat_map(|workload| workload.instances[..6].to_vec()).collect();
    let plain = [
        (&["bfs", "bfs-hash", "bfs-cantor"][..], bfs as fn(Instance) -> Counts),
        (&["astar"], astar),
        (&["idastar"], idastar),
    ];
    for (names, plain) in plain {
        let expected: Vec<_> = instances.iter().map(|&instance| plain(instance)).collect();
        for name in names {
            let mut session = Registry::builtin().get(name).unwrap().session(&instances).unwrap();
            for (&instance, expected) in instances.iter().zip(&expected) {
                session.solve(instance).unwrap();
                assert_eq!(
                    &(session.counters().expanded, session.counters().generated),
                    expected,
                    "{name} on {instance}"
                );
            }
        }
    }
}
