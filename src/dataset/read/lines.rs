//! Numbered lines, whatever their ends, in bounded memory.

use std::io::Read;

use anyhow::{Result, ensure};
use encoding_rs_io::DecodeReaderBytesBuilder;

const LONGEST_LINE: usize = 64 << 10;
/// Room for a path through every board of the 8-puzzle, in words.
pub const LONGEST_ANSWER: usize = 2 << 20;
pub const BLOCK: u64 = 128 << 10;

/// The input as UTF-8, which it is taken to be unless it has another byte-order mark.
pub fn decoded<R: Read>(input: R) -> impl Read {
    DecodeReaderBytesBuilder::new().encoding(Some(encoding_rs::UTF_8)).bom_override(true).build(input)
}

/// Why some bytes are no line, whatever the layout.
#[derive(Debug, thiserror::Error)]
pub enum NoText {
    #[error("the line is longer than the limit of {0} bytes")]
    TooLong(usize),
    #[error("it holds a NUL byte, so it is no text: save the file as UTF-8")]
    Nul,
}

pub struct Lines<'a> {
    /// What has not been buffered yet.
    pub input: Box<dyn Read + 'a>,
    buffer: Vec<u8>,
    /// Where the next line begins in the buffer.
    at: usize,
    ended: bool,
    pub longest: usize,
    pub number: u64,
    /// The line that an error is about: the latest, unless a parser says otherwise.
    pub blamed: u64,
}

impl<'a> Lines<'a> {
    pub fn new(input: impl Read + 'a) -> Self {
        Self {
            input: Box::new(input),
            buffer: Vec::new(),
            at: 0,
            ended: false,
            longest: LONGEST_LINE,
            number: 0,
            blamed: 0,
        }
    }

    #[inline]
    pub fn next(&mut self) -> Result<Option<&str>> {
        self.blamed = self.number + 1;
        // With more than a line's worth at hand, neither a line nor a CR LF is cut in two.
        while !self.ended && self.buffer.len() - self.at < self.longest + 2 {
            self.buffer.drain(..std::mem::take(&mut self.at));
            self.ended =
                self.input.by_ref().take(2 * self.longest as u64).read_to_end(&mut self.buffer)? == 0;
        }
        let rest = &self.buffer[self.at..];
        if rest.is_empty() {
            self.blamed = self.number;
            return Ok(None);
        }
        self.number += 1;
        let len = rest.iter().position(|byte| matches!(byte, b'\n' | b'\r' | 0)).unwrap_or(rest.len());
        ensure!(len <= self.longest, NoText::TooLong(self.longest));
        ensure!(rest.get(len) != Some(&0), NoText::Nul);
        self.at += rest.len().min(len + 1 + usize::from(rest[len..].starts_with(b"\r\n")));
        // Files that were joined have a byte-order mark at each seam.
        Ok(Some(str::from_utf8(&rest[..len])?.trim_start_matches('\u{feff}')))
    }
}
