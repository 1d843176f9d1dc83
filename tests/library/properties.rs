use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tilebench::{Answer, Board, Instance, Move, Path, Registry, Size, internals};

use crate::{algorithms, solve};

fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

fn board(size: Size) -> impl Strategy<Value = Board> {
    Just((0..size.cells() as u8).collect::<Vec<_>>())
        .prop_shuffle()
        .prop_map(move |tiles| Board::new(size, &tiles).unwrap())
}

fn size() -> impl Strategy<Value = Size> {
    proptest::sample::select(Size::all().collect::<Vec<_>>())
}

fn moves(most: usize) -> impl Strategy<Value = Vec<Move>> {
    proptest::collection::vec(proptest::sample::select(&Move::ALL[..]), 0..most)
}

fn walk(board: Board, moves: &[Move]) -> Board {
    moves.iter().fold(board, |board, &direction| board.slide(direction).unwrap_or(board))
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn ranks_undo_and_keep_the_order((a, b) in size().prop_filter("5x5 has no ranks", |&size| size != Size::TWENTY_FOUR).prop_flat_map(|size| (board(size), board(size)))) {
        prop_assert_eq!(Board::unrank(a.size(), a.rank()), Some(a));
        prop_assert_eq!(a.rank().cmp(&b.rank()), a.tiles().cmp(b.tiles()));
    }

    #[test]
    fn paths_read_back_and_compare_as_their_letters(a in moves(200), b in moves(200), shared in moves(100)) {
        let [a, b] = [a, b].map(|end| shared.iter().chain(&end).copied().collect::<Path>());
        prop_assert_eq!(a.to_string().parse(), Ok(a.clone()));
        let b: Path = b.moves().chain(a.moves()).take(a.len() + shared.len() % 2).collect();
        prop_assert_eq!(a.cmp(&b), (a.len(), a.to_string()).cmp(&(b.len(), b.to_string())));
    }

    /// What the proofs rest on: a path takes a pair's start to its goal just if it does so for the renamed pair.
    #[test]
    fn renaming_keeps_every_path(start in size().prop_flat_map(board), there in moves(60), other in moves(6)) {
        let instance = Instance::new(start, walk(start, &there)).unwrap();
        let canonical = instance.canonical();
        prop_assert!(instance.is_solvable() && canonical.is_solvable());
        prop_assert!(canonical.goal().tiles().filter(|&tile| tile != 0).is_sorted());
        prop_assert_eq!(walk(canonical.start(), &there), canonical.goal());
        prop_assert_eq!(walk(canonical.start(), &other) == canonical.goal(), walk(start, &other) == instance.goal());
    }

    #[test]
    fn arbitrary_bytes_never_panic(pieces in proptest::collection::vec(piece(), 0..40)) {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, pieces.concat()).unwrap();
        match internals::read(file.path()) {
            Ok(instances) => prop_assert!(!instances.is_empty()),
            Err(error) => prop_assert!(error.to_string().contains(&*file.path().to_string_lossy())),
        }
        let _ = String::from_utf8_lossy(&pieces.concat()).parse::<Board>();
    }
}

/// Noise, and the pieces that real files are made of, so that every reader is reached.
fn piece() -> impl Strategy<Value = Vec<u8>> {
    let known = [
        "id,size,start,goal,length,path\n",
        "start;goal\n",
        "12345678X",
        "1 2 3\n",
        "3x3",
        "\n",
        "\n",
        "\r",
        ",",
        "\"",
        "\t",
        "goal: ",
        "é",
        "[",
        "]",
        "/",
        "->",
    ];
    prop_oneof![
        1 => proptest::collection::vec(any::<u8>(), 0..4),
        4 => "[0-9x_. ]{1,6}".prop_map(String::into_bytes),
        8 => proptest::sample::select(known.to_vec()).prop_map(|piece| piece.as_bytes().to_vec()),
    ]
}

/// Every size, both ways round, with the goal's blank in every cell.
#[test]
fn large_sizes_agree_with_bidirectional_search_on_shallow_cases() {
    for size in Size::all().filter(|size| size.cells() > 10) {
        let pairs = internals::uniform(size, 3, 60).unwrap();
        // The random start serves as the dice for a walk from the goal.
        let shallow = |pair: &Instance| {
            let step = |(before, board): (Board, Board), die: u8| {
                let onward: Vec<_> = board.successors().filter(|&(_, next)| next != before).collect();
                (board, onward[usize::from(die) % onward.len()].1)
            };
            let dice = pair.start().tiles().chain(pair.goal().tiles()).take(22);
            Instance::new(dice.fold((pair.goal(), pair.goal()), step).1, pair.goal()).unwrap()
        };
        // Pattern databases take a moment for each cell of the goal's blank, so the rarer sizes get few.
        let every_goal = size.cells() == 12 || size == Size::FIFTEEN;
        let instances: Vec<_> =
            pairs.iter().filter(|pair| every_goal || pair.goal().blank() % 8 == 1).map(shallow).collect();
        let expected = solve(Registry::builtin().get("bidirectional").unwrap(), &instances);
        assert!(
            expected.iter().any(|answer| matches!(answer, Answer::Path(path) if path.len() > 17)),
            "{size}"
        );
        for algorithm in algorithms(size).iter().filter(|algorithm| !algorithm.name().starts_with("bfs")) {
            assert_eq!(solve(algorithm, &instances), expected, "{} on {size}", algorithm.name());
        }
    }
}
