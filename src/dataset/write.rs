//! Writing datasets.

use std::io::{self, Write};
use std::ops::Range;

use rayon::prelude::*;

use super::Record;
use crate::puzzle::Claim;
use crate::puzzle::notation::Style;

/// The columns of a dataset CSV.
#[derive(Clone, Copy)]
pub struct Columns {
    pub answers: bool,
}

impl Columns {
    pub fn header(self) -> &'static str {
        if self.answers { "id,size,start,goal,length,path\n" } else { "id,size,start,goal\n" }
    }

    pub fn rows(self, records: impl IntoIterator<Item = Record>) -> Vec<u8> {
        let mut csv = csv::Writer::from_writer(Vec::new());
        let mut row = csv::ByteRecord::new();
        for record in records {
            row.clear();
            record.push_cells(&mut row);
            if self.answers {
                Claim::push_cells(record.expected.as_ref(), Claim::UNSOLVABLE, &mut row);
            }
            csv.write_byte_record(&row).expect("memory can be written to");
        }
        csv.into_inner().expect("memory can be written to")
    }
}

impl Record {
    /// Adds `id,size,start,goal` to a row.
    #[inline]
    pub fn push_cells(&self, row: &mut csv::ByteRecord) {
        let style = Style::standard(self.instance.size());
        row.push_field(self.id.as_str().as_bytes());
        row.push_field(&self.instance.size().spelling());
        row.push_field(&style.spell(self.instance.start()));
        row.push_field(&style.spell(self.instance.goal()));
    }
}

impl Claim {
    /// Adds `length,path` to a row, with the given length for an unsolvable pair.
    #[inline]
    pub fn push_cells(claim: Option<&Self>, unsolvable: &str, row: &mut csv::ByteRecord) {
        let mut digits = itoa::Buffer::new();
        let length =
            claim.map_or("", |claim| claim.length().map_or(unsolvable, |length| digits.format(length)));
        row.push_field(length.as_bytes());
        let letters: Option<smallvec::SmallVec<[u8; 128]>> =
            claim.and_then(Self::path).map(|path| path.letters().collect());
        row.push_field(&letters.unwrap_or_default());
    }
}

/// Writes `0..count` in order and in flat memory, while all threads render blocks of it.
pub fn write_in_order<E: From<io::Error> + Send>(
    out: &mut dyn Write,
    count: u64,
    block_len: u64,
    render: impl Fn(Range<u64>) -> Result<Vec<u8>, E> + Sync,
) -> Result<(), E> {
    let (blocks, at_once) = (count.div_ceil(block_len), 16 * rayon::current_num_threads());
    for first in (0..blocks).step_by(at_once) {
        let render = |block: u64| render(block * block_len..count.min((block + 1).saturating_mul(block_len)));
        let texts: Vec<_> = (first..blocks.min(first + at_once as u64)).into_par_iter().map(render).collect();
        for text in texts {
            out.write_all(&text?)?;
        }
    }
    Ok(out.flush()?)
}
