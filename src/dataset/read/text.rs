//! Plain text and the judges' input: which boards are starts, and which are their goals.

use anyhow::{Result, bail, ensure};

use super::lines::Lines;
use super::scanner::{Item, Number, Scanner};
use super::{Given, Parser};
use crate::dataset::{Format, Label, Record};
use crate::puzzle::Board;

pub struct Text {
    scanner: Scanner,
    given: Given,
    format: Option<Format>,
    ahead: Option<Item>,
    /// A goal that stands before all starts.
    common_goal: Option<Board>,
    records: u64,
}

impl Text {
    pub fn new(given: Given, format: Option<Format>) -> Self {
        let scanner = Scanner::new(given.size, format.is_some_and(|format| format.counted));
        Self { scanner, given, format, ahead: None, common_goal: None, records: 0 }
    }

    /// Whether starts and goals take turns. With no goal given, a count above one-word boards is hdu3567's form.
    fn alternates(&self) -> bool {
        let no_goal = self.given.goal.is_none() && self.common_goal.is_none();
        self.format.map_or(no_goal && self.scanner.count.is_some() && self.scanner.only_words, |format| {
            format.goal.is_none()
        })
    }

    fn check_count(&self, lines: &mut Lines) -> Result<()> {
        if let Some(Number { line, value: cases }) = self.scanner.count
            && cases != self.records
        {
            lines.blamed = line;
            let hint = match (self.alternates(), self.format) {
                (false, None) if 2 * cases == self.records => {
                    "; if starts and goals take turns, leave out --goal"
                }
                (true, None) if cases == 2 * self.records => "; if these are all starts, give --goal",
                _ => "",
            };
            bail!("the count is {cases}, but the number of cases is {}{hint}", self.records);
        }
        Ok(())
    }
}

impl Parser for Text {
    fn next(&mut self, lines: &mut Lines) -> Result<Option<Record>> {
        let item = if self.ahead.is_some() { self.ahead.take() } else { self.scanner.item(lines)? };
        let Some(mut item) = item else { return self.check_count(lines).map(|()| None) };
        if item.is_goal {
            lines.blamed = item.line;
            ensure!(self.records == 0 && self.common_goal.is_none(), "this goal follows no start");
            self.common_goal = Some(item.board);
            return self.next(lines);
        }
        self.ahead = self.scanner.item(lines)?;
        lines.blamed = item.line;
        item.id = item.id.or(self.scanner.first_id.take());
        if item.goal.is_none() {
            let alternates = self.alternates();
            let has_common_goal = self.common_goal.is_some();
            item.goal = self
                .ahead
                .take_if(|next| !has_common_goal && next.goal.is_none() && (alternates || next.is_goal))
                .map(|next| next.board);
            let lacks_goal = item.goal.is_none() && alternates && (self.format.is_some() || self.records > 0);
            ensure!(!lacks_goal, "this start has no goal after it; for a file of starts alone, give --goal");
        }
        self.records += 1;
        let instance = self.given.instance(item.board, item.goal.or(self.common_goal))?;
        Ok(Some(Record {
            id: item.id.unwrap_or_else(|| Label::number(self.records)),
            instance,
            expected: None,
        }))
    }
}
