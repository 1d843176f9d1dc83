use criterion::Criterion;
use tilebench::{Board, Heuristic, LinearConflicts, Manhattan, Misplaced, Size, internals};

use crate::{Group, for_each};

pub fn all(criterion: &mut Criterion) {
    let instances = internals::uniform(Size::EIGHT, 2, 20_000).unwrap();
    let boards: Vec<_> = instances.iter().map(|instance| instance.start()).collect();

    let mut group = criterion.benchmark_group("rank");
    for_each(&mut group, "digits", &boards, Board::rank);
    for_each(&mut group, "two-tables", &boards, internals::rank_by_table(Size::EIGHT));
    let ranks: Vec<_> = boards.iter().map(|board| board.rank()).collect();
    for_each(&mut group, "unrank", &ranks, |rank| Board::unrank(Size::EIGHT, rank));
    group.finish();

    let mut group = criterion.benchmark_group("visited");
    for (name, mut fill) in internals::visited_sets(Size::EIGHT) {
        for_each(&mut group, name, &[&boards[..]], |boards| fill(boards).unwrap());
    }
    group.finish();

    assert!(boards.iter().all(|&board| fenwick_inversions(board) == board.inversions()));
    let mut group = criterion.benchmark_group("parity");
    for_each(&mut group, "packed-counters", &boards, Board::inversions);
    for_each(&mut group, "fenwick-tree", &boards, fenwick_inversions);
    group.finish();

    let mut group = criterion.benchmark_group("heuristics");
    estimate::<Misplaced>(&mut group, "misplaced", &boards);
    estimate::<Manhattan>(&mut group, "manhattan", &boards);
    estimate::<LinearConflicts>(&mut group, "linear-conflicts", &boards);
}

fn estimate<H: Heuristic>(group: &mut Group, name: &str, boards: &[Board]) {
    let heuristic = H::new("12345678X".parse().unwrap());
    for_each(group, name, boards, |board| heuristic.estimate(board));
}

/// The count that contest solutions use.
fn fenwick_inversions(board: Board) -> usize {
    let (mut tree, mut inversions) = ([0; 16], 0);
    for (seen, tile) in board.tiles().map(usize::from).filter(|&tile| tile != 0).enumerate() {
        let (mut below, mut above) = (tile, tile);
        inversions += seen;
        while below > 0 {
            inversions -= tree[below];
            below &= below - 1;
        }
        while above < board.size().cells() {
            tree[above] += 1;
            above += above & above.wrapping_neg();
        }
    }
    inversions
}
