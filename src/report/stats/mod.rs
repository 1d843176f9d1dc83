//! What a run's rows add up to.

pub mod grade;
pub mod paired;
pub mod ranking;
pub mod spread;
pub mod summary;
pub mod tally;
