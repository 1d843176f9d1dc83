//! A board packed into one number, cell 0 lowest. Searches hold millions of these, and know the size already.
//!
//! The board `12/X3` is `0x3021`.

use num_traits::{AsPrimitive, PrimInt, WrappingAdd, WrappingMul, WrappingSub};

use crate::puzzle::{Board, MAX_CELLS, SMALL_CELLS, Size};

/// `u64` for up to 16 cells, and `u128` for more. Each search is written once over both.
pub trait Word:
    PrimInt
    + WrappingAdd
    + WrappingSub
    + WrappingMul
    + From<u8>
    + Into<u128>
    + AsPrimitive<u64>
    + Default
    + Send
    + Sync
{
    const CELLS: usize;
    const CELL_BITS: usize;

    /// The low bits of a wider number.
    fn cut(bits: u128) -> Self;

    #[inline(always)]
    fn of(board: Board) -> Self {
        let tiles = board.padded()[..Self::CELLS].iter().enumerate();
        tiles.fold(Self::zero(), |word, (cell, &tile)| {
            word | Self::cut(tile.into()) << (Self::CELL_BITS * cell)
        })
    }

    /// Unpacks the board. The caller knows the blank's cell, which saves looking for it.
    #[inline(always)]
    fn board(self, size: Size, blank: usize) -> Board {
        let mut tiles = [0; MAX_CELLS];
        for (eighth, tiles) in tiles[..Self::CELLS].chunks_mut(8).enumerate() {
            let bytes = spread((self >> (8 * Self::CELL_BITS * eighth)).as_(), Self::CELL_BITS);
            tiles.copy_from_slice(&bytes[..tiles.len()]);
        }
        Board::from_parts(size, tiles, blank)
    }

    /// The tile whose bits begin at `shift`, modulo the word's length.
    #[inline(always)]
    fn tile_at(self, shift: u8) -> u8 {
        (self >> (usize::from(shift) % (8 * size_of::<Self>()))).as_() as u8 & ((1 << Self::CELL_BITS) - 1)
    }
}

impl Word for u64 {
    const CELLS: usize = SMALL_CELLS;
    const CELL_BITS: usize = 4;

    #[inline(always)]
    fn cut(bits: u128) -> Self {
        bits as Self
    }
}

impl Word for u128 {
    const CELLS: usize = MAX_CELLS;
    const CELL_BITS: usize = 5;

    #[inline(always)]
    fn cut(bits: u128) -> Self {
        bits
    }
}

/// The lowest eight fields of `bits` bits, a byte each. Halves move apart, then quarters, then neighbours.
///
/// With four bits: `0x8765_4321`, `0x0000_8765_0000_4321`, `0x0087_0065_0043_0021`, `0x0807_0605_0403_0201`.
#[inline(always)]
fn spread(mut fields: u64, bits: usize) -> [u8; 8] {
    for (count, each_part) in [(4, 1), (2, 0x1_0000_0001), (1, 0x1_0001_0001_0001)] {
        let low = ((1 << (count * bits)) - 1) * each_part;
        fields = fields & low | (fields >> (count * bits) & low) << (8 * count);
    }
    fields.to_le_bytes()
}

/// Evaluates `$work` with `$word` standing for the wide word if `$is_large`, and else for the narrow one.
macro_rules! with_word {
    ($is_large:expr, $word:ident => $work:expr) => {
        if $is_large {
            type $word = u128;
            $work
        } else {
            type $word = u64;
            $work
        }
    };
}
pub(crate) use with_word;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_packed_board_is_unpacked_whole() {
        for goal in Size::all().flat_map(Board::canonical_goals) {
            let board = goal.with_other_parity();
            with_word!(board.size().is_large(), W => {
                assert_eq!(W::of(board).board(board.size(), board.blank()), board);
                assert_eq!(W::of(board).tile_at(3 * W::CELL_BITS as u8), board.tile(3));
            });
        }
    }
}
