//! The searches work in batches, but must count as the textbook's searches of one board at a time.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap, HashSet, VecDeque};

use tilebench::{Board, Counters, Heuristic, Instance, Manhattan, Move, Registry};

fn onward(board: Board, last: Option<Move>) -> impl Iterator<Item = (Move, Board)> {
    board.successors().filter(move |(direction, _)| Some(direction.opposite()) != last)
}

/// It stores every board that it has reached.
fn bfs(instance: Instance) -> Counters {
    let (mut seen, mut queue) =
        (HashSet::from([instance.start()]), VecDeque::from([(instance.start(), None)]));
    let mut counts = Counters::default();
    loop {
        let (board, last) = queue.pop_front().unwrap();
        counts.expanded += 1;
        for (direction, next) in onward(board, last) {
            counts.generated += 1;
            if seen.insert(next) {
                queue.push_back((next, Some(direction)));
            }
            if next == instance.goal() {
                return Counters { stored: seen.len() as u64, ..counts };
            }
        }
    }
}

/// It stores the boards of both sides. Once the backward side has touched the other, only that goes on.
fn bidirectional(instance: Instance) -> Counters {
    let ends = [instance.start(), instance.goal()];
    let (mut sides, mut layers) =
        (HashMap::from([(ends[0], 0), (ends[1], 1)]), ends.map(|end| vec![(end, None)]));
    let (mut counts, mut touch) = (Counters::default(), false);
    loop {
        let side = usize::from(!touch && layers[1].len() < layers[0].len());
        'layer: for (board, last) in std::mem::take(&mut layers[side]) {
            counts.expanded += 1;
            for (direction, next) in onward(board, last) {
                counts.generated += 1;
                match sides.get(&next) {
                    Some(&other) if other == side => {}
                    Some(_) if side == 0 => return Counters { stored: sides.len() as u64, ..counts },
                    Some(_) => {
                        touch = true;
                        break 'layer;
                    }
                    None => {
                        sides.insert(next, side);
                        layers[side].push((next, Some(direction)));
                    }
                }
            }
        }
    }
}

/// Expands by the least key, which is made of `h`, the path, and how many boards were generated before. It
/// stores the open and the closed boards, which are counted after each expansion or whenever `f` rises.
fn best_first<K: Ord>(
    instance: Instance,
    key: impl Fn(usize, &[Move], u64) -> K,
    counts_always: bool,
) -> Counters {
    let (manhattan, mut closed, mut counts) =
        (Manhattan::new(instance.goal()), HashSet::new(), Counters::default());
    let h = |board| usize::from(manhattan.estimate(board));
    let (mut open, mut f) = (BTreeSet::from([(key(0, &[], 0), Vec::new(), instance.start())]), 0);
    loop {
        let (_, path, board) = open.pop_first().unwrap();
        if counts_always || std::mem::replace(&mut f, path.len() + h(board)) < f {
            counts.stored = counts.stored.max((open.len() + 1 + closed.len()) as u64);
        }
        if board == instance.goal() {
            return Counters { stored: counts.stored.max((open.len() + closed.len()) as u64), ..counts };
        }
        if closed.insert(board) {
            counts.expanded += 1;
            for (direction, next) in onward(board, path.last().copied()) {
                counts.generated += 1;
                let path = [&path[..], &[direction]].concat();
                open.insert((key(h(next), &path, counts.generated), path, next));
            }
        }
    }
}

fn astar(instance: Instance) -> Counters {
    best_first(instance, |h, path, _| path.len() + h, false)
}

/// Of boards that tie in all else, the latest comes first.
fn weighted<const HALVES: usize>(instance: Instance) -> Counters {
    best_first(instance, |h, path, before| (2 * path.len() + HALVES * h, h, Reverse(before)), true)
}

fn greedy(instance: Instance) -> Counters {
    best_first(instance, |h, _, before| (h, Reverse(before)), true)
}

/// It stores its path.
fn idastar(instance: Instance) -> Counters {
    fn reaches(
        manhattan: &Manhattan,
        board: Board,
        last: Option<Move>,
        moves: u8,
        counts: &mut Counters,
    ) -> bool {
        counts.expanded += u64::from(moves > 0);
        moves == 0
            || onward(board, last).any(|(direction, next)| {
                counts.generated += 1;
                manhattan.estimate(next) < moves
                    && reaches(manhattan, next, Some(direction), moves - 1, counts)
            })
    }
    let (manhattan, mut counts) = (Manhattan::new(instance.goal()), Counters::default());
    let mut bound = manhattan.estimate(instance.start());
    while !reaches(&manhattan, instance.start(), None, bound, &mut counts) {
        bound += 2;
    }
    Counters { stored: u64::from(bound) + 1, ..counts }
}

#[test]
fn counters_are_the_textbooks() {
    let instances: Vec<_> =
        tilebench::workloads().iter().flat_map(|workload| workload.instances[..6].to_vec()).collect();
    let plain = [
        (&["bfs", "bfs-hash", "bfs-cantor"][..], bfs as fn(Instance) -> Counters),
        (&["bidirectional"], bidirectional),
        (&["astar"], astar),
        (&["astar:ties=deep"], weighted::<2>),
        (&["astar:w=1.5"], weighted::<3>),
        (&["greedy"], greedy),
        (&["idastar"], idastar),
    ];
    for (names, plain) in plain {
        let expected: Vec<_> = instances.iter().map(|&instance| plain(instance)).collect();
        for name in names {
            let mut session = Registry::builtin().resolve(name).unwrap().session(&instances).unwrap();
            for (&instance, expected) in instances.iter().zip(&expected) {
                session.solve(instance).unwrap();
                assert_eq!(&session.counters(), expected, "{name} on {instance}");
            }
        }
    }
}
