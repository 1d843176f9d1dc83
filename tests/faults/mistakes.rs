//! Wrong searches that public solutions use. Each gives a legal path that is too long, on only a few boards.
//!
//! Which boards those are depends on how a program breaks ties and orders its moves, so each mistake comes in many
//! variants. benches/tuning/traps/ chooses the traps with them, and the tests check the traps with them.

#![allow(dead_code, reason = "each crate that includes this file uses a part of it")]

use std::collections::HashMap;

use tilebench::{Board, Heuristic, Instance, LinearConflicts, Move, Size};

/// Boards on which public solutions give too long a path: the start, the goal and the right length.
pub const REPORTED: [(&str, &str, usize); 6] = [
    ("2X4813756", "12345678X", 19),
    ("1253467X8", "12345678X", 15),
    ("381654X27", "12345678X", 26),
    ("7635X8241", "1238X4765", 24),
    ("813X62745", "1238X4765", 15),
    ("8765X4213", "X12345678", 28),
];

/// Estimates are in hundredths of a move, so that Euclidean distances are whole numbers too.
pub const MOVE: u32 = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mistake {
    /// Linear conflicts are counted pair by pair.
    PairsInConflict,
    /// The heuristic counts the blank as a tile.
    BlankCounted,
    /// A board is closed as soon as it is generated.
    ClosedEarly,
}

pub const MISTAKES: [Mistake; 3] = [Mistake::PairsInConflict, Mistake::BlankCounted, Mistake::ClosedEarly];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Estimate {
    Manhattan,
    Misplaced,
    Euclidean,
    Conflicts,
    PairsInConflict,
    ManhattanWithBlank,
    MisplacedWithBlank,
}

pub const ESTIMATES: [Estimate; 7] = [
    Estimate::Manhattan,
    Estimate::Misplaced,
    Estimate::Euclidean,
    Estimate::Conflicts,
    Estimate::PairsInConflict,
    Estimate::ManhattanWithBlank,
    Estimate::MisplacedWithBlank,
];

impl Estimate {
    /// Whether no move changes it by more than one.
    pub fn is_consistent(self) -> bool {
        matches!(self, Self::Manhattan | Self::Misplaced | Self::Euclidean | Self::Conflicts)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Search {
    /// A* that expands a board again when it finds a shorter path to it.
    Reopening,
    /// A* that expands no board twice.
    NoReopening,
    /// A* that keeps the first path that it finds to a board.
    ClosingEarly,
    /// It has no ties, so only the estimate and the order of moves matter.
    IdaStar,
}

/// What A* prefers among nodes of equal f.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Prefer {
    Nothing,
    LeastH,
    LeastG,
}

/// What decides between nodes that are still equal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tie {
    FirstIn,
    LastIn,
    /// Their places in the heap of GCC's `priority_queue`. Python's `heapq` has the same.
    CppHeap,
    /// Their places in the heap of Java's `PriorityQueue`.
    JavaHeap,
    /// The smaller path, as in a Python tuple. The order of the moves stands for that of their letters.
    Path,
    /// The smaller board, as in a Python tuple. Only here do the names of the tiles matter.
    Board,
    /// Chance, from this seed. It stands for all the programs that are not modelled.
    Random(u64),
}

/// One way to write a wrong search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Variant {
    pub search: Search,
    pub estimate: Estimate,
    pub prefer: Prefer,
    pub tie: Tie,
    pub order: [Move; 4],
}

impl Variant {
    /// A usual A* that counts conflicts pair by pair, and is otherwise right.
    pub const PAIRWISE: Self = Self {
        search: Search::Reopening,
        estimate: Estimate::PairsInConflict,
        prefer: Prefer::LeastH,
        tie: Tie::FirstIn,
        order: Move::ALL,
    };

    /// Every wrong search, with every rule for ties and every order of moves that can matter to it.
    pub fn all() -> Vec<Self> {
        let ties = [Tie::FirstIn, Tie::LastIn, Tie::CppHeap, Tie::JavaHeap, Tie::Path];
        let mut all = Self::of_astar(&[Tie::Board], &[Move::ALL]);
        all.extend(Self::of_astar(&ties, &orders()));
        for estimate in ESTIMATES {
            for order in orders() {
                all.push(Self { search: Search::IdaStar, estimate, order, ..Self::PAIRWISE });
            }
        }
        all.retain(|variant| variant.mistake().is_some());
        all
    }

    /// Every wrong A* with these rules for ties and these orders of moves.
    pub fn of_astar(ties: &[Tie], orders: &[[Move; 4]]) -> Vec<Self> {
        let mut all = Vec::new();
        for search in [Search::Reopening, Search::NoReopening, Search::ClosingEarly] {
            for estimate in ESTIMATES {
                for prefer in [Prefer::Nothing, Prefer::LeastH, Prefer::LeastG] {
                    for &tie in ties {
                        all.extend(orders.iter().map(|&order| Self { search, estimate, prefer, tie, order }));
                    }
                }
            }
        }
        all.retain(|variant| variant.mistake().is_some());
        all
    }

    /// Its mistake, if it makes any. One that closes boards early may have a wrong heuristic as well.
    pub fn mistake(self) -> Option<Mistake> {
        match (self.search, self.estimate) {
            (Search::ClosingEarly, _) => Some(Mistake::ClosedEarly),
            (_, Estimate::PairsInConflict) => Some(Mistake::PairsInConflict),
            (_, Estimate::ManhattanWithBlank | Estimate::MisplacedWithBlank) => Some(Mistake::BlankCounted),
            _ => None,
        }
    }

    /// The length that it finds for a solvable instance of up to 16 cells.
    pub fn length(self, instance: Instance) -> usize {
        let mut graph = Graph::new(instance.goal());
        let start = graph.index(instance.start());
        graph.length(self, start)
    }
}

/// The 24 orders of the four moves.
fn orders() -> Vec<[Move; 4]> {
    let digits = |number: usize| [0, 2, 4, 6].map(|shift| Move::ALL[number >> shift & 3]);
    (0..256).map(digits).filter(|order| Move::ALL.iter().all(|direction| order.contains(direction))).collect()
}

/// The boards that searches for one goal have met. It keeps their neighbours and estimates, because choosing the
/// traps takes millions of searches. The goal has the index 0.
pub struct Graph {
    conflicts: LinearConflicts,
    boards: Vec<Board>,
    indices: HashMap<Board, u32>,
    nodes: Vec<Node>,
    /// The number of the current search, which spares clearing the nodes.
    search: u32,
    /// The boards that all searches so far have expanded.
    pub expanded: u64,
}

#[derive(Default)]
struct Node {
    /// By move, once they are needed. A move off the board leads back to this node.
    neighbours: Option<[u32; 4]>,
    estimates: [u16; ESTIMATES.len()],
    /// The search that `g` and `is_closed` belong to.
    search: u32,
    g: u8,
    is_closed: bool,
}

impl Graph {
    pub fn new(goal: Board) -> Self {
        let conflicts = LinearConflicts::new(canonical(goal, goal));
        let mut graph = Self {
            conflicts,
            boards: Vec::new(),
            indices: HashMap::new(),
            nodes: Vec::new(),
            search: 0,
            expanded: 0,
        };
        graph.index(goal);
        graph
    }

    /// Boards are numbered in the order in which they are met.
    pub fn index(&mut self, board: Board) -> u32 {
        let next = self.boards.len() as u32;
        let index = *self.indices.entry(board).or_insert(next);
        if index == next {
            self.boards.push(board);
            let estimates = self.estimates(board);
            self.nodes.push(Node { estimates, ..Node::default() });
        }
        index
    }

    pub fn board(&self, index: u32) -> Board {
        self.boards[index as usize]
    }

    pub fn estimate(&self, estimate: Estimate, index: u32) -> u32 {
        self.nodes[index as usize].estimates[estimate as usize].into()
    }

    /// By move. A move off the board leads back to `index`.
    pub fn neighbours(&mut self, index: u32) -> [u32; 4] {
        if let Some(neighbours) = self.nodes[index as usize].neighbours {
            return neighbours;
        }
        let board = self.board(index);
        let neighbours =
            Move::ALL.map(|direction| board.slide(direction).map_or(index, |next| self.index(next)));
        self.nodes[index as usize].neighbours = Some(neighbours);
        neighbours
    }

    fn estimates(&self, board: Board) -> [u16; ESTIMATES.len()] {
        let (size, homes) = (board.size(), self.board(0).cells_by_tile());
        let home = |cell: usize| homes[usize::from(board.tile(cell))];
        let (mut manhattan, mut misplaced, mut pairs, mut euclidean) = (0, 0, 0, 0.0);
        for cell in (0..size.cells()).filter(|&cell| cell != board.blank()) {
            manhattan += size.distance(cell, home(cell));
            misplaced += usize::from(cell != home(cell));
            let [rows, columns] =
                [Size::row, Size::column].map(|line| line(size, cell).abs_diff(line(size, home(cell))));
            euclidean += ((rows * rows + columns * columns) as f64).sqrt();
            for earlier in (0..cell).filter(|&earlier| earlier != board.blank() && home(earlier) > home(cell))
            {
                pairs += usize::from(in_one_line(size, [cell, home(cell), earlier, home(earlier)]));
            }
        }
        let blank = size.distance(board.blank(), homes[0]);
        ESTIMATES.map(|estimate| {
            let moves = match estimate {
                Estimate::Manhattan => manhattan as f64,
                Estimate::Misplaced => misplaced as f64,
                Estimate::Euclidean => euclidean,
                Estimate::Conflicts => f64::from(self.conflicts.estimate(canonical(board, self.board(0)))),
                Estimate::PairsInConflict => (manhattan + 2 * pairs) as f64,
                Estimate::ManhattanWithBlank => (manhattan + blank) as f64,
                Estimate::MisplacedWithBlank => (misplaced + blank.min(1)) as f64,
            };
            (moves * f64::from(MOVE)).round() as u16
        })
    }

    /// The length that a variant finds from a solvable start.
    pub fn length(&mut self, variant: Variant, start: u32) -> usize {
        if variant.search != Search::IdaStar {
            return self.astar(variant, start).into();
        }
        let mut bound = 0;
        loop {
            match self.deepen(variant, start, start, 0, bound) {
                Ok(length) => return length as usize,
                Err(next_bound) => bound = next_bound,
            }
        }
    }

    /// One round of IDA*: the length of the first path within the bound, or else the least f beyond it.
    fn deepen(&mut self, variant: Variant, index: u32, parent: u32, g: u32, bound: u32) -> Result<u32, u32> {
        let f = g * MOVE + self.estimate(variant.estimate, index);
        if f > bound {
            return Err(f);
        }
        if index == 0 {
            return Ok(g);
        }
        self.expanded += 1;
        let (neighbours, mut least) = (self.neighbours(index), u32::MAX);
        for direction in variant.order {
            let next = neighbours[direction as usize];
            if next != index && next != parent {
                match self.deepen(variant, next, index, g + 1, bound) {
                    Ok(length) => return Ok(length),
                    Err(f) => least = least.min(f),
                }
            }
        }
        Err(least)
    }

    fn astar(&mut self, variant: Variant, start: u32) -> u8 {
        self.search += 1;
        self.admit(variant.search, start, 0);
        let mut open =
            Heap { entries: vec![Entry { key: 0, path: 0, index: start, g: 0 }], tie: variant.tie };
        let mut generated = 0;
        loop {
            let Entry { path, index, g, .. } = open.pop();
            if index == 0 {
                return g;
            }
            let node = &mut self.nodes[index as usize];
            if g > node.g {
                continue;
            }
            node.is_closed = true;
            self.expanded += 1;
            let neighbours = self.neighbours(index);
            for (digit, direction) in (0..).zip(variant.order) {
                let next = neighbours[direction as usize];
                if next != index && self.admit(variant.search, next, g + 1) {
                    generated += 1;
                    let path = path | (digit << 62_u32) >> (2 * g).min(62);
                    let mut entry = Entry { key: 0, path, index: next, g: g + 1 };
                    entry.key = self.key(variant, entry, generated);
                    open.push(entry);
                }
            }
        }
    }

    /// Records a path of `g` moves to a board, unless the search drops it as a duplicate.
    fn admit(&mut self, search: Search, index: u32, g: u8) -> bool {
        let node = &mut self.nodes[index as usize];
        let is_admitted = node.search != self.search
            || match search {
                Search::ClosingEarly => false,
                Search::NoReopening => g < node.g && !node.is_closed,
                Search::Reopening | Search::IdaStar => g < node.g,
            };
        if is_admitted {
            (node.search, node.g, node.is_closed) = (self.search, g, false);
        }
        is_admitted
    }

    /// The priority: f, then the preference, then the rule for ties.
    fn key(&self, variant: Variant, entry: Entry, generated: u64) -> u128 {
        let (g, h) = (u32::from(entry.g) * MOVE, self.estimate(variant.estimate, entry.index));
        let preference = match variant.prefer {
            Prefer::Nothing => 0,
            Prefer::LeastH => h,
            Prefer::LeastG => g,
        };
        let tie = match variant.tie {
            Tie::FirstIn => generated,
            Tie::LastIn => !generated,
            Tie::CppHeap | Tie::JavaHeap => 0,
            Tie::Path => entry.path,
            Tie::Board => self.board(entry.index).tiles().fold(0, |word, tile| word << 4 | u64::from(tile)),
            Tie::Random(seed) => xxhash_rust::xxh3::xxh3_64_with_seed(&generated.to_le_bytes(), seed),
        };
        u128::from(g + h) << 96 | u128::from(preference) << 64 | u128::from(tie)
    }
}

/// The board with its tiles renamed so that the goal is in reading order.
fn canonical(board: Board, goal: Board) -> Board {
    Instance::new(board, goal).expect("they have one size").canonical().start()
}

fn in_one_line(size: Size, cells: [usize; 4]) -> bool {
    cells.iter().all(|&cell| size.row(cell) == size.row(cells[0]))
        || cells.iter().all(|&cell| size.column(cell) == size.column(cells[0]))
}

#[derive(Clone, Copy)]
struct Entry {
    key: u128,
    /// Two bits for each move, from the top. Moves after the 32nd share the last two.
    path: u64,
    index: u32,
    g: u8,
}

/// A binary heap. It is written out because the order in which it gives equal keys is part of a variant.
struct Heap {
    entries: Vec<Entry>,
    tie: Tie,
}

impl Heap {
    fn push(&mut self, entry: Entry) {
        self.entries.push(entry);
        self.sift_up(self.entries.len() - 1, entry);
    }

    fn sift_up(&mut self, mut hole: usize, entry: Entry) {
        while hole > 0 && entry.key < self.entries[(hole - 1) / 2].key {
            self.entries[hole] = self.entries[(hole - 1) / 2];
            hole = (hole - 1) / 2;
        }
        self.entries[hole] = entry;
    }

    /// Java takes the left of two equal children, and stops where the last entry fits. C++ takes the right one,
    /// goes down to a leaf, and lets the last entry rise from there.
    fn pop(&mut self) -> Entry {
        let last = self.entries.pop().expect("the start is solvable");
        let Some(&first) = self.entries.first() else { return last };
        let (is_java, mut hole) = (self.tie == Tie::JavaHeap, 0);
        while let Some(left) = self.entries.get(2 * hole + 1) {
            let takes_right = self
                .entries
                .get(2 * hole + 2)
                .is_some_and(|right| if is_java { right.key < left.key } else { right.key <= left.key });
            let child = 2 * hole + 1 + usize::from(takes_right);
            if is_java && last.key <= self.entries[child].key {
                break;
            }
            self.entries[hole] = self.entries[child];
            hole = child;
        }
        self.sift_up(hole, last);
        first
    }
}
