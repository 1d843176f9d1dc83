//! Splitting a table's lines into cells.

use anyhow::{Result, bail};
use csv_core::ReadRecordResult;

use super::lines::LONGEST_LINE;

/// Splits lines into cells. It is fed a line at a time, so that line numbers and limits are those of the file.
pub struct Splitter {
    reader: csv_core::Reader,
    pub delimiter: char,
    bytes: Vec<u8>,
    ends: Vec<usize>,
    /// How much of those two the row fills so far.
    pub filled: (usize, usize),
    text: String,
    pub count: usize,
}

impl Splitter {
    pub fn new(delimiter: u8) -> Self {
        Self {
            reader: csv_core::ReaderBuilder::new().delimiter(delimiter).build(),
            delimiter: delimiter.into(),
            bytes: vec![0; LONGEST_LINE + 1],
            ends: vec![0; LONGEST_LINE + 2],
            filled: (0, 0),
            text: String::new(),
            count: 0,
        }
    }

    /// Returns whether the row is whole, which it is not while a quotation is open.
    #[inline]
    pub fn add_line(&mut self, line: &str) -> Result<bool> {
        if line.is_empty() && self.filled == (0, 0) {
            self.count = 0;
            return Ok(true);
        }
        // A quotation mark counts only right after the delimiter, where people type a space.
        let closed_up = line.contains('"').then(|| {
            let pieces: Vec<_> = line
                .split(self.delimiter)
                .map(|piece| if piece.trim_start().starts_with('"') { piece.trim_start() } else { piece })
                .collect();
            pieces.join(&self.delimiter.to_string())
        });
        for input in
            [closed_up.as_deref().unwrap_or(line), "\n"].into_iter().filter(|input| !input.is_empty())
        {
            let (bytes, ends) = (&mut self.bytes[self.filled.0..], &mut self.ends[self.filled.1..]);
            let (result, _, bytes, ends) = self.reader.read_record(input.as_bytes(), bytes, ends);
            self.filled = (self.filled.0 + bytes, self.filled.1 + ends);
            match result {
                ReadRecordResult::InputEmpty => {}
                ReadRecordResult::Record => {
                    let (bytes, count) = std::mem::take(&mut self.filled);
                    str::from_utf8(&self.bytes[..bytes])?.clone_into(&mut self.text);
                    self.count = count;
                    return Ok(true);
                }
                _ => bail!("a quotation mark is not closed within {LONGEST_LINE} bytes"),
            }
        }
        Ok(false)
    }

    /// A cell without the spaces around it; empty beyond the row's end.
    #[inline]
    pub fn get(&self, column: usize) -> &str {
        if column >= self.count {
            return "";
        }
        let start = column.checked_sub(1).map_or(0, |before| self.ends[before]);
        self.text[start..self.ends[column]].trim()
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        (0..self.count).map(|column| self.get(column))
    }
}
