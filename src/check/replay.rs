//! Playing a path out, with plain code that shares nothing with the solvers' move tables.

use super::Verdict;
use crate::puzzle::{Claim, Instance, MAX_CELLS, Move, Path};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Misstep {
    /// The move with this number, counted from 1, takes the blank off the board.
    OffTheBoard(usize),
    WrongEnd,
}

/// What is wrong with a claim on its face, whatever was promised.
#[inline]
pub fn flaw(instance: Instance, claim: &Claim) -> Option<Verdict> {
    if instance.is_solvable() != claim.length().is_some() {
        return Some(Verdict::WrongSolvability);
    }
    if matches!(claim, Claim::Broken(_)) {
        return Some(Verdict::IllegalMove);
    }
    match claim.path().map_or(Ok(()), |path| replay(instance, path)) {
        Err(Misstep::OffTheBoard(_)) => Some(Verdict::IllegalMove),
        Err(Misstep::WrongEnd) => Some(Verdict::WrongEnd),
        Ok(()) => matches!(claim, Claim::Miscounted(_)).then_some(Verdict::WrongLength),
    }
}

/// Checks that `path` leads from the start to the goal.
#[inline]
pub fn replay(instance: Instance, path: &Path) -> Result<(), Misstep> {
    let (rows, columns) = (instance.size().rows(), instance.size().columns());
    let mut cells = [0; MAX_CELLS];
    cells.iter_mut().zip(instance.start().tiles()).for_each(|(cell, tile)| *cell = tile);
    let blank = instance.start().blank();
    let (mut row, mut column) = (blank / columns, blank % columns);
    for (number, direction) in (1..).zip(path.moves()) {
        let from = row * columns + column;
        row = (row + usize::from(direction == Move::Down)).wrapping_sub(usize::from(direction == Move::Up));
        column = (column + usize::from(direction == Move::Right))
            .wrapping_sub(usize::from(direction == Move::Left));
        if row >= rows || column >= columns {
            return Err(Misstep::OffTheBoard(number));
        }
        cells[from] = cells[row * columns + column];
    }
    cells[row * columns + column] = 0;
    if instance.goal().tiles().zip(cells).all(|(wanted, tile)| wanted == tile) {
        Ok(())
    } else {
        Err(Misstep::WrongEnd)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_blank_stays_on_the_board_and_the_path_ends_at_the_goal() {
        let instance = Instance::new("12X/453".parse().unwrap(), "123/45X".parse().unwrap()).unwrap();
        let play = |path: &str| replay(instance, &path.parse().unwrap());
        assert_eq!(play("d"), Ok(()));
        assert_eq!(play("llrrd"), Ok(()));
        assert_eq!(play(""), Err(Misstep::WrongEnd));
        assert_eq!(play("ldr"), Err(Misstep::WrongEnd));
        for (path, number) in [("u", 1), ("r", 1), ("dd", 2), ("dlll", 4)] {
            assert_eq!(play(path), Err(Misstep::OffTheBoard(number)), "{path}");
        }
    }
}
