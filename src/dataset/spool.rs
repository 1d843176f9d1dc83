//! A private copy of a dataset's records, in flat memory.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom, Write};
use std::ops::Range;

use anyhow::{Context, Result};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Record;
use crate::puzzle::{Board, Instance, MAX_CELLS, Size};

const BLOCK: usize = 4096;

/// Whole blocks go to a temporary file, so a small dataset needs none.
#[derive(Default)]
pub struct Spool {
    file: Option<File>,
    blocks: Vec<Range<u64>>,
    rest: Vec<Record>,
}

impl Spool {
    #[inline]
    pub fn push(&mut self, record: Record) -> Result<()> {
        self.rest.push(record);
        if self.rest.len() < BLOCK {
            return Ok(());
        }
        self.write_block().context("cannot keep a copy of the dataset in the temporary folder (TMPDIR)")
    }

    fn write_block(&mut self) -> Result<()> {
        let parts = |Record { id, instance, expected }| {
            (id, [instance.start(), instance.goal()].map(Stored), expected)
        };
        let bytes = postcard::to_stdvec(&self.rest.drain(..).map(parts).collect::<Vec<_>>())?;
        let file = self.file.take().map_or_else(tempfile::tempfile, Ok)?;
        self.file.insert(file).write_all(&bytes)?;
        let start = self.blocks.last().map_or(0, |block| block.end);
        self.blocks.push(start..start + bytes.len() as u64);
        Ok(())
    }

    fn read_block(&self, block: &Range<u64>) -> Result<Vec<Result<Record>>> {
        let mut file = self.file.as_ref().expect("a block was written");
        let mut bytes = vec![0; (block.end - block.start) as usize];
        file.seek(SeekFrom::Start(block.start))?;
        file.read_exact(&mut bytes)?;
        let record = |(id, [Stored(start), Stored(goal)], expected): (_, [_; 2], _)| {
            Ok(Record { id, instance: Instance::towards(goal, start), expected })
        };
        Ok(postcard::from_bytes::<Vec<_>>(&bytes)?.into_iter().map(record).collect())
    }

    pub fn records(&self) -> impl Iterator<Item = Result<Record>> + Send {
        let read = |block| self.read_block(block).unwrap_or_else(|error| vec![Err(error)]);
        self.blocks.iter().flat_map(read).chain(self.rest.iter().cloned().map(Ok))
    }
}

/// A board as its columns and its tiles.
struct Stored(Board);

impl Serialize for Stored {
    #[inline]
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let size = self.0.size();
        let mut bytes = [size.columns() as u8; 1 + MAX_CELLS];
        bytes[1..].copy_from_slice(self.0.padded());
        serializer.serialize_bytes(&bytes[..=size.cells()])
    }
}

impl<'de> Deserialize<'de> for Stored {
    #[inline]
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (&columns, tiles) = <&[u8]>::deserialize(deserializer)?.split_first().expect("it was a board");
        let size = Size::new(tiles.len() / usize::from(columns), columns.into()).expect("it was a size");
        Ok(Self(Board::from_fn(size, |cell| tiles[cell])))
    }
}
