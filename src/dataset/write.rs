//! Writing datasets.

use std::io::{self, Write};
use std::ops::Range;
use std::path::Path;

use rayon::prelude::*;
use serde::Serialize;
use serde_json::Value;
use smallvec::SmallVec;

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
            // Without quotation marks, such an id would make its row a comment.
            if record.id.as_str().starts_with(['#', '/']) {
                let text = csv.into_inner().expect("memory can be written to");
                let mut quoting =
                    csv::WriterBuilder::new().quote_style(csv::QuoteStyle::Always).from_writer(text);
                quoting.write_byte_record(&row).expect("memory can be written to");
                csv = csv::Writer::from_writer(quoting.into_inner().expect("memory can be written to"));
            } else {
                csv.write_byte_record(&row).expect("memory can be written to");
            }
        }
        csv.into_inner().expect("memory can be written to")
    }
}

/// A dataset as JSON, with an object on each line.
#[derive(Clone, Copy, PartialEq)]
pub enum Json {
    Lines,
    Array,
}

impl Json {
    /// The kind that a file's name asks for.
    pub fn by_name(file: &Path) -> Option<Self> {
        match file.extension()?.to_ascii_lowercase().to_str()? {
            "jsonl" | "ndjson" => Some(Self::Lines),
            "json" => Some(Self::Array),
            _ => None,
        }
    }

    /// The text for the records from the number `first` on, of `count` in all. Their ids are their numbers.
    pub fn objects(self, records: impl Iterator<Item = Record>, first: u64, count: u64) -> Vec<u8> {
        let mut text = Vec::new();
        for (id, Record { instance, expected, .. }) in (first + 1..).zip(records) {
            let length = |claim: &Claim| claim.length().map_or(Value::from(Claim::UNSOLVABLE), Value::from);
            let object = Object {
                id,
                size: instance.size().to_string(),
                start: instance.start().tiles().collect(),
                goal: instance.goal().tiles().collect(),
                length: expected.as_ref().map(length),
                path: expected.as_ref().and_then(Claim::path).map(ToString::to_string),
            };
            if self == Self::Array && id == 1 {
                text.extend(b"[\n");
            }
            serde_json::to_writer(&mut text, &object).expect("memory can be written to");
            text.extend_from_slice(match self {
                Self::Lines => b"\n",
                Self::Array if id < count => b",\n",
                Self::Array => b"\n]\n",
            });
        }
        text
    }
}

/// Boards are lists of tiles, with 0 for the blank.
#[derive(Serialize)]
struct Object {
    id: u64,
    size: String,
    start: SmallVec<[u8; 32]>,
    goal: SmallVec<[u8; 32]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    length: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    path: Option<String>,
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
        let letters: Option<SmallVec<[u8; 128]>> =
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
