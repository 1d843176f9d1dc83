//! Tests that cross the files of this folder.

use super::notation::{Spacing, Style, Written};
use super::*;

fn board(text: &str) -> Board {
    text.parse().unwrap()
}

/// Boards of every size, each a few more exchanges from the first.
fn sample() -> impl Iterator<Item = Board> {
    Size::all().flat_map(|size| {
        (0..60).scan(Board::canonical_goal(size, 0), move |board, step| {
            *board = board.swap(step % size.cells(), (step * step / 3 + 1) % size.cells());
            Some(*board)
        })
    })
}

#[test]
fn inversions_and_cells_are_as_defined() {
    for board in sample() {
        let tiles: Vec<_> = board.tiles().filter(|&tile| tile != 0).collect();
        let smaller_after =
            |place: usize| tiles[place..].iter().filter(|&&later| later < tiles[place]).count();
        assert_eq!(board.inversions(), (0..tiles.len()).map(smaller_after).sum::<usize>(), "{board:?}");
        assert!(board.tiles().enumerate().all(|(cell, tile)| board.homes()[usize::from(tile)] == cell));
    }
    assert!(Size::all().flat_map(Board::canonical_goals).all(|goal| goal.blank_parity() == goal.parity()));
}

#[test]
fn every_style_reads_back() {
    for board in sample() {
        let read = |style: Style, size| notation::parse(str::from_utf8(&style.spell(board)).unwrap(), size);
        assert_eq!(read(Style::standard(board.size()), Some(board.size())), Ok(board));
        for size in [None, Some(board.size())] {
            assert_eq!(read(Style { blank: b'0', spacing: Spacing::Grid }, size), Ok(board));
        }
    }
    assert_eq!(board("120 453").size().to_string(), "2x3");
    assert_eq!(board("12345/6789X").grid(), ["1 2 3 4 5", "6 7 8 9 X"]);
    assert_eq!(format!("{:?}", board("120/453")), "12X453 (2x3)");
}

#[test]
fn a_part_of_a_board_can_be_looked_at() {
    let look = |text| {
        Written::scan(text)
            .map(|row| (row.tiles().to_vec(), Written::board_tiles(text).is_ok(), row.repeats_a_tile()))
            .unwrap()
    };
    assert_eq!(look("12 x"), (vec![12, 0], false, false));
    assert_eq!(look("102"), (vec![1, 0, 2], true, false));
    assert_eq!(look("11"), (vec![1, 1], false, true));
    assert_eq!(notation::parse("120452", None), Err(BoardError::Repeated { tile: 2, missing: Some(3) }));
    assert_eq!(notation::parse("012355678", None), Err(BoardError::Repeated { tile: 5, missing: Some(4) }));
}

#[test]
fn a_written_goal_settles_the_size_and_a_named_one_fits_any() {
    let size = |goal: &str| goal.parse::<Goal>().unwrap().size().unwrap().map(|size| size.to_string());
    assert_eq!([size("12/34/50"), size("snail")], [Some("3x2".to_owned()), None]);
    assert!(Size::all().all(|size| NamedGoal::BlankLast.board(size).blank() == size.cells() - 1));
}

#[test]
fn paths() {
    let path: Path = "dlur".parse().unwrap();
    assert_eq!((path.is_empty(), Path::new().is_empty()), (false, true));
    assert_eq!(
        (format!("{:?}", path.reversed()).as_str(), &path.letters().collect::<Vec<_>>()[..]),
        ("\"ruld\"", &b"dlur"[..])
    );
    assert_eq!(path.moves().map(Move::is_vertical).collect::<Vec<_>>(), [true, false, true, false]);
    assert_eq!(path.boards_from(board("1X23")).last(), Some(board("3X12")));
}

/// The digests in stored runs are made of these.
#[test]
fn the_bytes_of_instances_and_paths_never_change() {
    let instance = Instance::new(board("120/453"), board("123/450")).unwrap();
    assert_eq!(
        instance.to_bytes()[..],
        [2, 3, 0x21, 0x40, 0x35, 0, 0, 0, 0, 0, 0x21, 0x43, 0x05, 0, 0, 0, 0, 0]
    );
    let (size, tiles): (_, Vec<u8>) = (Size::new(4, 5).unwrap(), (0..20).collect());
    let large = Instance::new(Board::new(size, &tiles).unwrap(), Board::new(size, &tiles).unwrap()).unwrap();
    assert_eq!(large.to_bytes()[..], [&[4, 5], &tiles[..], &[0; 5], &tiles, &[0; 5]].concat());
    assert_eq!("dlru".parse::<Path>().unwrap().words(), [0b00_01_10_11 << 56]);
}
