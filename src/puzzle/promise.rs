/// Which answers are right.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Promise {
    Smallest,
    Shortest,
    Legal { most_moves: Option<u64> },
}
