//! Moves as the searches make them: tied to a cell, and never straight back.

use super::word::Word;
use crate::puzzle::{MAX_CELLS, Move, Size};

/// Where the blank is and how it got there, which is all that decides the moves to try next.
///
/// A move is four times the blank's new cell, plus its direction. A start is [`Step::MOVES`] plus the blank's cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Step(u8);

impl Step {
    /// Steps below this were moves; those from it on are starts.
    pub const MOVES: usize = 4 * MAX_CELLS.next_power_of_two();
    pub const COUNT: usize = Self::MOVES + MAX_CELLS;

    pub const fn start(blank: usize) -> Self {
        Self((Self::MOVES + blank) as u8)
    }

    pub const fn from_index(index: usize) -> Self {
        Self(index as u8)
    }

    pub const fn index(self) -> usize {
        self.0 as usize
    }

    pub const fn is_start(self) -> bool {
        self.index() >= Self::MOVES
    }

    /// The blank's cell after the step.
    pub const fn blank(self) -> usize {
        if self.is_start() { self.index() - Self::MOVES } else { self.index() / 4 }
    }

    /// The move that the step was; meaningless for a start.
    pub const fn direction(self) -> Move {
        Move::from_digit(self.0 as u64)
    }

    /// The step after this one in a direction, unless it leaves the board or undoes this one.
    #[inline(always)]
    pub fn then(self, direction: Move, size: Size) -> Option<Self> {
        let undoes = !self.is_start() && direction == self.direction().opposite();
        if undoes || self.blank() >= size.cells() {
            return None;
        }
        size.neighbour(self.blank(), direction).map(|blank| Self((4 * blank) as u8 + direction as u8))
    }

    /// Every move that there is on a size, with the cell that the blank leaves.
    pub fn all(size: Size) -> impl Iterator<Item = (usize, Self)> {
        (0..size.cells()).flat_map(move |cell| {
            Move::ALL
                .into_iter()
                .filter_map(move |direction| Some((cell, Self::start(cell).then(direction, size)?)))
        })
    }
}

/// The steps to try from a board, in order.
#[derive(Clone, Copy, Default)]
pub struct NextSteps {
    /// Sixteen bits each, the first lowest, as a list of moves holds them.
    pub packed: u64,
    pub count: u8,
}

impl NextSteps {
    pub fn of(steps: impl Iterator<Item = Step>) -> Self {
        steps.fold(Self::default(), |Self { packed, count }, step| Self {
            packed: packed | (step.index() as u64) << (16 * count),
            count: count + 1,
        })
    }
}

/// What a step does, and what may follow it.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub struct StepRule<W> {
    /// Adding the tile's number times this takes it out of one cell and puts it in the other.
    ///
    /// With four bits for each cell, a tile goes from cell 3 to cell 0 by `0x0001 - 0x1000`. So tile 5 makes
    /// `0x5210 + 5 * (0x0001 - 0x1000) = 0x0215`.
    transfer: W,
    /// Where the tile's bits are before it moves.
    shift: u8,
    /// The cell that the tile moves to.
    pub destination: u8,
    pub successor_count: u8,
    /// The steps that may follow, in order; the last one is repeated to fill the array.
    pub successors: [Step; 4],
    /// The same, as [`NextSteps`] has them.
    packed_successors: u64,
}

impl<W: Word> StepRule<W> {
    #[inline(always)]
    pub fn onward(&self) -> &[Step] {
        &self.successors[..usize::from(self.successor_count).min(4)]
    }

    #[inline(always)]
    pub fn next_steps(&self) -> NextSteps {
        NextSteps { packed: self.packed_successors, count: self.successor_count }
    }

    #[inline(always)]
    pub fn apply(&self, tiles: W) -> W {
        tiles.wrapping_add(&self.transfer.wrapping_mul(&self.tile(tiles).into()))
    }

    /// The tile that the step moves.
    #[inline(always)]
    pub fn tile(&self, before: W) -> u8 {
        before.tile_at(self.shift)
    }
}

/// The rule for every step on one size.
#[derive(Clone)]
pub struct Steps<W> {
    pub size: Size,
    /// One for every byte, so that no index needs checking.
    rules: [StepRule<W>; 256],
}

impl<W: Word> Steps<W> {
    pub fn new(size: Size) -> Self {
        Self::in_order(size, Move::ALL)
    }

    /// With moves tried in another order than smallest first.
    pub fn in_order(size: Size, order: [Move; 4]) -> Self {
        let mut rules = [StepRule::<W>::default(); 256];
        for (index, rule) in rules.iter_mut().enumerate().take(Step::COUNT) {
            for next in
                order.into_iter().filter_map(|direction| Step::from_index(index).then(direction, size))
            {
                rule.successors[usize::from(rule.successor_count)..].fill(next);
                rule.successor_count += 1;
            }
            rule.packed_successors = NextSteps::of(rule.onward().iter().copied()).packed;
        }
        for (destination, step) in Step::all(size) {
            let rule = &mut rules[step.index()];
            rule.shift = (W::CELL_BITS * step.blank()) as u8;
            rule.transfer =
                (W::one() << (W::CELL_BITS * destination)).wrapping_sub(&(W::one() << rule.shift.into()));
            rule.destination = destination as u8;
        }
        Self { size, rules }
    }
}

impl<W> std::ops::Index<Step> for Steps<W> {
    type Output = StepRule<W>;

    #[inline(always)]
    fn index(&self, step: Step) -> &StepRule<W> {
        &self.rules[step.index()]
    }
}
