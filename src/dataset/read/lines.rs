//! Numbered lines, whatever their ends, in bounded memory.

use std::io::{self, Read};

use anyhow::{Result, ensure};
use encoding_rs_io::DecodeReaderBytesBuilder;

const LONGEST_LINE: usize = 64 << 10;
const BLOCK: u64 = 256 << 10;
/// How many line ends the layout is chosen from. CR LF counts twice.
const HEAD_LINES: usize = 400;

/// The input as UTF-8, which it is taken to be unless it has another byte-order mark.
pub fn decoded<R: Read>(input: R) -> impl Read {
    DecodeReaderBytesBuilder::new().encoding(Some(encoding_rs::UTF_8)).bom_override(true).build(input)
}

pub struct Lines {
    input: Box<dyn Read>,
    buffer: Vec<u8>,
    /// Where the next line begins in the buffer.
    at: usize,
    ended: bool,
    /// Whether these are only the head of a file.
    pub is_cut: bool,
    pub number: u64,
    /// The line that an error is about: the latest, unless a parser says otherwise.
    pub blamed: u64,
}

impl Lines {
    pub fn new(mut input: Box<dyn Read>) -> Result<Self> {
        let mut magic = Vec::new();
        input.by_ref().take(4).read_to_end(&mut magic)?;
        let is_workbook = [b"PK\x03\x04", b"\xD0\xCF\x11\xE0"].iter().any(|known| magic == *known);
        ensure!(!is_workbook, "it is a workbook or an archive: save the sheet as CSV, or unpack it");
        let mut lines = Self::of(Box::new(decoded(io::Cursor::new(magic).chain(input))), Vec::new());
        lines.fill()?;
        Ok(lines)
    }

    fn of(input: Box<dyn Read>, buffer: Vec<u8>) -> Self {
        Self { input, buffer, at: 0, ended: false, is_cut: false, number: 0, blamed: 0 }
    }

    /// The first lines as a file of their own. `next` will give them again.
    pub fn head(&self) -> Self {
        let mut ends = (1..).zip(&self.buffer).filter(|(_, byte)| matches!(byte, b'\n' | b'\r'));
        let len = ends.nth(HEAD_LINES).map_or(self.buffer.len(), |(end, _)| end);
        Self {
            is_cut: len < self.buffer.len(),
            ..Self::of(Box::new(io::empty()), self.buffer[..len].to_vec())
        }
    }

    pub fn is_at_end(&self) -> bool {
        self.ended && self.at == self.buffer.len()
    }

    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.buffer).into_owned()
    }

    /// The rest as it stands, however long its lines are.
    pub fn bytes(&mut self) -> impl Read {
        self.buffer[self.at..].chain(&mut self.input)
    }

    fn fill(&mut self) -> io::Result<()> {
        self.buffer.drain(..std::mem::take(&mut self.at));
        self.ended = self.input.by_ref().take(BLOCK).read_to_end(&mut self.buffer)? == 0;
        Ok(())
    }

    #[inline]
    pub fn next(&mut self) -> Result<Option<&str>> {
        self.blamed = self.number + 1;
        // With more than a line's worth at hand, neither a line nor a CR LF is cut in two.
        while !self.ended && self.buffer.len() - self.at < LONGEST_LINE + 2 {
            self.fill()?;
        }
        let rest = &self.buffer[self.at..];
        if rest.is_empty() {
            self.blamed = self.number;
            return Ok(None);
        }
        self.number += 1;
        let len = rest.iter().position(|byte| matches!(byte, b'\n' | b'\r' | 0)).unwrap_or(rest.len());
        ensure!(len <= LONGEST_LINE, "the line is longer than the limit of {LONGEST_LINE} bytes");
        ensure!(
            rest.get(len) != Some(&0),
            "this is not text, as it holds a NUL byte: save the file as UTF-8"
        );
        self.at += rest.len().min(len + 1 + usize::from(rest[len..].starts_with(b"\r\n")));
        // Files that were joined have a byte-order mark at each seam.
        Ok(Some(str::from_utf8(&rest[..len])?.trim_start_matches('\u{feff}')))
    }
}
