//! A private copy of a file's rows, in flat memory.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::sync::Mutex;

use anyhow::{Context, Result};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Label, Record};
use crate::puzzle::{Board, Claim, Instance, MAX_CELLS, Size};
use crate::sync::lock;

const BLOCK: usize = 4096;

/// Whole blocks go to a temporary file, so a small dataset needs none.
pub struct Spool<T> {
    file: Option<Mutex<File>>,
    blocks: Vec<Range<u64>>,
    rest: Vec<T>,
}

impl<T> Default for Spool<T> {
    fn default() -> Self {
        Self { file: None, blocks: Vec::new(), rest: Vec::new() }
    }
}

impl<T: Serialize + DeserializeOwned + Clone + Send + Sync> Spool<T> {
    #[inline]
    pub fn push(&mut self, item: T) -> Result<()> {
        self.rest.push(item);
        if self.rest.len() < BLOCK {
            return Ok(());
        }
        self.write_block().context("cannot keep a copy of it in the temporary folder (TMPDIR)")
    }

    fn write_block(&mut self) -> Result<()> {
        let bytes = postcard::to_stdvec(&self.rest)?;
        self.rest.clear();
        let file = self.file.take().map_or_else(|| tempfile::tempfile().map(Mutex::new), Ok)?;
        lock(self.file.insert(file)).write_all(&bytes)?;
        let start = self.blocks.last().map_or(0, |block| block.end);
        self.blocks.push(start..start + bytes.len() as u64);
        Ok(())
    }

    fn read_block(&self, block: &Range<u64>) -> Result<Vec<T>> {
        let mut file = lock(self.file.as_ref().expect("a block was written"));
        let mut bytes = vec![0; (block.end - block.start) as usize];
        file.seek(SeekFrom::Start(block.start))?;
        file.read_exact(&mut bytes)?;
        Ok(postcard::from_bytes(&bytes)?)
    }

    pub fn iter(&self) -> impl Iterator<Item = Result<T>> + Send {
        let read = |block| match self.read_block(block) {
            Ok(items) => items.into_iter().map(Ok).collect(),
            Err(error) => vec![Err(error)],
        };
        self.blocks.iter().flat_map(read).chain(self.rest.iter().cloned().map(Ok))
    }
}

impl Serialize for Record {
    #[inline]
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let boards = [self.instance.start(), self.instance.goal()].map(Stored);
        (&self.id, boards, &self.expected).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Record {
    #[inline]
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (id, [Stored(start), Stored(goal)], expected) =
            <(Label, [Stored; 2], Option<Claim>)>::deserialize(deserializer)?;
        Ok(Self { id, instance: Instance::towards(goal, start), expected })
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
