//! A private copy of a dataset's records, in flat memory.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom, Write};
use std::ops::Range;

use anyhow::{Context, Result};

use super::Record;
use crate::puzzle::Instance;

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
        let parts = |record: Record| (record.id, record.instance.to_bytes(), record.expected);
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
        let record =
            |(id, instance, expected)| Ok(Record { id, instance: Instance::from_bytes(instance), expected });
        Ok(postcard::from_bytes::<Vec<_>>(&bytes)?.into_iter().map(record).collect())
    }

    pub fn records(&self) -> impl Iterator<Item = Result<Record>> + Send {
        let read = |block| self.read_block(block).unwrap_or_else(|error| vec![Err(error)]);
        self.blocks.iter().flat_map(read).chain(self.rest.iter().cloned().map(Ok))
    }
}
