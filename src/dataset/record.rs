use super::Label;
use crate::puzzle::{Claim, Instance};

/// An instance of a dataset.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    pub id: Label,
    pub instance: Instance,
    pub expected: Option<Claim>,
}
