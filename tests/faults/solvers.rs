//! Solvers and heuristics with the faults that public solutions have.

use std::collections::{HashMap, HashSet, VecDeque};
use std::fs::File;
use std::io::Write;
use std::sync::Once;
use std::thread::sleep;
use std::time::Duration;

use tilebench::{
    Algorithm, Answer, Board, Heuristic, Instance, Limit, Manhattan, Meter, Move, Path, Promise, Registry,
    Slide, Solver,
};

/// The one 2x3 board that some of the solvers get wrong.
pub const VICTIM: &str = "X53412";

fn is_victim(instance: Instance) -> bool {
    instance.to_string() == format!("{VICTIM} -> 12345X")
}

/// A solver that knows about parity, and otherwise does as it is told.
struct Faulty<F>(F);

impl<F: FnMut(Instance) -> Answer + Send> Solver for Faulty<F> {
    fn solve(&mut self, instance: Instance, _meter: &mut Meter) -> Result<Answer, Limit> {
        Ok(if instance.is_solvable() { self.0(instance) } else { Answer::Unsolvable })
    }
}

fn faulty(name: &str, solve: impl FnMut(Instance) -> Answer + Clone + Send + Sync + 'static) -> Algorithm {
    Algorithm::solver(name, move || Faulty(solve.clone()))
}

/// A right solver, whose answer to the victim is spoilt.
fn spoilt(name: &str, spoil: fn(Path) -> Answer) -> Algorithm {
    faulty(name, move |instance| match right(instance) {
        Answer::Path(path) if is_victim(instance) => spoil(path),
        answer => answer,
    })
}

fn then(path: &Path, direction: Move) -> Path {
    path.moves().chain([direction]).collect()
}

#[expect(clippy::needless_pass_by_value, reason = "it is one of the ways to spoil")]
fn detour(path: Path) -> Answer {
    Answer::Path([Move::Down, Move::Up].into_iter().chain(path.moves()).collect())
}

fn bfs(instance: Instance, order: [Move; 4], mut is_new: impl FnMut(Board) -> bool) -> Answer {
    let mut queue = VecDeque::from([(instance.start(), Path::new())]);
    while let Some((board, path)) = queue.pop_front() {
        if board == instance.goal() {
            return Answer::Path(path);
        }
        let moves = order.into_iter().filter_map(|direction| Some((board.slide(direction)?, direction)));
        queue.extend(
            moves.filter(|&(next, _)| is_new(next)).map(|(next, direction)| (next, then(&path, direction))),
        );
    }
    Answer::Unsolvable
}

fn bfs_by<K: std::hash::Hash + Eq>(instance: Instance, order: [Move; 4], key: impl Fn(Board) -> K) -> Answer {
    let mut seen = HashSet::new();
    bfs(instance, order, |board| seen.insert(key(board)))
}

fn right(instance: Instance) -> Answer {
    bfs_by(instance, Move::ALL, |board| board)
}

fn up_first(instance: Instance) -> Answer {
    bfs_by(instance, [Move::Up, Move::Down, Move::Left, Move::Right], |board| board)
}

/// Layer by layer from both ends. Each side keeps the first path that it finds to a board, and the
/// backward side hopes that trying the moves in reverse makes that the smallest.
pub fn bidirectional(instance: Instance, stop_at_first_meeting: bool) -> Answer {
    let ends = [instance.start(), instance.goal()];
    let (mut paths, mut layers) =
        (ends.map(|end| HashMap::from([(end, Path::new())])), ends.map(|end| vec![end]));
    let mut side = 1;
    loop {
        let mut meetings =
            layers[side].iter().filter(|board| paths[1 - side].contains_key(board)).map(|board| {
                paths[0][board]
                    .moves()
                    .chain(paths[1][board].moves().rev().map(Move::opposite))
                    .collect::<Path>()
            });
        if let Some(path) = if stop_at_first_meeting { meetings.next() } else { meetings.min() } {
            return Answer::Path(path);
        }
        side = 1 - side;
        for board in std::mem::take(&mut layers[side]) {
            let mut successors: Vec<_> = board.successors().collect();
            if side == 1 {
                successors.reverse();
            }
            for (direction, next) in successors {
                if !paths[side].contains_key(&next) {
                    let path = then(&paths[side][&board], direction);
                    paths[side].insert(next, path);
                    layers[side].push(next);
                }
            }
        }
    }
}

/// Misplaced tiles, with the blank as one of them.
struct CountsTheBlank(Board);

impl Heuristic for CountsTheBlank {
    const CONSISTENT: bool = true;

    fn new(goal: Board) -> Self {
        Self(goal)
    }

    fn estimate(&self, board: Board) -> u8 {
        board.tiles().zip(self.0.tiles()).filter(|(tile, due)| tile != due).count() as u8
    }
}

struct NeverUpdated(Manhattan);

impl Heuristic for NeverUpdated {
    const CONSISTENT: bool = false;

    fn new(goal: Board) -> Self {
        Self(Manhattan::new(goal))
    }

    fn estimate(&self, board: Board) -> u8 {
        self.0.estimate(board)
    }

    fn update(&self, _before: u8, _slide: Slide) -> u8 {
        0
    }
}

/// Manhattan distance times `FACTOR`, plus `MORE`.
struct Overestimates<const FACTOR: u8, const MORE: u8>(Manhattan);

impl<const FACTOR: u8, const MORE: u8> Heuristic for Overestimates<FACTOR, MORE> {
    const CONSISTENT: bool = false;

    fn new(goal: Board) -> Self {
        Self(Manhattan::new(goal))
    }

    fn estimate(&self, board: Board) -> u8 {
        self.0.estimate(board) * FACTOR + MORE
    }
}

/// Right on the sizes that have a table, and a tenth too high on the others.
struct WrongWhenLarge(Manhattan);

impl Heuristic for WrongWhenLarge {
    const CONSISTENT: bool = false;

    fn new(goal: Board) -> Self {
        Self(Manhattan::new(goal))
    }

    fn estimate(&self, board: Board) -> u8 {
        let estimate = self.0.estimate(board);
        estimate + if board.size().cells() > 10 { estimate / 10 } else { 0 }
    }
}

/// Returns a limit of its own choice when it meets the victim.
struct Quitter(Limit);

impl Solver for Quitter {
    fn solve(&mut self, instance: Instance, _meter: &mut Meter) -> Result<Answer, Limit> {
        if is_victim(instance) { Err(self.0) } else { Ok(right(instance)) }
    }
}

/// A right solver that first does something of its own.
fn right_after(name: &str, first: impl Fn(Instance) + Clone + Send + Sync + 'static) -> Algorithm {
    faulty(name, move |instance| {
        first(instance);
        right(instance)
    })
}

/// Notes every instance that it sees in a file.
fn note(instance: Instance) {
    let mut file = File::options().append(true).create(true).open("seen.txt").unwrap();
    file.write_all(format!("{instance}\n").as_bytes()).unwrap();
}

/// Takes a while over every instance, and stays at the victim for as long as there is a file `hold`.
fn dawdle(instance: Instance) {
    note(instance);
    sleep(Duration::from_millis(20));
    while is_victim(instance) && std::fs::exists("hold").unwrap() {
        sleep(Duration::from_millis(20));
    }
}

fn build_tables(_: Instance) {
    static TABLES: Once = Once::new();
    TABLES.call_once(|| sleep(Duration::from_secs(2)));
}

pub fn registry() -> Registry {
    let mut never_cleared = HashSet::new();
    let algorithms = [
        faulty("right", right),
        faulty("first-meeting", |instance| bidirectional(instance, true)),
        faulty("backward-ties", |instance| bidirectional(instance, false)),
        faulty("move-order", up_first),
        faulty("move-order-twin", up_first),
        faulty("rank-collisions", |instance| bfs_by(instance, Move::ALL, |board| board.rank() / 120)),
        faulty("not-cleared", move |instance| bfs(instance, Move::ALL, |board| never_cleared.insert(board))),
        faulty("assumes-order", |instance| {
            right(Instance::new(instance.start(), instance.canonical().goal()).unwrap())
        }),
        spoilt("one-board", detour),
        spoilt("one-board-twin", detour),
        spoilt("illegal-move", |path| Answer::Path([Move::Up].into_iter().chain(path.moves()).collect())),
        spoilt("stops-early", |path| Answer::Path(path.moves().take(2).collect())),
        spoilt("gives-up", |_| Answer::Unsolvable),
        spoilt("panics", |_| panic!("on purpose")),
        Algorithm::solver("quits", || Quitter(Limit::Interrupted)),
        Algorithm::solver("gives-up-on-shortest", || Quitter(Limit::GaveUp)).promising(Promise::Shortest),
        Algorithm::solver("may-give-up", || Quitter(Limit::GaveUp)).promising(Promise::Legal),
        spoilt("over-its-bound", detour).promising(Promise::Factor(1.05)),
        spoilt("within-its-bound", detour).promising(Promise::Factor(1.5)),
        faulty("greedy", up_first).promising(Promise::Shortest),
        right_after("hangs", |instance| {
            sleep(if is_victim(instance) { Duration::MAX } else { Duration::ZERO });
        }),
        right_after("notes", note),
        right_after("dawdles", dawdle),
        right_after("lazy", build_tables),
        Algorithm::idastar::<Overestimates<1, 1>>("plus-one"),
        Algorithm::idastar::<Overestimates<3, 0>>("tripled"),
        Algorithm::astar::<CountsTheBlank>("counts-the-blank"),
        Algorithm::idastar::<NeverUpdated>("never-updated"),
    ];
    algorithms
        .into_iter()
        .fold(Registry::builtin(), Registry::with)
        .with_heuristic::<WrongWhenLarge>("wrong-when-large")
}
